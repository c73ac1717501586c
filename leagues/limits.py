"""Bounds on what is typed, for forms, the API and services alike. Each is far above real use."""

from collections.abc import Iterable
from datetime import date

from django.core.exceptions import ValidationError

from core.errors import RefusedError
from core.names import require_visible

NAME_LENGTH = 60
MOST_DIVISIONS = 30
MOST_ENTRIES = 512
MOST_ROUNDS = 1100
MOST_SWISS_ROUNDS = 50
MOST_SEATS = 12
MOST_SCORE = 1000
MOST_OBJECTIVES = 1000
MOST_POINTS = 1_000_000
MOST_HOURS = 24 * 90
MOST_DAYS_APART = 366
LONGEST_REASON = 1000
LONGEST_DESCRIPTION = 2000
YEARS = range(1950, 2200)


def believable(day: date) -> None:
    if day.year not in YEARS:
        raise ValidationError(f"Check the year: it should be from {YEARS[0]} to {YEARS[-1]}.")


def checked_name(name: str, taken: Iterable[str] = ()) -> str:
    require_visible(name)
    name = " ".join(name.split())
    if not 0 < len(name) <= NAME_LENGTH or not name.replace("\u200c", "").isprintable():
        raise RefusedError("bad_name", f"Give a name of up to {NAME_LENGTH} characters.", "name")
    if name.casefold() in map(str.casefold, taken):
        message = f'There is already one called "{name}". Choose another name.'
        raise RefusedError("name_taken", message, "name", status=409)
    return name


def checked_reason(reason: str, asked: str) -> str:
    if not reason.strip():
        raise RefusedError("reason_needed", asked, "reason")
    return reason.strip()
