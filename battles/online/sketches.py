"""Reading a sketch from the query of the board's form.

The script sends what was drawn on the map as `marks`. Without it, the form sends a place or a
typed position, and a facing.
"""

from typing import Any

import msgspec
from django.http import QueryDict

from battles.play.forms import read_number
from rules.engine.aide import Sketch
from rules.engine.decisions import Refused

SETTING = "set."


def read_sketch(query: QueryDict, tool: str) -> Sketch:
    """Raises Refused."""
    texts = {name: str(query[name]).strip() for name in query}
    chosen = {
        "tool": tool,
        "piece": texts.get("piece", ""),
        "target": texts.get("target", ""),
        "settings": {
            name.removeprefix(SETTING): text
            for name, text in texts.items()
            if name.startswith(SETTING)
        },
    }
    try:
        marks = msgspec.json.decode(texts.get("marks") or "{}", type=dict)
        return msgspec.convert(marks | _typed(texts) | chosen, Sketch)
    except (msgspec.DecodeError, RecursionError):
        message = "Give at most 30 points on the table, and a facing from 0 to 360."
        raise Refused("unreadable", "", message) from None


def _typed(texts: dict[str, str]) -> dict[str, Any]:
    typed: dict[str, Any] = {}
    position = texts.get("east", ""), texts.get("south", "")
    if place := texts.get("place"):
        position = place.partition(" ")[::2]
    if any(position):
        typed["points"] = [[read_number(each) for each in position]]
    if facing := texts.get("facing"):
        typed["facing"] = read_number(facing)
    return typed
