// The reader's edits to the page's blocks.
//
// An edit is filed under the code that it changed and not under a position, so it stays with its
// block when the page gains others. An edit whose block has changed is a stray: it is kept, and
// offered back, but never applied unasked.

import { Item } from "../storage.js";
import { blocks } from "./page.js";

const item = new Item("edits-1"); // [{ original, code, place, twinned }]
const read = () => item.read() ?? [];
const write = (edits) => item.write(edits.length ? edits : undefined);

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

/** Returns any problem with keeping it. Reading first keeps other tabs' edits to other blocks. */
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
