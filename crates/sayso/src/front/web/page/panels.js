// The header and what lies beside the conversation. A picker shows the server's choice, or else its own as pending.

import { byId, setPending } from "./dom.js";
import { drawLatency } from "./latency.js";
import { offer, onPick } from "./picker.js";
import { drawRouting } from "./routing.js";
import { LANGUAGES, words } from "./words.js";

const AUTO = "auto";

export class Panels {
  #page;
  #panels = null;
  #state = null;
  #drawn = new Map();

  constructor(page) {
    const { connection, outbox, rooms } = page;
    this.#page = page;
    connection.on("status", (state) => {
      this.#state = state;
      this.draw();
    });
    connection.on("afresh", () => {
      this.#state = null;
      this.draw();
    });
    connection.on("panels", ({ panels }) => {
      this.#panels = panels;
      this.draw();
    });
    for (const source of [outbox, rooms]) source.on("change", () => this.draw());
    const orNull = (value) => (value === AUTO ? null : value);
    onPick(byId("pick-agent"), (agent) => outbox.command({ switch: { agent, request: null } }));
    onPick(byId("pick-model"), (id) =>
      outbox.command({ pin_model: { agent: this.#state.menu.agent, model: orNull(id) } }),
    );
    onPick(byId("pick-language"), (code) => outbox.command({ set_language: orNull(code) }));
    onPick(byId("pick-project"), (key) => rooms.go(key));
  }

  draw(isReworded = false) {
    if (isReworded) this.#drawn.clear();
    const { connection, outbox, rooms } = this.#page;
    const places = rooms.all.filter(({ state }) => state !== "elsewhere").map(({ key, name }) => [key, name]);
    offer(byId("pick-project"), places, connection.key);
    setPending(byId("pick-project"), !rooms.here || !this.#state);
    const isKnown = this.#panels && this.#state;
    // Until then they show the room that was left.
    for (const id of ["pick-agent", "pick-model", "pick-language"]) byId(id).disabled = !isKnown;
    byId("routing").hidden = !isKnown;
    if (!isKnown) {
      byId("project").textContent = places.find(([key]) => key === connection.key)?.[1] ?? "sayso";
      byId("route").textContent = "";
      return;
    }
    const { directory, agents, routing, routing_problems: problems, latency } = this.#panels;
    const { status, menu, language, is_language_fixed: isFixed } = this.#state;
    const pinned = menu.offered.find(({ id }) => id === menu.pinned)?.name ?? menu.pinned;
    const focus = status.tasks?.find(({ id }) => id === status.focus)?.name;
    byId("project").textContent = [status.project ?? directory.split("/").at(-1), focus].filter(Boolean).join(" › ");
    byId("route").textContent = [status.agent, pinned ?? status.model].filter(Boolean).join(" · ");

    const usable = agents.filter(({ name, installed }) => installed || name === menu.agent);
    const labelled = usable.map(({ name, label }) => [name, label]);
    this.#offer("pick-agent", labelled, menu.agent, (command) => command.switch?.agent);
    const models = new Map([[AUTO, words("automatic")], ...menu.offered.map(({ id, name }) => [id, name])]);
    if (menu.pinned) models.set(menu.pinned, pinned);
    this.#offer("pick-model", [...models], menu.pinned ?? AUTO, ({ pin_model: pin }) => pin && (pin.model ?? AUTO));
    const wanted = ({ set_language: code }) => (code === null ? AUTO : code);
    this.#offer("pick-language", [[AUTO, words("asYouSpeak")], ...LANGUAGES], isFixed ? language : AUTO, wanted);

    const changes = outbox.pending((command) => command.route?.set);
    const send = (command) => outbox.once(command);
    this.#ifChanged("routing", [routing, problems, changes], () => drawRouting(routing, problems, changes, send));
    this.#ifChanged("latency", latency, () => drawLatency(latency));
  }

  #offer(id, options, chosen, wantedBy) {
    const wanted = this.#page.outbox.pending(wantedBy).at(-1);
    offer(byId(id), options, wanted ?? chosen);
    setPending(byId(id), wanted !== undefined);
  }

  /** Drawing again would close a picker that is open. */
  #ifChanged(name, data, draw) {
    const text = JSON.stringify(data);
    if (this.#drawn.get(name) !== text) draw();
    this.#drawn.set(name, text);
  }
}
