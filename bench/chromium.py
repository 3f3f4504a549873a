"""One tab of headless Chromium, driven over its debugging pipe."""

from __future__ import annotations

import json
import os
import subprocess
from pathlib import Path
from typing import Any

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --remote-debugging-pipe --use-fake-ui-for-media-stream
    --use-fake-device-for-media-stream --disable-features=AudioServiceSandbox""".split()


class Tab:
    """`first_script` runs before those of each page."""

    def __init__(self, browser: str, home: Path, first_script: str, *flags: str) -> None:
        self.calls, self.session = 0, ""
        piped = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", browser, *FLAGS, *flags]
        piped += [f"--user-data-dir={home}/browser", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        self.process = subprocess.Popen(piped, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
        self.call("Page.enable")
        self.call("Page.addScriptToEvaluateOnNewDocument", source=first_script)

    def call(self, method: str, **params: object) -> Any:
        assert self.process.stdin and self.process.stdout
        self.calls += 1
        message = {"id": self.calls, "method": method, "params": params}
        self.process.stdin.write(json.dumps(message | ({"sessionId": self.session} if self.session else {})).encode())
        self.process.stdin.write(b"\0")
        self.process.stdin.flush()
        text = bytearray()
        while byte := self.process.stdout.read(1):
            if byte != b"\0":
                text += byte
            elif (answer := json.loads(text)).get("id") == self.calls:
                return answer["result"]
            else:
                text.clear()
        raise RuntimeError("the browser ended")

    def evaluate(self, script: str) -> Any:
        manner = {"returnByValue": True, "userGesture": True, "awaitPromise": True}
        return self.call("Runtime.evaluate", expression=script, **manner)["result"].get("value")

    def close(self) -> None:
        self.process.communicate(timeout=30)
