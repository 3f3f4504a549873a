"""Finds the script for a request, and decides the reply by it. `mock_model.py` lists a script's keys."""

import json
import re

from . import Call, Json, Tools

MARKER = re.compile(r"\[\[mock (\{.*?\})\]\]", re.S)
# Gemini CLI's "auto" model asks a classifier first and retries until it gets JSON.
CLASSIFICATION = {
    "reasoning": "mock",
    "model_choice": "flash",
    "next_speaker": "user",
    "complexity_reasoning": "mock",
    "complexity_score": 1,
}


def script_for(standing: Json, items: list[tuple[str, str]]) -> tuple[Json, str | None]:
    """(the script, result of a tool already called for it or None)."""
    marker, result = current_turn(items)
    script = {**standing, **marker}
    prompt = next((text for kind, text in reversed(items) if kind == "user"), "")
    fitting = (case for case in script.pop("cases", []) if all(part in prompt for part in case["if"]))
    script.update(next(fitting, {}))
    return script, result


def current_turn(items: list[tuple[str, str]]) -> tuple[Json, str | None]:
    """(marker script, result of a tool already called for it or None)."""
    script: Json = {}
    result = None
    for kind, text in items:
        if kind == "assistant":
            script, result = {}, None
        elif kind == "result":
            result = text
        elif kind == "user" and (found := MARKER.findall(text)):
            try:
                script, result = json.loads(found[-1]), None
            except ValueError:
                pass  # an escaped copy of a marker, e.g. in a title request
    return script, result


def decide(script: Json, tools: Tools, result: str | None, body: Json) -> tuple[str | None, Call | None]:
    """(text, None) or (None, (tool name, arguments))."""
    if (body.get("generationConfig") or {}).get("responseMimeType") == "application/json":
        return json.dumps(CLASSIFICATION), None
    text = " ".join([script.get("say", "Hello from the mock.")] * script.get("repeat", 1))
    content = script.get("content", "written by the mock\n")
    if result is not None or not {"write", "shell", "tool"} & set(script):
        return text, None
    if not tools:  # aider, or a side request such as a session title
        if "write" in script and "SEARCH/REPLACE" in json.dumps(body):
            block = f"<<<<<<< SEARCH\n=======\n{content}>>>>>>> REPLACE"
            text += f"\n\n{script['write']}\n```\n{block}\n```\n"
        return text, None
    call: Call | None
    if "tool" in script:
        call = script["tool"]["name"], script["tool"].get("args", {})
    elif "write" in script:
        call = write_call(script["write"], content, tools)
    else:
        call = shell_call(script["shell"], tools)
    return (None, call) if call else ("No such tool offered.", None)


def shell_call(command: str, tools: Tools) -> Call | None:
    for name in ("Bash", "bash", "exec_command", "shell_command", "run_shell_command", "terminal", "exec"):
        if keys := tools.get(name):
            args = {"cmd" if "cmd" in keys else "command": command}
            if "description" in keys:
                args["description"] = "Scripted command"
            return name, args
    if "exec" in tools:  # Codex "code mode": tools are called from JavaScript
        return "exec", f"text(await tools.exec_command({json.dumps({'cmd': command})}))"
    return None


def write_call(path: str, content: str, tools: Tools) -> Call | None:
    for name in ("Write", "write", "write_file"):
        if keys := tools.get(name):
            key = next(k for k in ("file_path", "filePath", "path") if k in keys)
            return name, {key: path, "content": content}
    added = "".join(f"+{line}\n" for line in content.splitlines())
    patch = f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch\n"
    if "apply_patch" in tools:
        keys = tools["apply_patch"]
        return "apply_patch", {keys[0]: patch} if keys else patch
    if "exec" in tools:
        return "exec", f"text(await tools.apply_patch({json.dumps(patch)}))"
    return shell_call(f"apply_patch <<'PATCH'\n{patch}PATCH\n", tools)
