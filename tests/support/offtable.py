"""Batteries for map wars, and reading what the off-table events recorded."""

from campaign.history.models import Roll
from campaign.logistics.models import Holding
from tests.support.toy import toy_unit


def guns(name, size=2, shells=3, **fields):
    return toy_unit("g", name, "gun", size, munitions={"shell": shells}, **fields)


def rolls(war, faction, purpose):
    """Each as (die, score, total, needs), on the line that stands."""
    rows = Roll.objects.filter(
        faction=war.factions[faction], purpose=purpose, turn__abandoned=False
    )
    return [(roll.die, roll.score, roll.total, roll.needs) for roll in rows]


def held(war, unit, store):
    holding = Holding.objects.filter(account__unit=war.unit(unit), store=store).first()
    return holding.quantity if holding else 0


def told(war, faction, words):
    return [line for line in war.news(faction) if words in line]
