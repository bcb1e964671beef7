// The maps and worlds that a reader has made in one lab.
//
// An edit takes the place of the version that it was made from, and of no other. So a link, a file
// or an older tab can only ever add to the list.

import { Item } from "../storage.js";

const MOST = 20; // versions; the oldest goes first

export class Versions {
  #item;
  #editing; // the text of the version that the next edit replaces

  /** `texts` names the settings that a reader writes. A lab with none keeps nothing. */
  constructor(name, defaults, texts) {
    this.#item = new Item("lab-1", name);
    this.textOf = (settings) => JSON.stringify(texts.map((text) => settings[text]));
    this.isBlank = (settings) => texts.some((text) => !settings[text].trim());
    this.booksText = this.textOf(defaults);
  }

  /** [{ at, settings }], newest first. */
  get all() {
    return this.#item.read()?.versions ?? [];
  }

  /** The settings to open with, if the reader left off at work of their own. */
  get last() {
    return this.#item.read()?.last;
  }

  same(a, b) {
    return this.textOf(a) === this.textOf(b);
  }

  has(settings) {
    return this.all.some((version) => this.same(version.settings, settings));
  }

  /** The reader has changed the settings from `before`. Returns any problem with keeping them. */
  edit(before, settings) {
    if (this.isBlank(settings) || (this.same(before, settings) && !this.has(settings))) return "";
    const text = this.textOf(settings);
    const replaced = this.has(settings) ? text : this.#editing;
    const versions = this.all.filter((version) => this.textOf(version.settings) !== replaced);
    if (text !== this.booksText) versions.unshift({ at: Date.now(), settings });
    const problem = this.#write(versions, settings);
    if (!problem) this.#editing = text;
    return problem;
  }

  /** The reader has gone to these settings by Back, by Undo or from the list. */
  visit(settings) {
    const text = this.textOf(settings);
    if (this.has(settings) || text === this.booksText) this.#editing = text;
    if (this.all.length) this.#write(this.all, settings);
  }

  /** Something is about to replace the text, so the next edit starts a new version. */
  leave() {
    const { last } = this; // Back may have led to a text that is not in the list
    if (last && !this.has(last))
      this.#write([{ at: Date.now(), settings: last }, ...this.all], last);
    this.#editing = undefined;
  }

  #write(versions, settings) {
    const last = this.textOf(settings) === this.booksText ? undefined : settings;
    return this.#item.write(
      versions.length ? { versions: versions.slice(0, MOST), last } : undefined,
    );
  }
}
