"""Checking units against their histories."""

from collections.abc import Iterator

from campaign.forces.models import ON_STRENGTH, Unit
from campaign.forces.selectors import units_at_war
from campaign.history.models import Happening
from campaign.history.services import unit_as_it_stands
from campaign.records import STANDING
from campaign.war.models import Campaign


def history_faults(campaign: Campaign) -> Iterator[str]:
    if campaign.is_mustering:
        return
    for faction in campaign.factions.all():
        for unit in units_at_war(faction):
            yield from (f"{unit} of {faction} {fault}" for fault in _unit_faults(unit))


def _unit_faults(unit: Unit) -> Iterator[str]:
    history = unit.history.filter(STANDING)
    last = history.last()
    if last is None:
        yield "has no history."
        return
    for figure, actual in unit_as_it_stands(unit).items():
        if actual != (recorded := getattr(last, figure)):
            yield f"has {figure} {actual}, but its history ends with {recorded}."
    if unit.is_active != bool(unit.elements_that_are(*ON_STRENGTH)):
        yield f"is {unit.status}, which does not agree with its elements."
    told = history.filter(kind=Happening.BATTLE, engagement__isnull=False).count()
    if told != (applied := unit.effects.filter(STANDING).count()):
        yield f"has had {applied} reports applied, but its history tells of {told}."
    if unit.engagement and (unit.engagement.applied_at or unit.engagement.turn.abandoned):
        yield f"is still committed to {unit.engagement}, which is over."
