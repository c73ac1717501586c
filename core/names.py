"""The check that every typed name passes, whatever it names."""

import unicodedata

from core.errors import RefusedError

# Controls, formatting, spaces, and marks that have no letter to sit on.
_UNSEEN_CATEGORIES = frozenset({"Cc", "Cf", "Zs", "Zl", "Zp", "Mn", "Me"})
# Letters and signs that are drawn blank: the Hangul fillers, empty Braille, a null notehead.
_BLANKS = frozenset("\u115f\u1160\u3164\uffa0\u2800\ufffc\U0001d159")
# Unassigned, and reserved for more characters that are never drawn.
_RESERVED = (range(0x2065, 0x2066), range(0xFFF0, 0xFFF9), range(0xE0000, 0xE1000))

INVISIBLE = "has only invisible characters, so it would show as nothing."


def is_invisible(name: str) -> bool:
    """Something was typed, yet nothing would show. An empty name is its caller's to judge."""
    return bool(name.strip()) and all(map(_is_unseen, name))


def require_visible(name: str, field: str = "name", what: str = "That name") -> None:
    if is_invisible(name):
        raise RefusedError("bad_name", f"{what} {INVISIBLE} Type it again.", field)


def _is_unseen(character: str) -> bool:
    return (
        unicodedata.category(character) in _UNSEEN_CATEGORIES
        or character in _BLANKS
        or any(ord(character) in reserved for reserved in _RESERVED)
    )
