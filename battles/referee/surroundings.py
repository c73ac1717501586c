"""What the referee adds to a battle's own page."""

from collections.abc import Iterator

from accounts.access import Standing
from battles.access import takes_part
from battles.hooks import Panel, Surroundings
from battles.models import Battle
from battles.referee.ways import WAYS


def surround(battle: Battle, standing: Standing) -> Surroundings | None:
    if not (battle.is_live and takes_part(standing)):
        return None
    return Surroundings(calls=_calls(battle))


def _calls(battle: Battle) -> Iterator[Panel]:
    if not battle.begun:
        ways = [(way, way.is_way_of(battle)) for way in WAYS.values()]
        yield Panel("referee/ways.html", {"ways": ways})
