// A lab by keyboard: its buttons' shortcuts, and the arrow keys inside its picture.

/** Answers a key in `lab`, and calls `press(control)` if the key presses one. */
export function answerKey(event, lab, press) {
  const { target, key } = event;
  if (target.matches("input, select, textarea") || event.ctrlKey || event.metaKey) return;
  const inPicture = target.matches("[data-action]:not(button)");
  const shortcuts = [...lab.querySelectorAll("[aria-keyshortcuts]")];
  const shortcut = shortcuts.find((button) => button.ariaKeyShortcuts === key && !event.altKey);
  if (inPicture && (key === "Enter" || key === " ")) press(target);
  else if (shortcut) press(shortcut);
  else if (inPicture && key.startsWith("Arrow")) neighbour(target, key)?.focus();
  else return;
  event.preventDefault();
}

/** The nearest pressable part of the picture in an arrow key's direction. */
function neighbour(from, key) {
  const [dx, dy] = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0] }[key] ?? [1, 0];
  const centre = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  const [x0, y0] = centre(from);
  const candidates = [...from.closest(".lab-part").querySelectorAll("[data-action]")].map((to) => {
    const [x, y] = centre(to);
    const ahead = (x - x0) * dx + (y - y0) * dy;
    const aside = Math.abs((x - x0) * dy + (y - y0) * dx);
    return { to, ahead, distance: ahead + 10 * aside };
  });
  return candidates.filter((c) => c.ahead > 10).sort((a, b) => a.distance - b.distance)[0]?.to;
}
