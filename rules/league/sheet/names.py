"""Which names in a file may be one player's. Only a person can say whether they are."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache

_ALIKE = 0.8


def name_key(name: str) -> str:
    """Names that differ only in letter case or spacing are the same name."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def near_matches(name: str, others: Iterable[str]) -> list[str]:
    """A slip of the keys, a lost accent, an initial, a first name alone, or the surname first."""
    return [
        other for other in others if name_key(other) != name_key(name) and _is_near(name, other)
    ]


@lru_cache(maxsize=4096)
def _words(name: str) -> tuple[str, ...]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return tuple(re.findall(r"\w+", "".join(c for c in letters if not unicodedata.combining(c))))


def _is_near(name: str, other: str) -> bool:
    ours, theirs = _words(name), _words(other)
    if not ours or not theirs:
        return False
    numbers = [[word for word in words if word.isdigit()] for words in (ours, theirs)]
    if all(numbers) and numbers[0] != numbers[1]:
        return False  # Player 1 and Player 2
    if set(ours) <= set(theirs) or set(theirs) <= set(ours) or _is_short_for(ours, theirs):
        return True
    return _is_misspelt("".join(ours), "".join(theirs))


def _is_short_for(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """`J. Smith` and `Jo Smith`, or `Chris B` and `Christine Bell`."""
    return len(ours) == len(theirs) and all(
        a.startswith(b) or b.startswith(a) for a, b in zip(ours, theirs, strict=True)
    )


def _is_misspelt(ours: str, theirs: str) -> bool:
    if len(set(ours) ^ set(theirs)) > 4:
        return False  # far quicker than the comparison, which most pairs are spared
    if len(ours) == len(theirs) > 3:
        slips = [(a, b) for a, b in zip(ours, theirs, strict=True) if a != b]
        if len(slips) == 1 or (len(slips) == 2 and slips[0] == slips[1][::-1]):
            return True
    matcher = SequenceMatcher(None, ours, theirs)
    return matcher.quick_ratio() >= _ALIKE and matcher.ratio() >= _ALIKE
