"""The deadlines that a schedule gives, as the umpire sees them before agreeing to it."""

from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from django.utils import timezone

from campaign.war.models import Campaign, Schedule
from campaign.war.turns import current_turn

MOST_SHOWN = 26


@dataclass(frozen=True)
class TurnDates:
    number: int
    orders: datetime
    reports: datetime
    clocks_change: bool


def dates_ahead(campaign: Campaign, schedule: Schedule) -> list[TurnDates]:
    """Of the turns still to open, if each runs its full time and a mustering war starts now."""
    if (timetable := schedule.timetable) is None:
        return []
    turn, zone, now = current_turn(campaign), ZoneInfo(schedule.time_zone), timezone.now()
    opened, dates = max(turn.reports_due or now, now).astimezone(zone), []
    for number in range(turn.number + 1, campaign.rules.turn_limit + 1)[:MOST_SHOWN]:
        orders = timetable.orders_due(opened.astimezone(UTC))
        reports = timetable.reports_due(orders).astimezone(zone)
        dates.append(TurnDates(number, orders, reports, opened.utcoffset() != reports.utcoffset()))
        opened = reports
    return dates
