// Draws a room's events, one after another. The same events always give the same nodes.

import { changes, pastPlan, sources, usage } from "./cards.js";
import { codeBlock, detailOf } from "./code.js";
import { make } from "./dom.js";
import { prose } from "./markup.js";
import { Tools } from "./tools.js";
import { knows, language, words } from "./words.js";

export class Transcript {
  #log;
  #openDiff;
  #nameOf;
  #tools;
  #asked = new Map();
  #endedTurns = new Set();
  /** Each task's card of its plan, for as long as a later one would be the same plan. */
  #plans = new Map();

  /** `nameOf` takes "agent" or "task", and an id. */
  constructor(log, openDiff, nameOf) {
    [this.#log, this.#openDiff, this.#nameOf] = [log, openDiff, nameOf];
    this.#tools = new Tools(log, (task) => this.#tag(task));
  }

  /** Whether that turn's reply is among the events. */
  hasEnded(turn) {
    return turn != null && this.#endedTurns.has(turn);
  }

  add(event) {
    const node = this.#tools.take(event) ?? this.#draw(event);
    if (!node) return;
    node.dataset.seq = event.seq;
    this.#log.append(node);
  }

  reply({ agent, task, markup }, remark) {
    const who = make("b", { "data-agent": agent }, this.#nameOf("agent", agent));
    const heading = make("p.who", {}, who, this.#tag(task), remark && make("span", {}, remark));
    return make("article.reply", {}, heading, prose(markup));
  }

  /** An event of an unknown type shows nothing. */
  #draw(event) {
    switch (event.type) {
      case "heard":
        return make("p.mine", { title: clock(event.time) }, make("span.unseen", {}, `${words("you")}: `), event.text);
      case "answer":
      case "cut_short":
        this.#endedTurns.add(event.turn);
        this.#plans.delete(event.task);
        return this.reply(event, event.type === "answer" ? clock(event.time) : words("cutShort"));
      case "say":
        return event.source === "notice" && make("p.notice", {}, event.text);
      case "note":
        return event.text.includes("\n")
          ? codeBlock(event.text)
          : make("p.notice", {}, this.#tag(event.task), event.text);
      case "error":
        return make("p.error", {}, this.#tag(event.task), event.message);
      case "question":
        this.#asked.set(event.id, event);
        return null;
      case "resolved":
        return this.#resolved(event);
      case "route": {
        const parts = [event.specialist, event.phase, event.model, event.effort];
        return make("p.facts", {}, this.#tag(event.task), parts.filter(Boolean).join(" · "));
      }
      case "usage":
        return usage(event);
      case "plan":
        this.#plans.get(event.task)?.remove();
        this.#plans.set(event.task, pastPlan(event.steps));
        return event.steps.length > 0 && this.#plans.get(event.task);
      case "diff":
        return changes(event, this.#tag(event.task), (path) => this.#openDiff(event, path));
      case "sources":
        return sources(event.sources);
      default:
        return null;
    }
  }

  #tag(task) {
    return task != null && make("span.badge.task", { "data-task": task }, this.#nameOf("task", task));
  }

  #resolved({ id, outcome }) {
    const question = this.#asked.get(id);
    this.#asked.delete(id);
    if (!question || outcome === "edited") return null;
    const chosen = question.options.find((option) => option.id === outcome);
    const label = chosen?.label ?? (knows(outcome) ? words(outcome) : outcome);
    const isRefusal = !chosen || ["no", "cancel"].includes(outcome);
    const heading = [make("span", {}, question.text), make(isRefusal ? "b.badge.plain" : "b.badge.good", {}, label)];
    if (!question.detail) return make("p.settled", {}, heading);
    return make("details.settled", {}, make("summary", {}, heading), detailOf(question));
  }
}

/** Making one takes longer than drawing a reply. */
const formats = new Map();

function clock(seconds) {
  const when = new Date(seconds * 1000);
  const day = when.toDateString() === new Date().toDateString() ? {} : { month: "short", day: "numeric" };
  const key = language() + day.month;
  if (!formats.has(key)) {
    formats.set(key, new Intl.DateTimeFormat(language(), { ...day, hour: "numeric", minute: "2-digit" }));
  }
  return formats.get(key).format(when);
}
