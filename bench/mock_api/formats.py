"""The four wire formats. Each returns the whole JSON reply, and the same as a list of stream events."""

import json
import re
import time
import uuid
from collections.abc import Callable

from . import Call, Json

Reply = tuple[Json, list[object]]
Api = Callable[[str, str | None, Call | None], Reply]

TOKENS_IN, TOKENS_OUT = 100, 10
PAUSE = object()  # marks where a scripted `gap` is slept
COLLABORATION = ("spawn_agent", "followup_task", "wait_agent")  # Codex calls these through a namespace


def new_id(prefix: str) -> str:
    return prefix + uuid.uuid4().hex[:20]


def paced(text: str | None, event: Callable[[str], Json]) -> list[object]:
    return [e for word in re.findall(r"\s*\S+\s*", text or "") for e in (event(word), PAUSE)]


def anthropic(model: str, text: str | None, call: Call | None) -> Reply:
    def delta(**fields: str) -> Json:
        return {"type": "content_block_delta", "index": 0, "delta": fields}

    deltas: list[object]
    if call:
        block = {"type": "tool_use", "id": new_id("toolu_"), "name": call[0], "input": call[1]}
        start, stop = {**block, "input": {}}, "tool_use"
        deltas = [delta(type="input_json_delta", partial_json=json.dumps(call[1]))]
    else:
        block = {"type": "text", "text": text}
        start, stop = {**block, "text": ""}, "end_turn"
        deltas = paced(text, lambda word: delta(type="text_delta", text=word))
    usage = {"input_tokens": TOKENS_IN, "output_tokens": TOKENS_OUT}
    whole = {
        "id": new_id("msg_"),
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": [block],
        "stop_reason": stop,
        "stop_sequence": None,
        "usage": usage,
    }
    return whole, [
        {"type": "message_start", "message": {**whole, "content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": start},
        *deltas,
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop, "stop_sequence": None}, "usage": usage},
        {"type": "message_stop"},
    ]


def further_calls(model: str, calls: list[Json]) -> list[object]:
    """The events of each call's own block, numbered from 1."""
    replies = (anthropic(model, None, (call["name"], call["args"]))[1][1:-2] for call in calls)
    return [{**e, "index": n} for n, events in enumerate(replies, 1) for e in events if isinstance(e, dict)]


def responses(model: str, text: str | None, call: Call | None) -> Reply:
    deltas: list[object]
    item: Json = {"id": new_id("item_"), "status": "completed"}
    at = {"item_id": item["id"], "output_index": 0, "content_index": 0}
    if call and isinstance(call[1], str):
        item.update(type="custom_tool_call", call_id=new_id("call_"), name=call[0], input=call[1])
        start, deltas = {**item, "input": ""}, []
    elif call:
        item.update(type="function_call", call_id=new_id("call_"), name=call[0], arguments=json.dumps(call[1]))
        if call[0] in COLLABORATION:
            item["namespace"] = "collaboration"
        start = {**item, "arguments": ""}
        deltas = [{"type": "response.function_call_arguments.delta", **at, "delta": item["arguments"]}]
    else:
        part: Json = {"type": "output_text", "text": text, "annotations": []}
        item.update(type="message", role="assistant", content=[part])
        start = {**item, "content": []}
        deltas = [
            {"type": "response.content_part.added", **at, "part": {**part, "text": ""}},
            *paced(text, lambda word: {"type": "response.output_text.delta", **at, "delta": word}),
        ]
    whole = {
        "id": new_id("resp_"),
        "object": "response",
        "created_at": int(time.time()),
        "model": model,
        "status": "completed",
        "output": [item],
        "usage": {"input_tokens": TOKENS_IN, "output_tokens": TOKENS_OUT, "total_tokens": TOKENS_IN + TOKENS_OUT},
    }
    return whole, [
        {"type": "response.created", "response": {**whole, "status": "in_progress", "output": []}},
        {"type": "response.output_item.added", "output_index": 0, "item": start},
        *deltas,
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": whole},
    ]


def chat(model: str, text: str | None, call: Call | None) -> Reply:
    head = {"id": new_id("chatcmpl-"), "created": int(time.time()), "model": model}

    def chunk(delta: Json, finish: str | None = None) -> Json:
        return {
            **head,
            "object": "chat.completion.chunk",
            "choices": [{"index": 0, "delta": delta, "finish_reason": finish}],
        }

    deltas: list[object]
    message: Json = {"role": "assistant", "content": text}
    if call:
        message["tool_calls"] = [
            {
                "index": 0,
                "id": new_id("call_"),
                "type": "function",
                "function": {"name": call[0], "arguments": json.dumps(call[1])},
            }
        ]
        deltas, finish = [chunk(message)], "tool_calls"
    else:
        deltas, finish = paced(text, lambda word: chunk({"role": "assistant", "content": word})), "stop"
    usage = {"prompt_tokens": TOKENS_IN, "completion_tokens": TOKENS_OUT, "total_tokens": TOKENS_IN + TOKENS_OUT}
    whole = {
        **head,
        "object": "chat.completion",
        "usage": usage,
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
    }
    return whole, [*deltas, {**chunk({}, finish), "usage": usage}, "[DONE]"]


def gemini(model: str, text: str | None, call: Call | None) -> Reply:
    def reply(part: Json, **end: str) -> Json:
        return {
            "candidates": [{"index": 0, "content": {"role": "model", "parts": [part]}, **end}],
            "modelVersion": model,
            "usageMetadata": {
                "promptTokenCount": TOKENS_IN,
                "candidatesTokenCount": TOKENS_OUT,
                "totalTokenCount": TOKENS_IN + TOKENS_OUT,
            },
        }

    if call:
        whole = reply({"functionCall": {"name": call[0], "args": call[1]}}, finishReason="STOP")
        return whole, [whole]
    return reply({"text": text}, finishReason="STOP"), [
        *paced(text, lambda word: reply({"text": word})),
        reply({"text": ""}, finishReason="STOP"),
    ]


def limit_headers(reset: int) -> dict[str, str]:
    """How Anthropic tells a subscriber that the week's limit is used up."""
    limit = {"status": "rejected", "reset": str(reset), "representative-claim": "seven_day"}
    return {f"anthropic-ratelimit-unified-{name}": value for name, value in limit.items()}


def limit_body(api: Api, reset: int) -> Json:
    used_up = {"error": {"type": "usage_limit_reached", "plan_type": "plus", "resets_at": reset}}
    return used_up if api is responses else error_body(api, 429)


def no_credit(api: Api) -> tuple[Json, int]:
    if api is anthropic:
        message = "Your credit balance is too low to access the Anthropic API."
        return {"type": "error", "error": {"type": "invalid_request_error", "message": message}}, 400
    message = "You exceeded your current quota, please check your plan and billing details."
    return {"error": {"message": message, "type": "insufficient_quota", "code": "insufficient_quota"}}, 429


def error_body(api: Api, status: int) -> Json:
    message, anthropic_type, openai_code, gemini_status = {
        401: ("Invalid API key", "authentication_error", "invalid_api_key", "UNAUTHENTICATED"),
        429: ("Rate limit reached", "rate_limit_error", "rate_limit_exceeded", "RESOURCE_EXHAUSTED"),
    }.get(status, ("Scripted failure", "api_error", "server_error", "INTERNAL"))
    if api is anthropic:
        return {"type": "error", "error": {"type": anthropic_type, "message": message}}
    if api is gemini:
        return {"error": {"code": status, "message": message, "status": gemini_status}}
    return {"error": {"message": message, "type": openai_code, "code": openai_code}}
