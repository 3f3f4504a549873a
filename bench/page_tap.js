// Run before the page's own scripts, this notes how loud its microphone and its loudspeaker are, on one clock.

/** For each block of sound: its time in seconds, and the peaks of the microphone and of the loudspeaker. */
window.tapped = [];
/** The first of them since the microphone was last opened. */
window.opened = null;
/** That microphone. */
window.track = null;
/** The largest frame of sound that has gone each way, in bytes. */
window.sounds = { up: 0, down: 0 };

window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", ({ data }) => {
      window.sounds.down = Math.max(window.sounds.down, data.byteLength ?? 0);
    });
  }

  send(data) {
    window.sounds.up = Math.max(window.sounds.up, data.byteLength ?? 0);
    super.send(data);
  }
};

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
  const tapOf = (context) => {
    if (!taps.has(context)) {
      const [merger, meter] = [context.createChannelMerger(2), context.createScriptProcessor(512, 2, 1)];
      meter.onaudioprocess = ({ inputBuffer, playbackTime }) => {
        const peak = (channel) => Math.max(...inputBuffer.getChannelData(channel).map(Math.abs));
        window.tapped.push([playbackTime, peak(0), peak(1)]);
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
      [window.opened, window.track] = [window.tapped.length, this.mediaStream.getTracks()[0]];
    }
    if (target instanceof AudioDestinationNode) connect.call(this, tapOf(this.context), 0, 1);
    return connect.call(this, target, ...rest);
  };
}
