// The requests that wait for the focus, as a list to reorder and withdraw from.

import { byId, iconButton, make, setPending } from "./dom.js";
import { syncList } from "./list.js";
import { direct, press } from "./rooms.js";
import { words } from "./words.js";

export class Queue {
  #outbox;
  #rooms;

  constructor({ outbox, rooms }) {
    [this.#outbox, this.#rooms] = [outbox, rooms];
    for (const source of [outbox, rooms]) source.on("change", () => this.draw());
    byId("release").onclick = () => outbox.once(direct(rooms.focus.id, "go_on"));
  }

  draw(isReworded = false) {
    const { id: task, queue = [], is_paused: isPaused, state } = this.#rooms.focus ?? {};
    const items = queue.map((request, at) => ({
      ...request,
      key: `${this.#rooms.here.key} ${request.id}`,
      up: at > 0 && press(task, { move: { request: request.id, before: queue[at - 1].id } }),
      down: at < queue.length - 1 && press(task, { move: { request: request.id, before: queue[at + 2]?.id ?? null } }),
      cross: press(task, { withdraw: { request: request.id } }),
    }));
    if (isReworded) byId("queued").replaceChildren();
    syncList(byId("queued"), items, () => this.#row());
    byId("queue").hidden = !queue.length;
    byId("release").hidden = !isPaused || ["working", "waiting"].includes(state);
    setPending(byId("release"), this.#outbox.has(direct(task, "go_on")));
  }

  #row() {
    let item;
    const text = make("span.text");
    const buttons = Object.entries({ up: "sooner", down: "later", cross: "withdraw" }).map(([name, label]) =>
      iconButton(name, words(label), { value: name, onclick: () => this.#outbox.once(item[name]) }),
    );
    const node = make("li", {}, text, make("span.actions", {}, buttons));
    const update = (latest) => {
      item = latest;
      text.textContent = item.text;
      for (const button of buttons) button.disabled = !item[button.value];
      const named = this.#outbox.pending(({ press: it }) => (it?.press.move ?? it?.press.withdraw)?.request);
      setPending(node, named.includes(item.id));
      node.classList.toggle("gone", this.#outbox.has(item.cross));
    };
    return { node, update };
  }
}
