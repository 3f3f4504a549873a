// Run before the page's own scripts, this times the page from inside.

/** Resolves after the next frame has been drawn. */
const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

/** The time at which `selector` is first on the screen. */
async function shown(selector) {
  while (!document.querySelector(selector)) await new Promise((done) => setTimeout(done, 2));
  await painted();
  return performance.now();
}

/** The header is filled in after the last event. */
window.opening = shown("#route:not(:empty)");

window.timeReview = async () => {
  const began = performance.now();
  document.querySelector(".changes .heading button").click();
  return (await shown("#diff .row")) - began;
};

/** Scrolls by `step` pixels a frame, turning round at either end, and gives the time of each frame. */
window.timeScrolling = async (selector, step, frames) => {
  const [node, times] = [document.querySelector(selector), []];
  let [last, by] = [await new Promise(requestAnimationFrame), step];
  while (times.length < frames) {
    const before = node.scrollTop;
    node.scrollTop += by;
    if (node.scrollTop === before) by = -by;
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
};
