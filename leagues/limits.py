"""Bounds on what is typed, for forms and the API alike. Each is far above real use."""

from datetime import date

from django.core.exceptions import ValidationError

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
