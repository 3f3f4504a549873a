// Frames of sound as the socket carries them: Opus where the browser has it, and otherwise 16-bit samples.

const [INPUT_RATE, OUTPUT_RATE, FRAME_US] = [16_000, 24_000, 20_000];
const DOWN = { codec: "opus", sampleRate: OUTPUT_RATE, numberOfChannels: 1 };
/** Packets whose size follows the speech give words away, even under TLS. */
const UP = {
  ...DOWN,
  sampleRate: INPUT_RATE,
  bitrate: 32_000,
  bitrateMode: "constant",
  opus: { frameDuration: FRAME_US, application: "lowdelay" },
};

export async function hasOpus() {
  try {
    const answers = await Promise.all([AudioEncoder.isConfigSupported(UP), AudioDecoder.isConfigSupported(DOWN)]);
    return answers.every(({ supported }) => supported);
  } catch {
    return false;
  }
}

/** A frame for the server: how many of its own have been played, and room for the sound. */
function frameOf(played, bytes) {
  const frame = new DataView(new ArrayBuffer(4 + bytes));
  frame.setUint32(0, played, true);
  return frame;
}

/** Both kinds are given `send(frame)`, `play(samples, rate)` and `fail(error)`. */
export class Plain {
  constructor(out) {
    this.out = out;
  }

  pack(played, samples) {
    const frame = frameOf(played, 2 * samples.length);
    for (const [at, sample] of samples.entries()) frame.setInt16(4 + 2 * at, Math.round(sample * 32767), true);
    this.out.send(frame.buffer);
  }

  unpack(frame) {
    this.out.play(
      Float32Array.from(new Int16Array(frame), (sample) => sample / 32768),
      OUTPUT_RATE,
    );
  }

  close() {}
}

export class Opus {
  #encoder;
  #decoder;
  /** The count that goes with each frame that the encoder still has. */
  #counts = [];
  #packed = 0;
  #unpacked = 0;

  constructor({ send, play, fail }) {
    const packed = (packet) => {
      const frame = frameOf(this.#counts.shift(), packet.byteLength);
      packet.copyTo(new Uint8Array(frame.buffer, 4));
      send(frame.buffer);
    };
    const unpacked = (sound) => {
      const samples = new Float32Array(sound.numberOfFrames);
      sound.copyTo(samples, { planeIndex: 0, format: "f32-planar" });
      play(samples, sound.sampleRate);
      sound.close();
    };
    this.#encoder = new AudioEncoder({ output: packed, error: fail });
    this.#decoder = new AudioDecoder({ output: unpacked, error: fail });
    this.#encoder.configure(UP);
    this.#decoder.configure(DOWN);
  }

  pack(played, data) {
    const shape = { format: "f32", sampleRate: INPUT_RATE, numberOfChannels: 1, numberOfFrames: data.length };
    const sound = new AudioData({ ...shape, data, timestamp: this.#packed++ * FRAME_US });
    this.#counts.push(played);
    if (this.#encoder.state === "configured") this.#encoder.encode(sound);
    sound.close();
  }

  unpack(data) {
    const packet = new EncodedAudioChunk({ type: "key", data, timestamp: this.#unpacked++ * FRAME_US });
    if (this.#decoder.state === "configured") this.#decoder.decode(packet);
  }

  close() {
    for (const half of [this.#encoder, this.#decoder]) if (half.state !== "closed") half.close();
  }
}
