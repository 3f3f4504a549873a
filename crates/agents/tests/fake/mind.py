"""The part of the fake agent that has no protocol: a history, two tools and the mock model API."""

import json
import os
import subprocess
import threading
import urllib.error
import urllib.request
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

TOOLS = [
    {"function": {"name": "Bash", "parameters": {"properties": {"command": {}}}}},
    {"function": {"name": "Write", "parameters": {"properties": {"file_path": {}, "content": {}}}}},
]


@dataclass
class Wire:
    """What a protocol does at each step of a turn."""

    text: Callable[[str], None]
    # Returns the reason for refusing a call, or None to run it.
    permit: Callable[[str, str, Json], str | None]
    tool_ended: Callable[[str, bool, str], None]
    # Returns whether to try again after this HTTP status.
    retry: Callable[[int], bool]
    read: Callable[[str, str], None] = lambda _id, _words: None


class Mind:
    def __init__(self, session: str | None = None) -> None:
        self.session = session or str(uuid.uuid4())
        self.file = Path.home() / f"{self.session}.json"
        self.history: list[Json] = json.loads(self.file.read_text()) if self.file.exists() else []
        self.system, self.model, self.effort = "", "mock-1", "medium"
        self.unread: list[tuple[str, str]] = []
        self.cancelled = threading.Event()

    def remember(self, **message: Any) -> None:
        self.history.append(message)
        self.file.write_text(json.dumps(self.history))

    def turn(self, wire: Wire) -> int | None:
        """Answers what is unread. Returns the HTTP status that it gave up on, if any."""
        while not self.cancelled.is_set():
            while self.unread:
                message, words = self.unread.pop(0)
                self.remember(role="user", content=words)
                wire.read(message, words)
            try:
                call = self.generate(wire)
            except urllib.error.HTTPError as error:
                if not wire.retry(error.code):
                    return error.code
                self.cancelled.wait(0.05)
                continue
            if call:
                self.use(call, wire)
            elif not self.unread:
                break
        return None

    def generate(self, wire: Wire) -> Json | None:
        messages = [{"role": "system", "content": self.system}, *self.history]
        body = {"model": self.model, "reasoning_effort": self.effort, "messages": messages, "tools": TOOLS}
        url, data = os.environ["MOCK_URL"] + "/v1/chat/completions", json.dumps({**body, "stream": True})
        said = ""
        with urllib.request.urlopen(url, data.encode()) as response:
            for line in response:
                if self.cancelled.is_set():
                    break
                if not line.startswith(b"data: {"):
                    continue
                delta = json.loads(line[6:])["choices"][0]["delta"]
                if "tool_calls" in delta:
                    self.remember(**delta)
                    return dict(delta["tool_calls"][0])
                if words := delta.get("content"):
                    said += words
                    wire.text(words)
        self.remember(role="assistant", content=said)
        return None

    def use(self, call: Json, wire: Wire) -> None:
        name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
        output = wire.permit(call["id"], name, arguments)
        failed = output is not None
        if output is None and name == "Write":
            Path(arguments["file_path"]).write_text(arguments["content"])
        elif output is None:
            failed, output = self.run(arguments["command"])
        self.remember(role="tool", content=output or "")
        wire.tool_ended(call["id"], failed, output or "")

    def run(self, command: str) -> tuple[bool, str]:
        """Never ends the command, so a test that sees it gone has seen sayso end it."""
        with (Path.home() / "output").open("w+") as output:
            child = subprocess.Popen(["sh", "-c", command], stdin=subprocess.DEVNULL, stdout=output, stderr=output)
            while child.poll() is None and not self.cancelled.wait(0.02):
                pass
            output.seek(0)
            return child.returncode != 0, output.read()
