// Builds nodes. Strings only ever become text.

import { stash } from "./storage.js";

/** A tap that was meant for whatever lay there before must not hit what has taken its place. */
export const GUARD_MS = 600;

export const byId = (id) => document.getElementById(id);

/** `tag` may carry classes, as in "p.note". Properties that begin with "on" are listeners. */
export function make(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  if (classes.length) node.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(key, value === true ? "" : value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

export function shape(name, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...children);
  return node;
}

const MICROPHONE = "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21";
const ICONS = {
  microphone: MICROPHONE,
  muted: `${MICROPHONE}M4 3.5l16 17`,
  hand: "M9.5 15V9a1.75 1.75 0 0 1 3.5 0v4l4.2.9a2 2 0 0 1 1.6 2.3L18 21h-7.5l-4.3-4.6a1.4 1.4 0 0 1 1.8-2.1zM6.3 10.5a5.25 5.25 0 1 1 9.9-.5",
  stop: "M8.5 7h7A1.5 1.5 0 0 1 17 8.5v7a1.5 1.5 0 0 1-1.5 1.5h-7A1.5 1.5 0 0 1 7 15.5v-7A1.5 1.5 0 0 1 8.5 7z",
  power: "M12 3.5v8M7.2 6.5a7.5 7.5 0 1 0 9.6 0",
  sliders:
    "M4 8h9M19 8h1M4 16h1M11 16h9M13.5 8a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0M5.5 16a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0",
  up: "M12 19V5M6 11l6-6 6 6",
  down: "M12 5v14M6 13l6 6 6-6",
  cross: "M6.5 6.5l11 11M17.5 6.5l-11 11",
  check: "M5 12.5l4.5 4.5L19 7.5",
  plus: "M12 5v14M5 12h14",
  copy: "M9 9h10v11H9zM15 6V4H5v11h1",
  running: "M12 4a8 8 0 1 1-8 8",
  dash: "M7 12h10",
  pause: "M9 6v12M15 6v12",
  list: "M9 6.5h11M9 12h11M9 17.5h11M4.5 6.5h.01M4.5 12h.01M4.5 17.5h.01",
  changes: "M6 3.5h8l4.5 4.5v12.5H6zM12.25 8.5v5M9.75 11h5M9.75 16.75h5",
  clip: "M19 11.5l-7 7a4.6 4.6 0 0 1-6.5-6.5l7.3-7.3a3.1 3.1 0 0 1 4.4 4.4L10 16.3a1.55 1.55 0 0 1-2.2-2.2l6.5-6.5",
};

export const icon = (name) =>
  shape("svg", { viewBox: "0 0 24 24", class: `icon ${name}`, "aria-hidden": true }, shape("path", { d: ICONS[name] }));

export function setIcon(node, name) {
  node.querySelector(".icon")?.remove();
  node.prepend(icon(name));
}

export const iconButton = (name, label, properties) =>
  make("button.round", { type: "button", "aria-label": label, title: label, ...properties }, icon(name));

/** While its command is on its way. */
export function setPending(node, isPending) {
  node.ariaBusy = isPending ? "true" : null;
}

/** Draws `node` again, and gives the focus back to the control with the same `data-key`. */
export function redraw(node, ...children) {
  const focused = node.contains(document.activeElement) && document.activeElement.dataset.key;
  node.replaceChildren(...children.flat().filter(Boolean));
  if (focused) node.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus();
}

/** Makes a text area as tall as its text, in a browser that cannot do so itself. */
export function fit(field) {
  if (CSS.supports("field-sizing", "content") || !field.matches("textarea") || !field.offsetParent) return;
  field.style.height = "auto";
  field.style.height = `${field.scrollHeight}px`;
}

/** Shift-Enter adds a line break. */
export function submitOnEnter(field) {
  field.addEventListener("keydown", (event) => {
    // Enter also ends a Korean syllable, which Safari reports only by the key code.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    field.form.requestSubmit();
  });
}

/** Keeps what is typed in a field across a reload, under the name that `nameOf` gives at the time. */
export function keepDraft(field, nameOf) {
  const keep = (text) => {
    stash.set(`draft ${nameOf()}`, text);
    fit(field);
  };
  const draft = {
    get isKept() {
      return stash.get(`draft ${nameOf()}`) !== null;
    },
    set(text) {
      field.value = text;
      keep(text || null);
    },
    restore() {
      draft.set(stash.get(`draft ${nameOf()}`) ?? "");
    },
  };
  field.addEventListener("input", () => keep(field.value));
  draft.restore();
  return draft;
}
