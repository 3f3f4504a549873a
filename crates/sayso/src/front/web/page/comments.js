// Comments on the lines of a task's diff. They go to the agent together as one request. Until then they are kept across
// a reload, and shown in each diff of the task that has their line.

import { fit, iconButton, make } from "./dom.js";
import { stash } from "./storage.js";
import { words } from "./words.js";

const QUOTED = 300;

/** What a line goes by, from one diff to the next. */
export const placeOf = (path, { sign, number, text }) => JSON.stringify([path, sign, number, text.slice(0, QUOTED)]);

export class Comments {
  #name;
  #files;
  #changed;
  /** By their places. */
  #texts;

  constructor(name, files, changed) {
    [this.#name, this.#files, this.#changed] = [`comments ${name}`, files, changed];
    this.#texts = stash.get(this.#name) ?? {};
  }

  get count() {
    return this.#here.length;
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
    const quoted = this.#here.map(({ at, path, sign, number, text }) => {
      const where = words(sign === "-" ? "atRemovedLine" : "atLine", { path, number });
      return `${where}\n> ${text.trim()}\n${this.#texts[at].trim()}`;
    });
    return [words("commentsRequest"), ...quoted].join("\n\n");
  }

  clear() {
    for (const { at } of this.#here) this.#set(at, "");
  }

  /** Those whose lines this diff has. */
  get #here() {
    const found = Object.keys(this.#texts).map((at) => {
      const [path, sign, number, text] = JSON.parse(at);
      const file = this.#files.findIndex((it) => it.path === path);
      const line = this.#files[file]?.lines.findIndex((it) => it.number === number && placeOf(path, it) === at);
      return { at, path, sign, number, text, file, line };
    });
    return found.filter(({ line }) => line >= 0).sort((one, other) => one.file - other.file || one.line - other.line);
  }

  #set(at, text) {
    if (text.trim()) this.#texts[at] = text;
    else delete this.#texts[at];
    stash.set(this.#name, this.#texts);
    this.#changed();
  }
}
