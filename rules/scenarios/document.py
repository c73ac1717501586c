"""From the bytes of a file, as people really save it, to TOML tables."""

import re
import tomllib
from typing import Any

from rules.scenarios.section import ScenarioError

_BYTE_ORDER_MARKS = {
    b"\xff\xfe\0\0": "utf-32",
    b"\0\0\xfe\xff": "utf-32",
    b"\xff\xfe": "utf-16",
    b"\xfe\xff": "utf-16",
}
# Strings and comments are matched first, so that nothing inside one is taken for a slip.
_STRING_OR_SLIP = re.compile(
    r'"""(?s:\\.|.)*?"""|\'\'\'(?s:.*?)\'\'\'|"(?:\\.|[^"\\\n])*"?|\'[^\'\n]*\'?|#.*'
    r"|(?P<flag>(?i:\b(?:true|false)\b))|“(?P<quoted>[^“”\n]*)”|(?P<space>\xa0)"
)
# As it is pasted from a forum or a chat.
_CODE_FENCE = re.compile(r"(\s*```\w*\n)(.*\n)```", re.DOTALL)


def parse(data: bytes) -> dict[str, Any]:
    try:
        return tomllib.loads(strict_toml(data))
    except RecursionError:
        raise ScenarioError(["This file's lists are nested too deeply."]) from None
    except ValueError as error:
        raise ScenarioError([f"This is not valid TOML: {error}."]) from None


def strict_toml(data: bytes) -> str:
    text = text_of(data)
    if fenced := _CODE_FENCE.fullmatch(text.rstrip()):
        text = "\n" * fenced[1].count("\n") + fenced[2]  # so that line numbers still hold
    return _STRING_OR_SLIP.sub(_mended, text)


def text_of(data: bytes) -> str:
    return re.sub(r"\r\r?\n|\r", "\n", _decoded(data))


def _decoded(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return data.decode(encoding, errors="replace")
    if b"\0" in data[:2]:
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def _mended(match: re.Match[str]) -> str:
    """TOML has no capital True, curly quotation marks or hard spaces, but people type them."""
    if match["flag"]:
        return match["flag"].lower()
    if match["quoted"] is not None:
        return f'"{match["quoted"]}"'
    return " " if match["space"] else match[0]
