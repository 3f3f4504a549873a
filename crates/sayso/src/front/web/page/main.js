// Starts the page and ties its parts together.

import { Composer } from "./composer.js";
import { Connection } from "./connection.js";
import { Conversation } from "./conversation.js";
import { byId, kept, offer, setIcon } from "./dom.js";
import { Panels } from "./panels.js";
import { Question } from "./question.js";
import { VoiceBar } from "./voice-bar.js";
import { LANGUAGES, language, setLanguage, words } from "./words.js";

const complain = (text) => {
  byId("problem").textContent = text;
};
const connection = new Connection();
let token = kept.get("token");
let trouble = "";
let isLive = false;

// Before the parts listen, so that they draw the room in its language.
connection.on("afresh", ({ is_korean: isKorean }) => {
  if (isKorean && !kept.get("language")) speak("ko");
});
const conversation = new Conversation(connection);
const voice = new VoiceBar(connection, complain);
const composer = new Composer(connection, new Question(connection), complain, () => {
  showPanels(false);
  conversation.follow();
});
new Panels(connection, (command) => composer.deliver({ type: "command", command }));

connection.on("refused", ({ message, stale }) => complain(stale ? words(`stale_${stale}`) : message));
connection.on("trouble", ({ message }) => {
  trouble = message;
});
connection.on("link", (link) => {
  const isLocked = link === "locked";
  document.body.classList.toggle("locked", isLocked);
  byId("locked").hidden = !isLocked;
  if (isLocked) byId("banner").textContent = "";
  else if (link !== "open") byId("banner").textContent = `${words(link)} ${trouble}`;
});
connection.on("room", () => {
  isLive = false;
});
connection.on("caught_up", () => {
  [isLive, trouble, byId("banner").textContent] = [true, "", ""];
});
// A screen reader says what the voice would have said.
connection.on("events", ({ events: [event] }) => {
  const isNews = ["answer", "question", "error", "note"].includes(event.type) || event.source === "notice";
  if (isLive && isNews && !voice.isHeld) byId("announcer").textContent = (event.text ?? event.message).slice(0, 2000);
});

function speak(code) {
  setLanguage(code);
  offer(byId("pick-language"), LANGUAGES, language());
  const themes = ["automatic", "light", "dark"].map((name) => [name, words(name)]);
  offer(byId("pick-theme"), themes, document.documentElement.dataset.theme);
  composer.drawExamples();
  voice.draw();
}

/** On a phone they take the conversation's place. */
function showPanels(shown) {
  document.body.classList.toggle("showing-panels", shown);
  byId("details").setAttribute("aria-expanded", shown);
  setIcon(byId("details"), shown ? "cross" : "sliders");
}

function keepToken(given) {
  token = given;
  kept.set("token", given);
}

/** Takes the token out of the address, where the history and a shared screen would show it. */
function join() {
  const asked = new URLSearchParams(location.hash.slice(1));
  if (asked.has("token")) keepToken(asked.get("token"));
  const room = /^\d{1,15}$/.test(asked.get("room")) ? asked.get("room") : null;
  history.replaceState(null, "", location.pathname + (room ? `#room=${room}` : ""));
  voice.end();
  connection.join(token, room);
}

byId("unlock").onsubmit = (event) => {
  event.preventDefault();
  keepToken(byId("token").value.trim().split("token=").at(-1));
  byId("token").value = "";
  join();
};
byId("details").onclick = () => showPanels(!document.body.classList.contains("showing-panels"));
byId("pick-room").onchange = ({ target }) => {
  location.hash = `room=${target.value}`;
};
byId("pick-language").onchange = ({ target }) => {
  kept.set("language", target.value);
  speak(target.value);
  connection.restart();
};
byId("pick-theme").onchange = ({ target }) => {
  kept.set("theme", target.value);
  document.documentElement.dataset.theme = target.value;
};
addEventListener("hashchange", join);
addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || event.defaultPrevented || event.isComposing || event.repeat) return;
  if (document.body.classList.contains("showing-panels")) showPanels(false);
  else if (!event.target.matches("select, option")) connection.stop();
});

for (const node of document.querySelectorAll("[data-icon]")) setIcon(node, node.dataset.icon);
document.documentElement.dataset.theme = kept.get("theme") ?? "automatic";
speak(kept.get("language") ?? navigator.language.slice(0, 2));
join();
