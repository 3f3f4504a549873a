// The voice bar: who holds the room's audio, the meter and state, mute, push-to-talk and stop.

import { Sound } from "./audio.js";
import { byId, make, setIcon, setPending } from "./dom.js";
import { complain } from "./problem.js";
import { kept } from "./storage.js";
import { Unheard } from "./unheard.js";
import { words } from "./words.js";

/** Lets the last syllable in after the button is let go. */
const TALK_TAIL_MS = 200;
const FRAMES_PER_BAR = 3;
const NO_STATUS = { activity: "listening", microphone: "absent", queued: 0 };

export class VoiceBar {
  #connection;
  #outbox;
  #unheard;
  #owesApology = false;
  #sound = null;
  /** "off", "starting" or "held"; or the name of the words that offer to start it again. */
  #phase = "off";
  #wasHeld = false;
  #status = NO_STATUS;
  #isMuted = false;
  #isTalking = false;
  #tail = 0;
  #hasMicrophone = true;
  #frames = 0;
  #peak = 0;
  #levels = [0, 0, 0];

  constructor({ connection, outbox }) {
    outbox.on("change", () => this.draw());
    [this.#connection, this.#outbox, this.#unheard] = [connection, outbox, new Unheard(connection)];
    connection.on("sound", (frame) => this.isHeld && this.#sound.play(frame));
    connection.on("audio", (message) => this.#told(message));
    connection.on("link", (link) => this.#linked(link));
    connection.on("afresh", () => {
      this.#status = NO_STATUS;
      this.draw();
    });
    connection.on("room", (room) => {
      byId("half-duplex").checked = (kept.get("half-duplex") ?? String(room.half_duplex)) === "true";
    });
    connection.on("status", ({ status }) => {
      // Mute is the room's, so that a pedal or another tab can set it.
      const [was, is] = [this.#status.microphone, status.microphone];
      if (this.isHeld && was !== is && ![was, is].includes("absent")) this.#isMuted = is === "muted";
      this.#status = status;
      this.draw();
    });
    connection.on("events", ({ events }) => {
      const isRepeated = this.isHeld && events.some(({ type }) => type === "heard");
      if (isRepeated && byId("problem").textContent === words("unheard")) complain();
    });
    byId("start").onclick = () => this.#start();
    byId("end").onclick = () => this.end();
    byId("mute").onclick = () => this.#toggleMute();
    byId("stop").onclick = () => this.stop();
    byId("half-duplex").onchange = ({ target }) => {
      kept.set("half-duplex", target.checked);
      connection.send({ type: "half_duplex", on: target.checked });
    };
    this.#bindTalk(byId("talk"));
  }

  get isHeld() {
    return this.#phase === "held";
  }

  /** It may be long on its way, so it names the work that is on screen. */
  stop() {
    const { request_id: request = null, background } = this.#status;
    const isAnything = !byId("stop").hidden || background || this.#outbox.waiting.length > 0;
    if (isAnything) this.#outbox.command({ stop_request: { request } });
  }

  end(phase = "off") {
    const hadFocus = byId("voice").contains(document.activeElement);
    this.#connection.send({ type: "give_up_audio" });
    this.#sound?.close();
    [this.#sound, this.#phase, this.#wasHeld, this.#isTalking] = [null, phase, false, false];
    this.#owesApology = false;
    this.draw();
    if (hadFocus) byId("start").focus();
  }

  draw() {
    const { activity, microphone, queued } = this.#status;
    const isOn = this.isHeld || this.#phase === "starting";
    const isDeaf = this.#isMuted && !this.#isTalking;
    let state = activity;
    if (this.#phase === "starting") state = "starting";
    else if (activity === "listening" && !this.#hasMicrophone) state = "noMicrophone";
    else if (activity === "listening" && isDeaf) state = "muted";
    else if (activity === "listening" && microphone === "dozing") state = "dozing";
    const isSaid = isOn || activity !== "listening";
    const waiting = queued ? [make("small", {}, words("queued", { count: queued }))] : [];
    byId("state").replaceChildren(isSaid ? words(state) : "", ...waiting);
    Object.assign(byId("voice").dataset, { phase: this.#phase, state });
    byId("start").hidden = isOn;
    byId("start-text").textContent = isOn ? "" : words(this.#phase === "off" ? "start" : this.#phase);
    for (const id of ["meter", "talk", "mute", "end"]) byId(id).hidden = !isOn;
    byId("state").hidden = byId("stop").hidden = !isSaid && !queued;
    setPending(byId("stop"), this.#outbox.pending((command) => command.stop_request).length > 0);
    byId("mute").setAttribute("aria-pressed", this.#isMuted);
    byId("talk").setAttribute("aria-pressed", this.#isTalking);
    setIcon(byId("mute"), this.#isMuted ? "muted" : "microphone");
    this.#sound?.setHearing(!isDeaf);
  }

  async #start() {
    complain();
    if (!navigator.mediaDevices) return complain(words("insecure"));
    this.#sound?.close();
    const sound = new Sound({
      peaks: (input, output) => this.#measure(input, output),
      send: (frame) => this.#connection.sendSound(frame),
      fail: (error) => this.#told({ state: "failed", reason: error.message }),
      running: (isRunning) => (isRunning ? this.#ask() : this.#pause()),
      microphone: (problem) => {
        this.#hasMicrophone = !problem;
        complain(problem ? words(problem) : "");
        this.draw();
      },
    });
    [this.#sound, this.#phase, this.#wasHeld] = [sound, "starting", false];
    this.draw();
    byId("mute").focus();
    try {
      await sound.start();
      if (this.#sound === sound) this.#ask();
    } catch (error) {
      if (this.#sound === sound) this.#told({ state: "failed", reason: error.message });
    }
  }

  #ask() {
    if (!this.#sound?.isRunning) return;
    this.#phase = "starting";
    this.#connection.send({
      type: "take_audio",
      resume: this.#wasHeld,
      half_duplex: byId("half-duplex").checked,
      output_latency_ms: Math.min(this.#sound.outputLatencyMs, 1000),
      opus: this.#sound.isOpus,
    });
    this.draw();
  }

  /** Nothing may count as heard while the system has our sound stopped. */
  #pause() {
    this.#connection.send({ type: "give_up_audio" });
    this.#sound.reset(false);
    this.#phase = "resume";
    this.draw();
  }

  #told({ state, reason }) {
    if (!this.#sound) return;
    if (state !== "held") {
      this.end(state === "elsewhere" ? "takeOver" : "resume");
      return complain(words(state === "failed" ? "audioFailed" : state, { reason }));
    }
    this.#sound.reset(true);
    [this.#phase, this.#wasHeld, this.#isTalking] = ["held", true, false];
    this.#connection.signal({ type: "mute", on: this.#isMuted });
    if (this.#owesApology) this.#connection.signal({ type: "unheard" });
    this.#owesApology = false;
    this.#unheard.forget();
    this.draw();
  }

  #linked(link) {
    if (link === "locked") this.end();
    else if (link === "open") this.#ask();
    else if (this.isHeld) {
      this.#sound.reset(false);
      this.#phase = "starting";
      this.draw();
    }
  }

  #measure(input, output) {
    this.#unheard.note(input, output);
    if (!this.isHeld && this.#wasHeld && !this.#owesApology && this.#unheard.isAny) {
      // Sound is never kept for later: a "yes" could land on a question that came meanwhile.
      this.#owesApology = true;
      this.#sound.warn();
      complain(words("unheard"));
    }
    this.#peak = Math.max(this.#peak, this.#status.activity === "speaking" ? output : input);
    if (++this.#frames % FRAMES_PER_BAR) return;
    const level = Math.min(1, Math.max(0, 1 + Math.log10(this.#peak) / 2.2));
    [this.#levels, this.#peak] = [[level, ...this.#levels.slice(0, 2)], 0];
    // Each level starts in the middle and moves outwards.
    for (const [index, bar] of [...byId("meter").children].entries()) {
      const distance = Math.abs(index - 2);
      bar.style.setProperty("--level", (this.#levels[distance] * (1 - distance / 4)).toFixed(2));
    }
  }

  #toggleMute() {
    this.#isMuted = !this.#isMuted;
    this.#connection.signal({ type: "mute", on: this.#isMuted });
    this.draw();
  }

  #talk(held) {
    clearTimeout(this.#tail);
    const apply = () => {
      if (!this.isHeld || this.#isTalking === held) return;
      this.#isTalking = held;
      this.#connection.signal({ type: "talk", held });
      this.draw();
    };
    if (held) apply();
    else this.#tail = setTimeout(apply, TALK_TAIL_MS);
  }

  #bindTalk(button) {
    let heldKey = null;
    button.onpointerdown = ({ pointerId }) => {
      this.#talk(true);
      button.setPointerCapture(pointerId);
    };
    button.onpointerup = button.onpointercancel = () => this.#talk(false);
    button.oncontextmenu = (event) => event.preventDefault();
    // A screen reader clicks and cannot hold.
    button.onclick = ({ detail }) => detail === 0 && this.#talk(!this.#isTalking);
    addEventListener("blur", () => this.#talk(false));
    addEventListener("keydown", (event) => {
      const withAlt = this.isHeld && event.altKey && !event.ctrlKey && event.code;
      if (withAlt === "KeyT" || (event.target === button && ["Space", "Enter"].includes(event.code))) {
        heldKey = event.code;
        this.#talk(true);
      } else if (withAlt === "KeyM") {
        if (!event.repeat) this.#toggleMute();
      } else return;
      event.preventDefault();
    });
    addEventListener("keyup", (event) => {
      if (event.code !== heldKey) return;
      event.preventDefault();
      heldKey = null;
      this.#talk(false);
    });
  }
}
