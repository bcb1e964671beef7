// A function to write, in the book's editor. Python marks it (see _runtime/grading.py).

import { openEditor } from "../editor/open.js";
import { blocks } from "../editor/page.js";
import { button, make } from "../elements.js";
import { call, load, statusElement } from "../python.js";
import { CAUGHT_UP, inStep } from "../storage.js";
import { escaped } from "./escaped.js";
import { savedAnswer } from "./saved.js";

const TIME_LIMIT = 10; // seconds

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
  const table = Object.entries({ ...rows, Printed: printed.trimEnd() })
    .filter(([, text]) => text)
    .map(([name, text]) => `<dt>${name}</dt><dd><code>${escaped(text)}</code></dd>`);
  let words = mistake ?? `It passes ${passed} of ${count} check${count > 1 ? "s" : ""}.`;
  if (actual === "None" && !mistake)
    words = "It gives nothing back. Does it reach a <code>return</code>?";
  if (error) words = "It stopped before it gave an answer.";
  return { verdict: "wrong", html: `${words}<dl class="exercise-report">${table.join("")}</dl>` };
}

export function write(form, exercise, say) {
  const saved = savedAnswer(exercise.starter);
  const host = make("div", { className: "exercise-editor needs-js" });
  const checkButton = form.querySelector("[type=submit]");
  const stopButton = button("Stop", () => running?.abort());
  const resetButton = button("Reset", reset);
  let running;
  let opening;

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

  return async () => {
    const editor = await open();
    if (!editor || running) return;
    const code = editor.getValue();
    setRunning(new AbortController());
    say({ verdict: "note", html: "Checking…" });
    form.nextElementSibling.scrollIntoView({ block: "nearest" }); // a key may have asked, far above
    editor.markLine();
    try {
      const given = [exercise, code, blocks.slice(0, exercise.earlier)];
      const options = { timeLimit: TIME_LIMIT, signal: running.signal };
      const result = await call("_runtime.grading.check", given, options);
      const mark = report(result, exercise.checks.length);
      if (code !== editor.getValue())
        mark.html += "<p>You have changed the code since this check.</p>";
      else editor.markLine(result.failure?.error?.line);
      return mark;
    } catch (error) {
      return { verdict: "note", html: escaped(error.message) };
    } finally {
      setRunning();
    }
  };
}
