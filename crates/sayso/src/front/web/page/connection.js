// The socket. It comes back by itself, asks for the events that it missed, and repeats messages until acknowledged.

const RETRY_MS = [200, 500, 1000, 2000, 5000];
/** The server beats every ten seconds. */
const SILENCE_MS = 25_000;
const MAX_WAITING = 50;
/** Five seconds of microphone. */
const MAX_BUFFERED = 160_000;
const REFUSALS = { 401: "locked", 403: "refused", 503: "full" };

/** Half a surrogate pair is not JSON that the server can read. */
const wellFormed = (_, value) =>
  typeof value === "string" ? new TextDecoder().decode(new TextEncoder().encode(value)) : value;

/** Each message is an event of its type. Its own are "sound", "link" (a state's name) and "waiting". */
export class Connection {
  #listeners = new Map();
  #socket = null;
  #timer = 0;
  #failures = 0;
  #token = null;
  #room = null;
  #tab = crypto.getRandomValues(new Uint32Array(1))[0];
  #place = null;
  #key = null;
  #serial = 0;
  /** The request that the latest status showed. */
  #request = null;
  /** Messages to the room that it has not acknowledged. */
  waiting = [];
  /** When the server's latest message came. */
  reachedAt = 0;

  constructor() {
    addEventListener("online", () => this.#hurry());
    document.addEventListener("visibilitychange", () => {
      this.send({ type: "visible", on: !document.hidden });
      if (!document.hidden) this.#hurry();
    });
  }

  get isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  on(type, listener) {
    this.#listeners.set(type, [...(this.#listeners.get(type) ?? []), listener]);
  }

  join(token, room) {
    if (room !== this.#room) this.waiting = [];
    [this.#token, this.#room] = [token, room];
    this.restart();
  }

  /** Has the conversation sent afresh. */
  restart() {
    this.#place = null;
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

  /** A message that reaches the room once. False if too many are waiting. `began` is a line's first keystroke. */
  deliver(message, began = Date.now()) {
    if (this.waiting.length >= MAX_WAITING) return false;
    const waiting = { serial: ++this.#serial, message, began, key: this.#key };
    this.waiting.push(waiting);
    this.#sendWaiting(waiting);
    this.#emit("waiting");
    return true;
  }

  command(command) {
    return this.deliver({ type: "command", command });
  }

  /** It may be long on its way, so it names the work that is on screen. */
  stop() {
    return this.command({ stop_request: { request: this.#request } });
  }

  #sendWaiting({ serial, message, began, key }) {
    const age = Math.min(Math.max(Date.now() - began, 0), 2 ** 31);
    this.send({ type: "message", serial, key, message: { ...message, age_ms: age } });
  }

  #emit(type, detail) {
    for (const listener of this.#listeners.get(type) ?? []) listener(detail);
  }

  #open() {
    this.#abandon();
    if (!/^[\w.-]+$/.test(this.#token ?? "")) return this.#emit("link", "locked");
    const url = new URL("socket", location.href);
    url.protocol = url.protocol.replace("http", "ws");
    url.search = new URLSearchParams({ tab: this.#tab, ...this.#place, ...(this.#room && { room: this.#room }) });
    const socket = new WebSocket(url, ["sayso", `token.${this.#token}`]);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.send({ type: "visible", on: !document.hidden });
      for (const waiting of this.waiting) this.#sendWaiting(waiting);
      this.#emit("link", "open");
    };
    socket.onmessage = ({ data }) => {
      this.reachedAt = performance.now();
      this.#after(SILENCE_MS, () => this.#lost());
      if (typeof data === "string") this.#take(JSON.parse(data));
      else this.#emit("sound", data);
    };
    socket.onclose = () => this.#lost();
    this.#socket = socket;
    this.#after(SILENCE_MS, () => this.#lost());
  }

  #take(message) {
    switch (message.type) {
      case "beat":
        return this.send(message);
      case "done":
        this.waiting = this.waiting.filter(({ serial }) => serial > message.serial);
        return this.#emit("waiting");
      case "room":
        if (message.key !== this.#place?.key || message.after !== this.#place.after) this.#emit("afresh", message);
        this.#place = { key: message.key, after: message.after };
        this.#key = message.key;
        break;
      case "events":
        this.#place.after = message.events.at(-1).seq;
        break;
      case "status":
        this.#request = message.status.request_id ?? null;
        break;
      case "caught_up":
        this.#failures = 0;
        break;
    }
    this.#emit(message.type, message);
  }

  async #lost() {
    this.#abandon();
    this.#emit("link", "reconnecting");
    this.#after(RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)], () => this.#open());
    const token = this.#token;
    const asked = await fetch("access", { headers: { authorization: `Bearer ${token}` } }).catch(() => null);
    const refusal = REFUSALS[asked?.status];
    if (!refusal || this.isOpen || token !== this.#token) return;
    if (refusal === "locked") this.#abandon();
    this.#emit("link", refusal);
  }

  #hurry() {
    if (!this.#socket && this.#failures) this.#open();
  }

  #abandon() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  #after(milliseconds, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, milliseconds);
  }
}
