// The open plan as a list that can be edited.

import { byId, fit, iconButton, make, redraw } from "./dom.js";
import { words } from "./words.js";

/** `plan` is null when none is open. Each step's number is the one that it had at the last reading, if any. */
export function drawPlan(plan, send) {
  const node = byId("plan");
  node.hidden = !plan;
  if (!plan) return node.replaceChildren();

  const { reading, steps } = plan;
  const edit = (edit) => send({ edit_plan: { reading, edit } });
  const names = steps.map(({ number }, index) => {
    if (number) return { number };
    return index === steps.length - 1 ? "last" : null;
  });
  const row = ({ number: heard, text }, index) => {
    const [step, number] = [names[index], heard ?? "+"];
    const [above, below] = [names[index - 1], names[index + 1]];
    const action = (name, label, isPossible, change) =>
      iconButton(name, words(label, { number }), {
        "data-key": `${name} ${number}`,
        disabled: !step || !isPossible,
        onclick: () => edit(change),
      });
    const field = make("textarea", {
      rows: 1,
      "aria-label": words("step", { number }),
      "data-key": `text ${number}`,
      disabled: !step,
      onkeydown: (event) => {
        if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
        event.preventDefault();
        if (event.key === "Escape") field.value = text;
        field.blur();
      },
      oninput: () => fit(field),
      onchange: () => {
        const changed = oneLine(field.value);
        if (changed && changed !== text) edit({ change: { step, text: changed } });
        else field.value = text;
      },
    });
    field.value = text;
    const actions = [
      action("up", "moveUp", above, { move: { step, place: { before: above } } }),
      action("down", "moveDown", below, { move: { step, place: { after: below } } }),
      action("cross", "remove", steps.length > 1, { skip: [step] }),
    ];
    return make("li", {}, make("span.number", {}, `${number}`), field, make("span.actions", {}, actions));
  };

  const added = make("input", { "aria-label": words("addStep"), placeholder: words("addStep"), "data-key": "add" });
  const add = (event) => {
    event.preventDefault();
    if (oneLine(added.value) && edit({ add: { text: oneLine(added.value), place: "end" } })) added.value = "";
  };
  const read = { type: "button", "data-key": "read", onclick: () => edit("read_again") };
  redraw(
    node,
    make(
      "div.heading",
      {},
      make("h2", { id: "plan-title" }, words("plan")),
      make("button.quiet", read, words("readAgain")),
    ),
    make("ol", {}, steps.map(row)),
    names.includes(null) && make("p.facts", {}, words("unnumbered")),
    make("form", { onsubmit: add }, added, iconButton("plus", words("addStep"), { type: "submit" })),
  );
  for (const field of node.querySelectorAll("textarea")) fit(field);
}

const oneLine = (text) => text.replace(/\s+/g, " ").trim();
