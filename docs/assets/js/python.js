// Python in the reader's browser: loading it, calling it, and saying how far it has got.
//
// The labs share one interpreter, which keeps their paused runs. Any other call may run a reader's
// code, so it gets an interpreter of its own that is thrown away afterwards. Nothing that such code
// does can then reach the labs or the next run.

import { checkForNewBuild } from "./build.js";
import { button, make } from "./elements.js";
import { download, NOT_BUILT } from "./python/download.js";
import { failure, Interpreter } from "./python/interpreter.js";

const TIME_LIMIT = 60; // seconds
const LAB_CALLS = "_runtime.lab.";
const DOWNLOAD_SHARE = 0.9; // of the progress bar; the rest is Python starting
const OUT_OF_DATE = "The book has changed since this page loaded. Reload it to run Python.";

let status = { phase: "idle", progress: 0 };
let loading; // Promise of the files, once they have been seen to start
let spare; // an interpreter that is started and unused
let labs;
const watchers = new Set();
const sessions = new Set();

function report(next) {
  status = next;
  for (const watcher of watchers) watcher(status);
}

/** Calls `callback({ phase, progress })` now and at each change. Returns a way to stop that. */
export function watch(callback) {
  watchers.add(callback);
  callback(status);
  return () => watchers.delete(callback);
}

async function start(afresh) {
  const advance = (share) => {
    const progress = Math.floor(100 * DOWNLOAD_SHARE * share) / 100;
    if (status.phase === "loading" && progress > status.progress) report({ ...status, progress });
  };
  try {
    const files = await download(advance, { afresh });
    spare = new Interpreter(files);
    await spare.started.catch(async (error) => {
      await files.forget(); // in case a stored file is the cause
      throw error;
    });
    report({ phase: "ready", progress: 1 });
    return files;
  } catch (error) {
    const reason = (await checkForNewBuild()) ? OUT_OF_DATE : error.message;
    const canRetry = reason !== NOT_BUILT && reason !== OUT_OF_DATE;
    const message = canRetry ? `Python could not load: ${reason.replace(/\.$/, "")}.` : reason;
    loading = undefined;
    report({ phase: "failed", progress: 0, message, canRetry });
    throw failure("unavailable", message);
  }
}

function files() {
  if (!loading) {
    loading = start(status.phase === "failed");
    report({ phase: "loading", progress: 0 });
  }
  return loading;
}

/** Start loading, or try again. Resolves to whether Python is ready. */
export function load() {
  return files().then(Boolean, () => false);
}

export function loadWhenIdle() {
  if (navigator.connection?.saveData) return;
  const whenIdle = globalThis.requestIdleCallback ?? ((then) => setTimeout(then, 200));
  const wait = () => whenIdle(() => status.phase === "idle" && load(), { timeout: 3000 });
  if (document.readyState === "complete") wait();
  else addEventListener("load", wait, { once: true });
}

function unusedInterpreter(loaded) {
  const interpreter = spare && !spare.ended ? spare : new Interpreter(loaded);
  spare = undefined;
  return interpreter;
}

/** A Python of its own, for one or more calls. `close()` stops it, whatever it is doing. */
export class Session {
  #interpreter;
  #stop;
  #stopped = new Promise((_, reject) => {
    this.#stop = () => reject(failure("stopped", "Stopped."));
  });

  constructor() {
    this.#stopped.catch(() => {});
    sessions.add(this);
  }

  get ended() {
    return !sessions.has(this) || Boolean(this.#interpreter?.ended);
  }

  async call(name, args = [], options = {}) {
    const loaded = await Promise.race([this.#stopped, files()]);
    if (!sessions.has(this)) return this.#stopped;
    this.#interpreter ??= unusedInterpreter(loaded);
    return this.#interpreter.call(name, args, { timeLimit: TIME_LIMIT, ...options });
  }

  close() {
    if (!sessions.delete(this)) return;
    this.#stop();
    if (!this.#interpreter) return;
    this.#interpreter.end();
    loading.then((loaded) => {
      spare ??= new Interpreter(loaded); // ready for the next run
    });
  }
}

/**
 * Call "package.module.function" with a list of JSON arguments, for its JSON result.
 * Options: `timeLimit` in seconds, an AbortSignal `signal` that stops it, `onPrint(text)`, and
 * `onClock(running)`, which hears when work outside the time limit starts and ends.
 * An Error's `kind` is "python", "stopped", "timeout" or "unavailable".
 */
export async function call(name, args = [], options = {}) {
  if (name.startsWith(LAB_CALLS)) {
    const loaded = await files();
    if (!labs || labs.ended) labs = unusedInterpreter(loaded);
    return labs.call(name, args, { timeLimit: TIME_LIMIT, ...options });
  }
  const session = new Session();
  options.signal?.addEventListener("abort", () => session.close());
  return session.call(name, args, options).finally(() => session.close());
}

/** Stop all of the reader's code. The labs carry on. */
export function stop() {
  for (const session of sessions) session.close();
}

/** An element that shows the progress bar, or what went wrong. It is empty at other times. */
export function statusElement() {
  const element = make("div", { className: "python-status", role: "status" });
  const bar = make("progress", { ariaLabel: "Loading Python" });
  const retry = button("Retry", load);
  watch(({ phase, progress, message, canRetry }) => {
    bar.value = progress;
    if (phase === element.dataset.phase) return;
    element.dataset.phase = phase;
    const words = make("span", { textContent: message ?? "Loading Python" });
    const shown = { loading: [words, bar], failed: canRetry ? [words, retry] : [words] };
    element.replaceChildren(...(shown[phase] ?? []));
  });
  return element;
}
