// Fetches CodeMirror, the one script that a page leaves until it is needed.

import { build, siteUrl } from "../build.js";
import { button, make } from "../elements.js";
import { download, retry, scriptUrl, troubleWith } from "../network.js";
import { NOT_BUILT } from "../python/download.js";

let loading;
let trouble;
const waiting = new Set(); // the status line of each editor that is still to open

function tell(line) {
  line.dataset.phase = trouble ? "failed" : "loading";
  if (trouble) line.replaceChildren(make("span", {}, trouble), button("Retry", retry));
  else line.replaceChildren("Loading the editor");
}

// A browser never asks twice for a module that failed, so the script is imported once it has come.
async function load() {
  const onTrouble = (reason) => {
    if (trouble === troubleWith("The editor", reason)) return;
    trouble = troubleWith("The editor", reason);
    waiting.forEach(tell);
  };
  const script = await download(siteUrl(build.editor), { onTrouble });
  return import(scriptUrl(script));
}

/**
 * Put an editor in `element`, holding what `read()` gives once it has loaded.
 * Until then `element` says how the download is going.
 * Options: `label`, `onChange(code)` and `onRun()`.
 * Resolves to { getValue, setValue, focus, markLine }, or rejects with a sentence for the reader.
 */
export async function openEditor(element, read, options) {
  if (!build.python.length) throw new Error(NOT_BUILT);
  const line = element.appendChild(make("div", { className: "loading-status", role: "status" }));
  waiting.add(line);
  tell(line);
  try {
    loading ??= load();
    return (await loading).createEditor(element, read(), options);
  } catch (error) {
    loading = undefined;
    throw error;
  } finally {
    waiting.delete(line);
    line.remove();
  }
}
