"""Cells that are written as phrases, in the manner of the rulebook's samples or an index card."""

import re
from collections.abc import Mapping
from functools import lru_cache

# What a cell may hold besides its value, mostly its own heading: "HMT power", "Stealth-1".
_PADDING = {
    column: re.compile(pattern, re.IGNORECASE)
    for column, pattern in {
        "size": r"\b(?:class|size|vehicle)",
        "mobility": r" mobility$",
        "power": r" power(?: ?plant)?$",
        "armour": r"^armou?r(?: rating)?:?| armou?r$",
        "weapons": r"^unarmed$",
        "firecon": r"\bfire ?con(?:trol)?\b",
        "ecm": r"\becm\b",
        "pds": r"\bpds\b",
        "stealth": r"\bstealth-?|\blevels?\b",
        "team": r"(?<=power) armou?r\b|(?<=powered) armou?r\b",
    }.items()
}
_AMPHIBIOUS = re.compile(r"(?i)[(+,]? ?(?:plus )?\bamphib(?:ious)?\b(?: capability)?\)?")


def plainly(cells: Mapping[str, str]) -> dict[str, str]:
    """The same row, with only a value in each cell."""
    plain = dict(cells)
    mobility, is_amphibious = _without_amphibious(plain.get("mobility", ""))
    if is_amphibious:
        plain["mobility"] = mobility
        if not _AMPHIBIOUS.search(equipment := plain.get("equipment", "")):
            plain["equipment"] = f"amphibious + {equipment}"
    for column in _PADDING.keys() & plain.keys():
        plain[column] = _unpadded(column, plain[column])
    return plain


@lru_cache(maxsize=256)
def _without_amphibious(mobility: str) -> tuple[str, bool]:
    rest, found = _AMPHIBIOUS.subn("", mobility)
    return rest.strip(), bool(found)


@lru_cache(maxsize=4096)
def _unpadded(column: str, text: str) -> str:
    value = _PADDING[column].sub("", text).strip()
    # A bare "ECM" names no grade, and must not pass for an empty cell.
    return value if value or column == "weapons" else text
