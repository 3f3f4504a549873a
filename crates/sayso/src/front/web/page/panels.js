// The header and what lies beside the conversation. Its pickers and buttons `send` commands to the room.

import { byId, make, offer } from "./dom.js";
import { drawLatency } from "./latency.js";
import { prose } from "./markup.js";
import { drawPlan } from "./plan.js";
import { drawRouting } from "./routing.js";
import { knows, words } from "./words.js";

const MEMBERS = ["user", "architect", "developer", "verifier"];

export class Panels {
  #send;
  #panels = null;
  #status = null;
  #menu = null;
  #room = null;
  #drawn = new Map();
  #boardTurn = null;

  constructor(connection, send) {
    this.#send = send;
    connection.on("afresh", () => {
      this.#drawn.clear();
      this.#startBoard(null);
    });
    connection.on("room", ({ id }) => {
      this.#room = id;
    });
    connection.on("status", ({ status, menu }) => {
      [this.#status, this.#menu] = [status, menu];
      this.#draw();
    });
    connection.on("panels", ({ panels }) => {
      this.#panels = panels;
      this.#draw();
    });
    connection.on("events", ({ events }) => {
      for (const event of events) if (event.type === "board") this.#post(event);
      // If the room refused a picker's choice, the picker goes back.
      if (events.some(({ type }) => type === "error")) this.#draw();
    });
    connection.on("refused", () => {
      this.#drawn.clear();
      this.#draw();
    });
    byId("pick-agent").onchange = ({ target }) => send({ switch: { agent: target.value, request: null } });
    byId("pick-model").onchange = ({ target: { value } }) =>
      send({ pin_model: { agent: this.#menu.agent, model: value === "auto" ? null : value } });
    byId("pick-project").onchange = ({ target }) => target.value && send({ switch_project: { name: target.value } });
  }

  #draw() {
    if (!this.#panels || !this.#status) return;
    const { directory, agents, projects, rooms, plan, routing, routing_problems: problems, latency } = this.#panels;
    const [{ agent, model, project }, menu] = [this.#status, this.#menu];
    const folder = lastPart(directory);
    const pinned = menu.offered.find(({ id }) => id === menu.pinned)?.name ?? menu.pinned;
    byId("project").textContent = project ?? folder;
    byId("route").textContent = [agent, pinned ?? model].filter(Boolean).join(" · ");

    const usable = agents.filter(({ name, installed }) => installed || name === menu.agent);
    offer(
      byId("pick-agent"),
      usable.map(({ name, label }) => [name, label]),
      menu.agent,
    );
    const models = new Map([["auto", words("automatic")], ...menu.offered.map(({ id, name }) => [id, name])]);
    if (menu.pinned) models.set(menu.pinned, pinned);
    offer(byId("pick-model"), [...models], menu.pinned ?? "auto");
    const named = projects.map((name) => [name, name]);
    offer(byId("pick-project"), project ? named : [["", folder], ...named], project ?? "");
    offer(
      byId("pick-room"),
      rooms.map(({ id, key }) => [id, lastPart(key)]),
      this.#room,
    );
    byId("pick-room").parentElement.hidden = rooms.length < 2;

    this.#ifChanged("plan", plan, () => drawPlan(plan, this.#send));
    this.#ifChanged("routing", [routing, problems], () => drawRouting(routing, problems, this.#send));
    this.#ifChanged("latency", latency, () => drawLatency(latency));
  }

  /** Drawing again would take away what the user is typing. */
  #ifChanged(name, data, draw) {
    const text = JSON.stringify(data);
    if (this.#drawn.get(name) !== text) draw();
    this.#drawn.set(name, text);
  }

  /** The board shows the latest run. */
  #startBoard(turn) {
    this.#boardTurn = turn;
    byId("board").replaceChildren();
    byId("team").hidden = true;
  }

  #post({ from, to, kind, content, markup, turn }) {
    if (turn != null && turn !== this.#boardTurn) this.#startBoard(turn);
    const member = (name) => (name === "*" ? words("everyone") : MEMBERS.includes(name) ? words(name) : name);
    const tone = { pass: "good", fail: "bad" }[kind] ?? "plain";
    const label = make(`span.badge.${tone}`, {}, knows(`board_${kind}`) ? words(`board_${kind}`) : kind);
    const heading = make("span.members", {}, make("b", {}, member(from)), ` → ${member(to)}`);
    const gist = make(
      "span.gist",
      {},
      content
        .trim()
        .slice(0, 200)
        .replaceAll("_", kind === "ending" ? " " : "_"),
    );
    const entry = make("details", {}, make("summary", {}, heading, label, gist), prose(markup));
    byId("board").append(make("li", {}, entry));
    byId("team").hidden = false;
  }
}

const lastPart = (path) => path.split("/").at(-1) || path;
