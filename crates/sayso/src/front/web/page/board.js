// The board of the latest team run.

import { codeBlock } from "./code.js";
import { byId, make } from "./dom.js";
import { prose } from "./markup.js";
import { knows, words } from "./words.js";

const MEMBERS = ["user", "architect", "developer", "verifier"];

export class Board {
  #history;
  /** The entries of each task's latest run. A run that is resumed goes on with its board. */
  #runs = new Map();

  constructor({ history }) {
    this.#history = history;
    history.on("replaced", () => this.redraw());
    history.on("added", (events) => this.#add(events));
  }

  redraw() {
    this.#runs.clear();
    byId("board").replaceChildren();
    byId("team").hidden = true;
    this.#add(this.#history.events);
  }

  #add(events) {
    let latest = null;
    for (const event of events.filter(({ type }) => type === "board")) {
      latest = [...(event.kind === "task" ? [] : (this.#runs.get(event.task) ?? [])), entry(event)];
      this.#runs.set(event.task, latest);
    }
    if (!latest) return;
    const board = byId("board");
    if (board.firstChild !== latest[0]) board.replaceChildren();
    board.append(...latest.slice(board.children.length));
    byId("team").hidden = false;
  }
}

function entry({ from, to, kind, content, markup }) {
  const member = (name) => (name === "*" ? words("everyone") : MEMBERS.includes(name) ? words(name) : name);
  const worded = (name, otherwise) => (knows(name) ? words(name) : otherwise);
  const ending = { passed: "good", cancelled: "plain", unverified: "plain" }[content] ?? "bad";
  const tone = { pass: "good", fail: "bad", ending }[kind] ?? "plain";
  const label = make(`span.badge.${tone}`, {}, worded(`board_${kind}`, kind));
  const heading = make("span.members", {}, make("b", {}, member(from)), ` → ${member(to)}`);
  const text = kind === "ending" ? worded(`ending_${content}`, content) : content;
  // What a check printed is no Markdown.
  const body = kind === "ending" ? make("p", {}, text) : kind === "check" ? codeBlock(text) : prose(markup);
  const gist = make("span.gist", {}, (markup ? (body.firstChild?.textContent ?? "") : text).trim().slice(0, 200));
  return make("li", {}, make("details", {}, make("summary", {}, heading, label, gist), body));
}
