"""Reads a request in any of the four APIs."""

import json
from typing import Any

from . import Json, Tools


def text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(p["text"] for p in content or [] if isinstance(p, dict) and p.get("text"))


def history(body: Json) -> list[tuple[str, str]]:
    """The conversation as (kind, text); kind is user, assistant, call, result, or message from another agent."""
    items = body.get("messages") or body.get("contents") or body.get("input") or []
    if isinstance(items, str):
        return [("user", items)]
    out = []
    for item in items:
        role, kind = item.get("role"), item.get("type", "")
        content = item.get("content") or item.get("parts") or ""
        parts = content if isinstance(content, list) else []
        results = [p for p in parts if p.get("type") == "tool_result" or "functionResponse" in p]
        calls = [p for p in parts if p.get("type") == "tool_use" or "functionCall" in p]
        if role == "tool" or kind.endswith("_call_output"):
            out.append(("result", json.dumps(item.get("output", content))))
        elif calls or item.get("tool_calls") or kind.endswith("_call"):
            out.append(("call", ""))
        elif kind == "agent_message":
            out.append(("message", "".join(p.get("text") or p.get("encrypted_content", "") for p in parts)))
        elif role in ("assistant", "model"):
            out.append(("assistant", text_of(content)))
        elif role == "user":
            if results:
                out.append(("result", json.dumps(results)))
            if text_of(content):
                out.append(("user", text_of(content)))
    return out


def offered_tools(body: Json) -> Tools:
    """Tool name -> its argument names (None for a free-text tool)."""
    pending = list(body.get("tools") or [])
    for item in body.get("input") or []:
        if isinstance(item, dict):
            pending += item.get("tools") or []
    tools: Tools = {}
    for tool in pending:  # grows while we walk it
        pending += tool.get("functionDeclarations") or tool.get("tools") or []
        tool = tool.get("function", tool)
        schema = tool.get("input_schema") or tool.get("parameters") or tool.get("parametersJsonSchema")
        if "name" in tool:
            tools[tool["name"]] = list(schema.get("properties", {})) if schema else None
    return tools


def effort_of(body: Json) -> Json:
    """Every field that carries reasoning effort, in any of the four APIs."""
    return {
        "effort": (body.get("output_config") or {}).get("effort")
        or (body.get("reasoning") or {}).get("effort")
        or body.get("reasoning_effort"),
        "thinking": body.get("thinking") or (body.get("generationConfig") or {}).get("thinkingConfig"),
    }
