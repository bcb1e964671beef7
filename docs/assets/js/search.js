// The search dialog. Material's worker does the matching; it and the index load on first use.

import { build, checkForNewBuild, siteUrl } from "./build.js";

const [SETUP, QUERY] = [0, 2]; // the worker's kinds of message
const SECTIONS_PER_PAGE = 3;
const RESULTS = 30;

const dialog = document.querySelector("dialog.search");
const [input, status, list] = ["input", "[role=status]", "ol"].map((s) => dialog.querySelector(s));
const settings = JSON.parse(document.getElementById("__config").textContent);
const lessons = JSON.parse(dialog.dataset.lessons); // each one's URL, and the terms it introduces
const titles = new Map();
let engine;

export function open() {
  dialog.showModal();
  input.select();
  update();
}

/** Resolves to a function that sends the worker a message and awaits its answer. */
async function startEngine() {
  const index = await (await fetch(siteUrl(build.index))).json();
  for (const { location, title } of index.docs) titles.set(location, title);
  const worker = new Worker(settings.search);
  const waiting = [];
  worker.onmessage = ({ data }) => waiting.shift().resolve(data.data);
  worker.onerror = (error) => waiting.shift()?.reject(error);
  const ask = (type, data) =>
    new Promise((resolve, reject) => {
      waiting.push({ resolve, reject });
      worker.postMessage({ type, data });
    });
  await ask(SETUP, { ...index, options: {} });
  return ask;
}

const pageOf = (hit) => hit.location.split("#")[0];
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];

/** Lessons that introduce the term come first, in course order; then other lessons; then the rest. */
function rank(page, words) {
  const place = lessons.findIndex(({ url }) => url === page);
  if (place < 0) return lessons.length + 1;
  const matches = (term) => words.every((word) => wordsOf(term).some((w) => w.startsWith(word)));
  return lessons[place].terms.some(matches) ? place : lessons.length;
}

/** The index holds the book's own HTML. Keep its words and the worker's marks, and nothing else. */
function marked(tag, html, around = Number.POSITIVE_INFINITY) {
  const spaced = html.replace(/<\/(p|li|pre)>/g, " $&").replace(/<\/?mark>/g, "\uE000");
  const text = new DOMParser().parseFromString(spaced, "text/html").body.textContent;
  const words = text.trim().split(/\s+/);
  const first = words.findIndex((word) => word.includes("\uE000"));
  const start = Math.max(0, first - around);
  const end = start + 3 * around;
  const excerpt = [start ? "…" : "", ...words.slice(start, end), end < words.length ? "…" : ""];
  const element = document.createElement(tag);
  for (const [index, piece] of excerpt.join(" ").split("\uE000").entries()) {
    element.appendChild(document.createElement(index % 2 ? "mark" : "span")).append(piece);
  }
  return element;
}

function result(hit) {
  const item = document.createElement("li");
  const link = item.appendChild(document.createElement("a"));
  link.href = siteUrl(hit.location);
  if (hit.location !== pageOf(hit)) link.append(marked("small", titles.get(pageOf(hit)) ?? ""));
  link.append(marked("b", hit.title), marked("span", hit.text, 9));
  return item;
}

async function find(words) {
  engine ??= startEngine();
  const ask = await engine;
  const { items } = await ask(QUERY, words.join(" "));
  // Where some sections hold every word, those that hold only a few are noise.
  const whole = (hit) => hit.score > 0 && Object.values(hit.terms).every(Boolean);
  const wanted = items.flat().some(whole) ? whole : (hit) => hit.score > 0;
  return items
    .sort(([a], [b]) => rank(pageOf(a), words) - rank(pageOf(b), words))
    .flatMap((hits) => hits.filter(wanted).slice(0, SECTIONS_PER_PAGE))
    .slice(0, RESULTS);
}

async function update() {
  const query = input.value;
  const words = wordsOf(query);
  const hint = "Try a word such as discount, epsilon or Bellman.";
  if (!engine) status.textContent = words.length ? "Searching…" : hint;
  try {
    const hits = await find(words);
    if (query !== input.value) return;
    list.replaceChildren(...hits.map(result));
    list.scrollTop = 0;
    const count = hits.length === 1 ? "1 place" : `${hits.length} places`;
    if (!words.length) status.textContent = hint;
    else status.textContent = hits.length ? count : `Nothing found for “${query}”.`;
  } catch {
    engine = undefined;
    status.textContent = (await checkForNewBuild())
      ? "The book has changed since this page loaded. Reload it to search."
      : "Search could not load. Check your connection, and type to try again.";
  }
}

input.addEventListener("input", update);
list.addEventListener("click", ({ target }) => target.closest("a") && dialog.close());
dialog.addEventListener("keydown", (event) => {
  const stops = [input, ...list.querySelectorAll("a")];
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (move) stops[stops.indexOf(event.target) + move]?.focus();
  else if (event.key === "Enter" && event.target === input) stops[1]?.click();
  else return;
  event.preventDefault();
});
