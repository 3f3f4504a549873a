// The link that opened the page: its token, and the room or question that it names. Also the banner and the lock.

import { byId } from "./dom.js";
import { complain } from "./problem.js";
import { kept, stash } from "./storage.js";
import { words } from "./words.js";

export class Access {
  #connection;
  #hasShown = false;
  #trouble = "";
  /** The one that a push has led to, until it is taken. */
  #question = null;

  constructor(connection) {
    this.#connection = connection;
    connection.on("room", ({ key }) => {
      // Only a token that has been let in replaces the one that is kept.
      if (!this.#hasShown) kept.set("token", connection.token);
      this.#hasShown = true;
      for (const shelf of [stash, kept]) shelf.set("room", key);
    });
    connection.on("afresh", ({ isOther }) => isOther && complain(words("otherRoom")));
    connection.on("trouble", ({ message }) => {
      this.#trouble = message;
    });
    connection.on("link", (link) => this.#linked(link));
    connection.on("caught_up", () => {
      [this.#trouble, byId("banner").textContent] = ["", ""];
      document.body.classList.remove("offline");
    });
    byId("unlock").onsubmit = (event) => {
      event.preventDefault();
      connection.join(byId("token").value.trim().split("token=").at(-1));
      byId("token").value = "";
    };
    addEventListener("hashchange", () => this.follow());
  }

  /** Takes the token out of the address, where the history and a shared screen would show it. */
  follow() {
    const asked = new URLSearchParams(location.hash.slice(1));
    history.replaceState(null, "", location.pathname);
    // The link that sayso prints leads to the directory that it was started in.
    const key = !asked.has("token") && (stash.get("room") ?? kept.get("room"));
    const place = /^\d{1,15}$/.test(asked.get("room")) ? { room: asked.get("room") } : key ? { key } : {};
    [this.#question, this.#hasShown] = [asked.get("question"), this.#hasShown && !asked.has("token")];
    this.#connection.join(asked.get("token") ?? kept.get("token"), place);
  }

  takeQuestion() {
    const question = this.#question;
    this.#question = null;
    return question;
  }

  #linked(link) {
    if (link === "locked") return this.#lock();
    if (link === "open") return this.#showLock(false);
    if (link === "opening") return;
    byId("banner").textContent = `${words(link)} ${this.#trouble}`;
    document.body.classList.add("offline");
  }

  #lock() {
    const [tried, known] = [this.#connection.token, kept.get("token")];
    if (known && known !== tried && byId("locked").hidden) {
      complain(words("wrongLink"));
      return this.#connection.join(known);
    }
    // Nothing of the conversation is to stay in a tab that may no longer see it.
    if (this.#hasShown || byId("task-list").firstChild) return location.reload();
    byId("banner").textContent = "";
    byId("refusal").textContent = tried ? words("wrongToken") : "";
    this.#showLock(true);
  }

  #showLock(isLocked) {
    document.body.classList.toggle("locked", isLocked);
    byId("locked").hidden = !isLocked;
  }
}
