// The text box, and the one way that the page's words reach the room.

import { byId, fit, make } from "./dom.js";
import { words } from "./words.js";

const MAX_BYTES = 100_000;
const BETWEEN_SIGNS_OF_TYPING_MS = 2000;

export class Composer {
  #connection;
  #question;
  #complain;
  /** When the line was begun, and which question was on screen then. Typing ahead cannot answer a later one. */
  #begun = null;
  #toldOfTyping = 0;

  constructor(connection, question, complain, onSent) {
    [this.#connection, this.#question, this.#complain] = [connection, question, complain];
    const [form, field] = [byId("composer"), byId("text")];
    field.oninput = () => {
      this.#begun = field.value ? (this.#begun ?? this.#now()) : null;
      fit(field);
      if (field.value) this.#tellOfTyping();
      else this.#toldOfTyping = 0;
    };
    field.onkeydown = (event) => {
      // Enter also ends a Korean syllable, which Safari reports only by the key code.
      if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
      event.preventDefault();
      form.requestSubmit();
    };
    form.onsubmit = (event) => {
      event.preventDefault();
      const { time, question } = this.#begun ?? this.#now();
      const message = { type: "typed", text: field.value, ...(question && { on_screen: { question } }) };
      if (!field.value.trim() || !this.deliver(message, time)) return;
      field.value = "";
      field.oninput();
      onSent();
    };
  }

  /** False, with a complaint, if the message was not taken. */
  deliver(message, began) {
    const { length } = new TextEncoder().encode(message.text ?? JSON.stringify(message.command));
    const problem = length > MAX_BYTES ? "tooLong" : !this.#connection.deliver(message, began) && "tooMany";
    this.#complain(problem ? words(problem) : "");
    return !problem;
  }

  drawExamples() {
    const field = byId("text");
    const example = (text) => {
      const fill = () => {
        field.value = text;
        field.oninput();
        field.focus();
      };
      return make("button", { type: "button", onclick: fill }, text);
    };
    byId("examples").replaceChildren(...words("examples").split("|").map(example));
  }

  /** So that a question does not lapse under the user's fingers. */
  #tellOfTyping() {
    if (Date.now() - this.#toldOfTyping < BETWEEN_SIGNS_OF_TYPING_MS) return;
    this.#toldOfTyping = Date.now();
    this.#connection.signal({ type: "typing" });
  }

  #now() {
    return { time: Date.now(), question: this.#question.id };
  }
}
