// This device's microphone and loudspeaker.

import { hasOpus, Opus, Plain } from "./codec.js";

/** Recognition does better on untouched noise than on what suppression leaves. */
const WANTED = { audio: { channelCount: 1, echoCancellation: true, autoGainControl: true, noiseSuppression: false } };
/** Too long is the safe side: a question then counts as heard later. */
const ASSUMED_LATENCY_MS = 100;

export class Sound {
  #context = new AudioContext({ latencyHint: "interactive" });
  #line = null;
  #source = null;
  #opening = 0;
  #isHearing = true;
  #wakeLock = null;
  #listening = new AbortController();
  #tell;
  #codec = null;
  /** The microphones that there were when one was last opened. Null while one is being opened. */
  #devices = null;
  isOpus = false;

  /**
   * Make it during a tap, or a phone stays silent. `tell` has `peaks(input, output)`, `send(frame)`, `running(is)`,
   * `fail(error)` and `microphone(problem)`, where a problem is a name in words.js or null.
   */
  constructor(tell) {
    this.#tell = tell;
  }

  async start() {
    this.resume();
    const microphone = this.#openMicrophone();
    await this.#context.audioWorklet.addModule("worklet.js");
    this.isOpus = await hasOpus();
    if (this.#isClosed) return;
    const mono = { channelCount: 1, channelCountMode: "explicit", outputChannelCount: [1] };
    this.#line = new AudioWorkletNode(this.#context, "line", mono);
    this.#line.port.onmessage = ({ data }) => {
      this.#codec?.pack(data.played, data.samples);
      this.#tell.peaks(data.input, data.output);
    };
    this.#line.connect(this.#context.destination);
    this.#source?.connect(this.#line);
    await microphone;

    const until = { signal: this.#listening.signal };
    // A locked iPhone calls it "interrupted", so only "running" is relied on.
    this.#context.addEventListener("statechange", () => this.#tell.running(this.isRunning), until);
    navigator.mediaDevices.addEventListener("devicechange", () => this.#followDevices(), until);
    document.addEventListener("visibilitychange", () => document.hidden || this.resume(), until);
  }

  get isRunning() {
    return this.#context.state === "running";
  }

  get #isClosed() {
    return this.#listening.signal.aborted;
  }

  get outputLatencyMs() {
    // Firefox can deadlock the whole tab when it is asked while its sound starts.
    if (navigator.userAgent.includes("Firefox/")) return ASSUMED_LATENCY_MS;
    return Math.round(1000 * ((this.#context.baseLatency ?? 0) + (this.#context.outputLatency ?? 0)));
  }

  async resume() {
    this.#context.resume().catch(() => {});
    // The lock lapses whenever the page is hidden.
    if (!this.#wakeLock || this.#wakeLock.released) {
      this.#wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
      if (this.#isClosed) this.#wakeLock?.release();
    }
  }

  /** While it is not, the browser gives us silence, so nothing that is said leaves the device. */
  setHearing(isHearing) {
    this.#isHearing = isHearing;
    for (const track of this.#source?.mediaStream.getTracks() ?? []) track.enabled = isHearing;
  }

  play(frame) {
    this.#codec?.unpack(frame);
  }

  /** A falling tone, made here because the server cannot be reached. */
  warn() {
    const [tone, gain] = [new OscillatorNode(this.#context), new GainNode(this.#context, { gain: 0.15 })];
    const now = this.#context.currentTime;
    tone.frequency.setValueAtTime(520, now).exponentialRampToValueAtTime(260, now + 0.4);
    gain.gain.setTargetAtTime(0, now + 0.3, 0.03);
    tone.connect(gain).connect(this.#context.destination);
    tone.start();
    tone.stop(now + 0.5);
  }

  /** Drops what is queued, and counts played frames from nought. Sound is carried only while the room's audio `isHeld`. */
  reset(isHeld) {
    const play = (samples, rate) => this.#line.port.postMessage({ samples, rate }, [samples.buffer]);
    this.#codec?.close();
    this.#codec = isHeld ? new (this.isOpus ? Opus : Plain)({ ...this.#tell, play }) : null;
    this.#line?.port.postMessage("reset");
  }

  close() {
    this.#listening.abort();
    this.reset(false);
    this.#closeMicrophone();
    this.#line?.port.close();
    this.#wakeLock?.release();
    this.#context.close();
  }

  /** Follows the system's choice when a headset comes or goes. iOS also reports a change whenever capture starts. */
  async #followDevices() {
    const devices = await microphones();
    if (this.#devices !== null && devices !== this.#devices && !this.#isClosed) this.#openMicrophone();
  }

  async #openMicrophone() {
    const opening = this.#closeMicrophone();
    this.#devices = null;
    try {
      const stream = await navigator.mediaDevices.getUserMedia(WANTED);
      const [track] = stream.getTracks();
      if (opening !== this.#opening) return track.stop();
      track.enabled = this.#isHearing;
      track.onended = () => this.#openMicrophone();
      // iOS mutes a track for a call or a locked screen, and it then gives silence.
      track.onmute = track.onunmute = () => this.#tell.microphone(track.muted ? "taken" : null);
      this.#source = this.#context.createMediaStreamSource(stream);
      if (this.#line) this.#source.connect(this.#line);
      track.onmute();
    } catch (error) {
      if (opening === this.#opening) this.#tell.microphone(error.name === "NotAllowedError" ? "blocked" : "missing");
    }
    const devices = await microphones();
    if (opening === this.#opening) this.#devices = devices;
  }

  #closeMicrophone() {
    this.#source?.disconnect();
    for (const track of this.#source?.mediaStream.getTracks() ?? []) track.stop();
    this.#source = null;
    return ++this.#opening;
  }
}

async function microphones() {
  const devices = await navigator.mediaDevices.enumerateDevices().catch(() => []);
  return devices.flatMap(({ kind, deviceId, groupId }) => (kind === "audioinput" ? [deviceId, groupId] : [])).join();
}
