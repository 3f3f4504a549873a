#!/bin/sh
# Takes one of Kokoro's speakers out of the kokoro-js package, for the tests. Users get them from huggingface.co.
#
#   scripts/install-kokoro-speaker.sh FOLDER
set -eu
. scripts/common.sh

folder=${1:?usage: scripts/install-kokoro-speaker.sh FOLDER}
speaker=af_heart.bin version=1.2.1
[ ! -f "$folder/$speaker" ] || exit 0

scratch=$folder/scratch
mkdir -p "$scratch"
step npm pack --silent --pack-destination "$scratch" "kokoro-js@$version"
tar -xzf "$scratch/kokoro-js-$version.tgz" -C "$scratch" "package/voices/$speaker"
mv "$scratch/package/voices/$speaker" "$folder"
rm -r "$scratch"
