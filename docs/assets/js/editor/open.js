import { build, checkForNewBuild } from "../build.js";
import { NOT_BUILT } from "../python/download.js";

/**
 * Put an editor in `element`, holding what `read()` gives once it has loaded.
 * Options: `label`, `onChange(code)` and `onRun()`.
 * Resolves to { getValue, setValue, focus, markLine }, or rejects with a sentence for the reader.
 */
export async function openEditor(element, read, options) {
  if (!build.python.length) throw new Error(NOT_BUILT);
  const { createEditor } = await import("./codemirror.js").catch((cause) => {
    checkForNewBuild();
    // A browser never asks twice for a module that failed, so only a reload can help.
    throw new Error("The editor could not load. Reload the page to try again.", { cause });
  });
  return createEditor(element, read(), options);
}
