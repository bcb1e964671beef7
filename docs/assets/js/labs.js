// Brings a page's labs to life.

import { setUp } from "./lab/controls.js";

document.querySelectorAll(".lab").forEach(setUp);
