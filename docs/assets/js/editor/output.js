// What stands under a block: the book's own output, or that of the reader's last run.

import { make } from "../elements.js";

const textElement = (text) => make("pre", { className: "output-text", tabIndex: 0 }, text);

export class Output {
  #built;
  #text;

  constructor(element) {
    this.element = element;
    this.#built = [...element.childNodes];
  }

  /** The old output keeps its room while the code runs, so that the page does not jump. */
  begin() {
    this.#text = undefined;
    this.element.ariaBusy = true;
  }

  print(text) {
    if (!this.#text) {
      this.#text = textElement("");
      this.element.style.minHeight = `${this.element.offsetHeight}px`;
      this.#show(this.#text);
      this.element.ariaBusy = true;
    }
    this.#text.append(text);
    this.following ??= requestAnimationFrame(() => {
      this.following = undefined;
      this.#text?.scrollTo(0, this.#text.scrollHeight);
    });
  }

  /** Without `outputs` the run was cut short, and what it had printed stays. */
  finish(outputs) {
    this.#show(...(outputs?.map(outputElement) ?? (this.#text ? [this.#text] : [])));
    this.element.style.minHeight = "";
  }

  restore() {
    this.#show(...this.#built);
    this.element.style.minHeight = "";
    this.element.classList.remove("live");
  }

  #show(...elements) {
    this.element.replaceChildren(...elements);
    this.element.classList.add("live");
    this.element.ariaBusy = null;
  }
}

function outputElement({ text, table, diagram, chart }) {
  if (text) return textElement(text.trimEnd());
  if (table) return make("div", { className: "output-table", tabIndex: 0, innerHTML: table });
  if (diagram) return make("div", { className: "output-diagram", innerHTML: diagram });
  return make("div", { className: "output-chart", innerHTML: chart });
}
