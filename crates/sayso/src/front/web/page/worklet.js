// The audio thread: plays the server's frames, and cuts the microphone into frames that say how many have been played.

import { Resampler } from "./resampler.js";

const [INPUT_RATE, OUTPUT_RATE] = [16_000, 24_000];
const INPUT_FRAME = INPUT_RATE / 50;
const HEADER = 4;

class Line extends AudioWorkletProcessor {
  up = new Resampler(sampleRate, INPUT_RATE);
  down = new Resampler(OUTPUT_RATE, sampleRate);
  queue = [];
  playing = new Int16Array(0);
  at = 0;
  played = 0;
  frame = new DataView(new ArrayBuffer(HEADER + 2 * INPUT_FRAME));
  filled = 0;
  inputPeak = 0;
  outputPeak = 0;

  constructor() {
    super();
    this.port.onmessage = ({ data }) => {
      if (data === "reset") [this.queue, this.at, this.played] = [[], this.playing.length, 0];
      else this.queue.push(new Int16Array(data));
    };
  }

  process([[microphone]], [[loudspeaker]]) {
    for (let index = 0; index < loudspeaker.length; index++) {
      while (!this.down.isReady) this.down.push(this.nextToPlay());
      loudspeaker[index] = this.down.pull();
      this.outputPeak = Math.max(this.outputPeak, loudspeaker[index]);
      this.up.push(microphone ? microphone[index] : 0);
      while (this.up.isReady) this.record(this.up.pull());
    }
    return true;
  }

  nextToPlay() {
    if (this.at === this.playing.length) {
      if (!this.queue.length) return 0;
      this.playing = this.queue.shift();
      this.at = 0;
      this.played++;
    }
    return this.playing[this.at++] / 32768;
  }

  record(sample) {
    this.inputPeak = Math.max(this.inputPeak, sample);
    this.frame.setInt16(HEADER + 2 * this.filled++, Math.round(Math.max(-1, Math.min(1, sample)) * 32767), true);
    if (this.filled < INPUT_FRAME) return;
    this.frame.setUint32(0, this.played, true);
    this.port.postMessage({ frame: this.frame.buffer, input: this.inputPeak, output: this.outputPeak });
    this.filled = this.inputPeak = this.outputPeak = 0;
  }
}

registerProcessor("line", Line);
