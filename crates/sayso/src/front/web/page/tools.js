// A row for each use of a tool. Those that follow one another share a box, which folds all but the last few away.

import { icon, make } from "./dom.js";
import { words } from "./words.js";

const SHOWN = 4;
const ICONS = { started: "running", waiting: "pause", done: "check", failed: "cross", refused: "dash", ended: "dash" };
/** These have their word on screen, since an icon would not tell them apart. */
const SPELLED_OUT = ["waiting", "refused"];

export class Tools {
  #log;
  #tag;
  /** Each has its `row`, its latest `event`, and the `question` that was asked about it. */
  #running = new Map();
  #permission = null;

  constructor(log, tag) {
    [this.#log, this.#tag] = [log, tag];
  }

  /** Gives a new box, if the event begins one. */
  take(event) {
    if (event.type === "tool") return this.#tool(event);
    if (event.type === "question" && event.kind === "permission") {
      this.#permission = event;
      this.#markWaiting();
    } else if (event.type === "resolved") this.#resolved(event);
    else if (["idle", "ready"].includes(event.type)) this.#end(() => true);
    else if (["answer", "cut_short"].includes(event.type)) this.#end(({ turn }) => turn === event.turn);
    else if (event.type === "task" && !["working", "waiting"].includes(event.state)) {
      this.#end(({ task }) => task === event.id);
    }
    return null;
  }

  #tool(event) {
    const key = `${event.task} ${event.agent} ${event.id}`;
    const known = this.#running.get(key);
    const tool = Object.assign(known ?? { row: make("div.tool") }, { event });
    const was = tool.row.dataset.status;
    // An agent reports a tool that it was not allowed as one that failed.
    mark(
      tool,
      (was === "refused" && event.status !== "done") || (was === "waiting" && event.status === "started")
        ? was
        : event.status,
    );
    if (event.status === "started") this.#running.set(key, tool);
    else this.#running.delete(key);
    this.#markWaiting();
    return known ? null : this.#box(tool.row, event.task);
  }

  #box(row, task) {
    const last = this.#log.lastElementChild;
    const joins = last?.matches(".tools") && last.dataset.of === String(task);
    const folding = () => make("details", { hidden: true }, make("summary"));
    const box = joins ? last : make("div.tools", { "data-of": String(task) }, this.#tag(task), folding());
    box.append(row);
    const [folded, rows] = [box.querySelector("details"), [...box.querySelectorAll(":scope > .tool")]];
    if (rows.length > SHOWN + Number(folded.hidden)) {
      folded.append(...rows.slice(0, -SHOWN));
      folded.firstChild.textContent = words("moreSteps", { count: folded.children.length - 1 });
      folded.hidden = false;
    }
    return joins ? null : box;
  }

  /** A question does not name its tool, and may come before it. */
  #markWaiting() {
    const [asked, tools] = [this.#permission, [...this.#running.values()]];
    if (!asked || tools.some(({ question }) => question === asked.id)) return;
    const isMeant = ({ event, question }) => !question && event.task === asked.task && isAbout(asked, event.summary);
    const tool = tools.find(isMeant);
    if (tool) mark(Object.assign(tool, { question: asked.id }), "waiting");
  }

  #resolved({ id, outcome }) {
    if (this.#permission?.id === id) this.#permission = null;
    const tool = [...this.#running.values()].find(({ question }) => question === id);
    if (tool) mark(tool, { no: "refused", declined: "refused", withdrawn: "ended" }[outcome] ?? "started");
  }

  #end(isOver) {
    for (const [key, tool] of this.#running) {
      if (!isOver(tool.event)) continue;
      if (tool.row.dataset.status !== "refused") mark(tool, "ended");
      this.#running.delete(key);
    }
  }
}

/** A summary is the start of its question's detail on one line, perhaps after a verb and with secrets left out. */
function isAbout({ detail = "" }, summary) {
  const bare = (text) => text.replace(/[\s;]+/g, "");
  const start = summary.replace(/^(read|search|fetch|create|edit) /, "").split(/…|\[|, /)[0];
  return start !== "" && bare(detail).includes(bare(start));
}

function mark({ row, event: { summary } }, status) {
  row.dataset.status = status;
  const state = make(SPELLED_OUT.includes(status) ? "span.badge" : "span.unseen", {}, words(`tool_${status}`));
  row.replaceChildren(icon(ICONS[status]), make("code", { title: summary }, summary), state);
}
