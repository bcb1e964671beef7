// One block of the page, and its editor once the reader opens it.

import { button, make, showWhole } from "../elements.js";
import { statusElement } from "../python.js";
import { CAUGHT_UP, inStep } from "../storage.js";
import { openEditor } from "./open.js";
import { Output } from "./output.js";
import { blocks } from "./page.js";
import { prepare, run } from "./runner.js";
import { save, savedCode } from "./saved.js";

export class Block {
  #editor;
  #opening;
  #running;
  #save;

  constructor(element, data) {
    this.element = element;
    this.data = data;
    // Library code has nothing to show by itself, so the next block that is shown tries it.
    const isShown = (block) => !block.hidden && !block.source && !block.lacks;
    if (data.source) this.trial = blocks.slice(data.index).find(isShown);
    this.printed = element.querySelector(".highlight");
    this.output = new Output(element.querySelector(".block-output"));
    this.opener = button("Edit and run", () => this.open(), "tool editor-open");
    this.status = make("p", { className: "editor-status", role: "status" });
    this.bar = make("div", { className: "editor-bar needs-js" }, this.status, this.opener);
    this.host = make("div", { className: "editor-host needs-js" });
    this.printed.after(this.host, this.bar);
    element.dataset.phase = "closed";
    if (savedCode(data) !== undefined) this.#restore();
  }

  async #restore() {
    if (!(await this.#load())) return;
    this.printed.closest(".block details")?.setAttribute("open", "");
    this.#say("Your edit was kept. Run it to see its output.");
  }

  /** Resolves to whether the editor is open. */
  async open(code) {
    if (!(await this.#load())) return false;
    this.printed.closest(".block details")?.setAttribute("open", "");
    if (code !== undefined) this.#editor.setValue(code);
    this.#editor.focus();
    if (this.trial) this.#say("Run tries your version with the next block of code.");
    prepare(this.#blocks());
    return true;
  }

  async #load() {
    this.#opening ??= this.#build();
    try {
      await this.#opening;
    } catch (error) {
      this.#opening = undefined;
      this.#say(error.message);
      return false;
    }
    if (this.element.dataset.phase === "closed") this.#enter("open");
    return true;
  }

  async #build() {
    const { data, element } = this;
    const number = [...document.querySelectorAll(".block[data-block]")].indexOf(element) + 1;
    const read = () => savedCode(data) ?? data.code;
    this.#editor = await openEditor(this.host, read, {
      label: `Python code of block ${number}`,
      onChange: (code) => this.#changed(code),
      onRun: () => this.run(),
    });
    this.#save = inStep({
      read,
      write: (code) => save(data, code),
      show: (code) => {
        this.#editor.setValue(code);
        this.#say(CAUGHT_UP);
      },
    });
    this.runButton = button("Run", () => this.run(), "button primary");
    this.stopButton = button("Stop", () => this.#running?.stop());
    this.error = make("div", { className: "editor-error", role: "alert" });
    this.useEdits = make("input", { type: "checkbox" });
    this.choice = make(
      "label",
      { className: "editor-choice" },
      this.useEdits,
      "Use my edits above",
    );
    const buttons = [this.runButton, this.stopButton, button("Reset", () => this.reset())];
    const close = button("Close", () => this.close(), "tool");
    this.bar.prepend(make("div", { className: "editor-buttons" }, ...buttons));
    this.bar.append(close, this.choice, statusElement(), this.error);
    // The choice is offered only when there is such an edit.
    const offer = () => {
      const edited = (block) => block.index < data.index && savedCode(block) !== undefined;
      this.choice.hidden = !blocks.some(edited);
    };
    addEventListener("blockedit", offer);
    offer();
  }

  /** The page as far as the block to run. Earlier blocks are the book's own, unless the reader asks. */
  #blocks() {
    const version = (block) => {
      const edit = this.useEdits.checked && block !== this.data ? savedCode(block) : undefined;
      return edit === undefined ? block : { ...block, edit };
    };
    const { index, source } = this.data;
    const page = blocks.slice(0, (this.trial?.index ?? index) + 1).map(version);
    return source && !this.trial ? [...page, { code: "" }] : page;
  }

  #changed(code) {
    const problem = this.#save(code);
    if (problem) this.#say(problem);
    dispatchEvent(new Event("blockedit"));
    if (!this.#running && code !== this.data.code) prepare(this.#blocks());
  }

  async run() {
    if (this.#running) return;
    const code = this.#editor.getValue();
    let started = performance.now();
    const running = run(this.#blocks(), code, this.data.source ?? "", {
      onPrint: (text) => this.output.print(text),
      onClock: (ticking) => {
        started = performance.now();
        this.#say(ticking ? "Running…" : "First running the blocks above…");
      },
    });
    this.#running = running;
    this.output.begin();
    this.#enter("running", "Getting ready…");
    this.bar.scrollIntoView({ block: "nearest" }); // a key may have asked, from far above
    const { outputs, error, cut } = await running.result.catch((cut) => ({ cut }));
    if (this.#running !== running) return; // reset or closed meanwhile
    const seconds = Math.ceil((performance.now() - started) / 100) / 10;
    this.output.finish(outputs);
    this.#running = undefined;
    this.element.toggleAttribute("data-edited", code !== this.data.code);
    if (cut?.kind === "unavailable") this.output.restore();
    const done = `Ran in ${seconds} s${outputs?.length ? "" : ", with nothing to show"}.`;
    const words = cut?.kind === "unavailable" ? "Not run." : (cut?.message ?? done);
    this.#enter(error ? "error" : cut ? "stopped" : "done", error ? "" : words);
    if (error) this.#blame(error, code);
    showWhole(this.bar);
  }

  #blame({ message, line, source }, code) {
    const place = line ? [make("b", {}, `Line ${line}`), " ", make("code", {}, source)] : [];
    this.error.replaceChildren(make("p", {}, ...place), make("p", {}, message));
    if (code === this.#editor.getValue()) this.#editor.markLine(line);
  }

  reset() {
    const edited = this.#editor.getValue() !== this.data.code;
    this.#editor.setValue(this.data.code);
    this.#clear();
    this.#enter(
      "open",
      edited ? "Back to the book's code. Undo in the editor brings yours back." : "",
    );
  }

  /** Show the book's version again. The edit is kept. */
  close() {
    this.#clear();
    this.#enter("closed");
    const edited = this.#editor.getValue() !== this.data.code;
    this.opener.textContent = edited ? "Back to your edit" : "Edit and run";
    this.opener.focus();
  }

  #clear() {
    this.#running?.stop();
    this.#running = undefined;
    this.output.restore();
    this.element.removeAttribute("data-edited");
  }

  /** Buttons are only marked as disabled, so that they keep the keyboard's focus. */
  #enter(phase, words = "") {
    this.element.dataset.phase = phase;
    this.runButton.ariaDisabled = phase === "running";
    this.stopButton.ariaDisabled = phase !== "running";
    this.error.replaceChildren();
    this.#editor.markLine();
    this.#say(words);
  }

  #say(words) {
    this.status.textContent = words;
  }
}
