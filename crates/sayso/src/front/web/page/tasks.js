// Every task of every project in one list, with those that need the user first.

import { figure } from "./cards.js";
import { byId, keepDraft, make, setPending, submitOnEnter } from "./dom.js";
import { syncList } from "./list.js";
import { offer } from "./picker.js";
import { direct, MAIN, press } from "./rooms.js";
import { words } from "./words.js";

/** In the list's order, each with the tone of its badge. */
const STATES = {
  waiting: "",
  failed: "bad",
  interrupted: "",
  done: "good",
  landing: "busy",
  working: "busy",
  starting: "busy",
  stopped: "plain",
  idle: "plain",
};
const ACTIVE = ["starting", "working", "waiting", "landing"];
const ACTIONS = ["stop", "go_on", "review", "land", "discard"];

export class Tasks {
  #connection;
  #outbox;
  #rooms;
  #leave;
  #review;

  /** `leave` brings the conversation back. `review` is given a room's key and a task, and shows its changes. */
  constructor({ connection, outbox, rooms }, leave, review) {
    [this.#connection, this.#outbox, this.#rooms, this.#leave, this.#review] = [
      connection,
      outbox,
      rooms,
      leave,
      review,
    ];
    for (const source of [outbox, rooms]) source.on("change", () => this.draw());
    connection.on("afresh", () => offer(byId("task-room"), this.#choices(), connection.key));
    const draft = keepDraft(byId("new-task"), () => "new task");
    outbox.on("refused", ({ command }) => {
      const request = command?.task?.start?.request;
      if (request) draft.set([request, byId("new-task").value].join("\n").trim());
    });
    submitOnEnter(byId("new-task"));
    byId("start-task").onsubmit = (event) => {
      event.preventDefault();
      const [request, key] = [byId("new-task").value.trim(), byId("task-room").value || connection.key];
      if (request && outbox.command({ task: { start: { request, agent: null } } }, key)) draft.set("");
    };
  }

  draw(isReworded = false) {
    const items = this.#rooms.all.flatMap((room) => [
      ...room.tasks.map((task) => ({ key: `${room.key} ${task.id}`, room, task, state: stateOf(room, task) })),
      ...this.#outbox
        .pending((command) => command.task?.start?.request, room.key)
        .map((title, at) => ({ key: `${room.key} new ${at}`, room, task: { title, queue: [] }, state: "starting" })),
    ]);
    const order = Object.keys(STATES);
    const listed = items.filter(({ state }) => state in STATES);
    listed.sort((one, other) => order.indexOf(one.state) - order.indexOf(other.state));
    if (isReworded) byId("task-list").replaceChildren();
    syncList(byId("task-list"), listed, () => this.#row());
    const waiting = listed.filter(({ state }) => state === "waiting").length;
    byId("waiting").textContent = waiting || "";
    byId("show-tasks").ariaLabel = waiting ? words("tasksWaiting", { count: waiting }) : words("tasks");
    const [picker, choices] = [byId("task-room"), this.#choices()];
    offer(picker, choices, choices.some(([key]) => key === picker.value) ? picker.value : this.#connection.key);
    picker.hidden = choices.length < 2;
  }

  #choices() {
    return this.#rooms.all.filter(({ state }) => state !== "elsewhere").map(({ key, name }) => [key, name]);
  }

  #row() {
    let item;
    const [name, badge, title, line, facts] = ["b", "span", "span.about", "span.last", "span.facts"].map((it) =>
      make(it),
    );
    const open = make(
      "button.open",
      { type: "button", onclick: () => this.#open(item) },
      name,
      badge,
      title,
      line,
      facts,
    );
    const buttons = ACTIONS.map((action) =>
      make("button", { type: "button", value: action, onclick: () => this.#act(item, action) }, words(`do_${action}`)),
    );
    const node = make("li", {}, open, make("span.actions", {}, buttons));
    const update = (latest) => {
      item = latest;
      const { room, task, state } = item;
      name.textContent = task.name ? `${room.name} › ${task.name}` : room.name;
      Object.assign(badge, { className: `badge ${STATES[state]}`, textContent: words(`state_${state}`) });
      [title.textContent, line.textContent] = [task.title, task.last_line?.replace(/\*\*|`|^#+ /g, "") ?? ""];
      facts.textContent = factsOf(room, task);
      open.disabled = room.state === "elsewhere" || task.id == null;
      open.ariaCurrent = room === this.#rooms.here && task.id === room.focus ? "true" : null;
      setPending(node, task.id == null || this.#outbox.has(direct(task.id, "focus"), room.key));
      for (const button of buttons) {
        button.hidden = !offers(item, button.value);
        setPending(button, this.#outbox.has(commandOf(task, button.value), room.key));
      }
    };
    return { node, update };
  }

  #open({ room, task }) {
    this.#rooms.go(room.key);
    const hasFocus = task.id === (room.focus ?? MAIN) && task.state !== "waiting";
    if (!hasFocus) this.#outbox.once(direct(task.id, "focus"), room.key);
    this.#leave();
  }

  #act({ room, task }, action) {
    // The rest bring a question or a diff, which only the task's own room shows.
    if (!["stop", "go_on"].includes(action)) {
      this.#rooms.go(room.key);
      this.#leave();
    }
    if (action === "review") this.#review(room.key, task.id);
    else this.#outbox.once(commandOf(task, action), room.key);
  }
}

function stateOf(room, { id, state, is_paused: isPaused }) {
  if (room.state === "closed" && (id === MAIN || ACTIVE.includes(state))) return "interrupted";
  // The main task is never done, and is stopped only if there is something to go on with.
  return id === MAIN && ["done", "stopped"].includes(state) && !isPaused ? "idle" : state;
}

function offers({ room, task, state }, action) {
  if (room.state !== "open" || task.id == null) return false;
  if (ACTIVE.includes(state)) return action === "stop";
  if (action === "go_on") return task.is_paused;
  return task.id === MAIN ? action === "review" && task.title !== "" : action !== "stop";
}

const commandOf = ({ id, request }, action) =>
  action === "stop" ? press(id, { stop: { request } }) : direct(id, action);

function factsOf(room, { agent, cost, queue }) {
  const parts = [
    agent,
    cost?.dollars && `$${cost.dollars.toFixed(cost.dollars < 0.1 ? 3 : 2)}`,
    cost?.tokens && words("tokenCount", { count: figure(cost.tokens) }),
    queue.length && words("queued", { count: queue.length }),
    room.state === "elsewhere" && words("inAnother"),
  ];
  return parts.filter(Boolean).join(" · ");
}
