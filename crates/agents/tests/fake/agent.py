"""A small coding agent that speaks any of the four protocols and takes its answers from the mock model API.

    agent.py claude|codex|cursor|command [FLAG...]

The Claude and Codex messages follow recordings of the real programs. Cursor's follow its documentation.
"""

import json
import os
import queue
import sys
import threading
import traceback
import uuid
from collections.abc import Callable, Iterator
from typing import Any

from mind import Json, Mind, Wire

EFFORTS = ["low", "medium", "high"]
FLAGS = dict(flag.partition("=")[::2] for flag in sys.argv[2:])
answers: queue.Queue[Json] = queue.Queue()
output = threading.Lock()


def send(**message: Any) -> None:
    with output:
        print(json.dumps(message), flush=True)


def received() -> Iterator[Json]:
    return (json.loads(line) for line in sys.stdin)


def in_background(work: Callable[..., None], *arguments: Any) -> None:
    def run() -> None:
        try:
            work(*arguments)
        except Exception:
            # Better a crash that the test reports than a turn that never ends.
            traceback.print_exc()
            os._exit(1)

    threading.Thread(target=run, daemon=True).start()


def answer(mind: Mind) -> Json:
    """Waits for the client's next response. Empty if the turn is cancelled first."""
    while not mind.cancelled.is_set():
        try:
            return answers.get(timeout=0.02)
        except queue.Empty:
            pass
    return {}


def claude() -> None:
    mind = Mind(FLAGS.get("--resume") or FLAGS["--session-id"])
    if "--resume" in FLAGS and not mind.history:
        sys.exit(f"No conversation found with session ID: {mind.session}")
    busy = threading.Event()

    def ask(**request: Any) -> Json:
        send(type="control_request", request_id=str(uuid.uuid4()), request=request)
        return answer(mind)

    def permit(call: str, name: str, arguments: Json) -> str | None:
        send(
            type="assistant", message={"content": [{"type": "tool_use", "id": call, "name": name, "input": arguments}]}
        )
        hook = ask(subtype="hook_callback", input={"tool_name": name, "tool_input": arguments})
        if hook.get("hookSpecificOutput", {}).get("permissionDecision") == "deny":
            return "Refused by a hook."
        verdict = ask(subtype="can_use_tool", tool_name=name, input=arguments)
        return None if verdict.get("behavior") == "allow" else verdict.get("message", "Interrupted.")

    def tool_ended(call: str, failed: bool, printed: str) -> None:
        part = {"type": "tool_result", "tool_use_id": call, "is_error": failed, "content": printed}
        send(type="user", message={"content": [part]})
        send(type="stream_event", event={"type": "message_start"})

    def retry(status: int) -> bool:
        send(type="system", subtype="api_retry", error_status=status, error="unknown")
        return True

    def text(words: str) -> None:
        send(type="stream_event", event={"type": "content_block_delta", "delta": {"type": "text_delta", "text": words}})

    def turn() -> None:
        send(type="system", subtype="init", session_id=mind.session, model=mind.model, permissionMode="default")
        mind.turn(Wire(text, permit, tool_ended, retry, lambda id, _: send(type="user", uuid=id, isReplay=True)))
        aborted, usage = mind.cancelled.is_set(), {"input_tokens": 100, "output_tokens": 10}
        reason = "aborted_streaming" if aborted else "completed"
        busy.clear()
        send(type="result", subtype="success", is_error=aborted, terminal_reason=reason, usage=usage)

    for message in received():
        if message["type"] == "control_response":
            answers.put(message["response"]["response"])
        elif message["type"] == "user":
            mind.unread.append((message["uuid"], message["message"]["content"]))
            if not busy.is_set():
                busy.set()
                mind.cancelled.clear()
                in_background(turn)
        else:
            reply: Json = {}
            match message["request"]:
                case {"subtype": "initialize"} as hello:
                    mind.system = hello.get("appendSystemPrompt", "")
                    names = [("default", "mock-1"), ("mock-1", "mock-1"), ("mock-2", "mock-2")]
                    reply["models"] = [
                        {"value": value, "resolvedModel": model, "displayName": value, "supportedEffortLevels": EFFORTS}
                        for value, model in names
                    ]
                case {"subtype": "get_settings"}:
                    reply = {"effective": {}, "applied": {"model": mind.model, "effort": mind.effort}}
                case {"subtype": "set_model", "model": model}:
                    reply["model"] = mind.model = model or "mock-1"
                case {"subtype": "apply_flag_settings", "settings": {"effortLevel": effort}}:
                    mind.effort = effort or "medium"
                case {"subtype": "interrupt"}:
                    mind.cancelled.set()
            response = {"subtype": "success", "request_id": message["request_id"], "response": reply}
            send(type="control_response", response=response)


