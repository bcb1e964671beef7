// Gives each Python block of the page its "Edit and run" button.

import { Block } from "./editor/block.js";
import { blocks } from "./editor/page.js";
import { showStrayEdits } from "./editor/strays.js";

const editable = [...document.querySelectorAll(".block[data-block]")].map(
  (element) => new Block(element, blocks[element.dataset.block]),
);
showStrayEdits(editable);
