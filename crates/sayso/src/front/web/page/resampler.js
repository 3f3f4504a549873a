// Changes a stream's sample rate with a windowed sinc, one sample at a time and with no allocation.

/** The filter's reach to each side, in samples of the lower rate. */
const REACH = 12;
const PHASES = 128;

export class Resampler {
  constructor(from, to) {
    this.step = from / to;
    const scale = Math.min(1, to / from);
    const half = Math.ceil(REACH / scale);
    this.taps = 2 * half;
    this.kernels = Array.from({ length: PHASES + 1 }, (_, phase) => {
      const kernel = Float32Array.from({ length: this.taps }, (_, tap) => {
        const distance = tap - (half - 1) - phase / PHASES;
        const angle = Math.PI * distance * scale * 0.92;
        return (angle ? Math.sin(angle) / angle : 1) * (1 + Math.cos((Math.PI * distance) / half));
      });
      const sum = kernel.reduce((total, weight) => total + weight);
      return kernel.map((weight) => weight / sum);
    });
    // Written twice over, so that the latest samples always lie in one piece.
    this.history = new Float32Array(2 * this.taps);
    this.oldest = 0;
    this.position = 1;
  }

  /** Whether `pull` can give a sample before another is pushed. */
  get isReady() {
    return this.position < 1;
  }

  push(sample) {
    this.history[this.oldest] = this.history[this.oldest + this.taps] = sample;
    this.oldest = (this.oldest + 1) % this.taps;
    this.position -= 1;
  }

  pull() {
    const kernel = this.kernels[Math.round(this.position * PHASES)];
    let sample = 0;
    for (let tap = 0; tap < this.taps; tap++) sample += kernel[tap] * this.history[this.oldest + tap];
    this.position += this.step;
    return sample;
  }
}
