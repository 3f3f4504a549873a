// Notices speech that a dropped connection may have cost.

const LOUD = 0.1;
/** Our own voice may be what the microphone hears. */
const PLAYING = 0.01;
/** A fifth of a second, which a click or a knock does not last. */
const LOUD_FRAMES = 10;
/** Words that ended this long before the server's last message may still have been waiting for their end. */
const IN_FLIGHT_MS = 3000;

export class Unheard {
  #connection;
  #loudFrames = 0;
  #spokeAt = -Infinity;

  constructor(connection) {
    this.#connection = connection;
    connection.on("events", ({ events }) => events.some(({ type }) => type === "heard") && this.forget());
  }

  /** Whether the user has spoken since the server last showed that it was there. */
  get isAny() {
    return this.#spokeAt > this.#connection.reachedAt - IN_FLIGHT_MS;
  }

  /** Takes the peaks of one frame. */
  note(input, output) {
    const step = input > LOUD && output < PLAYING ? 1 : -1;
    this.#loudFrames = Math.min(LOUD_FRAMES, Math.max(0, this.#loudFrames + step));
    if (this.#loudFrames === LOUD_FRAMES) this.#spokeAt = performance.now();
  }

  forget() {
    [this.#loudFrames, this.#spokeAt] = [0, -Infinity];
  }
}
