// What a lab has to tell the reader. It is said beside the control that they last used.

import { setText } from "../elements.js";
import { statusElement } from "../python.js";

function isInSight(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

export class Messages {
  #host; // the control, with its label
  #isInSight = false;
  #words; // what the box holds
  #said = ""; // what was last brought to the control
  #due;

  constructor(lab) {
    this.lab = lab;
    this.box = lab.querySelector(".lab-messages");
    this.box.querySelector(".lab-python").append(statusElement());
  }

  /** What is said next is about this control or, with none, about the whole lab. */
  about(control = this.lab.querySelector(".lab-title")) {
    if (this.box.contains(control)) return;
    // The picture is redrawn, so what it has to say goes under the buttons that follow it.
    const bar = control.closest(".lab-stage")?.querySelector(".lab-bar");
    this.#host = bar ?? control.closest("label, .lab-foot") ?? control;
    this.#said = "";
  }

  /**
   * `undo` offers that button, and `waiting` means that Python's progress is of interest.
   * Call this before drawing the frame of new `settings`, which may push the control out of sight.
   */
  show(message) {
    const { error, notice, undo, waiting } = message;
    const words = JSON.stringify([error, notice, undo]);
    if (words !== this.#words) this.#steadily(() => this.#write(message));
    this.#words = words;
    // Most waits are over before the next paint, and nothing should move for those.
    cancelAnimationFrame(this.#due);
    const said = JSON.stringify(message);
    if (said === this.#said || !this.#host || !(error || notice || waiting)) {
      this.#isInSight = false;
      return;
    }
    this.#isInSight ||= isInSight(this.#host);
    this.#due = requestAnimationFrame(() => {
      this.#said = said;
      this.#bringTo(this.#host);
      this.#isInSight = false;
    });
  }

  #write({ error, notice, undo }) {
    const button = this.box.querySelector("[data-do=undo]");
    if (!undo && button === document.activeElement) this.lab.focus({ preventScroll: true });
    button.hidden = !undo;
    setText(this.box.querySelector(".lab-error"), error);
    setText(this.box.querySelector(".lab-notice"), notice);
  }

  #bringTo(host) {
    if (host.nextElementSibling !== this.box) this.#steadily(() => host.after(this.box));
    if (this.#isInSight && this.box.offsetHeight) this.box.scrollIntoView({ block: "nearest" });
  }

  /** Change the box, which may be above the control, and keep that under the reader's finger. */
  #steadily(change) {
    const host = this.#host;
    if (!host || !isInSight(host)) return change();
    const { top } = host.getBoundingClientRect();
    change();
    scrollBy(0, host.getBoundingClientRect().top - top);
  }
}
