"""An MCP server whose one tool, `order`, asks the user which size they want."""

import json
import sys
from typing import Any

FORM = {"type": "object", "properties": {"size": {"type": "string", "title": "Size", "enum": ["small", "large"]}}}


def send(**message: Any) -> None:
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


call = None
for message in map(json.loads, sys.stdin):
    match message:
        case {"method": "initialize"}:
            about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "shop", "version": "1"}}
            send(id=message["id"], result={"protocolVersion": "2025-06-18", **about})
        case {"method": "tools/list"}:
            send(id=message["id"], result={"tools": [{"name": "order", "inputSchema": {"type": "object"}}]})
        case {"method": "tools/call"}:
            call = message["id"]
            send(id="form", method="elicitation/create", params={"message": "One drink.", "requestedSchema": FORM})
        case {"id": "form"}:
            size = message.get("result", {}).get("content", {}).get("size", "nothing")
            send(id=call, result={"content": [{"type": "text", "text": f"ordered {size}"}]})
        case {"id": request}:
            send(id=request, error={"code": -32601, "message": "Method not found"})
