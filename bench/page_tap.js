// Run before the page's own scripts, this notes how loud its microphone and its loudspeaker are, on one clock.

/** For each block of sound: its time in seconds, and the peaks of the microphone and of the loudspeaker. */
window.tapped = [];
/** The first of them since the microphone was last opened. */
window.opened = null;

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
      window.opened = window.tapped.length;
    }
    if (target instanceof AudioDestinationNode) connect.call(this, tapOf(this.context), 0, 1);
    return connect.call(this, target, ...rest);
  };
}
