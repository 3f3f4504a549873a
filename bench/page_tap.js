// Run before the page's own scripts, this notes how loud its microphone and its loudspeaker are, on one clock.

/** For each 128 samples: their time in seconds, and the peaks of the microphone and of the loudspeaker. */
window.tapped = [];
/** The microphone that was opened last. */
window.track = null;
/** The delay of the loudspeaker itself, as the page has told it to sayso. */
window.deviceMs = 0;

{
  /** For each way, the bytes of a WebSocket frame's header, and the largest frame of sound that has gone. */
  const sounds = { up: { header: 6, largest: 0 }, down: { header: 2, largest: 0 } };
  const note = (way, { byteLength = 0 }) => {
    way.largest = Math.max(way.largest, byteLength);
  };
  /** At fifty frames a second, which is all that sayso takes or sends. Nought before the first. */
  window.kbits = (way) => sounds[way].largest && ((sounds[way].largest + sounds[way].header) * 8 * 50) / 1000;
  window.WebSocket = class extends WebSocket {
    constructor(...given) {
      super(...given);
      this.addEventListener("message", ({ data }) => note(sounds.down, data));
    }

    send(data) {
      note(sounds.up, data);
      if (typeof data === "string") window.deviceMs = JSON.parse(data).output_latency_ms ?? window.deviceMs;
      super.send(data);
    }
  };
}

if (navigator.mediaDevices) {
  let plugs = 0;
  navigator.mediaDevices.enumerateDevices = async () => [{ kind: "audioinput", deviceId: `headset ${plugs}` }];
  /** As if another headset had been plugged in, at which the page opens its microphone afresh. */
  window.replug = () => {
    plugs++;
    navigator.mediaDevices.dispatchEvent(new Event("devicechange"));
  };
}

{
  const connect = AudioNode.prototype.connect;
  const taps = new WeakMap();
  const peakOf = (samples, from) => {
    let peak = 0;
    for (let at = from; at < from + 128; at++) peak = Math.max(peak, Math.abs(samples[at]));
    return peak;
  };
  const tapOf = (context) => {
    if (!taps.has(context)) {
      // The largest buffer, since one that a busy page has not read in time is lost.
      const [merger, meter] = [context.createChannelMerger(2), context.createScriptProcessor(16_384, 2, 1)];
      let time = 0;
      meter.onaudioprocess = ({ inputBuffer }) => {
        const channels = [0, 1].map((channel) => inputBuffer.getChannelData(channel));
        for (let at = 0; at < inputBuffer.length; at += 128, time += 128 / context.sampleRate) {
          window.tapped.push([time, ...channels.map((samples) => peakOf(samples, at))]);
        }
      };
      connect.call(merger, meter);
      connect.call(meter, context.destination);
      taps.set(context, merger);
    }
    return taps.get(context);
  };
  AudioNode.prototype.connect = function (target, ...rest) {
    if (this instanceof MediaStreamAudioSourceNode) {
      connect.call(this, tapOf(this.context), 0, 0);
      /** Plays samples to where the microphone goes, and resolves at their end. */
      window.mixIn = (samples, sampleRate) => {
        const buffer = new AudioBuffer({ length: samples.length, sampleRate });
        buffer.copyToChannel(Float32Array.from(samples), 0);
        const voice = new AudioBufferSourceNode(this.context, { buffer });
        connect.call(voice, target);
        voice.start();
        return new Promise((done) => voice.addEventListener("ended", () => done()));
      };
      [window.track] = this.mediaStream.getTracks();
    }
    if (target instanceof AudioDestinationNode) connect.call(this, tapOf(this.context), 0, 1);
    return connect.call(this, target, ...rest);
  };
}
