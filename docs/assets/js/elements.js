// Making DOM elements.

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function button(label, onclick, className = "button") {
  return make("button", { type: "button", className, onclick }, label);
}

/** Writes only what is new, so that a screen reader does not say it again. */
export function setText(element, text) {
  if (element && element.textContent !== text) element.textContent = text;
}

/** Scroll to the end of a message that the window cuts off, unless the reader has moved away. */
export function showWhole(message) {
  const { top } = message.getBoundingClientRect();
  if (top > 0 && top < innerHeight + 100) message.scrollIntoView({ block: "nearest" });
}
