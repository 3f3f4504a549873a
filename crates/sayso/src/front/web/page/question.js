// The open question, with a button for each option.

import { detailOf } from "./conversation.js";
import { byId, make } from "./dom.js";
import { words } from "./words.js";

/** A tap that was meant for whatever lay there before must not approve anything. */
const GUARD_MS = 600;
const STYLES = { yes: ".primary", approve: ".primary", keep: ".primary", confirm: ".danger" };

export class Question {
  #connection;
  #open = null;
  #drawn = null;

  constructor(connection) {
    this.#connection = connection;
    connection.on("afresh", () => {
      this.#open = null;
      this.#draw();
    });
    connection.on("events", ({ events }) => {
      for (const event of events) this.#take(event);
      this.#draw();
    });
  }

  /** Of the question on screen. */
  get id() {
    return this.#drawn?.id ?? null;
  }

  #take(event) {
    const isOver = ["idle", "ready"].includes(event.type) || (event.type === "resolved" && event.id === this.#open?.id);
    if (event.type === "question") this.#open = event;
    else if (isOver) this.#open = null;
  }

  #draw() {
    const [node, open] = [byId("question"), this.#open];
    if (open === this.#drawn) return;
    if (node.contains(document.activeElement)) byId("scroller").focus({ preventScroll: true });
    this.#drawn = open;
    node.hidden = !open;
    document.title = open ? `● ${words("question")} · sayso` : "sayso";
    if (!open) return node.replaceChildren();

    const choose = (option) => {
      if (this.#connection.command({ choose: { question: open.id, option } })) options.disabled = true;
    };
    const button = ({ id, label }) =>
      make(`button${STYLES[id] ?? ""}`, { type: "button", value: id, onclick: () => choose(id) }, label);
    const options = make("fieldset", { disabled: true, "aria-labelledby": "question-text" }, open.options.map(button));
    setTimeout(() => options.removeAttribute("disabled"), GUARD_MS);
    node.replaceChildren(
      make("h2", {}, words(open.kind === "permission" ? "permission" : "question")),
      make("div.asked", { tabindex: 0 }, make("p", { id: "question-text" }, open.text), open.detail && detailOf(open)),
      options,
    );
  }
}
