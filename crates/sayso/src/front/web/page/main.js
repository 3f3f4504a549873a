// Starts the page and ties its parts together.

import { Access } from "./access.js";
import { Board } from "./board.js";
import { Composer } from "./composer.js";
import { Connection } from "./connection.js";
import { Conversation } from "./conversation.js";
import { byId, setIcon } from "./dom.js";
import { History } from "./history.js";
import { Outbox } from "./outbox.js";
import { Panels } from "./panels.js";
import { offer, onPick } from "./picker.js";
import { Plan } from "./plan.js";
import { complain } from "./problem.js";
import { Question } from "./question.js";
import { Queue } from "./queue.js";
import { Review } from "./review.js";
import { direct, MAIN, Rooms } from "./rooms.js";
import { kept } from "./storage.js";
import { Tasks } from "./tasks.js";
import { VoiceBar } from "./voice-bar.js";
import { language, setLanguage, words } from "./words.js";

/** The button of each view that takes the conversation's place on a phone. */
const VIEWS = { tasks: byId("show-tasks"), panels: byId("details") };

setLanguage(kept.get("language") ?? navigator.language.slice(0, 2));
const connection = new Connection();
const [access, history, outbox] = [new Access(connection), new History(connection), new Outbox(connection)];
const page = { connection, history, outbox, rooms: new Rooms(connection, outbox) };

const review = new Review(page, showLatest);
const conversation = new Conversation(page, (diff, path) => review.open(diff, path));
const [plan, queue, board, panels] = [new Plan(page), new Queue(page), new Board(page), new Panels(page)];
const question = new Question(page, plan);
const composer = new Composer(page, question, showLatest);
const tasks = new Tasks(page, showLatest, (key, task) => review.ask(key, task));
const voice = new VoiceBar(page);

// The page speaks as sayso does. Until the user has said something, that is as the browser does.
connection.on(
  "link",
  (link) => link === "open" && connection.signal({ type: "likely_language", language: language() }),
);
connection.on("status", (state) => {
  if (state.language === language()) return;
  kept.set("language", state.language);
  setLanguage(state.language);
  reword();
});
connection.on("caught_up", () => showQuestion(access.takeQuestion()));
// A screen reader says what the voice would have said.
connection.on("events", ({ events: [event] }) => {
  const isNews = ["answer", "question", "error", "note"].includes(event.type) || event.source === "notice";
  if (connection.isLive && isNews && !voice.isHeld) {
    byId("announcer").textContent = (event.text ?? event.message).slice(0, 2000);
  }
});

function reword() {
  const themes = ["automatic", "light", "dark"].map((name) => [name, words(name)]);
  offer(byId("pick-theme"), themes, document.documentElement.dataset.theme);
  for (const part of [conversation, board, question, composer]) part.redraw();
  for (const part of [plan, queue, tasks, panels, voice]) part.draw(true);
}

/** Null is the conversation. */
function showView(shown) {
  document.body.dataset.view = shown ?? "conversation";
  for (const [view, button] of Object.entries(VIEWS)) {
    button.setAttribute("aria-expanded", view === shown);
    setIcon(button, view === shown ? "cross" : button.dataset.icon);
  }
}

function showLatest() {
  showView(null);
  conversation.follow();
}

/** The one that a push was about. Another may have taken its place, and must not be answered for it. */
function showQuestion(id) {
  if (!id) return;
  showLatest();
  if (id === question.id) return question.focus();
  const last = history.events.findLast((event) => event.id === id || event.type === "ready");
  if (last?.type === "question" && last.task !== question.task) return outbox.once(direct(last.task ?? MAIN, "status"));
  complain(words(last?.type === "question" ? "questionBehind" : question.id ? "questionReplaced" : "stale_question"));
  conversation.showSettled(id);
}

for (const [view, button] of Object.entries(VIEWS)) {
  button.onclick = () => showView(document.body.dataset.view === view ? null : view);
}
onPick(byId("pick-theme"), (theme) => {
  kept.set("theme", theme);
  document.documentElement.dataset.theme = theme;
});
addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || event.defaultPrevented || event.isComposing || event.repeat) return;
  if (byId("review").open || document.body.matches(".locked")) return;
  if (document.body.dataset.view in VIEWS) showView(null);
  else if (!event.target.closest("#plan, #panels")) voice.stop();
});

for (const node of document.querySelectorAll("[data-icon]")) setIcon(node, node.dataset.icon);
document.documentElement.dataset.theme = kept.get("theme") ?? "automatic";
showView(null);
reword();
access.follow();
