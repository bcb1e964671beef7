// Solved exercises, finished lessons and the place to continue from.
//
// The theme marks each lesson's entry, in the contents and on the home page, with `data-lesson` (its
// address) and `data-exercises` (their keys). A key comes from an exercise's words, not its place.

import { siteUrl } from "./build.js";
import { make, setText } from "./elements.js";
import { announceChange, Item, pageOf, watchStorage } from "./storage.js";

const SCROLL_REST = 300; // milliseconds

const solved = (key) => new Item("solved-1", key, "");

function lessonOf(entry) {
  const page = entry.dataset.lesson;
  const keys = entry.dataset.exercises.match(/\S+/g) ?? [];
  return {
    page,
    keys,
    title: entry.dataset.title,
    finished: new Item("finished-1", "", page),
    place: new Item("place-1", "", page),
    count: () => keys.filter((key) => solved(key).read()).length,
  };
}

const lessons = [...document.querySelectorAll(".contents [data-exercises]")].map(lessonOf);
const here = lessons.find(({ page }) => page === pageOf(location));
const finish = document.querySelector(".finish");

/** Solving a lesson's last exercise finishes it. Returns any problem with keeping that. */
export function markSolved(key) {
  const isNew = !solved(key).read();
  const problem = solved(key).write(true);
  if (isNew && here && here.count() === here.keys.length) here.finished.write(true);
  announceChange();
  return problem;
}

function drawEntry(entry) {
  const { finished, keys, count } = lessonOf(entry);
  const isFinished = Boolean(finished.read());
  const figures = `${count()} of ${keys.length}`;
  const isBrief = entry.closest(".contents");
  const unseen = (words) => make("span", { className: "visually-hidden" }, words);
  let words = [];
  if (isFinished) words = [isBrief ? unseen("finished") : "finished"];
  else if (count()) words = [figures, isBrief ? unseen(" solved") : " solved"];
  entry.toggleAttribute("data-finished", isFinished);
  entry.querySelector(".progress").replaceChildren(...words);
}

/** The lesson last read or, if that is finished, the next that is not. */
function nextUp() {
  const time = ({ place }) => place.read()?.at ?? 0;
  const begun = lessons.filter((each) => time(each) || each.finished.read());
  const [latest] = begun.sort((a, b) => time(b) - time(a));
  if (!latest) return undefined;
  return [...lessons.slice(lessons.indexOf(latest)), ...lessons].find((l) => !l.finished.read());
}

function draw() {
  document.querySelectorAll("[data-exercises]").forEach(drawEntry);
  for (const exercise of document.querySelectorAll(".exercise[data-key]")) {
    exercise.querySelector(".exercise-solved").hidden = !solved(exercise.dataset.key).read();
  }
  const next = nextUp();
  for (const link of document.querySelectorAll(".continue")) {
    link.hidden = !next || Boolean(here);
    if (!next) continue;
    link.href = siteUrl(next.page);
    link.hash = next.place.read()?.section ?? "";
    setText(link, `Continue: ${lessons.indexOf(next) + 1}. ${next.title}`);
  }
  if (!finish) return;
  finish.querySelector("input").checked = Boolean(here.finished.read());
  const tally = `${here.count()} of ${here.keys.length} exercises solved`;
  setText(finish.querySelector("[role=status]"), here.keys.length ? tally : "");
}

function keepPlace() {
  const headings = [...document.querySelectorAll(".page :is(h2, h3)[id]")];
  const isPassed = (each) =>
    each.offsetParent && each.getBoundingClientRect().top < innerHeight / 2;
  here.place.write({ at: Date.now(), section: headings.findLast(isPassed)?.id ?? "" });
}

draw();
watchStorage(draw);
finish?.addEventListener("change", ({ target }) => {
  const problem = here.finished.write(target.checked || undefined);
  draw();
  if (problem) setText(finish.querySelector("[role=status]"), problem);
});
if (here) {
  let resting;
  // A glance at the top of a lesson does not lose the place that the reader had in it.
  here.place.write({ section: "", ...here.place.read(), at: Date.now() });
  for (const type of ["scroll", "click"]) {
    addEventListener(type, () => {
      clearTimeout(resting);
      resting = setTimeout(keepPlace, SCROLL_REST);
    });
  }
}
