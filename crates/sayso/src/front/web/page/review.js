// A diff on the whole screen: a list of files that jumps, wrapped lines that take comments, and undo.

import { counts, fileName } from "./cards.js";
import { highlight } from "./code.js";
import { Comments, placeOf } from "./comments.js";
import { byId, make, setPending } from "./dom.js";
import { readPatch } from "./patch.js";
import { offer, onPick } from "./picker.js";
import { direct, MAIN, press } from "./rooms.js";
import { words } from "./words.js";

/** Lines are drawn this many at a time as they come near, so a long diff opens as fast as a short one. */
const BLOCK = 50;
const TAGS = { "+": "ins", "-": "del" };

export class Review {
  #page;
  #sent;
  #dialog = byId("review");
  #diff = null;
  #comments = null;
  /** The room and task whose diff the user has asked for. */
  #awaited = null;
  #fills = new WeakMap();
  #nearing = new IntersectionObserver((entries) => this.#fill(entries), { root: byId("diff"), rootMargin: "100% 0px" });

  /** `sent` is called once comments or an undo are on their way. */
  constructor(page, sent) {
    [this.#page, this.#sent] = [page, sent];
    const { connection, history, outbox, rooms } = page;
    history.on("added", (events) => {
      for (const event of events) this.#take(event);
      if (this.#dialog.open) this.#drawState();
    });
    rooms.on("change", () => this.#dialog.open && this.#drawState());
    connection.on("afresh", () => this.#dialog.close());
    connection.on("caught_up", () => this.#askIfLive());
    outbox.on("change", () => this.#drawAsking());
    byId("show-changes").onclick = () => this.ask(connection.key, rooms.here?.focus ?? MAIN);
    byId("close-review").onclick = () => this.#dialog.close();
    byId("undo-turn").onclick = () => this.#undo([]);
    byId("send-comments").onclick = () => {
      if (this.#send({ request: { text: this.#comments.request, files: [] } })) this.#comments.clear();
    };
    onPick(byId("pick-file"), (index) => this.#jump(index));
    byId("diff").onscroll = () => this.#showPlace();
  }

  /** Opens the task's diff when it comes. */
  ask(key, task) {
    const isInFocus = task === MAIN && this.#page.rooms.all.find((room) => room.key === key)?.focus === MAIN;
    this.#awaited = { key, task, command: isInFocus ? "what_changed" : direct(task, "review"), isSent: false };
    this.#askIfLive();
  }

  open(diff, path) {
    const files = readPatch(diff);
    this.#diff = diff;
    this.#comments = new Comments(`${diff.room} ${diff.task ?? MAIN}`, files, () => this.#drawState());
    this.#nearing.disconnect();
    byId("diff").replaceChildren(...files.map((file) => this.#file(file)));
    const choices = files.map((file, index) => [index, `${index + 1}/${files.length}  ${file.path}`]);
    offer(byId("pick-file"), choices, 0);
    this.#drawState();
    if (!this.#dialog.open) this.#dialog.showModal();
    this.#jump(
      Math.max(
        0,
        files.findIndex((file) => file.path === path),
      ),
    );
  }

  /** A diff that came with the room's history could not be told from an old one. */
  #askIfLive() {
    const { connection, outbox } = this.#page;
    if (this.#awaited?.key !== connection.key) this.#awaited = null;
    if (this.#awaited?.isSent === false && connection.isLive) this.#awaited.isSent = outbox.once(this.#awaited.command);
    this.#drawAsking();
  }

  #drawAsking() {
    const { command, isSent } = this.#awaited ?? {};
    setPending(byId("show-changes"), command && (!isSent || this.#page.outbox.has(command)));
  }

  #take(event) {
    const { task, isSent } = this.#awaited ?? {};
    if (!isSent || !this.#page.connection.isLive) return;
    const isIts = event.type === "diff" && (event.task ?? MAIN) === task;
    // Whatever comes before the command is acknowledged is about something earlier.
    const isOver = ["idle", "heard"].includes(event.type) && !this.#page.outbox.has(this.#awaited.command);
    if (isIts || isOver) this.#awaited = null;
    if (isIts) this.open(event);
  }

  get #task() {
    return this.#page.rooms.task(this.#diff.task ?? MAIN);
  }

  /** Whether its task has begun a turn since. An undo would then be about that one. */
  get #isOld() {
    const own = this.#page.history.events.filter(({ task, turn }) => task === this.#diff.task && turn != null);
    const then = own.findLast(({ seq }) => seq <= this.#diff.seq)?.turn ?? 0;
    return own.some(({ seq, turn }) => seq > this.#diff.seq && turn > then);
  }

  #drawState() {
    const [task, { count }] = [this.#task, this.#comments];
    const isAtWork = ["working", "landing"].includes(task?.state);
    const note = !task
      ? "taskGone"
      : this.#page.rooms.here.question
        ? "questionWaits"
        : this.#isOld
          ? "oldDiff"
          : isAtWork && "stillChanging";
    byId("review-note").textContent = note ? words(note) : "";
    this.#dialog.classList.toggle("no-undo", Boolean(note));
    Object.assign(byId("send-comments"), {
      textContent: words("sendComments", { count }),
      hidden: !count,
      disabled: !task,
    });
    byId("review-hint").hidden = count > 0;
  }

  #undo(names) {
    this.#send({ undo: { request: this.#task.request, names } });
  }

  #send(what) {
    const isSent = this.#page.outbox.once(press(this.#task.id, what));
    this.#dialog.close();
    this.#sent();
    return isSent;
  }

  #file(file) {
    const undo = { type: "button", onclick: () => this.#undo([file.path, file.from].filter(Boolean)) };
    const heading = make(
      "div.heading",
      {},
      make("h2", {}, fileName(file)),
      !file.isStray && [...counts([file]), make("button.quiet.undo", undo, words("undoFile"))],
    );
    const blocks = [];
    for (let first = 0; first < file.lines.length; first += BLOCK) {
      const [block, lines] = [make("div.unfilled"), file.lines.slice(first, first + BLOCK)];
      block.style.setProperty("--lines", lines.length);
      this.#fills.set(block, () => lines.flatMap((line) => this.#line(line, file.path)));
      this.#nearing.observe(block);
      blocks.push(block);
    }
    return make("section", {}, heading, blocks.length ? blocks : make("p.facts", {}, words("linesNotShown")));
  }

  #fill(entries) {
    for (const { target: block } of entries.filter((entry) => entry.isIntersecting)) {
      const view = byId("diff");
      const [before, isAbove] = [block.offsetHeight, block.offsetTop < view.scrollTop];
      this.#nearing.unobserve(block);
      block.replaceChildren(...this.#fills.get(block)());
      block.className = "";
      // Wrapped lines are taller than was allowed for, and what is in view must stay there.
      if (isAbove) view.scrollTop += block.offsetHeight - before;
    }
  }

  #line(line, path) {
    const [{ sign, text, number }, at] = [line, placeOf(path, line)];
    if (sign === "@") return [make("div.row.hunk", {}, make("code", {}, text))];
    const comment = () => {
      if (!getSelection().isCollapsed && row.contains(getSelection().anchorNode)) return;
      if (!row.nextSibling?.matches(".remark")) row.after(this.#comments.editor(at, number));
      row.nextSibling.querySelector("textarea").focus();
    };
    const gutter = make("button", { type: "button", "aria-label": words("commentOn", { number }) }, `${number}`);
    const code = make("code", {}, sign, highlight(text, path.split(".").at(-1)));
    const row = make(`${TAGS[sign] ?? "div"}.row`, { onclick: comment }, gutter, code);
    return this.#comments.has(at) ? [row, this.#comments.editor(at, number)] : [row];
  }

  #jump(index) {
    byId("diff").scrollTop = byId("diff").children[index]?.offsetTop ?? 0;
    byId("pick-file").value = index;
  }

  /** The last files may be too short to reach the top, so one that is picked and in view stays picked. */
  #showPlace() {
    const [{ scrollTop, clientHeight, scrollHeight, children }, picker] = [byId("diff"), byId("pick-file")];
    const top = [...children].findLastIndex((section) => section.offsetTop <= scrollTop + 1);
    if (scrollTop + clientHeight < scrollHeight - 1 || picker.value < top) picker.value = top;
  }
}
