// The routing table: each row's phase, what is still pending, and what each phase runs on.

import { byId, make, redraw, setPending } from "./dom.js";
import { offer, onPick } from "./picker.js";
import { words } from "./words.js";

/** `changes` are those that are on their way. */
export function drawRouting({ phases, rows }, problems, changes, send) {
  const pending = rows.filter((row) => !row.decided).length;
  byId("pending").textContent = pending ? words("pendingCount", { count: pending }) : "";
  const choices = phases.map(({ name }) => [name, name]);
  const headings = ["phase", "model", "effort"].map((name) => make("th", { scope: "col" }, words(name)));
  redraw(
    byId("routing"),
    problems.map((problem) => make("p.error", {}, problem)),
    make(
      "ul",
      {},
      rows.map((row) => drawRow(row, choices, changes, send)),
    ),
    make("table", {}, make("thead", {}, make("tr", {}, headings)), make("tbody", {}, phases.map(drawPhase))),
  );
}

function drawRow(row, choices, changes, send) {
  const { name, phase } = row;
  // A skill may have the name of a specialist.
  const id = row.is_skill ? `/${name}` : name;
  const set = (to) => send({ route: { set: { name: id, phase: to, project: row.this_project } } });
  const change = changes.findLast((it) => it.name === id);
  const picker = make("select", {
    "aria-label": words("phaseOf", { name: id }),
    "data-key": `phase ${id}`,
    disabled: row.this_machine,
  });
  offer(picker, choices, change?.phase ?? phase);
  onPick(picker, set);
  setPending(picker, change);
  const remarks = {
    skill: row.is_skill,
    pending: !row.decided,
    thisProject: row.this_project,
    thisMachine: row.this_machine,
  };
  const remark = Object.keys(remarks)
    .filter((key) => remarks[key])
    .map((key) => words(key));
  const confirm = () => {
    // The button is about to go.
    picker.focus();
    set(phase);
  };
  const keep = { type: "button", "aria-label": words("keepRow", { name: id, phase }), onclick: confirm };
  return make(
    "li",
    {},
    make("span", {}, name, make(row.decided ? "small" : "small.pending", {}, remark.join(" · "))),
    !row.decided && make("button.quiet", keep, words("keep")),
    picker,
  );
}

function drawPhase({ name, tier, models, effort, decided }) {
  return make(
    "tr",
    {},
    make("th", { scope: "row" }, name, !decided && make("small.pending", {}, words("pending"))),
    make("td", {}, models.join(", ") || words("ownModel"), tier && make("small", {}, tier)),
    make("td", {}, effort ?? "–"),
  );
}
