// The conversation on screen: its events, the reply that is being written, and the lines that are on their way.

import { byId, make } from "./dom.js";
import { textOf } from "./outbox.js";
import { nodeOf, Scroller } from "./scroller.js";
import { stash } from "./storage.js";
import { Transcript } from "./transcript.js";
import { words } from "./words.js";

export class Conversation {
  #history;
  #openDiff;
  #transcript;
  #draft = null;
  #agents = new Map();
  #tasks = new Map();
  #scroller = new Scroller();

  /** `openDiff` is given a diff's event, and perhaps a path in it. */
  constructor({ connection, history, outbox, rooms }, openDiff) {
    [this.#history, this.#openDiff] = [history, openDiff];
    this.redraw();
    history.on("replaced", () => this.redraw());
    history.on("added", (events) => {
      this.#add(events);
      if (this.#scroller.follows) history.forgetOld();
    });
    connection.on("afresh", () => {
      this.#tasks.clear();
      byId("welcome").hidden = true;
    });
    connection.on("afresh room", () => {
      byId("partial").hidden = true;
      this.#drawDraft(null);
    });
    connection.on("draft", ({ draft }) => this.#drawDraft(draft));
    connection.on("partial", ({ text }) => Object.assign(byId("partial"), { textContent: text, hidden: !text }));
    connection.on("panels", ({ panels }) => {
      this.#agents = new Map(panels.agents.map(({ name, label }) => [name, label]));
      this.#name();
    });
    rooms.on("change", () => {
      const unnamed = rooms.here?.tasks.filter(({ id, name }) => name && !this.#tasks.has(id)) ?? [];
      for (const { id, name } of unnamed) this.#tasks.set(id, name);
      if (unnamed.length) this.#name();
    });
    connection.on("caught_up", () => {
      byId("welcome").hidden = Boolean(byId("log").querySelector(".mine, .reply")) || history.after > 0;
      const left = stash.get("place");
      stash.set("place", null);
      if (left?.key === connection.key) this.#scroller.place = left.place;
    });
    addEventListener("pagehide", () => stash.set("place", { key: connection.key, place: this.#scroller.place }));
    outbox.on("change", () => drawUnsent(connection, outbox));
    connection.on("link", () => drawUnsent(connection, outbox));
    byId("earlier").onclick = () => {
      this.#scroller.follows = false;
      history.askForEarlier();
    };
  }

  follow() {
    this.#scroller.follow();
  }

  /** Scrolls to a question that has closed, if it is among the events. */
  showSettled(id) {
    const closing = this.#history.events.find((event) => event.type === "resolved" && event.id === id);
    if (closing) this.#scroller.place = { seq: closing.seq, offset: 80 };
  }

  /** It keeps the place, and what the user has unfolded. */
  redraw() {
    const [log, place] = [byId("log"), this.#scroller.place];
    const unfolded = [...log.querySelectorAll("details[open]")].map((node) => node.closest("[data-seq]").dataset.seq);
    const hadFocus = document.activeElement === byId("earlier");
    log.replaceChildren();
    this.#transcript = new Transcript(log, this.#openDiff, (kind, id) => this.#nameOf(kind, id));
    this.#add(this.#history.events);
    for (const node of unfolded.map(nodeOf)) (node?.querySelector("details") ?? node)?.toggleAttribute("open", true);
    byId("earlier").hidden = this.#history.after === 0;
    if (hadFocus && byId("earlier").hidden) byId("scroller").focus({ preventScroll: true });
    this.#scroller.place = place;
  }

  #add(events) {
    for (const event of events) {
      if (event.type === "task") this.#tasks.set(event.id, event.name);
      if (["heard", "answer"].includes(event.type)) byId("welcome").hidden = true;
      this.#transcript.add(event);
    }
    if (this.#transcript.hasEnded(this.#draft?.turn)) this.#drawDraft(null);
  }

  #drawDraft(draft) {
    this.#draft = draft?.markup.length && !this.#transcript.hasEnded(draft.turn) ? draft : null;
    byId("drafts").replaceChildren(...(this.#draft ? [this.#transcript.reply(draft)] : []));
  }

  #nameOf(kind, id) {
    return kind === "agent" ? (this.#agents.get(id) ?? id) : (this.#tasks.get(Number(id)) ?? "");
  }

  /** Names can come after the events that have them. */
  #name() {
    for (const kind of ["agent", "task"]) {
      for (const node of byId("scroller").querySelectorAll(`[data-${kind}]`)) {
        const name = this.#nameOf(kind, node.dataset[kind]);
        if (name !== node.textContent) node.textContent = name;
      }
    }
  }
}

function drawUnsent({ isOpen, key }, { waiting }) {
  const isLine = (entry) => [key, null].includes(entry.key) && textOf(entry.message);
  const remark = words(isOpen ? "sending" : "unsent");
  const lines = waiting
    .filter(isLine)
    .map(({ message }) => make("p.mine", {}, textOf(message), make("small", {}, remark)));
  const presses = waiting.length - lines.length;
  if (presses && !isOpen) lines.push(make("p.notice", {}, words("pressesWait", { count: presses })));
  byId("unsent").replaceChildren(...lines);
}
