"""What the referee adds to a battle's own page."""

from collections.abc import Iterator

from accounts.access import Standing
from battles.access import takes_part
from battles.hooks import Panel, Surroundings
from battles.models import Battle, Mode
from battles.referee.ways import WAYS
from battles.selectors import computer_seats


def surround(battle: Battle, standing: Standing) -> Surroundings | None:
    computer_has_it = battle.mode == Mode.AUTOMATIC and not battle.awaits_way
    if computer_has_it or not (battle.is_live and takes_part(standing)):
        return None
    return Surroundings(calls=_calls(battle), asides=[Panel("referee/aside.html")])


def _calls(battle: Battle) -> Iterator[Panel]:
    yield Panel("referee/requests.html")
    if not battle.begun and len(battle.sides) == 2:
        blind = bool(computer_seats(battle))
        ways = [
            (way, way.is_way_of(battle))
            for way in WAYS.values()
            if not (blind and way.mode == Mode.TABLE_SIDE)
        ]
        yield Panel("referee/ways.html", {"ways": ways, "against_computer": blind})
