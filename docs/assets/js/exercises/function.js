// A function to write, in the book's editor. Python marks it (see _runtime/grading.py).

import { openEditor } from "../editor/open.js";
import { blocks } from "../editor/page.js";
import { button, make } from "../elements.js";
import { call, load, statusElement } from "../python.js";
import { CAUGHT_UP, inStep } from "../storage.js";
import { escaped } from "./escaped.js";
import { savedAnswer } from "./saved.js";

const TIME_LIMIT = 10; // seconds

/** Each name beside its text, if it has any. */
export function reportTable(rows) {
  const filled = Object.entries(rows)
    .filter(([, text]) => text)
    .map(([name, text]) => `<dt>${name}</dt><dd><code>${escaped(text)}</code></dd>`);
  return filled.length ? `<dl class="exercise-report">${filled.join("")}</dl>` : "";
}

function report({ passed, failure, mistake }, count) {
  if (!failure) {
    return {
      verdict: "right",
      html: `It passes ${count > 1 ? `all ${count} checks` : "the check"}.`,
    };
  }
  const { call, expected, actual, error, printed } = failure;
  const rows = error
    ? { [`Line ${error.line}`]: error.line && error.source, Error: error.message, Call: call }
    : { Call: call, Expected: expected, Yours: actual };
  const table = reportTable({ ...rows, Printed: printed.trimEnd() });
  let words = mistake ?? `It passes ${passed} of ${count} check${count > 1 ? "s" : ""}.`;
  if (actual === "None" && !mistake)
    words = "It gives nothing back. Does it reach a <code>return</code>?";
  if (error) words = "It stopped before it gave an answer.";
  if (error?.late)
    words = "It ran out of time. Does each turn of your loop bring it nearer to its end?";
  return { verdict: "wrong", html: words + table, line: error?.line };
}

async function byItsChecks(code, signal, exercise) {
  const given = [exercise, code, blocks.slice(0, exercise.earlier)];
  const result = await call("_runtime.grading.check", given, { timeLimit: TIME_LIMIT, signal });
  return report(result, exercise.checks.length);
}

/** `judge(code, signal)` resolves to a mark, which may have the `line` at fault. */
export function write(form, exercise, say, judge = byItsChecks) {
  const saved = savedAnswer(exercise.starter);
  const host = make("div", { className: "exercise-editor needs-js" });
  const checkButton = form.querySelector("[type=submit]");
  const stopButton = button("Stop", () => running?.abort());
  const resetButton = button("Reset", reset);
  let running;
  let opening;
  let opened;

  async function build() {
    const editor = await openEditor(host, saved.read, {
      label: `Your code for ${exercise.name}`,
      onRun: () => form.requestSubmit(),
      onChange(code) {
        if (form.parentElement.dataset.verdict === "right") say();
        const problem = save(code);
        if (problem) say({ verdict: "note", html: problem });
      },
    });
    const show = (code) => {
      editor.setValue(code);
      say({ verdict: "note", html: CAUGHT_UP });
    };
    const save = inStep({ ...saved, show });
    opened = editor;
    return editor;
  }

  function open() {
    opening ??= build().catch((error) => {
      opening = undefined;
      say({ verdict: "note", html: escaped(error.message) });
    });
    return opening;
  }

  async function reset() {
    running?.abort();
    (await open())?.setValue(exercise.starter);
    say({ verdict: "note", html: "Back to the start. Undo in the editor brings your code back." });
  }

  // The buttons are only marked as disabled, so that they keep the keyboard's focus.
  function setRunning(controller) {
    running = controller;
    checkButton.ariaDisabled = Boolean(running);
    stopButton.ariaDisabled = !running;
  }

  setRunning();
  checkButton.parentElement.before(host);
  checkButton.after(stopButton, resetButton);
  const wake = () => {
    form.append(statusElement());
    if (!navigator.connection?.saveData) load();
  };
  form.addEventListener("focusin", wake, { once: true });
  const watcher = new IntersectionObserver(
    (seen) => seen.some((each) => each.isIntersecting) && open().then(() => watcher.disconnect()),
    { rootMargin: "300px" },
  );
  watcher.observe(form);

  async function check() {
    const editor = await open();
    if (!editor || running) return;
    const code = editor.getValue();
    setRunning(new AbortController());
    say({ verdict: "note", html: "Checking…" });
    form.nextElementSibling.scrollIntoView({ block: "nearest" }); // a key may have asked, far above
    editor.markLine();
    try {
      const mark = await judge(code, running.signal, exercise);
      if (code !== editor.getValue())
        mark.html += "<p>You have changed the code since this check.</p>";
      else editor.markLine(mark.line);
      return mark;
    } catch (error) {
      return { verdict: "note", html: escaped(error.message) };
    } finally {
      setRunning();
    }
  }

  return Object.assign(check, { code: () => opened?.getValue() ?? saved.read() });
}
