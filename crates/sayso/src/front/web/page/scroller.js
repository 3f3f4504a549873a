// The place in the conversation: at its end, following what comes, or at an event that stays put.

import { byId } from "./dom.js";

/** Within this many pixels of the end, the view follows what comes. */
const NEAR_END = 60;
const GESTURE_MS = 1000;

/** The one that shows this event. A box of tools goes by its first. */
export const nodeOf = (seq) => [...byId("log").children].findLast((it) => Number(it.dataset.seq) <= seq);

export class Scroller {
  #node = byId("scroller");
  #lastTop = 0;
  #lastSizes = "";
  #handledAt = -Infinity;
  follows = true;

  constructor() {
    const handled = ({ timeStamp }) => {
      this.#handledAt = timeStamp;
    };
    for (const type of ["wheel", "touchmove", "pointerdown", "keydown"]) {
      this.#node.addEventListener(type, handled, { passive: true });
    }
    this.#node.onscroll = ({ timeStamp }) => {
      const { scrollTop, scrollHeight, clientHeight } = this.#node;
      const [isAtEnd, sizes] = [scrollHeight - scrollTop - clientHeight < NEAR_END, `${scrollHeight} ${clientHeight}`];
      // A browser also moves the view as sizes change, which is not the user leaving.
      const isUsers = sizes === this.#lastSizes || timeStamp - this.#handledAt < GESTURE_MS;
      if (isAtEnd || (isUsers && scrollTop < this.#lastTop)) this.follows = isAtEnd;
      [this.#lastTop, this.#lastSizes] = [scrollTop, sizes];
      if (this.follows && !isUsers) this.follow();
      byId("latest").hidden = this.follows;
    };
    byId("latest").onclick = () => this.follow();
    const resizes = new ResizeObserver(() => this.follows && this.follow());
    for (const node of [this.#node, this.#node.firstElementChild]) resizes.observe(node);
  }

  follow() {
    this.follows = true;
    this.#node.scrollTop = this.#node.scrollHeight;
  }

  /** The first event in view and how far down it is, or null at the end. */
  get place() {
    const top = this.#node.getBoundingClientRect().top;
    const first = !this.follows && [...byId("log").children].find((it) => it.getBoundingClientRect().bottom > top);
    return first ? { seq: Number(first.dataset.seq), offset: first.getBoundingClientRect().top - top } : null;
  }

  set place(place) {
    const node = place && nodeOf(place.seq);
    if (!node) {
      this.follow();
      return;
    }
    this.follows = false;
    this.#node.scrollTop += node.getBoundingClientRect().top - this.#node.getBoundingClientRect().top - place.offset;
  }
}
