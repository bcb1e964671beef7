// A guided sequence: shows one step at a time, with numbered tabs, previous and next.

import { make } from "./elements.js";

const openers = new WeakMap(); // a step -> the function that shows it

/** Open every step, fold and tab that hides `element`. */
export function reveal(element) {
  for (let outer = element; outer; outer = outer.parentElement) {
    openers.get(outer)?.();
    if (outer instanceof HTMLDetailsElement) outer.open = true;
    if (outer.matches(".tabbed-content")) outer.previousElementSibling.control.checked = true;
  }
}

function titleOf(step) {
  const heading = step.querySelector("h3").cloneNode(true);
  heading.querySelector(".headerlink")?.remove();
  return heading.textContent.trim();
}

function guide(sequence, sequenceNumber) {
  const steps = [...sequence.querySelectorAll(":scope > .step")];
  const tabs = steps.map((step, index) => {
    step.id ||= `steps-${sequenceNumber + 1}-${index + 1}`;
    const title = titleOf(step);
    const ariaLabel = `Step ${index + 1}: ${title}`;
    const tab = make("button", { type: "button", role: "tab", title, ariaLabel }, index + 1);
    tab.setAttribute("aria-controls", step.id);
    tab.addEventListener("click", () => show(index));
    Object.assign(step, { role: "tabpanel", ariaLabel, tabIndex: -1 });
    openers.set(step, () => show(index));
    return tab;
  });
  const list = make(
    "div",
    { className: "steps-tabs", role: "tablist", ariaLabel: "Steps" },
    ...tabs,
  );
  const previous = make("button", { type: "button", className: "button" }, "Previous step");
  const next = make("button", { type: "button", className: "button primary" });
  let current = 0;

  function show(index) {
    current = index;
    steps.forEach((step, other) => {
      step.classList.toggle("away", other !== index);
      tabs[other].ariaSelected = other === index;
      tabs[other].tabIndex = other === index ? 0 : -1;
    });
    previous.hidden = index === 0;
    next.hidden = index === steps.length - 1;
    if (!next.hidden) next.textContent = `Next: ${titleOf(steps[index + 1])}`;
  }

  // These buttons are at the foot of a step, so the reader is taken to the head of the new one.
  function turn(by) {
    show(current + by);
    steps[current].focus({ preventScroll: true });
    list.scrollIntoView({ block: "nearest" });
  }

  previous.addEventListener("click", () => turn(-1));
  next.addEventListener("click", () => turn(1));
  list.addEventListener("keydown", (event) => {
    const to = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    show((to + steps.length) % steps.length);
    tabs[current].focus();
  });
  sequence.prepend(list);
  sequence.append(make("div", { className: "steps-turn" }, previous, next));
  sequence.classList.add("guided");
  show(0);
}

function follow(hash) {
  const target = [...document.querySelectorAll(":is(.step, details, .tabbed-content) [id], .step")].find(
    ({ id }) => `#${encodeURI(id)}` === hash,
  );
  if (!target) return;
  reveal(target);
  target.scrollIntoView();
}

document.querySelectorAll(".steps:has(> .step)").forEach(guide);
follow(location.hash);
addEventListener("hashchange", () => follow(location.hash));
// A link to the hash that is already in the address bar changes nothing, and fires no event.
addEventListener("click", ({ target }) => {
  if (target.closest?.("a[href]")?.href === location.href) follow(location.hash);
});
