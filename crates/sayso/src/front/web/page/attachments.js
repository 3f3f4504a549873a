// The files that are to go with the next line. Each is uploaded as soon as it is chosen, pasted or dropped.

import { byId, iconButton, make, setPending } from "./dom.js";
import { complain } from "./problem.js";
import { stash } from "./storage.js";
import { words } from "./words.js";

const [MAX_BYTES, MAX_FILES] = [20 << 20, 10];

export class Attachments {
  #connection;
  /** Each has its `name`, its room's `key`, and its `path` on the server once it is there. */
  #files = stash.get("attachments") ?? [];

  constructor(connection) {
    this.#connection = connection;
    connection.on("afresh", () => this.draw());
    byId("attach").onclick = () => byId("file").click();
    byId("file").onchange = ({ target }) => {
      this.#add(target.files);
      target.value = "";
    };
    byId("text").addEventListener("paste", (event) => this.#add(event.clipboardData.files));
    addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
    addEventListener("drop", (event) => this.#add(event.dataTransfer.files) && event.preventDefault());
  }

  /** With null for each that is still on its way. */
  get paths() {
    return this.#here.map(({ path }) => path ?? null);
  }

  clear() {
    this.#remove(...this.#here);
  }

  draw() {
    const chip = (file) => {
      const remove = iconButton("cross", words("detach", file), { onclick: () => this.#remove(file) });
      const node = make("li", {}, make("span", {}, file.name), remove);
      setPending(node, !file.path);
      return node;
    };
    byId("attached").replaceChildren(...this.#here.map(chip));
    stash.set(
      "attachments",
      this.#files.filter(({ path }) => path),
    );
  }

  get #here() {
    return this.#files.filter(({ key }) => key === this.#connection.key);
  }

  /** Whether there were any. */
  #add(files) {
    complain();
    for (const file of files) {
      if (file.size > MAX_BYTES) complain(words("fileTooLarge", file));
      else if (this.#here.length >= MAX_FILES) complain(words("tooManyFiles", { count: MAX_FILES }));
      else this.#upload(file);
    }
    return files.length > 0;
  }

  async #upload(file) {
    const attached = { name: file.name, key: this.#connection.key };
    this.#files.push(attached);
    this.draw();
    const address = `attachments?${new URLSearchParams(attached)}`;
    const reply = await this.#connection.fetch(address, { method: "POST", body: file }).catch(() => null);
    const text = await reply?.text().catch(() => null);
    if (reply?.ok && text) {
      attached.path = JSON.parse(text);
      return this.draw();
    }
    this.#remove(attached);
    complain(words("notAttached", { name: file.name, reason: text || words("noConnection") }));
  }

  #remove(...files) {
    this.#files = this.#files.filter((file) => !files.includes(file));
    this.draw();
  }
}
