// Pickers: filling them, and telling a choice from an option that the arrow keys only pass.

import { make } from "./dom.js";

/** For each picker that the keys have moved on, the value to go back to. */
const browsed = new WeakMap();

/** Fills a picker from [value, label] pairs. One that has not changed is left alone, since it may be open. */
export function offer(select, options, chosen) {
  const drawn = JSON.stringify(options);
  if (select.dataset.drawn !== drawn) {
    select.dataset.drawn = drawn;
    select.replaceChildren(...options.map(([value, label]) => make("option", { value }, label)));
    browsed.delete(select);
  }
  if (browsed.has(select)) browsed.set(select, chosen);
  else select.value = chosen;
}

/** A closed picker changes with every arrow key, so there the choice is made by Enter or by leaving it. */
export function onPick(select, pick) {
  let beforeKey = null;
  const choose = () => {
    const was = browsed.get(select);
    browsed.delete(select);
    if (select.value !== String(was)) pick(select.value);
  };
  select.onkeydown = (event) => {
    if (browsed.has(select) && ["Enter", "Escape"].includes(event.key)) {
      event.preventDefault();
      if (event.key === "Escape") select.value = browsed.get(select);
      return choose();
    }
    beforeKey = ["Enter", " ", "Tab"].includes(event.key) || event.altKey ? null : select.value;
  };
  select.onkeyup = select.onpointerdown = () => {
    beforeKey = null;
  };
  select.onchange = () => {
    if (beforeKey === null) choose();
    else if (!browsed.has(select)) browsed.set(select, beforeKey);
  };
  select.onblur = () => browsed.has(select) && choose();
}
