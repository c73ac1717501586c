"""Typed documents as plain data."""

from typing import Any

import msgspec


def plain_json(value: object) -> Any:
    """As JSON would give it back. `msgspec.to_builtins` keeps tuples, which equal no list."""
    return msgspec.json.decode(msgspec.json.encode(value))
