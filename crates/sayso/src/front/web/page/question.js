// The open question: the exact command first, and a button for each option.

import { detailOf } from "./code.js";
import { byId, GUARD_MS, make, setPending } from "./dom.js";
import { words } from "./words.js";

const STYLES = { yes: ".primary", approve: ".primary", keep: ".primary", confirm: ".danger" };

export class Question {
  #outbox;
  #plan;
  #node = byId("question");
  #open = null;
  #drawn = null;
  #isGuarded = false;
  #guard = 0;
  /** The end of the command or diff has been in view. */
  #isSeen = false;
  #sizes = new ResizeObserver(() => this.#look());

  constructor({ connection, outbox }, plan) {
    [this.#outbox, this.#plan] = [outbox, plan];
    connection.on("afresh", () => this.#show(null));
    connection.on("caught_up", ({ question }) => question !== this.id && this.#show(null));
    connection.on("events", ({ events }) => this.#show(events.reduce(openAfter, this.#open)));
    outbox.on("change", () => this.#enable());
    // A field that lost the focus would bring the text box back, and move the button from under the finger.
    this.#node.onmousedown = (event) => event.target.closest("button") && event.preventDefault();
  }

  /** Of the question on screen. */
  get id() {
    return this.#open?.id ?? null;
  }

  get task() {
    return this.#open?.task;
  }

  focus() {
    this.#node.querySelector(".asked")?.focus();
  }

  redraw() {
    this.#drawn = null;
    this.#show(this.#open);
  }

  #show(open) {
    this.#open = open;
    this.#plan.setQuestion(open);
    // A plan's question is asked anew after each edit. Its buttons stay, since an approval names the steps.
    const look = open && JSON.stringify([open.kind === "plan" ? open.task : open.id, open.text, open.detail]);
    if (look !== this.#drawn) this.#draw(open);
    this.#drawn = look;
    this.#enable();
  }

  #draw(open) {
    const node = this.#node;
    if (node.contains(document.activeElement)) byId("scroller").focus({ preventScroll: true });
    this.#sizes.disconnect();
    node.hidden = !open;
    document.title = open ? `● ${words("question")} · sayso` : "sayso";
    if (!open) return node.replaceChildren();

    const button = ({ id, label }) =>
      make(`button${STYLES[id] ?? ""}`, { type: "button", value: id, onclick: () => this.#choose(id) }, label);
    const [text, detail] = [make("p", { id: "question-text" }, open.text), open.detail && detailOf(open)];
    const isPermission = open.kind === "permission";
    const asked = make(
      "div.asked",
      { tabindex: 0, onscroll: () => this.#look() },
      isPermission ? [detail, text] : [text, detail],
    );
    node.replaceChildren(
      make("h2", {}, words(isPermission ? "permission" : "question")),
      asked,
      make("p.unread", { hidden: true }, words("scrollToConfirm")),
      make("fieldset", { "aria-labelledby": "question-text" }, open.options.map(button)),
    );
    [this.#isGuarded, this.#isSeen] = [true, !(isPermission && detail)];
    clearTimeout(this.#guard);
    this.#guard = setTimeout(() => {
      this.#isGuarded = false;
      this.#enable();
    }, GUARD_MS);
    const [danger, view] = [asked.querySelector("mark")?.getBoundingClientRect(), asked.getBoundingClientRect()];
    if (danger?.bottom > view.bottom)
      asked.scrollTop = danger.top - view.top - Math.max(0, view.height - danger.height) / 2;
    this.#sizes.observe(asked);
  }

  #look() {
    const [asked, detail] = [".asked", ".asked pre"].map((it) => this.#node.querySelector(it)?.getBoundingClientRect());
    this.#isSeen ||= detail?.bottom <= asked?.bottom + 12;
    this.#enable();
  }

  #choose(option) {
    const { id, kind } = this.#open;
    const approval = kind === "plan" && option === "approve" && this.#plan.approval(id);
    this.#outbox.once(approval || { choose: { question: id, option } });
  }

  #enable() {
    if (!this.#open) return;
    const { id, kind, task = 0 } = this.#open;
    const [chosen] = this.#outbox.pending(({ choose, press }) => {
      if (kind === "plan" && press?.task === task && press.press.approve_plan) return "approve";
      return choose?.question === id ? choose.option : null;
    });
    for (const button of this.#node.querySelectorAll("fieldset button")) {
      const isUnread = button.value === "confirm" && !this.#isSeen;
      button.disabled = this.#isGuarded || isUnread || Boolean(chosen);
      setPending(button, button.value === chosen);
      if (button.value === "confirm") this.#node.querySelector(".unread").hidden = !isUnread;
    }
  }
}

function openAfter(open, event) {
  if (event.type === "question") return event;
  const closes = event.type === "resolved" && event.id === open?.id;
  if (closes && event.outcome === "edited" && open.kind === "plan") return open;
  return closes || ["idle", "ready"].includes(event.type) ? null : open;
}
