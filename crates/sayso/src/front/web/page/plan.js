// The open plan as a list. Each edit is sent as the words that would have been said.

import { byId, fit, iconButton, make, redraw } from "./dom.js";
import { words } from "./words.js";

/** `steps` is null when no plan is open. Each step's number is the one that was last read out, if it has one. */
export function drawPlan(steps, say) {
  const node = byId("plan");
  node.hidden = !steps;
  if (!steps) return node.replaceChildren();

  const names = steps.map(({ number }, index) => {
    if (number) return words("sayStep", { number });
    return index === steps.length - 1 ? words("sayLastStep") : null;
  });
  const row = ({ number: heard, text }, index) => {
    const [step, number] = [names[index], heard ?? "+"];
    const action = (name, label, phrase, other) =>
      iconButton(name, words(label, { number }), {
        "data-key": `${name} ${number}`,
        disabled: !step || !other,
        onclick: () => say(words(phrase, { step, other })),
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
        if (changed && changed !== text) say(words("sayChange", { step, text: changed }));
        else field.value = text;
      },
    });
    field.value = text;
    const actions = [
      action("up", "moveUp", "sayBefore", names[index - 1]),
      action("down", "moveDown", "sayAfter", names[index + 1]),
      action("cross", "remove", "saySkip", steps.length > 1),
    ];
    return make("li", {}, make("span.number", {}, `${number}`), field, make("span.actions", {}, actions));
  };

  const added = make("input", { "aria-label": words("addStep"), placeholder: words("addStep"), "data-key": "add" });
  const add = (event) => {
    event.preventDefault();
    if (oneLine(added.value) && say(words("sayAdd", { text: oneLine(added.value) }))) added.value = "";
  };
  const read = { type: "button", "data-key": "read", onclick: () => say(words("sayRead")) };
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
