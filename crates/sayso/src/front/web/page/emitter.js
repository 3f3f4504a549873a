// Named events, for the parts of the page that others follow.

export class Emitter {
  #listeners = new Map();

  /** `types` may be several, with spaces between them. */
  on(types, listener) {
    for (const type of types.split(" ")) this.#listeners.set(type, [...(this.#listeners.get(type) ?? []), listener]);
  }

  emit(type, detail) {
    for (const listener of this.#listeners.get(type) ?? []) listener(detail);
  }
}
