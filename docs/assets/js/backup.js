// Export, import and clear all of a reader's work: the home page's "Your work".

import { button, make } from "./elements.js";
import { announceChange, Item, isBlocked, isInBook, items, watchStorage } from "./storage.js";

const FORMAT = "rlbook-work";
const VERSION = 1;
const MOST_MEGABYTES = 50; // several times what a browser will store
const COUNTED = {
  "finished-1": ["finished lesson", "finished lessons"],
  "solved-1": ["solved exercise", "solved exercises"],
  exercise: ["exercise with your code", "exercises with your code"],
  "edits-1": ["page with edited code", "pages with edited code"],
  "lab-1": ["lab with your own map or world", "labs with your own maps or worlds"],
  "place-1": ["place in a lesson", "places in lessons"],
};

const panel = document.querySelector(".your-work");
const message = panel?.querySelector(".your-work-message");
const readable = () => items().filter((item) => item.read() !== undefined);

/** Such as "1 finished lesson and 4 solved exercises". */
function described(list) {
  const counts = Object.entries(COUNTED).flatMap(([kind, [one, many]]) => {
    const { length } = list.filter((item) => item.kind === kind);
    return length ? `${length} ${length > 1 ? many : one}` : [];
  });
  return new Intl.ListFormat("en-GB").format(counts);
}

/** `choices` are label -> function. The last is the safe one, and takes the focus. */
function say(words, choices = {}) {
  const buttons = Object.entries(choices).map(([label, then]) => button(label, then));
  const hadFocus = message.contains(document.activeElement);
  message.replaceChildren(make("p", {}, words), ...buttons);
  if (buttons.length) buttons.at(-1).focus();
  else if (hadFocus) message.focus();
  message.scrollIntoView({ block: "nearest" });
}

/** Make all of the changes, each { item, text }, or none. Returns what stopped them. */
function writeAll(changes) {
  const done = [];
  let problem = "";
  for (const { item, text } of changes) {
    const before = item.readText();
    problem = item.writeText(text);
    if (problem) break;
    done.unshift({ item, before });
  }
  if (problem) for (const { item, before } of done) item.writeText(before);
  announceChange();
  return problem;
}

function change(changes, words) {
  const before = changes.map(({ item }) => ({ item, text: item.readText() }));
  const problem = writeAll(changes);
  if (problem) return say(`${problem}. Nothing was changed.`);
  function undo() {
    // Work that has been done since then is newer than either, and stays.
    const failed = writeAll(before.filter(({ item }, i) => item.readText() === changes[i].text));
    if (failed) say(`${failed}, so that could not be undone.`, { Undo: undo });
    else say("Undone.");
  }
  say(words, { Undo: undo });
}

function exportAll() {
  const all = readable();
  if (!all.length) return say("There is nothing to export yet.");
  const entries = all.map((item) => {
    const { kind, page, name } = item;
    return { kind, page, name, text: item.readText() };
  });
  const json = JSON.stringify({ format: FORMAT, version: VERSION, items: entries }, null, 1);
  const href = URL.createObjectURL(new Blob([json], { type: "application/json" }));
  const download = `${FORMAT}-${new Date().toISOString().slice(0, 10)}.json`;
  make("a", { href, download }).click();
  say(`Exported as ${download}.`);
}

/** The file's changes, each { item, text }. Throws the reason if it is not a whole export. */
async function changesIn(file) {
  if (file.size > MOST_MEGABYTES * 1e6) throw new Error(`it is over ${MOST_MEGABYTES} MB`);
  const data = await new Response(file).json().catch(() => {});
  if (data?.format !== FORMAT) throw new Error("it is not a whole file made by Export");
  if (data.version > VERSION) throw new Error("a newer edition of the book made it");
  if (data.version !== VERSION || !Array.isArray(data.items)) throw new Error("it is damaged");
  return data.items.map((entry, index) => {
    const { kind, page, name, text } = entry ?? {};
    const isText = [kind, page, name, text].every((part) => typeof part === "string");
    const item = isText && !/\s/.test(page) && new Item(kind, name, page);
    if (item && item.parse(text) !== undefined) return { item, text };
    throw new Error(`item ${index + 1} in it is damaged, or is from a newer edition of the book`);
  });
}

async function importFile(file) {
  const refuse = (why) => say(`${file.name} was not imported: ${why}. Nothing was changed.`);
  const all = await changesIn(file).catch((error) => refuse(error.message));
  if (!all) return;
  const ours = all.filter(({ item }) => isInBook(item.page));
  if (!ours.length) return refuse("it holds no work from this book");
  const foreign = all.length - ours.length;
  const leftOut = foreign ? ` Left out ${foreign} for pages that this book does not have.` : "";
  const differing = ours.filter(({ item, text }) => item.readText() !== text);
  const fresh = differing.filter(({ item }) => item.read() === undefined);
  const clashes = differing.filter((each) => !fresh.includes(each) && each.item.kind !== "place-1");
  const take = (changes) => {
    if (!changes.length) return say(`There was nothing to add.${leftOut}`);
    change(changes, `Imported ${described(changes.map(({ item }) => item))}.${leftOut}`);
  };
  if (!clashes.length) return take(fresh);
  say(`The file and this browser differ in ${described(clashes.map(({ item }) => item))}.`, {
    "Use the file's": () => take([...fresh, ...clashes]),
    "Keep this browser's": () => take(fresh),
    Cancel: () => say("Nothing was changed."),
  });
}

function clearAll() {
  if (!items().length) return say("There is nothing to clear.");
  const removals = () => items().map((item) => ({ item, text: null }));
  say("Clear all of your work on this book from this browser?", {
    "Clear it all": () =>
      change(removals(), "Cleared. You can undo that until you leave this page."),
    Cancel: () => say("Nothing was changed."),
  });
}

function draw() {
  const held = described(readable());
  const summary = held ? `This browser holds ${held}.` : "This browser holds nothing yet.";
  panel.querySelector(".your-work-summary").textContent = isBlocked()
    ? `${isBlocked()}, so nothing that you do here can be kept.`
    : summary;
}

if (panel) {
  const picker = panel.querySelector("[type=file]");
  draw();
  watchStorage(draw);
  panel.querySelector("[data-do=export]").addEventListener("click", exportAll);
  panel.querySelector("[data-do=import]").addEventListener("click", () => picker.click());
  panel.querySelector("[data-do=clear]").addEventListener("click", clearAll);
  picker.addEventListener("change", async () => {
    if (picker.files.length) await importFile(picker.files[0]);
    picker.value = "";
  });
}