def codex() -> None:
    assert sys.argv[2] == "app-server"
    mind = Mind()

    def turn(read_only: bool) -> None:
        ids = {"threadId": mind.session, "turnId": str(uuid.uuid4())}

        def notify(method: str, **params: Any) -> None:
            send(method=method, params={**ids, **params})

        def permit(call: str, name: str, arguments: Json) -> str | None:
            if read_only:
                return "Read-only file system"
            if name == "Write":
                change = {"path": arguments["file_path"], "kind": {"type": "add"}, "diff": arguments["content"]}
                kind, fields, asked = "fileChange", {"changes": [change]}, {}
            else:
                command = "/bin/bash -lc '{}'".format(arguments["command"].replace("'", "'\\''"))
                kind, fields, asked = "commandExecution", {"command": command}, {"command": command}
            notify("item/started", item={"type": kind, "id": call, **fields})
            # The id overlaps with the client's own, as the real ones do.
            send(id=1, method=f"item/{kind}/requestApproval", params={**ids, "itemId": call, **asked})
            return None if answer(mind).get("decision") == "accept" else "Rejected."

        def tool_ended(call: str, failed: bool, printed: str) -> None:
            item = {"id": call, "status": "failed" if failed else "completed", "aggregatedOutput": printed}
            notify("item/completed", item=item)

        def error(status: int) -> Json:
            return {"message": "Reconnecting", "codexErrorInfo": {"httpConnectionFailed": {"httpStatusCode": status}}}

        def retry(status: int) -> bool:
            notify("error", error=error(status), willRetry=status != 429)
            return status != 429

        def read(_: str, words: str) -> None:
            notify("item/started", item={"type": "userMessage", "content": [{"type": "text", "text": words}]})

        notify("turn/started", turn={"id": ids["turnId"]})
        failure = mind.turn(
            Wire(lambda it: notify("item/agentMessage/delta", delta=it), permit, tool_ended, retry, read)
        )
        tokens = {"inputTokens": 100, "outputTokens": 10}
        notify("thread/tokenUsage/updated", tokenUsage={"total": tokens, "last": tokens})
        status = "interrupted" if mind.cancelled.is_set() else "failed" if failure else "completed"
        notify("turn/completed", turn={"status": status, "error": failure and error(failure)})

    for message in received():
        params: Json = message.get("params", {})
        result: Json = {}
        match message.get("method"):
            case None:
                answers.put(message["result"])
                continue
            case "initialized":
                continue
            case "thread/start" | "thread/resume":
                mind = Mind(params.get("threadId"))
                if "threadId" in params and not mind.history:
                    send(id=message["id"], error={"code": -32600, "message": "no rollout found"})
                    continue
                mind.system = params["developerInstructions"]
                result = {"thread": {"id": mind.session}, "model": mind.model, "reasoningEffort": mind.effort}
                result["sandbox"] = {"type": "workspaceWrite"}
            case "model/list":
                efforts = [{"reasoningEffort": effort} for effort in EFFORTS]
                entry = {"supportedReasoningEfforts": efforts, "defaultReasoningEffort": "medium", "hidden": False}
                result["data"] = [{**entry, "model": it, "isDefault": it == "mock-1"} for it in ("mock-1", "mock-2")]
            case "turn/start":
                mind.model, mind.effort = params["model"] or mind.model, params["effort"] or mind.effort
                mind.unread = [("", params["input"][0]["text"])]
                mind.cancelled.clear()
                in_background(turn, params["sandboxPolicy"]["type"] == "readOnly")
            case "turn/steer":
                mind.unread.append(("", params["input"][0]["text"]))
            case "turn/interrupt":
                mind.cancelled.set()
        send(id=message["id"], result=result)


