// The audio thread: plays the server's frames, and cuts the microphone into frames that say how many have been played.

import { Resampler } from "./resampler.js";

const [INPUT_RATE, OUTPUT_RATE] = [16_000, 24_000];
const INPUT_FRAME = INPUT_RATE / 50;

class Line extends AudioWorkletProcessor {
  up = new Resampler(sampleRate, INPUT_RATE);
  rate = OUTPUT_RATE;
  down = new Resampler(OUTPUT_RATE, sampleRate);
  queue = [];
  playing = new Float32Array(0);
  at = 0;
  played = 0;
  frame = new Float32Array(INPUT_FRAME);
  filled = 0;
  inputPeak = 0;
  outputPeak = 0;

  constructor() {
    super();
    this.port.onmessage = ({ data }) => {
      if (data === "reset") [this.queue, this.at, this.played] = [[], this.playing.length, 0];
      else this.enqueue(data);
    };
  }

  /** A browser's decoder has a rate of its own choosing. */
  enqueue({ samples, rate }) {
    if (rate !== this.rate) [this.rate, this.down] = [rate, new Resampler(rate, sampleRate)];
    this.queue.push(samples);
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
    return this.playing[this.at++];
  }

  record(sample) {
    this.inputPeak = Math.max(this.inputPeak, sample);
    this.frame[this.filled++] = Math.max(-1, Math.min(1, sample));
    if (this.filled < INPUT_FRAME) return;
    this.port.postMessage({ samples: this.frame, played: this.played, input: this.inputPeak, output: this.outputPeak });
    this.filled = this.inputPeak = this.outputPeak = 0;
  }
}

registerProcessor("line", Line);
