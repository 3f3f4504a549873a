// A bar for each recent spoken turn, from the last word to the first audio, in its four stages.

import { byId, make, shape } from "./dom.js";
import { words } from "./words.js";

const [WIDTH, HEIGHT, AXIS, MARGIN, FEWEST_SLOTS] = [300, 96, 28, 7, 10];

const sum = (values) => values.reduce((total, value) => total + value, 0);
const median = (values) => [...values].sort((a, b) => a - b)[Math.ceil(values.length / 2) - 1];
const seconds = (milliseconds, digits) => words("seconds", { count: Number((milliseconds / 1000).toFixed(digits)) });

/** Each turn is a list of milliseconds. */
export function drawLatency(turns) {
  byId("median").textContent = turns.length ? words("median", { time: seconds(median(turns.map(sum)), 2) }) : "";
  if (!turns.length) return byId("latency").replaceChildren(make("p.facts", {}, words("noTimings")));

  const top = Math.ceil(Math.max(1, ...turns.map(sum)) / 1000) * 1000;
  const y = (milliseconds) => MARGIN + (HEIGHT - 2 * MARGIN) * (1 - milliseconds / top);
  const grid = [0, top / 2, top].flatMap((mark) => [
    shape("line", { x1: AXIS, x2: WIDTH, y1: y(mark), y2: y(mark) }),
    shape("text", { x: AXIS - 6, y: y(mark) + 3 }, seconds(mark, 1)),
  ]);
  const slot = (WIDTH - AXIS) / Math.max(turns.length, FEWEST_SLOTS);
  const bars = turns.map((stages, turn) => {
    const parts = stages.map((length, stage) => {
      const end = sum(stages.slice(0, stage + 1));
      const box = { x: AXIS + turn * slot + 2, width: slot - 4, y: y(end), height: y(0) - y(length) };
      return shape("rect", { ...box, class: `stage-${stage}` });
    });
    return shape("g", {}, shape("title", {}, seconds(sum(stages), 2)), ...parts);
  });
  const legend = words("stages")
    .split("|")
    .map((name, stage) => {
      const typical = make("span", {}, `${median(turns.map((stages) => stages[stage]))} ms`);
      return make("li", {}, make(`i.stage-${stage}`), name, typical);
    });
  const described = {
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    role: "img",
    "aria-label": words("chart", { count: turns.length }),
  };
  byId("latency").replaceChildren(shape("svg", described, ...grid, ...bars), make("ul", {}, legend));
}
