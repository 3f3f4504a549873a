// The open plan as a list that can be edited. A step goes by the number that it had at the last reading, if any.

import { byId, fit, iconButton, keepDraft, make, setPending } from "./dom.js";
import { syncList } from "./list.js";
import { MAIN, press } from "./rooms.js";
import { words } from "./words.js";

const oneLine = (text) => text.replace(/\s+/g, " ").trim();
const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export class Plan {
  #outbox;
  #rooms;
  #question = null;
  #added;
  /** The steps on screen, and how each one's field is sent if it has been changed. */
  #rows = new Map();

  constructor({ outbox, rooms }) {
    [this.#outbox, this.#rooms] = [outbox, rooms];
    for (const source of [outbox, rooms]) source.on("change", () => this.draw());
    byId("read-plan").onclick = () => this.#edit("read_again");
    this.#added = keepDraft(byId("new-step"), () => "new step");
    byId("new-step").onkeydown = (event) => {
      if (event.key === "Escape" && !event.isComposing) this.#added.set("");
    };
    byId("add-step").onsubmit = (event) => {
      event.preventDefault();
      this.#add();
    };
  }

  /** The plan that is asked about comes before that of the focus. */
  setQuestion(question) {
    if (question === this.#question) return;
    this.#question = question;
    this.draw();
  }

  /** Sends what is still in a field. If that question is then out of date, gives an approval of what is on screen. */
  approval(question) {
    const task = this.#task;
    if (!task) return null;
    for (const row of [...byId("steps").children]) this.#rows.get(row)?.();
    this.#add();
    if (!this.#pending.length && this.#rooms.here.question === question) return null;
    const steps = this.#steps().filter(({ isRemoved }) => !isRemoved);
    return press(task.id, { approve_plan: { reading: task.plan.reading, steps: steps.map(({ text }) => text) } });
  }

  draw(isReworded = false) {
    const plan = this.#task?.plan;
    byId("plan").hidden = !plan;
    const steps = plan ? this.#steps() : [];
    if (isReworded) byId("steps").replaceChildren();
    syncList(byId("steps"), steps, (step) => this.#row(step));
    for (const row of this.#rows.keys()) if (!row.isConnected) this.#rows.delete(row);
    if (!plan) return;
    const isUnnumbered = plan.steps.slice(0, -1).some(({ number }) => !number);
    byId("plan-note").textContent = plan.is_in_revision ? words("revising") : isUnnumbered ? words("unnumbered") : "";
    byId("plan-fields").disabled = byId("read-plan").disabled = plan.is_in_revision;
  }

  get #task() {
    const asking = this.#question && this.#rooms.task(this.#question.task ?? MAIN);
    return [asking, this.#rooms.focus].find((task) => task?.plan);
  }

  get #pending() {
    const { reading } = this.#task.plan;
    return this.#outbox.pending(({ edit_plan: it }) => (it?.reading === reading ? it.edit : null));
  }

  #edit(edit) {
    return this.#outbox.command({ edit_plan: { reading: this.#task.plan.reading, edit } });
  }

  #add() {
    const text = oneLine(byId("new-step").value);
    if (text && this.#edit({ add: { text, place: "end" } })) this.#added.set("");
  }

  /** The server's steps, with the edits that are on their way. */
  #steps() {
    const [{ reading, steps }, pending] = [this.#task.plan, this.#pending];
    // Which step is the last is not certain while one is being added or moved.
    const isLastKnown = !pending.some((edit) => edit.add || edit.move);
    const names = steps.map(({ number }, at) =>
      number ? { number } : at === steps.length - 1 && isLastKnown && "last",
    );
    const known = steps.map(({ number, text }, at) => {
      const [name, above, below] = [names[at], names[at - 1], names[at + 1]];
      const edits = pending.filter((edit) => isSame(edit.skip?.[0] ?? (edit.change ?? edit.move)?.step, name));
      const shown = edits.findLast((edit) => edit.change)?.change.text ?? text;
      const [isRemoved, isPending] = [edits.some((edit) => edit.skip), edits.length > 0];
      return { key: `${reading} ${number ?? `+${at}`}`, number, text: shown, name, above, below, isRemoved, isPending };
    });
    // The plan that has a new step comes just before the acknowledgement.
    const isIn = (text) => steps.some((step) => !step.number && step.text === text);
    const added = pending.filter((edit) => edit.add && !isIn(edit.add.text));
    return [...known, ...added.map(({ add: { text } }, at) => ({ key: `new ${at}`, text, isPending: true }))];
  }

  #row(first) {
    let step = first;
    const number = first.number ?? "+";
    const field = make("textarea", { rows: 1, "aria-label": words("step", { number }), "data-key": `text ${number}` });
    const draft = keepDraft(field, () => `step ${this.#rooms.here?.key} ${first.key}`);
    const settle = (isKept) => {
      const text = oneLine(field.value);
      if (isKept && text && text !== oneLine(step.text) && !this.#edit({ change: { step: step.name, text } })) return;
      draft.set("");
      field.value = step.text;
    };
    const commit = () => draft.isKept && step.name && node.isConnected && this.#task && settle(true);
    // A row that is moved or removed loses the focus too, which is not the user leaving it.
    field.onblur = () => queueMicrotask(() => document.activeElement !== field && commit());
    field.onkeydown = (event) => {
      if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
      event.preventDefault();
      settle(event.key === "Enter");
    };
    const action = (name, label, edit) =>
      iconButton(name, words(label, { number }), {
        "data-key": `${name} ${number}`,
        onclick: () => step.isRemoved || this.#edit(edit()),
      });
    const [up, down, remove] = [
      action("up", "moveUp", () => ({ move: { step: step.name, place: { before: step.above } } })),
      action("down", "moveDown", () => ({ move: { step: step.name, place: { after: step.below } } })),
      action("cross", "remove", () => ({ skip: [step.name] })),
    ];
    const node = make(
      "li",
      {},
      make("span.number", {}, `${number}`),
      field,
      make("span.actions", {}, up, down, remove),
    );
    this.#rows.set(node, commit);
    const update = (latest, all) => {
      step = latest;
      if (!draft.isKept && field.value !== step.text) field.value = step.text;
      field.readOnly = !step.name || step.isRemoved;
      up.disabled = !step.name || !step.above;
      down.disabled = !step.name || !step.below;
      remove.disabled = !step.name || all.length < 2;
      node.classList.toggle("gone", Boolean(step.isRemoved));
      setPending(node, step.isPending);
      fit(field);
    };
    return { node, update };
  }
}
