// The maps and worlds that a reader has made in one lab, and the list that offers them back.
//
// An edit takes the place of the version that it was made from, and of no other. So a link, a file
// or an older tab can only ever add to the list.

import { make } from "../elements.js";
import { Item, watchStorage } from "../storage.js";
import { readSettings } from "./settings.js";

const MOST = 20; // versions; the oldest goes first
const WHEN = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium" });

/** A version is { at, settings }. A lab with no text among its settings has none. */
export class Versions {
  problem = ""; // why the latest edit could not be stored
  listed = []; // the versions in the list, by their options' values
  #unstored = []; // those that the browser would not take, which last as long as the page
  #editing; // the text of the version that the next edit replaces

  constructor(name, form) {
    this.item = new Item("lab-1", name);
    this.form = form;
    this.texts = [...form.querySelectorAll("textarea")].map((area) => area.name);
    this.booksText = this.textOf(readSettings(form));
    watchStorage(() => this.draw());
  }

  /** What tells one version from another. */
  textOf(settings) {
    return JSON.stringify(this.texts.map((name) => settings[name]));
  }

  /** The settings to open with, if the reader left off at work of their own. */
  get last() {
    return this.item.read()?.last;
  }

  has(settings) {
    return this.#holds(this.#all(), settings);
  }

  /** The reader has changed the settings from `before`. */
  edit(before, settings) {
    const text = this.textOf(settings);
    const isBlank = this.texts.some((name) => !settings[name].trim());
    const isOwn = this.has(settings);
    if (isBlank || (text === this.textOf(before) && !isOwn)) return;
    const replaced = isOwn ? text : this.#editing;
    const versions = this.#all().filter((version) => this.textOf(version.settings) !== replaced);
    if (text !== this.booksText) versions.unshift({ at: Date.now(), settings });
    this.#editing = text;
    this.#write(versions, settings);
  }

  /** The reader has gone to these settings by Back, by Undo or from the list. */
  visit(settings) {
    const text = this.textOf(settings);
    if (this.has(settings) || text === this.booksText) this.#editing = text;
    if (this.#all().length) this.#write(this.#all(), settings);
  }

  /** Something else takes the text's place, so the next edit starts a new version. */
  leave() {
    this.#editing = undefined;
    const { last } = this;
    if (!last || this.has(last)) return;
    this.#write([{ at: Date.now(), settings: last }, ...this.#all()], last); // Back led to this one
  }

  draw() {
    const select = this.form.querySelector(".lab-versions select");
    if (!select) return;
    this.listed = this.#all();
    const shown = this.textOf(readSettings(this.form));
    const options = this.listed.map(({ at, settings }, value) =>
      make("option", { value, selected: this.textOf(settings) === shown }, WHEN.format(at)),
    );
    select.closest("label").hidden = !options.length;
    if (!options.some((option) => option.selected)) {
      options.unshift(make("option", { disabled: true, selected: true }, "Open one…"));
    }
    select.replaceChildren(...options);
  }

  #holds(versions, settings) {
    return versions.some((version) => this.textOf(version.settings) === this.textOf(settings));
  }

  /** Newest first. */
  #all() {
    const stored = this.item.read()?.versions ?? [];
    return [...this.#unstored.filter(({ settings }) => !this.#holds(stored, settings)), ...stored];
  }

  #write(all, settings) {
    const versions = all.slice(0, MOST);
    const last = this.textOf(settings) === this.booksText ? undefined : settings;
    this.problem = this.item.write(versions.length ? { versions, last } : undefined);
    this.#unstored = this.problem ? versions : [];
    this.draw();
  }
}
