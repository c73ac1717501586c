"""A map war's schedule."""

import datetime as dt
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any

from django.db import transaction

from campaign.war.models import Campaign, Schedule
from campaign.war.turns import campaign_lock, require_unfinished
from core.errors import RefusedError
from core.time_zones import time_zone_choices

LONGEST_TURN = 60


@dataclass(frozen=True, kw_only=True)
class SchedulePlan:
    has_deadlines: bool = True
    time_zone: str = "UTC"
    weekday: int = 0
    time: dt.time = dt.time(20)
    orders_day: int = 2
    reports_day: int = 7
    waits_for_umpire: bool = False
    unplayed: str = Schedule.Unplayed.COMPUTER


def schedule_of(campaign: Campaign) -> Schedule:
    """A war that has been given none has no deadlines."""
    return Schedule.objects.filter(campaign=campaign).first() or Schedule(campaign=campaign)


@transaction.atomic
def schedule_set(campaign: Campaign, plan: SchedulePlan) -> Schedule:
    """A turn keeps the deadlines that it opened with, so new ones apply from the next."""
    campaign_lock(campaign)
    require_unfinished(campaign)
    return Schedule.objects.update_or_create(campaign=campaign, defaults=_checked(plan))[0]


def schedule_draft(plan: SchedulePlan) -> Schedule:
    """Not saved, but refused just as saving it would be."""
    return Schedule(**_checked(plan))


def _checked(plan: SchedulePlan) -> dict[str, Any]:
    zone = time_zones().get(plan.time_zone.strip().replace(" ", "_").casefold())
    if zone is None:
        message = f'There is no time zone "{plan.time_zone}". Give one like Europe/London.'
        raise RefusedError("bad_time_zone", message, "time_zone")
    _check(plan)
    return asdict(plan) | {"time_zone": zone}


@cache
def time_zones() -> dict[str, str]:
    return {zone.casefold(): zone for zone, _ in time_zone_choices()}


def _check(plan: SchedulePlan) -> None:
    if not 0 <= plan.weekday <= 6:
        raise RefusedError("bad_schedule", "Choose a day from Monday to Sunday.", "weekday")
    if not 2 <= plan.reports_day <= LONGEST_TURN:
        message = f"A turn lasts from 2 to {LONGEST_TURN} days."
        raise RefusedError("bad_schedule", message, "reports_day")
    if not 1 <= plan.orders_day < plan.reports_day:
        message = f"Orders must close on a day from 1 to {plan.reports_day - 1}, before reports do."
        raise RefusedError("bad_schedule", message, "orders_day")
    if plan.unplayed not in Schedule.Unplayed.values:
        message = f"Choose from: {', '.join(Schedule.Unplayed.values)}."
        raise RefusedError("bad_schedule", message, "unplayed")
