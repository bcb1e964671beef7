// The search dialog. Material's worker does the matching; it and the index load on first use.

import { build, siteUrl } from "./build.js";
import { button } from "./elements.js";
import { named, spell, unspell } from "./greek.js";
import { download, OutOfDate, retry, troubleWith } from "./network.js";

const [SETUP, QUERY] = [0, 2]; // the worker's kinds of message
const SECTIONS_PER_PAGE = 3;
const RESULTS = 30;
const SUMMARY = "#in-short";

const dialog = document.querySelector("dialog.search");
const [input, status, list] = ["input", "[role=status]", "ol"].map((s) => dialog.querySelector(s));
const settings = JSON.parse(document.getElementById("__config").textContent);
const lessons = JSON.parse(dialog.dataset.lessons); // [{ url, terms }] (see _builder/search.py)
const sections = new Map(); // by location
let engine;
let worker;
let trouble;

export function open() {
  dialog.showModal();
  input.select();
  update();
}

/** Resolves to a function that sends the worker a message and awaits its answer. */
async function startEngine() {
  const onTrouble = (reason) => {
    if (reason === trouble) return;
    trouble = reason;
    status.replaceChildren(troubleWith("Search", reason), " ", button("Retry", retry));
  };
  const [index] = await Promise.all([
    download(siteUrl(build.index), { read: (response) => response.json(), onTrouble }),
    download(settings.search, { onTrouble }), // into the cache: it finds its stemmers by its address
  ]);
  trouble = undefined;
  for (const section of index.docs) {
    Object.assign(section, { title: spell(section.title), text: spell(section.text) });
    sections.set(section.location, section);
  }
  worker = new Worker(settings.search);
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
const wordsOf = (text) =>
  named(text)
    .toLowerCase()
    .match(/[\p{L}\p{N}_]+/gu) ?? [];

/** The sections that define a term with these words, in course order. Whole names come first. */
function teaching(words) {
  const isWhole = (name) => wordsOf(name).join() === words.join();
  const holds = (name) => words.every((word) => wordsOf(name).some((w) => w.startsWith(word)));
  const where = (fits) =>
    lessons.flatMap(({ url, terms }) =>
      terms
        .filter(({ names }) => words.length && names.some(fits))
        .map(({ section }) => (section ? `${url}#${section}` : url)),
    );
  return [...new Set([...where(isWhole), ...where(holds)])].filter((each) => sections.has(each));
}

/** After those come the rest of their lessons, other lessons, summaries, and other pages. */
function rank(hit, taught) {
  if (!lessons.some(({ url }) => url === pageOf(hit))) return 3;
  if (hit.location.endsWith(SUMMARY)) return 2;
  return taught.some((location) => pageOf({ location }) === pageOf(hit)) ? 0 : 1;
}

/** The index holds the book's own HTML. Keep its words and the worker's marks, and nothing else. */
function marked(tag, html, around = Number.POSITIVE_INFINITY) {
  const spaced = unspell(html)
    .replace(/<\/(p|li|pre)>/g, " $&")
    .replace(/<\/?mark>/g, "\uE000");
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
  if (hit.location !== pageOf(hit))
    link.append(marked("small", sections.get(pageOf(hit))?.title ?? ""));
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
  const taught = teaching(words);
  const hitAt = (location) => items.flat().find((hit) => hit.location === location);
  const others = items
    .map((hits) => hits.filter((hit) => wanted(hit) && !taught.includes(hit.location)))
    .flatMap((hits) => hits.slice(0, SECTIONS_PER_PAGE))
    .sort((a, b) => rank(a, taught) - rank(b, taught));
  return [...taught.map((each) => hitAt(each) ?? sections.get(each)), ...others].slice(0, RESULTS);
}

async function update() {
  const query = input.value;
  const words = wordsOf(query);
  const hint = "Try a word such as discount, epsilon or Bellman.";
  if (trouble) retry();
  else if (!worker) status.textContent = words.length ? "Searching…" : hint;
  try {
    const hits = await find(words);
    if (query !== input.value) return;
    list.replaceChildren(...hits.map(result));
    list.scrollTop = 0;
    const count = hits.length === 1 ? "1 place" : `${hits.length} places`;
    if (!words.length) status.textContent = hint;
    else status.textContent = hits.length ? count : `Nothing found for “${query}”.`;
  } catch (error) {
    endEngine();
    status.textContent =
      error instanceof OutOfDate
        ? `${error.message} Reload it to search.`
        : "Search could not start. Type to try again.";
  }
}

function endEngine() {
  worker?.terminate();
  engine = worker = trouble = undefined;
}

addEventListener("pagehide", () => worker && endEngine());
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
