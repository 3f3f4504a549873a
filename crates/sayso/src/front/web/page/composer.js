// The text box. Each room has its own draft, which outlives a reload.

import { Attachments } from "./attachments.js";
import { byId, keepDraft, make, submitOnEnter } from "./dom.js";
import { textOf } from "./outbox.js";
import { complain } from "./problem.js";
import { MAIN, press } from "./rooms.js";
import { stash } from "./storage.js";
import { words } from "./words.js";

const BETWEEN_SIGNS_OF_TYPING_MS = 2000;

export class Composer {
  #page;
  #question;
  #attachments;
  #field = byId("text");
  #draft;
  /** The room that the text in the field is for. */
  #key = null;
  #toldOfTyping = 0;

  constructor(page, question, onSent) {
    [this.#page, this.#question, this.#attachments] = [page, question, new Attachments(page.connection)];
    const field = this.#field;
    this.#draft = keepDraft(field, () => `text ${this.#key}`);
    page.connection.on("afresh", ({ key }) => this.#enter(key));
    page.outbox.on("refused", (message) => {
      // A side task's request goes back to its own field, since from here it would run in the main tree.
      if (textOf(message) && !message.command?.task) this.#fill([textOf(message), field.value].join("\n").trim());
    });
    field.oninput = () => this.#changed();
    submitOnEnter(field);
    byId("composer").onsubmit = (event) => {
      event.preventDefault();
      if (!this.#send()) return;
      this.#attachments.clear();
      this.#fill("");
      onSent();
    };
  }

  redraw() {
    const example = (text) => {
      const fill = () => {
        this.#fill(text);
        this.#field.focus();
      };
      return make("button", { type: "button", onclick: fill }, text);
    };
    byId("examples").replaceChildren(...words("examples").split("|").map(example));
    this.#attachments.draw();
  }

  /** Whether it was taken. */
  #send() {
    const [{ outbox, rooms }, text, files] = [this.#page, this.#field.value, this.#attachments.paths];
    if (files.includes(null)) return complain(words("stillUploading"));
    const focus =
      outbox.pending(({ task }) => (task?.on?.action === "focus" ? task.on.task : null)).at(-1) ?? rooms.here?.focus;
    if (files.length) {
      const request = { text: text.trim() || words("seeAttached"), files };
      return outbox.command(press(focus ?? MAIN, { request }));
    }
    const { time, question } = this.#begun ?? this.#now();
    const message = { type: "typed", text, ...(question && { on_screen: { question } }) };
    return text.trim() !== "" && outbox.deliver(message, { began: time, focus });
  }

  /** What was typed before any room had come is for the first. */
  #enter(key) {
    if (key === this.#key) return;
    const [early, begun] = this.#key === null ? [this.#field.value, this.#begun] : [];
    if (early) this.#fill("");
    this.#key = key;
    if (!early) return this.#draft.restore();
    stash.set(`begun ${key}`, begun);
    this.#fill(early);
  }

  #fill(text) {
    this.#draft.set(text);
    this.#changed();
  }

  /** When the line was begun, and which question was on screen then. Typing ahead cannot answer a later one. */
  get #begun() {
    return stash.get(`begun ${this.#key}`);
  }

  #changed() {
    stash.set(`begun ${this.#key}`, this.#field.value ? (this.#begun ?? this.#now()) : null);
    if (!this.#field.value) this.#toldOfTyping = 0;
    // So that a question does not lapse under the user's fingers.
    else if (Date.now() - this.#toldOfTyping >= BETWEEN_SIGNS_OF_TYPING_MS) {
      this.#toldOfTyping = Date.now();
      this.#page.connection.signal({ type: "typing" });
    }
  }

  #now() {
    return { time: Date.now(), question: this.#question.id };
  }
}
