"""Finds the script for a request, and decides the reply by it. `mock_model.py` lists a script's keys."""

import json
import re
import shlex
import uuid

from . import Call, Json, Tools

MARKER = re.compile(r"\[\[mock (\{.*?\})\]\]", re.S)
# How agents tell their model that a sub-agent or a background command has ended.
NEWS = ("<task-notification>", "Message Type: FINAL_ANSWER", "which you left running", "<task_result>")
# Gemini CLI's "auto" model asks a classifier first and retries until it gets JSON.
CLASSIFICATION = {
    "reasoning": "mock",
    "model_choice": "flash",
    "next_speaker": "user",
    "complexity_reasoning": "mock",
    "complexity_score": 1,
}


def script_for(standing: Json, items: list[tuple[str, str]]) -> tuple[Json, str | None]:
    """(the script for this step of the turn, result of a tool already called for it or None)."""
    script, prompt, results = current_turn(standing, items)
    fitting = (case for case in script.pop("cases", []) if all(part in prompt for part in case["if"]))
    script.update(next(fitting, {}))
    steps = script.pop("steps", [])
    if len(results) < len(steps):
        return steps[len(results)], None
    return script, results[-1] if results else None


def current_turn(standing: Json, items: list[tuple[str, str]]) -> tuple[Json, str, list[str]]:
    """(the turn's script, its latest prompt, the results of the tools called for it)."""
    script, prompt = dict(standing), ""
    later: Json = standing.get("later", {})
    results: list[str] = []
    answered = False
    for kind, text in items:
        if kind == "assistant":
            script, results, answered = dict(standing), [], True
        elif kind == "result":
            results.append(text)
        elif kind in ("user", "message"):
            prompt = text
            if (marker := last_marker(text)) is not None and not (marker.get("alone") and is_news(text)):
                script = marker if marker.get("alone") else {**standing, **marker}
                later, results, answered = script.get("later", later), [], False
            elif is_news(text):
                script = dict(later) if answered else script
            elif kind == "user" and answered:
                script, answered = dict(standing), False
    return script, prompt, results


def is_news(text: str) -> bool:
    """It may quote a sub-agent's marker, or share its message with the user's next prompt."""
    return any(sign in text for sign in NEWS)


def last_marker(text: str) -> Json | None:
    try:
        return dict(json.loads(MARKER.findall(text)[-1]))
    except (IndexError, ValueError):  # none, or an escaped copy of one, e.g. in a title request
        return None


def decide(script: Json, tools: Tools, result: str | None, body: Json) -> tuple[str | None, Call | None]:
    """(text, None) or (None, (tool name, arguments))."""
    if (body.get("generationConfig") or {}).get("responseMimeType") == "application/json":
        return json.dumps(CLASSIFICATION), None
    text = " ".join([script.get("say", "Hello from the mock.")] * script.get("repeat", 1))
    content = script.get("content", "written by the mock\n")
    if result is not None or not {"write", "read", "replace", "shell", "tool", "search", "delegate"} & set(script):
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
    elif "read" in script:
        call = read_call(script["read"], tools)
    elif "replace" in script:
        path, old, new = script["replace"]
        call = replace_call(path, old, new, tools)
    elif "search" in script:
        call = search_call(script["search"], tools)
    elif "delegate" in script:
        call = delegate_call(script["delegate"], tools, body)
    else:
        call = shell_call(script["shell"], tools, script.get("background", False))
    return (None, call) if call else ("No such tool offered.", None)


def delegate_call(script: Json, tools: Tools, body: Json) -> Call | None:
    prompt = f"Do this part. [[mock {json.dumps({**script, 'alone': True})}]]"
    listed = re.search(r"\\n- (general|readonly): ", json.dumps(body.get("tools")))  # OpenCode's kinds of sub-agent
    calls: dict[str, Json] = {
        "Agent": {"description": "helper", "prompt": prompt, "subagent_type": "general-purpose"},
        "spawn_agent": {"task_name": f"helper_{uuid.uuid4().hex[:4]}", "message": prompt, "fork_turns": "none"},
        "task": {"description": "helper", "prompt": prompt, "subagent_type": listed and listed[1]},
        "delegate_task": {"goal": f"Be a helper. {prompt}"},
    }
    return next(((name, args) for name, args in calls.items() if name in tools), None)


def search_call(pattern: str, tools: Tools) -> Call | None:
    for name in ("Grep", "grep", "grep_search", "search_files"):
        if keys := tools.get(name):
            return name, {"pattern": pattern, **({"output_mode": "content"} if "output_mode" in keys else {})}
    return shell_call(f"grep -rn {shlex.quote(pattern)} .", tools)


def shell_call(command: str, tools: Tools, background: bool = False) -> Call | None:
    in_background: Json = {"run_in_background": True, "is_background": True, "background": True, "yield_time_ms": 250}
    for name in ("Bash", "bash", "exec_command", "shell_command", "run_shell_command", "terminal", "exec"):
        if keys := tools.get(name):
            args = {key: value for key, value in in_background.items() if background and key in keys}
            detached = f"nohup sh -c {shlex.quote(command)} >/dev/null 2>&1 &"
            args["cmd" if "cmd" in keys else "command"] = detached if background and not args else command
            if "description" in keys:
                args["description"] = "Scripted command"
            return name, args
    if "exec" in tools:  # Codex "code mode": tools are called from JavaScript
        args = {"cmd": command, **({"yield_time_ms": 250} if background else {})}
        return "exec", f"text(await tools.exec_command({json.dumps(args)}))"
    return None


def write_call(path: str, content: str, tools: Tools) -> Call | None:
    for name in ("Write", "write", "write_file"):
        if keys := tools.get(name):
            key = next(k for k in ("file_path", "filePath", "path") if k in keys)
            return name, {key: path, "content": content}
    added = "".join(f"+{line}\n" for line in content.splitlines())
    return patch_call(f"*** Add File: {path}\n{added}", tools)


def read_call(path: str, tools: Tools) -> Call | None:
    return ("Read", {"file_path": path}) if "Read" in tools else shell_call(f"cat {shlex.quote(path)}", tools)


def replace_call(path: str, old: str, new: str, tools: Tools) -> Call | None:
    if "Edit" in tools:
        return "Edit", {"file_path": path, "old_string": old, "new_string": new}
    return patch_call(f"*** Update File: {path}\n@@\n-{old}\n+{new}\n", tools)


def patch_call(change: str, tools: Tools) -> Call | None:
    patch = f"*** Begin Patch\n{change}*** End Patch\n"
    if "apply_patch" in tools:
        keys = tools["apply_patch"]
        return "apply_patch", {keys[0]: patch} if keys else patch
    if "exec" in tools:
        return "exec", f"text(await tools.apply_patch({json.dumps(patch)}))"
    return shell_call(f"apply_patch <<'PATCH'\n{patch}PATCH\n", tools)
