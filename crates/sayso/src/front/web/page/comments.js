// Comments on the lines of one diff. They are kept across a reload, and go to the agent together as one request.

import { fit, iconButton, make } from "./dom.js";
import { stash } from "./storage.js";
import { words } from "./words.js";

export class Comments {
  #name;
  #files;
  #changed;
  /** By the index of the file and that of the line in it, as in "2 15". */
  #texts;

  constructor(name, files, changed) {
    [this.#name, this.#files, this.#changed] = [`comments ${name}`, files, changed];
    this.#texts = stash.get(this.#name) ?? {};
  }

  get count() {
    return Object.keys(this.#texts).length;
  }

  has(at) {
    return at in this.#texts;
  }

  /** A field for that line's comment. */
  editor(at, number) {
    const field = make("textarea", {
      rows: 2,
      "aria-label": words("commentOn", { number }),
      placeholder: words("comment"),
    });
    field.value = this.#texts[at] ?? "";
    field.oninput = () => {
      this.#set(at, field.value);
      fit(field);
    };
    const remove = () => {
      this.#set(at, "");
      node.previousSibling.querySelector("button").focus();
      node.remove();
    };
    const node = make("div.remark", {}, field, iconButton("cross", words("removeComment"), { onclick: remove }));
    return node;
  }

  /** In the order of the diff, each with the line that it is about. */
  get request() {
    const places = Object.keys(this.#texts).map((at) => at.split(" ").map(Number));
    places.sort((one, other) => one[0] - other[0] || one[1] - other[1]);
    const quoted = places.map(([file, line]) => {
      const { path, lines } = this.#files[file];
      const { sign, number, text } = lines[line];
      const where = words(sign === "-" ? "atRemovedLine" : "atLine", { path, number });
      return `${where}\n> ${text.trim().slice(0, 300)}\n${this.#texts[`${file} ${line}`].trim()}`;
    });
    return [words("commentsRequest"), ...quoted].join("\n\n");
  }

  clear() {
    this.#texts = {};
    stash.set(this.#name, null);
  }

  #set(at, text) {
    if (text.trim()) this.#texts[at] = text;
    else delete this.#texts[at];
    stash.set(this.#name, this.#texts);
    this.#changed();
  }
}
