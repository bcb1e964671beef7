// Draws a frame. Markup is morphed, not replaced, so that moves animate and the focus stays.

import { Idiomorph } from "idiomorph";
import { drawChart } from "../charts.js";
import { make } from "../elements.js";

const AREAS = ["main", "side", "below"];
const shown = new WeakMap(); // element -> the markup, or the chart's JSON, that it shows

function fill(element, part) {
  const isChart = typeof part !== "string";
  const content = isChart ? JSON.stringify(part) : part;
  if (shown.get(element) === content) return;
  shown.set(element, content);
  if (isChart) drawChart(element, part);
  else Idiomorph.morph(element, part, { morphStyle: "innerHTML" });
}

function fillArea(area, parts) {
  parts.forEach((part, index) => {
    const kind = typeof part === "string" ? "lab-part" : "lab-chart";
    let element = area.children[index];
    if (!element?.classList.contains(kind)) {
      const fresh = make("div", { className: kind });
      if (element) element.replaceWith(fresh);
      else area.append(fresh);
      element = fresh;
    }
    fill(element, part);
  });
  while (area.children.length > parts.length) area.lastElementChild.remove();
}

export function drawFrame(lab, frame) {
  const hadFocus = lab.contains(document.activeElement);
  for (const area of AREAS) fillArea(lab.querySelector(`.lab-${area}`), frame[area]);
  fill(lab.querySelector(".lab-actions"), frame.buttons);
  lab.querySelector(".lab-status").textContent = frame.status;
  if (hadFocus && !lab.contains(document.activeElement)) lab.focus({ preventScroll: true });
}
