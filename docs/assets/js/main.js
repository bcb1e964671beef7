// The one script that a page loads. Labs, search and the editor fetch the rest when they are needed.

import "./steps.js";
import "./frame.js";
import "./notebook.js";
import "./editor.js";
import "./exercises.js";
import "./labs.js";
import "./progress.js";
import "./backup.js";

// For the tests and the benchmarks, which cannot name a module inside the bundle.
export { blocks } from "./editor/page.js";
export { markNumber } from "./exercises/number.js";
export { load, Session } from "./python.js";
export { reveal } from "./steps.js";
