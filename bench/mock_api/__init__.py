"""The parts of `mock_model.py`: `request` reads, `script` decides the reply, and `formats` writes it."""

from typing import Any

Json = dict[str, Any]
Tools = dict[str, list[str] | None]
Call = tuple[str, Any]  # a tool's name and its arguments