def cursor() -> None:
    mind, mode, signed_in = Mind(), "agent", False

    def reply(request: Json, **body: Any) -> None:
        send(jsonrpc="2.0", id=request["id"], **body)

    def update(kind: str, /, **body: Any) -> None:
        params = {"sessionId": mind.session, "update": {"sessionUpdate": kind, **body}}
        send(jsonrpc="2.0", method="session/update", params=params)

    def text(words: str) -> None:
        update("agent_message_chunk", content={"type": "text", "text": words})

    def ask(method: str, **params: Any) -> Json:
        send(jsonrpc="2.0", id=0, method=method, params={"sessionId": mind.session, **params})
        return answers.get()

    def permit(call: str, name: str, arguments: Json) -> str | None:
        if mode == "ask":
            return "Ask mode is read-only."
        tool = {"toolCallId": call, "kind": "edit" if name == "Write" else "execute", "rawInput": arguments}
        update("tool_call", **tool)
        if name == "Write":
            return None
        options = [
            {"optionId": it.replace("_", "-"), "kind": it} for it in ("allow_always", "allow_once", "reject_once")
        ]
        outcome = ask("session/request_permission", toolCall={"toolCallId": call}, options=options)["outcome"]
        return None if outcome.get("optionId") == "allow-once" else "Rejected."

    def tool_ended(call: str, failed: bool, printed: str) -> None:
        content = [{"type": "content", "content": {"type": "text", "text": printed}}]
        update("tool_call_update", toolCallId=call, status="failed" if failed else "completed", content=content)

    def turn(request: Json) -> None:
        ask("cursor/ask_question", questions=[])
        if status := mind.turn(Wire(text, permit, tool_ended, lambda _: False)):
            words = "Authentication required" if status == 401 else "Rate limit exceeded"
            reply(request, error={"code": -32000, "message": words})
        else:
            reply(request, result={"stopReason": "cancelled" if mind.cancelled.is_set() else "end_turn"})

    def state() -> Json:
        settings = [
            ("mode", "mode", mode, ["agent", "plan", "ask"]),
            ("model", "model", mind.model, ["mock-1", "mock-2"]),
            ("effort", "thought_level", mind.effort, EFFORTS),
        ]
        options = [
            {"id": name, "category": category, "currentValue": value, "options": [{"value": it} for it in values]}
            for name, category, value, values in settings
        ]
        return {"sessionId": mind.session, "configOptions": options}

    for message in received():
        params = message.get("params", {})
        match message.get("method"):
            case None:
                answers.put(message.get("result", {}))
            case "initialize":
                reply(message, result={"protocolVersion": 1, "agentCapabilities": {"loadSession": True}})
            case "authenticate":
                signed_in = params["methodId"] == "cursor_login"
                reply(message, result={})
            case _ if not signed_in:
                reply(message, error={"code": -32000, "message": "Authentication required"})
            case "session/load" if not Mind(params["sessionId"]).history:
                reply(message, error={"code": -32602, "message": "Session not found"})
            case "session/new" | "session/load":
                mind = Mind(params.get("sessionId"))
                for earlier in mind.history:
                    text(earlier["content"] or "")
                reply(message, result=state())
            case "session/set_config_option":
                if params["configId"] == "mode":
                    mode = params["value"]
                else:
                    setattr(mind, params["configId"], params["value"])
                reply(message, result=state())
            case "session/prompt":
                mind.unread = [("", params["prompt"][0]["text"])]
                mind.cancelled.clear()
                in_background(turn, message)
            case "session/cancel":
                mind.cancelled.set()


def command() -> None:
    mind = Mind()
    mind.model, mind.effort = FLAGS.get("--model", mind.model), FLAGS.get("--effort", mind.effort)
    mind.unread = [("", sys.stdin.read())]
    refusal = "Read-only." if "--read-only" in FLAGS else None
    wire = Wire(lambda words: print(words, end="", flush=True), lambda *_: refusal, lambda *_: None, lambda _: False)
    if status := mind.turn(wire):
        sys.exit(f"HTTP {status}")


{"claude": claude, "codex": codex, "cursor": cursor, "command": command}[sys.argv[1]]()
