// Offers back each edit whose block has since been changed or removed.

import { button, make } from "../elements.js";
import { discard, strays } from "./saved.js";

const ALIKE = 0.5; // the share of words in common at which a block passes for a later version

function likeness(a, b) {
  const [first, second] = [a, b].map((code) => new Set(code.match(/\w+/g)));
  const shared = [...first].filter((word) => second.has(word)).length;
  return shared / (first.size + second.size - shared);
}

/** A folded note with the code. An `heir` is a block that can take it. */
export function showStray(summary, code, remove, heir) {
  const forget = () => {
    remove();
    note.remove();
  };
  const adopt = async () => (await heir.open(code)) && forget();
  const buttons = [...(heir ? [button("Use my version", adopt)] : []), button("Discard", forget)];
  const note = make(
    "details",
    { className: "stray-edit needs-js" },
    make("summary", {}, summary),
    make("div", { className: "highlight" }, make("pre", { tabIndex: 0 }, code)),
    make("div", { className: "editor-buttons" }, ...buttons),
  );
  if (heir) heir.element.before(note);
  else document.querySelector("article").append(note);
}

export function showStrayEdits(editable) {
  for (const edit of strays()) {
    const score = ({ data }) => likeness(data.code, edit.original);
    const [heir] = editable.filter((b) => score(b) >= ALIKE).sort((a, b) => score(b) - score(a));
    const summary = heir
      ? "You edited an earlier version of this code"
      : "You edited some code that is no longer on this page";
    showStray(summary, edit.code, () => discard(edit), heir);
  }
}
