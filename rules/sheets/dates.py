"""Dates in a spreadsheet. One that could be read two ways is never guessed."""

import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from enum import StrEnum

from rules.sheets.cells import CellError, quoted


class Order(StrEnum):
    DAY_FIRST = "day first"
    MONTH_FIRST = "month first"
    YEAR_FIRST = "year first"


_PLACES = {Order.DAY_FIRST: (2, 1, 0), Order.MONTH_FIRST: (2, 0, 1), Order.YEAR_FIRST: (0, 1, 2)}
_MONTHS = {
    name[:length].lower(): number
    for number, name in enumerate(calendar.month_name[1:], 1)
    for length in (3, 4, None)
}
_TIME = re.compile(r"(?:t|\s+)\d{1,2}:\d\d.*")
_PADDING = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b|\bof\b")
_PACKED = re.compile(r"(\d{4})(\d\d)(\d\d)")
_LAST_CENTURY_FROM = 70


def readings(text: str) -> dict[Order, date]:
    """The date in each order that it allows. A named month or a year in front allows them all."""
    plain = _PADDING.sub("", _TIME.sub("", text[:60].lower())).strip()
    packed = _PACKED.fullmatch(plain)
    parts = packed.groups() if packed else tuple(re.findall(r"[0-9]+|[a-z]+", plain))
    found = dict(_possible(parts)) if len(parts) == 3 else {}
    if not found:
        raise CellError(f"{quoted(text)} is not a date. Write it like 2025-03-14 or 14 March 2025.")
    if len(parts[0]) == 4 or not "".join(parts).isdigit():
        return dict.fromkeys(Order, next(iter(found.values())))
    return found


def in_words(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def _possible(parts: tuple[str, ...]) -> Iterator[tuple[Order, date]]:
    for order, places in _PLACES.items():
        year, month, day = (parts[place] for place in places)
        if len(year) in (2, 4) and len(day) <= 2:
            with suppress(ValueError, OverflowError):
                yield order, date(_year(year), _MONTHS.get(month) or int(month), int(day))


def _year(text: str) -> int:
    if len(text) == 4:
        return int(text)
    return int(text) + (1900 if int(text) >= _LAST_CENTURY_FROM else 2000)
