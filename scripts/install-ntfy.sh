#!/bin/sh
# Installs the ntfy server that one test pushes to. Without it that test is skipped, so this never fails the check.
#
#   scripts/install-ntfy.sh FOLDER
set -eu
. scripts/common.sh

folder=${1:?usage: scripts/install-ntfy.sh FOLDER}
if [ -x "$folder/bin/ntfy" ]; then
    exit
elif ! have micromamba; then
    note "there is no micromamba to install ntfy with, so the test against a real ntfy server is skipped."
elif ! step micromamba create -y -q -p "$folder" --override-channels -c conda-forge ntfy=2.21.0; then
    note "could not install ntfy, so the test against a real ntfy server is skipped."
fi
