"""A speech engine that makes one tone, or misbehaves as the text's last word says: `engine.py LOG once|worker ...`."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent / "libraries"))
from tone import write_tone  # noqa: E402

LOG, MODE, *ARGUMENTS = sys.argv[1:]
REFUSAL = "403 for hunter2"


def speak(text, output, request):
    fault = text.split()[-1]
    child = subprocess.Popen(["sleep", "3600"]) if fault == "sleep" else None
    with open(LOG, "a") as log:
        print(json.dumps({**request, "pid": os.getpid(), "child": child and child.pid}), file=log)
    if child:
        child.wait()
    while fault == "hold" and not os.path.exists(f"{LOG}.go"):
        time.sleep(0.01)
    if fault == "crash":
        sys.exit("out of memory")
    if fault in ("empty", "garbage"):
        Path(output).write_text("" if fault == "empty" else "<html>Sign in</html>")
    elif fault != "refuse":
        write_tone(output, loudness=0 if fault == "silence" else 0.3)
    return fault != "refuse"


if MODE == "once":
    named = dict(argument.split("=", 1) for argument in ARGUMENTS if "=" in argument)
    output, text = named.get("--output", ARGUMENTS[0]), named.get("--text", ARGUMENTS[1])
    sys.exit(0 if speak(text, output, {"arguments": ARGUMENTS, "folder": os.getcwd()}) else REFUSAL)

print('Loading the model...\n[1, 2]\n{"type": "ready"}', flush=True)
for line in sys.stdin:
    request = json.loads(line)
    ok = speak(request["text"], request["output_audio_path"], request)
    print(json.dumps({"id": request["id"], "ok": ok, "error": None if ok else REFUSAL}), flush=True)
