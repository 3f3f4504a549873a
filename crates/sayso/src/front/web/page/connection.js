// The socket. It comes back by itself, to the same room, and asks for the events that it missed.

import { Emitter } from "./emitter.js";

const RETRY_MS = [200, 500, 1000, 2000, 5000];
/** The server beats every ten seconds. */
const SILENCE_MS = 25_000;
/** It acknowledges at once, so a link that has died without closing is noticed sooner by a message. */
const REPLY_MS = 8000;
/** Two and a half seconds of uncompressed microphone, and twenty of Opus. */
const MAX_BUFFERED = 80_000;
const REFUSALS = { 401: "locked", 403: "refused", 503: "full" };

/** Half a surrogate pair is not JSON that the server can read. */
const wellFormed = (_, value) =>
  typeof value === "string" ? new TextDecoder().decode(new TextEncoder().encode(value)) : value;

/** Each message is an event of its type. Its own are "sound", "link" (a state's name) and "afresh". */
export class Connection extends Emitter {
  #socket = null;
  #timer = 0;
  #isReplyDue = false;
  #failures = 0;
  #tab = crypto.getRandomValues(new Uint32Array(1))[0];
  /** The room's `key` and the last event that has come, or a push's `room`. */
  #place = {};
  token = null;
  /** When the server's latest message came. */
  reachedAt = 0;
  /** All that the server had has come, and the link has held since. */
  isLive = false;

  constructor() {
    super();
    addEventListener("online", () => this.#hurry());
    document.addEventListener("visibilitychange", () => {
      this.send({ type: "visible", on: !document.hidden });
      if (!document.hidden) this.#hurry();
    });
  }

  get isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  /** Of the room that is on screen, or on its way there. */
  get key() {
    return this.#place.key ?? null;
  }

  join(token, place = this.#place) {
    const isMove = place !== this.#place;
    [this.token, this.#place] = [token, place];
    // Whatever is pressed now goes to the new room, whose questions have the same ids. So the old one leaves the screen.
    if (isMove) this.emit("afresh", { key: this.key, after: 0 });
    this.#open();
  }

  send(message) {
    if (this.isOpen) this.#socket.send(JSON.stringify(message, wellFormed));
  }

  sendSound(frame) {
    if (this.isOpen && this.#socket.bufferedAmount < MAX_BUFFERED) this.#socket.send(frame);
  }

  /** A message to the room that is of no use later, and so is lost with the connection. */
  signal(message) {
    this.send({ type: "message", message });
  }

  expectReply() {
    if (!this.isOpen || this.#isReplyDue) return;
    this.#after(REPLY_MS, () => this.#lost());
    this.#isReplyDue = true;
  }

  /** An HTTP request with the token. */
  fetch(path, options) {
    return fetch(path, { ...options, headers: { authorization: `Bearer ${this.token}` } });
  }

  #open() {
    this.#abandon();
    if (!/^[\w.-]+$/.test(this.token ?? "")) return this.emit("link", "locked");
    const url = new URL("socket", location.href);
    url.protocol = url.protocol.replace("http", "ws");
    url.search = new URLSearchParams({ tab: this.#tab, ...this.#place });
    const socket = new WebSocket(url, ["sayso", `token.${this.token}`]);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.send({ type: "visible", on: !document.hidden });
      this.emit("link", "open");
    };
    socket.onmessage = ({ data }) => {
      this.reachedAt = performance.now();
      this.#after(SILENCE_MS, () => this.#lost());
      if (typeof data === "string") this.#take(JSON.parse(data));
      else this.emit("sound", data);
    };
    socket.onclose = () => this.#lost();
    this.#socket = socket;
    this.#after(SILENCE_MS, () => this.#lost());
    this.emit("link", "opening");
  }

  #take(message) {
    switch (message.type) {
      case "beat":
        return this.send(message);
      case "room": {
        const [asked, { key, after }] = [this.#place, message];
        // A room that moves does so while the link is live, and at the user's word.
        const isOther = !this.isLive && Boolean(asked.key) && key !== asked.key;
        [this.#place, this.isLive] = [{ key, after }, false];
        if (key !== asked.key || after !== asked.after) this.emit("afresh", { ...message, isOther });
        break;
      }
      case "events":
        this.#place.after = message.events.at(-1).seq;
        break;
      case "caught_up":
        [this.#failures, this.isLive] = [0, true];
        break;
    }
    this.emit(message.type, message);
  }

  async #lost() {
    this.#abandon();
    this.emit("link", "reconnecting");
    this.#after(RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)], () => this.#open());
    const token = this.token;
    const refusal = REFUSALS[(await this.fetch("access").catch(() => null))?.status];
    if (!refusal || this.isOpen || token !== this.token) return;
    if (refusal === "locked") this.#abandon();
    this.emit("link", refusal);
  }

  #hurry() {
    if (!this.#socket && this.#failures) this.#open();
  }

  #abandon() {
    clearTimeout(this.#timer);
    this.isLive = false;
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  #after(milliseconds, action) {
    clearTimeout(this.#timer);
    [this.#timer, this.#isReplyDue] = [setTimeout(action, milliseconds), false];
  }
}
