// The reader's edits, in localStorage.
//
// An edit is filed under the code that it changed and not under a position, so it stays with its
// block when the page gains others. An edit whose block has changed is a stray: it is kept, and
// offered back, but never applied unasked.

import { blocks } from "./page.js";

const FORMAT = 1; // part of the key, so that no version of the book overwrites another's edits
const KEY = `rlbook-edits-${FORMAT} ${location.pathname.replace(/index\.html$/, "")}`;

/** [{ original, code, place, twinned }] */
function read() {
  try {
    const whole = (edit) => typeof edit?.original === "string" && typeof edit.code === "string";
    return JSON.parse(localStorage.getItem(KEY)).filter(whole);
  } catch {
    return [];
  }
}

function write(edits) {
  try {
    if (edits.length) localStorage.setItem(KEY, JSON.stringify(edits));
    else localStorage.removeItem(KEY);
    return true;
  } catch {
    return false;
  }
}

/** What tells apart blocks with the same code: the different code above, and how far above. */
function place({ code, index }) {
  const earlier = blocks.slice(0, index).filter((each) => !each.inline);
  const above = earlier.findLastIndex((each) => each.code !== code);
  return `${earlier.length - above} ${earlier[above]?.code ?? ""}`;
}

const twins = (code) => blocks.filter((block) => block.code === code && !block.hidden);

function ownerOf(edit) {
  const found = twins(edit.original);
  if (found.length === 1 && !edit.twinned) return found[0];
  return found.find((block) => place(block) === edit.place);
}

export function savedCode(block) {
  return read().find((edit) => ownerOf(edit) === block)?.code;
}

/** Returns whether the browser took it. Reading first keeps what another tab has saved. */
export function save(block, code) {
  const others = read().filter((edit) => ownerOf(edit) !== block);
  const original = block.code;
  const edit = { original, code, place: place(block), twinned: twins(original).length > 1 };
  return write(code === original ? others : [...others, edit]);
}

export function strays() {
  return read().filter((edit) => !ownerOf(edit));
}

export function discard({ original, code }) {
  write(read().filter((edit) => edit.original !== original || edit.code !== code));
}
