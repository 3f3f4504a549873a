// The room's events as a written conversation.

import { codeBlock, isDiff } from "./code.js";
import { byId, icon, make } from "./dom.js";
import { link, prose } from "./markup.js";
import { knows, language, words } from "./words.js";

const TOOLS_SHOWN = 4;
const TOOL_ICONS = { started: "running", done: "check", failed: "cross", ended: "dash" };
/** A diff longer than this many lines starts folded. */
const SHORT_DIFF = 40;
/** Within this many pixels of the end, the view follows what comes. */
const NEAR_END = 60;

export class Conversation {
  #log = byId("log");
  #scroller = byId("scroller");
  #drafts = new Map();
  #running = new Map();
  #asked = new Map();
  #labels = new Map();
  #follows = true;
  /** The events that are shown come after this one. */
  #from = 0;

  constructor(connection) {
    connection.on("afresh", ({ after }) => this.#clear(after));
    connection.on("room", () => this.#dropDrafts());
    connection.on("events", ({ events }) => {
      for (const event of events) this.#add(event);
    });
    connection.on("draft", (draft) => this.#draft(draft));
    connection.on("partial", ({ text }) => Object.assign(byId("partial"), { textContent: text, hidden: !text }));
    connection.on("panels", ({ panels }) => this.#name(panels.agents));
    connection.on("caught_up", () => {
      byId("welcome").hidden = Boolean(this.#log.querySelector(".mine, .reply"));
    });
    for (const change of ["waiting", "link"]) connection.on(change, () => this.#unsent(connection));
    byId("earlier").onclick = () => {
      this.#follows = false;
      connection.send({ type: "earlier", than: this.#from });
    };

    let lastTop = 0;
    this.#scroller.onscroll = () => {
      const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
      const isAtEnd = scrollHeight - scrollTop - clientHeight < NEAR_END;
      // The content may have grown since we last scrolled, which is not the user leaving.
      if (isAtEnd || scrollTop < lastTop) this.#follows = isAtEnd;
      lastTop = scrollTop;
      byId("latest").hidden = this.#follows;
    };
    byId("latest").onclick = () => this.follow();
    const resizes = new ResizeObserver(() => this.#follows && this.follow());
    for (const node of [this.#scroller, this.#scroller.firstElementChild]) resizes.observe(node);
  }

  follow() {
    this.#follows = true;
    this.#scroller.scrollTop = this.#scroller.scrollHeight;
  }

  #clear(after) {
    this.#from = after;
    this.#log.replaceChildren();
    this.#running.clear();
    this.#asked.clear();
    byId("earlier").hidden = after === 0;
  }

  #dropDrafts() {
    byId("drafts").replaceChildren();
    this.#drafts.clear();
    byId("partial").hidden = true;
  }

  #add(event) {
    const node = this.#draw(event);
    if (!node) return;
    node.dataset.seq = event.seq;
    this.#log.append(node);
    if (event.type === "heard") byId("welcome").hidden = true;
  }

  /** An event of an unknown type shows nothing. */
  #draw(event) {
    switch (event.type) {
      case "heard":
        return make("p.mine", { title: clock(event.time) }, make("span.unseen", {}, `${words("you")}: `), event.text);
      case "answer":
        this.#drafts.get(event.agent)?.remove();
        this.#drafts.delete(event.agent);
        return this.#reply(event.agent, event.markup, clock(event.time));
      case "say":
        return event.source === "notice" && make("p.notice", {}, event.text);
      case "note":
        return event.text.includes("\n") ? codeBlock(event.text) : make("p.notice", {}, event.text);
      case "error":
        return make("p.error", {}, event.message);
      case "tool":
        return this.#tool(event);
      case "question":
        this.#asked.set(event.id, event);
        return null;
      case "resolved":
        return this.#resolved(event);
      case "route":
        return make(
          "p.facts",
          {},
          [event.specialist, event.phase, event.model, event.effort].filter(Boolean).join(" · "),
        );
      case "usage":
        return usage(event);
      case "plan":
        return event.steps.length > 0 && pastPlan(event.steps);
      case "diff":
        return changes(event);
      case "sources":
        return sources(event.sources);
      case "idle":
      case "ready":
        for (const row of this.#running.values()) markTool(row, "ended");
        this.#running.clear();
        return null;
      default:
        return null;
    }
  }

  #reply(agent, markup, remark) {
    const who = make("b", { "data-agent": agent }, this.#labels.get(agent) ?? agent);
    return make("article.reply", {}, make("p.who", {}, who, remark && make("span", {}, remark)), prose(markup));
  }

  #name(agents) {
    this.#labels = new Map(agents.map(({ name, label }) => [name, label]));
    for (const node of this.#scroller.querySelectorAll("[data-agent]")) {
      const label = this.#labels.get(node.dataset.agent);
      if (label && label !== node.textContent) node.textContent = label;
    }
  }

  #draft({ agent, markup, cut_short: isCutShort }) {
    const node = this.#reply(agent, markup, isCutShort && words("cutShort"));
    this.#drafts.get(agent)?.remove();
    this.#drafts.delete(agent);
    if (!markup.length) return;
    if (!isCutShort) this.#drafts.set(agent, node);
    (isCutShort ? this.#log : byId("drafts")).append(node);
  }

  /** Tools that follow one another share a box, which folds all but the last few away. */
  #tool({ agent, id, summary, status }) {
    const key = `${agent} ${id}`;
    const known = this.#running.get(key);
    const row = known ?? make("div.tool");
    row.replaceChildren(make("code", { title: summary }, summary));
    markTool(row, status);
    if (status === "started") this.#running.set(key, row);
    else this.#running.delete(key);
    if (known) return null;

    const last = this.#log.lastElementChild;
    const box = last?.matches(".tools")
      ? last
      : make("div.tools", {}, make("details", { hidden: true }, make("summary")));
    box.append(row);
    const [folded, ...rows] = box.children;
    if (rows.length > TOOLS_SHOWN + Number(folded.hidden)) {
      folded.append(...rows.slice(0, -TOOLS_SHOWN));
      folded.firstChild.textContent = words("moreSteps", { count: folded.children.length - 1 });
      folded.hidden = false;
    }
    return box !== last && box;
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

  #unsent({ waiting, isOpen }) {
    const lines = waiting.filter(({ message }) => message.type === "typed" && !isOpen);
    const draw = ({ message }) => make("p.mine", {}, message.text, make("small", {}, words("unsent")));
    byId("unsent").replaceChildren(...lines.map(draw));
  }
}

/** A question's exact command or diff. */
export function detailOf({ kind, detail }) {
  return codeBlock(detail, kind === "permission" && !isDiff(detail) ? "sh" : "", isDiff(detail));
}

function markTool(row, status) {
  row.dataset.status = status;
  const state = make("span.unseen", {}, knows(status) ? words(status) : status);
  row.replaceChildren(icon(TOOL_ICONS[status] ?? "dash"), row.querySelector("code"), state);
}

function clock(seconds) {
  const when = new Date(seconds * 1000);
  const day = when.toDateString() === new Date().toDateString() ? {} : { month: "short", day: "numeric" };
  return when.toLocaleString(language(), { ...day, hour: "numeric", minute: "2-digit" });
}

function usage({ model, input_tokens: input, output_tokens: output, cost_usd: cost }) {
  const count = (number) => (number ?? 0).toLocaleString(language());
  const parts = [model, words("tokens", { input: count(input), output: count(output) }), cost && `$${cost.toFixed(3)}`];
  return make("p.facts.usage", {}, parts.filter(Boolean).join(" · "));
}

function pastPlan(steps) {
  const list = make(
    "ol",
    {},
    steps.map((step) => make("li", {}, step)),
  );
  return make("details.card.past-plan", {}, make("summary", {}, words("plan")), list);
}

function changes({ patch, files }) {
  const counts = (added, removed) => [make("span.added", {}, `+${added}`), make("span.removed", {}, `−${removed}`)];
  const total = (field) => files.reduce((sum, file) => sum + (file[field] ?? 0), 0);
  const rows = files.map(({ path, from, added, removed }) =>
    make("li", {}, make("code", {}, from ? `${from} → ${path}` : path), counts(added ?? 0, removed ?? 0)),
  );
  const heading = make("summary", {}, make("span", {}, words("changes")), counts(total("added"), total("removed")));
  const node = make("details.card.changes", {}, heading, make("ul", {}, rows));
  // Most are never opened.
  const fill = () => patch && !node.querySelector(".code") && node.append(codeBlock(patch, "diff"));
  node.addEventListener("toggle", fill);
  node.open = patch.split("\n").length <= SHORT_DIFF;
  if (node.open) fill();
  return node;
}

function sources(links) {
  const rows = links.map(({ title, url }) =>
    make("li", {}, link(url, title || url), make("small", {}, url.split("/")[2])),
  );
  return make("div.card.sources", {}, make("b", {}, words("sources")), make("ol", {}, rows));
}
