// All that the book keeps of a reader's work, in localStorage. reference/your-work.md lists it.
//
// An item has a kind, a page (its address from the book's root) and sometimes a name. It is stored
// as text under "rlbook-KIND PATH NAME". A kind ends in its format's version, so that no edition
// overwrites what it cannot read.

import { siteUrl } from "./build.js";

const isText = (value) => typeof value === "string";
const isTrue = (value) => value === true;
const isEdit = (edit) => isText(edit?.original) && isText(edit.code);
const isTime = (at) => typeof at === "number" && !Number.isNaN(new Date(at).getTime());
const isPlain = (value) => value !== Object(value);
const isSettings = (values) =>
  values?.constructor === Object && Object.values(values).every(isPlain);
const isVersion = (version) => isTime(version?.at) && isSettings(version.settings);
const listOf = (fits) => (list) => Array.isArray(list) && list.every(fits);

/** Each kind's test of a value. All are stored as JSON, except an exercise's code. */
const KINDS = new Map([
  ["edits-1", listOf(isEdit)],
  ["exercise", isText],
  ["lab-1", (lab) => listOf(isVersion)(lab?.versions) && (!lab.last || isSettings(lab.last))],
  ["solved-1", isTrue],
  ["finished-1", isTrue],
  ["place-1", (place) => isTime(place?.at) && isText(place.section)],
]);
const FULL = "This browser's storage is full";
const BLOCKED = "This browser is blocking storage";

export const CAUGHT_UP =
  "This code was changed elsewhere, perhaps in another tab. Undo in the editor goes back.";

const root = new URL(siteUrl("")).pathname;
const fromRoot = (path) => path.replace(/index\.html$/, "").slice(root.length);
const folderOf = (page) => page.split("/")[0];

/** The page that a link or a location is on. */
export const pageOf = ({ pathname }) => fromRoot(pathname);

// Another book may be published inside this one's root, as a project's site is inside its owner's.
const links = [location, ...document.querySelectorAll(".contents a")];
const folders = new Set(["", ...links.map((link) => folderOf(pageOf(link)))]);
export const isInBook = (page) => folders.has(folderOf(page));

export class Item {
  constructor(kind, name = "", page = pageOf(location)) {
    Object.assign(this, { kind, name, page });
    this.key = `rlbook-${kind} ${root}${page}${name && ` ${name}`}`;
  }

  /** The value that a text stands for, or undefined if it is not of this kind's format. */
  parse(text) {
    try {
      const value = this.kind === "exercise" ? text : JSON.parse(text);
      return KINDS.get(this.kind)(value) ? value : undefined;
    } catch {
      return undefined;
    }
  }

  readText() {
    return isBlocked() ? null : localStorage.getItem(this.key);
  }

  read() {
    return this.parse(this.readText());
  }

  /** Null removes the item. Returns why the browser would not take it, if it would not. */
  writeText(text) {
    try {
      if (text === null) localStorage.removeItem(this.key);
      else localStorage.setItem(this.key, text);
      return "";
    } catch (error) {
      return error.name === "QuotaExceededError" ? FULL : BLOCKED;
    }
  }

  /** Undefined removes the item. Returns a sentence for the reader if that failed. */
  write(value) {
    const text = this.kind === "exercise" ? value : JSON.stringify(value);
    const problem = this.writeText(text ?? null);
    return problem && `${problem}, so this will not be kept past a reload.`;
  }
}

/** Words that say so, if this page may not use storage at all. */
export function isBlocked() {
  try {
    return localStorage ? "" : BLOCKED;
  } catch {
    return BLOCKED;
  }
}

/** This book's items, or those of one kind. */
export function items(only) {
  return Object.keys(isBlocked() ? {} : localStorage).flatMap((key) => {
    const [, kind, path, name] = key.match(/^rlbook-(\S+) (\S+)(?: (.*))?$/s) ?? [];
    const isOurs = KINDS.has(kind) && path.startsWith(root) && isInBook(fromRoot(path));
    return isOurs && kind === (only ?? kind) ? new Item(kind, name, fromRoot(path)) : [];
  });
}

/** Calls back whenever something else may have changed the items: another tab, or an import. */
export function watchStorage(callback) {
  // A page that Back revives has missed the events of the time when it was away.
  for (const type of ["storage", "pageshow"]) addEventListener(type, () => callback());
}

export const announceChange = () => dispatchEvent(new Event("storage"));

/**
 * Hold an editor to the stored code, so that an older tab never overwrites a newer one's work.
 * `show(code)` is given what was saved elsewhere. Returns the function that saves an edit.
 */
export function inStep({ read, write, show }) {
  let known = read();
  function catchUp() {
    const stored = read();
    if (stored === known) return false;
    known = stored;
    show(stored);
    return true;
  }
  watchStorage(catchUp);
  return (code) => {
    if (catchUp() || code === known) return "";
    const problem = write(code);
    if (!problem) known = code;
    return problem;
  };
}
