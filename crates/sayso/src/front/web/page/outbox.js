// The user's lines and presses, each kept and sent again until its room has acknowledged it. The server knows each by
// its id, and acts on it once. A control is drawn as pending for as long as its message is here.

import { Emitter } from "./emitter.js";
import { complain } from "./problem.js";
import { stash } from "./storage.js";
import { knows, words } from "./words.js";

const MAX_WAITING = 50;
const MAX_BYTES = 100_000;

const newId = () => crypto.getRandomValues(new BigUint64Array(2)).join("-");

/** The user's own words in a message, if it has any. */
export function textOf({ text, command }) {
  return text ?? command?.press?.press.request?.text ?? command?.task?.start?.request;
}

/** Its events are "change", and "refused" with the message. */
export class Outbox extends Emitter {
  #connection;
  /** Each has `id`, `message`, its room's `key`, and when it `began`. A line also has the `focus` that it is for. */
  waiting = stash.get("outbox") ?? [];

  constructor(connection) {
    super();
    this.#connection = connection;
    connection.on("link", (link) => {
      if (link === "open") for (const entry of this.waiting) this.#send(entry);
    });
    connection.on("room", ({ key }) => this.#keep(this.waiting.map((entry) => ({ ...entry, key: entry.key ?? key }))));
    connection.on("done", ({ id }) => this.#remove(id));
    connection.on("refused", ({ id, message, refusal }) => {
      const reason = refusal?.stale ? `stale_${refusal.stale}` : `refused_${refusal}`;
      const entry = this.#remove(id);
      if (entry) this.emit("refused", entry.message);
      complain(knows(reason) ? words(reason) : message);
    });
  }

  /** False, with a complaint, if it was not taken. `began` is a line's first keystroke. */
  deliver(message, { began = Date.now(), key = this.#connection.key, focus } = {}) {
    const { length } = new TextEncoder().encode(message.text ?? JSON.stringify(message.command));
    const problem = length > MAX_BYTES ? "tooLong" : this.waiting.length >= MAX_WAITING && "tooMany";
    complain(problem ? words(problem) : "");
    if (problem) return false;
    const entry = { id: newId(), message, began, key, focus };
    this.#keep([...this.waiting, entry]);
    this.#send(entry);
    return true;
  }

  command(command, key) {
    return this.deliver({ type: "command", command }, { key });
  }

  /** A second press of a button that is still pending does nothing. */
  once(command, key) {
    return this.has(command, key) || this.command(command, key);
  }

  has(command, key) {
    return this.pending((it) => it, key).some((it) => JSON.stringify(it) === JSON.stringify(command));
  }

  /** What `pick` finds in the commands that wait for a room. */
  pending(pick, key = this.#connection.key) {
    const commands = this.waiting.filter((entry) => entry.key === key && entry.message.command);
    return commands.map(({ message }) => pick(message.command)).filter((found) => found != null);
  }

  #send({ id, message, began, key, focus }) {
    const age = Math.min(Math.max(Date.now() - began, 0), 2 ** 31);
    this.#connection.send({ type: "message", id, key, focus, message: { ...message, age_ms: age } });
    this.#connection.expectReply();
  }

  #remove(id) {
    const entry = this.waiting.find((it) => it.id === id);
    this.#keep(this.waiting.filter((it) => it !== entry));
    return entry;
  }

  #keep(waiting) {
    this.waiting = waiting;
    stash.set("outbox", waiting);
    this.emit("change");
  }
}
