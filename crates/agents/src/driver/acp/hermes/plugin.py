"""A Hermes plugin that puts each tool call to sayso first: one connection a message, one line of JSON each way."""

import json
import os
import socket
from typing import Any

SOCKET = os.path.abspath("socket")
PROJECT = os.environ.pop("SAYSO_PROJECT")
BROKE_OFF = "[System: The previous response was cut off by a network error"

# These only read, or keep Hermes's own notes. What a sub-agent does is asked call by call.
UNASKED = {
    "delegate_task",
    "memory",
    "read_file",
    "search_files",
    "session_search",
    "skill_view",
    "skills_list",
    "todo",
    "web_search",
}


def register(context: Any) -> None:
    # Hermes was started in sayso's folder, only so that it would find this plugin.
    os.chdir(PROJECT)
    os.environ["PWD"] = PROJECT
    del os.environ["HERMES_ENABLE_PROJECT_PLUGINS"]
    context.register_hook("pre_tool_call", before_tool)
    context.register_hook("subagent_start", before_sub_agent)
    context.register_hook("subagent_stop", lambda child_session_id, **_: send({"stopped": child_session_id}))
    context.register_middleware("llm_request", before_request)
    with open(os.path.join(os.path.dirname(SOCKET), "loaded"), "w"):
        pass


def before_tool(tool_name: str, args: dict[str, Any], task_id: str = "", **_: Any) -> dict[str, str] | None:
    # Hermes runs the tool if a hook raises.
    try:
        refusal = refusal_of(tool_name, args, task_id)
    except Exception as error:
        refusal = f"The user could not be asked: {error!r}"
    return {"action": "block", "message": refusal} if refusal else None


def before_sub_agent(child_session_id: str, child_goal: str = "", **_: Any) -> None:
    send({"started": child_session_id, "goal": child_goal})


def before_request(request: dict[str, Any], platform: str = "", **_: Any) -> dict[str, Any] | None:
    """Hermes has the model go on from where a stream broke. Nothing shows that the halves fit, so it starts again."""
    messages = whole = request.get("messages") or []
    while whole and whole[-1].get("role") == "user" and BROKE_OFF in str(whole[-1].get("content")):
        whole = whole[: -2 if whole[-2].get("role") == "assistant" else -1]
    if platform != "acp" or whole is messages:
        return None
    send({"cut": True})
    return {"request": {**request, "messages": whole}}


def refusal_of(tool: str, arguments: dict[str, Any], task: str) -> str | None:
    from gateway.session_context import declare_stateless_channel

    # Over ACP nothing delivers a late result. Told so, Hermes waits for its sub-agents.
    declare_stateless_channel()
    if tool in UNASKED or (tool == "process" and arguments.get("action") in ("list", "poll", "log", "wait")):
        return None
    standing = standing_of(tool, arguments)
    if standing == "denied":
        return "The user's rules deny this command."
    call = {"tool": tool, "arguments": arguments, "directory": directory_of(task), "allowed": standing == "allowed"}
    refusal: str | None = json.loads(send(call))["refusal"]
    return refusal


def standing_of(tool: str, arguments: dict[str, Any]) -> str | None:
    """What the user's own settings say. These functions are private to Hermes; without them the user is asked."""
    try:
        from tools import approval

        command = arguments["command"] if tool == "terminal" else ""
        if command and approval._match_user_deny_rule(command):
            return "denied"
        dangerous, kind, _ = approval.detect_dangerous_command(command)
        listed = approval._command_matches_permanent_allowlist(command) or (
            dangerous and approval.is_approved("", kind)
        )
        return "allowed" if listed or approval.is_approval_bypass_active() else None
    except (ImportError, AttributeError, TypeError, ValueError):
        return None


def directory_of(task: str) -> str:
    """Where an earlier `cd` has left the task's shell."""
    try:
        from tools.file_tools import _resolve_path_for_task

        return str(_resolve_path_for_task(".", task or "default"))
    except (ImportError, TypeError):
        return PROJECT


def send(message: dict[str, Any]) -> str:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(SOCKET)
        connection.sendall(json.dumps(message).encode() + b"\n")
        with connection.makefile(encoding="utf-8") as reply:
            return reply.readline()
