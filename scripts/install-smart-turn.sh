#!/bin/sh
# Takes the Smart Turn model out of its makers' Python package, for the tests. Users get it from huggingface.co.
#
#   scripts/install-smart-turn.sh FOLDER
set -eu
. scripts/common.sh

folder=${1:?usage: scripts/install-smart-turn.sh FOLDER}
model=smart-turn-v3.2-cpu.onnx
[ ! -f "$folder/$model" ] || exit 0

scratch=$folder/scratch
step python3 -m venv --clear "$scratch"
step "$scratch/bin/python" -m pip install --quiet --disable-pip-version-check --no-deps --no-compile \
    --ignore-requires-python --target "$scratch/package" pipecat-ai==1.15.0
mv "$scratch/package/pipecat/audio/turn/smart_turn/data/$model" "$folder"
rm -r "$scratch"
