#!/bin/sh
# Runs `sayso talk` on a private PulseAudio server, and looks from outside like `talk --pipe`. Linux only.
#
#   through_pulse.sh /abs/target/release/sayso EVENTS
#
# The times then include the buffers of pacat and parec, which stand for a microphone and a loudspeaker.
set -eu
folder=$(dirname "$2")
unset PULSE_SERVER PULSE_SINK PULSE_SOURCE
export XDG_RUNTIME_DIR="$folder" XDG_CONFIG_HOME="$folder" PULSE_COOKIE="$folder/pulse/cookie"

setpriv --pdeathsig TERM pulseaudio -n --exit-idle-time=-1 --use-pid-file=no --load=module-native-protocol-unix \
    --load='module-null-sink sink_name=speaker rate=48000 norewinds=1' \
    --load='module-null-sink sink_name=mouth rate=48000 norewinds=1' >&2 &
until pactl set-default-sink speaker 2>/dev/null; do
    kill -0 $!
    sleep 0.1
done

format='--raw --format=s16le --rate=16000 --channels=1 --latency-msec=20'
exec 3<&0
# shellcheck disable=SC2086 # A list of words.
pacat $format --device=mouth <&3 &
# shellcheck disable=SC2086
parec $format --device=speaker.monitor &
# A keyboard that never types, and never ends.
mkfifo "$folder/keyboard"
exec "$1" talk --input mouth.monitor --events "$2" <>"$folder/keyboard" >&2
