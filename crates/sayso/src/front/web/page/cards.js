// The small pieces of a conversation: what a turn used, a past plan, a diff and a list of sources.

import { codeBlock } from "./code.js";
import { make } from "./dom.js";
import { link } from "./markup.js";
import { language, words } from "./words.js";

/** A diff of at most this many lines is shown in its card. */
const SHORT_DIFF = 40;
const FILES_SHOWN = 8;

export const figure = (number) => (number ?? 0).toLocaleString(language());

export function usage({ model, input_tokens: input, output_tokens: output, cost_usd: cost }) {
  const parts = [
    model,
    words("tokens", { input: figure(input), output: figure(output) }),
    cost && `$${cost.toFixed(3)}`,
  ];
  return make("p.facts.usage", {}, parts.filter(Boolean).join(" · "));
}

export function pastPlan(steps) {
  const rows = steps.map((step) => make("li", {}, step));
  return make("details.card.past-plan", {}, make("summary", {}, words("plan")), make("ol", {}, rows));
}

/** The lines that these files add and remove. */
export function counts(files) {
  const total = (field) => files.reduce((sum, file) => sum + (file[field] ?? 0), 0);
  return [make("span.added", {}, `+${total("added")}`), make("span.removed", {}, `−${total("removed")}`)];
}

export const fileName = ({ path, from }) => (from ? `${from} → ${path}` : path);

/** `open` begins the review, perhaps at a path. */
export function changes({ patch, files }, tag, open) {
  const row = (file) => {
    const jump = { type: "button", onclick: () => open(file.path) };
    return make("li", {}, make("button", jump, make("code", {}, fileName(file)), counts([file])));
  };
  const review = make("button.quiet", { type: "button", onclick: () => open() }, words("review"));
  const more = files.length - FILES_SHOWN;
  return make(
    "div.card.changes",
    {},
    make("div.heading", {}, make("b", {}, words("changes")), tag, counts(files), review),
    make(
      "ul",
      {},
      files.slice(0, FILES_SHOWN).map(row),
      more > 0 && make("li.facts", {}, words("moreFiles", { count: more })),
    ),
    patch && patch.split("\n", SHORT_DIFF + 1).length <= SHORT_DIFF && shortDiff(patch, files),
  );
}

/** The card has already named a lone file. */
function shortDiff(patch, [{ path = "" } = {}, ...others]) {
  const shown = others.length ? patch.replace(/^index .*\n/gm, "") : patch.slice(Math.max(0, patch.search(/^@@ /m)));
  return codeBlock(shown, path.split(".").at(-1), true);
}

export function sources(links) {
  const rows = links.map(({ title, url }) =>
    make("li", {}, link(url, title || url), make("small", {}, url.split("/")[2])),
  );
  return make("div.card.sources", {}, make("b", {}, words("sources")), make("ol", {}, rows));
}
