// The rooms and their tasks, as the server last sent them, and the way from one room to another.

import { Emitter } from "./emitter.js";

export const MAIN = 0;

export const press = (task, what) => ({ press: { task, press: what } });
export const direct = (task, action) => ({ task: { on: { task, action } } });

/** Its event is "change". */
export class Rooms extends Emitter {
  #connection;
  #outbox;
  all = [];

  constructor(connection, outbox) {
    super();
    [this.#connection, this.#outbox] = [connection, outbox];
    connection.on("tasks", ({ rooms }) => {
      this.all = rooms;
      this.emit("change");
    });
    connection.on("afresh", () => this.emit("change"));
  }

  /** The room on screen. */
  get here() {
    return this.all.find(({ key, state }) => key === this.#connection.key && state === "open");
  }

  get focus() {
    return this.task(this.here?.focus);
  }

  task(id) {
    return this.here?.tasks.find((task) => task.id === id);
  }

  go(key) {
    if (key === this.#connection.key) return;
    if (!this.#outbox.waiting.length) this.#connection.send({ type: "leave" });
    this.#connection.join(this.#connection.token, { key });
  }
}
