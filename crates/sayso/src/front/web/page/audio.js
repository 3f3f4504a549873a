// This device's microphone and loudspeaker.

/** Recognition does better on untouched noise than on what suppression leaves. */
const WANTED = { audio: { channelCount: 1, echoCancellation: true, autoGainControl: true, noiseSuppression: false } };

export class Sound {
  #context = new AudioContext({ latencyHint: "interactive" });
  #line = null;
  #source = null;
  #opening = 0;
  #isHearing = true;
  #wakeLock = null;
  #listening = new AbortController();
  #tell;

  /**
   * Make it during a tap, or a phone stays silent. `tell` has `frame(buffer, input, output)`, `running(is)` and
   * `microphone(problem)`, where a problem is a name in words.js or null.
   */
  constructor(tell) {
    this.#tell = tell;
  }

  async start() {
    this.resume();
    const microphone = this.#openMicrophone();
    await this.#context.audioWorklet.addModule("worklet.js");
    if (this.#isClosed) return;
    const mono = { channelCount: 1, channelCountMode: "explicit", outputChannelCount: [1] };
    this.#line = new AudioWorkletNode(this.#context, "line", mono);
    this.#line.port.onmessage = ({ data }) => this.#tell.frame(data.frame, data.input, data.output);
    this.#line.connect(this.#context.destination);
    this.#source?.connect(this.#line);
    await microphone;

    const until = { signal: this.#listening.signal };
    // A locked iPhone calls it "interrupted", so only "running" is relied on.
    this.#context.addEventListener("statechange", () => this.#tell.running(this.isRunning), until);
    navigator.mediaDevices.addEventListener("devicechange", () => this.#openMicrophone(), until);
    document.addEventListener("visibilitychange", () => document.hidden || this.resume(), until);
  }

  get isRunning() {
    return this.#context.state === "running";
  }

  get #isClosed() {
    return this.#listening.signal.aborted;
  }

  get outputLatencyMs() {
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
    this.#line?.port.postMessage(frame, [frame]);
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

  /** Drops what is queued, and counts played frames from nought. */
  reset() {
    this.#line?.port.postMessage("reset");
  }

  close() {
    this.#listening.abort();
    this.#closeMicrophone();
    this.#line?.port.close();
    this.#wakeLock?.release();
    this.#context.close();
  }

  /** Again whenever a headset comes or goes, so as to follow the system's choice. */
  async #openMicrophone() {
    const opening = this.#closeMicrophone();
    try {
      const stream = await navigator.mediaDevices.getUserMedia(WANTED);
      const [track] = stream.getTracks();
      if (opening !== this.#opening) return track.stop();
      track.enabled = this.#isHearing;
      track.onended = () => this.#openMicrophone();
      this.#source = this.#context.createMediaStreamSource(stream);
      if (this.#line) this.#source.connect(this.#line);
      this.#tell.microphone(null);
    } catch (error) {
      if (opening === this.#opening) this.#tell.microphone(error.name === "NotAllowedError" ? "blocked" : "missing");
    }
  }

  #closeMicrophone() {
    this.#source?.disconnect();
    for (const track of this.#source?.mediaStream.getTracks() ?? []) track.stop();
    this.#source = null;
    return ++this.#opening;
  }
}
