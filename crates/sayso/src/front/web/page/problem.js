// The line above the text box that says what went wrong.

import { byId } from "./dom.js";

/** With no text, it is cleared. */
export function complain(text = "") {
  byId("problem").textContent = text;
}
