// The events that the page has of its room, in order and with no gap.

import { Emitter } from "./emitter.js";

/** A tab that stays open keeps the latest of these, once it has three times as many. */
const KEPT = 1000;

/** Its events are "added", with the new ones, and "replaced", when all must be drawn again. */
export class History extends Emitter {
  #connection;
  events = [];
  /** They come after this one. */
  after = 0;

  constructor(connection) {
    super();
    this.#connection = connection;
    connection.on("afresh", ({ after }) => this.#replace(after, []));
    connection.on("events", ({ events }) => {
      this.events.push(...events);
      this.emit("added", events);
    });
    connection.on("earlier", ({ after, than, events }) => {
      if (than === this.after) this.#replace(after, [...events, ...this.events]);
    });
  }

  askForEarlier() {
    this.#connection.send({ type: "earlier", than: this.after });
  }

  forgetOld() {
    if (this.events.length > 3 * KEPT) this.#replace(this.events.at(-KEPT).seq - 1, this.events.slice(-KEPT));
  }

  #replace(after, events) {
    [this.after, this.events] = [after, events];
    this.emit("replaced");
  }
}
