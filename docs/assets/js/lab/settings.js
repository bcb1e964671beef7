// A lab's settings: reading and setting its form, and carrying them in a link.

import { make } from "../elements.js";

const LINK_FORMAT = "1";

const fields = (form) => [...form.querySelectorAll("[name]")];

function read(field) {
  if (field.type === "checkbox") return field.checked;
  return ["range", "number"].includes(field.type) ? field.valueAsNumber : field.value;
}

export const readSettings = (form) =>
  Object.fromEntries(fields(form).map((f) => [f.name, read(f)]));

export const sameSettings = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** A sentence about the first field that is empty or out of range, if there is one. */
export function faultIn(form) {
  for (const field of fields(form)) {
    const label = field.ariaLabel ?? field.labels[0].firstChild.textContent;
    if (field.type === "textarea" && !field.value.trim()) return `“${label}” is empty.`;
    if (!field.validity.valid) {
      return `${label} must be a whole number from ${field.min} to ${field.max}.`;
    }
  }
  return "";
}

/** Set some of the fields, and show every slider's value beside it. */
export function writeSettings(form, values = {}) {
  for (const field of fields(form)) {
    if (Object.hasOwn(values, field.name) && values[field.name] !== read(field)) {
      field[field.type === "checkbox" ? "checked" : "value"] = values[field.name];
    }
    if (field.type === "range") {
      const digits = field.step.split(".")[1]?.length ?? 0;
      const shown = field.valueAsNumber.toFixed(digits).replace("-", "−");
      field.closest(".lab-setting").querySelector(".lab-value").textContent = shown;
    }
  }
}

export function linkTo(name, form) {
  const url = new URL(location.href);
  url.search = "";
  url.hash = new URLSearchParams({ lab: name, v: LINK_FORMAT, ...readSettings(form) });
  return url.href;
}

/** The value that `text` gives a field, or undefined if the field would not allow it. */
function parse(field, text) {
  if (field.type === "checkbox")
    return ["true", "false"].includes(text) ? text === "true" : undefined;
  if (field.options) return [...field.options].find((option) => option.value === text)?.value;
  if (field.type === "textarea") return text.length <= field.dataset.limit ? text : undefined;
  const { min, max, step } = field;
  const trial = make("input", { type: "number", min, max, step });
  trial.value = /^-?\d+(\.\d+)?$/.test(text) ? text : "";
  return trial.value && trial.validity.valid ? trial.valueAsNumber : undefined;
}

/** Those of some stored settings that the lab still allows. A text comes back however long. */
export function allowed(form, stored) {
  const entries = fields(form).map((field) => {
    const text = String(stored[field.name]);
    const value = field.type === "textarea" ? stored[field.name] && text : parse(field, text);
    return [field.name, value];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** What the page's address asks of this lab: { values, problem }, or null if nothing. */
export function linkedSettings(name, form) {
  const asked = new URLSearchParams(location.hash.slice(1));
  if (asked.get("lab") !== name) return null;
  if (asked.get("v") !== LINK_FORMAT) {
    return { values: {}, problem: "This book cannot read that link, so the lab has its defaults." };
  }
  const values = {};
  const refused = [];
  for (const [key, text] of asked) {
    const field = fields(form).find((candidate) => candidate.name === key);
    const value = field && parse(field, text);
    if (value !== undefined) values[key] = value;
    else if (key !== "lab" && key !== "v") refused.push(key.slice(0, 30));
  }
  const list = refused.slice(0, 5).join(", ");
  const problem = list && `Left out of this link, because the lab does not allow them: ${list}.`;
  return { values, problem };
}
