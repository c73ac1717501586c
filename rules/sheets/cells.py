"""Reading one cell, however it was typed."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import Generic, TypeVar

T = TypeVar("T")

_NOT_A_WORD = re.compile(r"[\W_]+")
_WHOLE = re.compile(r"\+?\d{1,9}(?:[.,]0{1,2}|(?:[.,]\d{1,9})?[eE]\+?0?\d)?")
_NOTHING = frozenset({"", "none", "no", "nil", "na", "null"})
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u200e\u200f\u2060\ufeff\ufffe\uffff]")
_LONGEST_QUOTE = 40
_MOST_LISTED = 8


class CellError(ValueError):
    """A cell that cannot be read. The message says what would do instead."""


def cleaned(text: str) -> str:
    """Trimmed, and without the characters that cannot be seen."""
    if text.isascii() and text.isprintable():
        return text.strip()
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).strip()


@lru_cache(maxsize=4096)
def squash(text: str) -> str:
    """Only the letters and digits, in lower case: `Hi-Mob.` and `hi mob` come out the same."""
    return _NOT_A_WORD.sub("", unicodedata.normalize("NFKC", text).casefold())


@lru_cache(maxsize=4096)
def means_nothing(text: str) -> bool:
    """Whether this is one of the ways to leave a cell empty, such as a dash or `n/a`."""
    return squash(text) in _NOTHING and not text.startswith(("#", "?"))


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[:_LONGEST_QUOTE]}…"'


@lru_cache(maxsize=1024)
def whole_number(text: str, low: int, high: int) -> int:
    found = _WHOLE.fullmatch(unicodedata.normalize("NFKC", text).strip())
    number = float(found[0].replace(",", ".")) if found else None
    if number is None or not number.is_integer() or not low <= number <= high:
        raise CellError(f"{quoted(text)} is not a whole number from {low} to {high}.")
    return int(number)


class Vocabulary(Generic[T]):
    """The values that a cell may hold, each with its spellings. The first is the proper one."""

    def __init__(self, what: str, spellings: Mapping[T, Iterable[str]]) -> None:
        """`what` completes "X is not ...", as in "a power plant"."""
        self.what = what
        self._values: dict[str, T] = {}
        self._proper: dict[T, str] = {}
        for value, names in spellings.items():
            for name in names:
                self._proper.setdefault(value, name)
                self._values[squash(name)] = value
        # A long file tends to repeat its mistakes, and the search for a near miss is slow.
        self._nearest = lru_cache(maxsize=1024)(self._search)

    def __contains__(self, value: T) -> bool:
        return value in self._proper

    def find(self, text: str) -> T | None:
        return self._values.get(squash(text))

    def read(self, text: str) -> T:
        if squash(text) not in self._values:
            raise CellError(f"{quoted(text)} is not {self.what}. {self.advice(text)}")
        return self._values[squash(text)]

    def name(self, value: T) -> str:
        return self._proper[value]

    def nearest(self, text: str, likeness: float = 0.5) -> str | None:
        return self._nearest(squash(text)[:_LONGEST_QUOTE], likeness)

    def advice(self, text: str) -> str:
        if nearest := self.nearest(text):
            return f'Did you mean "{nearest}"?'
        names = list(self._proper.values())
        more = "…" if len(names) > _MOST_LISTED else "."
        return f"Use one of: {', '.join(names[:_MOST_LISTED])}{more}"

    def _search(self, text: str, likeness: float) -> str | None:
        matches = get_close_matches(text, self._values, n=1, cutoff=likeness)
        return self._proper[self._values[matches[0]]] if matches else None
