"""Which doctrine the computer follows. Each is a secret of its side."""

from collections.abc import Callable, Collection, Mapping

from django.http import Http404

from accounts.access import Standing
from battles.models import Battle, Mode
from rules.engine.doctrine import USUAL_DOCTRINE, Doctrine

StandingDoctrines = Callable[[Battle], Mapping[str, Doctrine]]

_sources: list[StandingDoctrines] = []


def register_standing_doctrines(source: StandingDoctrines) -> None:
    """Give, by side, the doctrines that hold in a battle of yours if none is left for it."""
    if source not in _sources:
        _sources.append(source)


def doctrines_frozen(battle: Battle) -> dict[str, Doctrine]:
    return {row.side: row.doctrine for row in battle.frozen_doctrines.filter(era=battle.era)}


def doctrines_left(battle: Battle, sides: Collection[str]) -> dict[str, Doctrine]:
    """The battle's own, or else the standing one, or else the usual."""
    found = {side: each for source in _sources for side, each in source(battle).items()}
    found |= {row.side: row.doctrine for row in battle.doctrines.all()}
    return {side: found.get(side, USUAL_DOCTRINE) for side in sorted(sides)}


def doctrines_in_force(battle: Battle, sides: Collection[str]) -> dict[str, Doctrine]:
    frozen = doctrines_frozen(battle)
    return {side: frozen.get(side, left) for side, left in doctrines_left(battle, sides).items()}


def why_fixed(battle: Battle, side: str) -> str:
    """Empty while the side's doctrine may be changed."""
    if not battle.is_live:
        return "The battle is over."
    if battle.mode == Mode.AUTOMATIC and not battle.awaits_way:
        return "The computer is already fighting this battle to its end."
    if battle.is_played and side in doctrines_frozen(battle):
        return "The computer is already following this doctrine. Take command back to change it."
    return ""


def sides_instructed(battle: Battle, standing: Standing) -> list[str]:
    """A player's own. An umpire who does not play may speak for any side."""
    own = standing.sides | standing.commands if standing.is_umpire else standing.commands
    return [side for side in battle.side_names if side in own]


def require_instructs(battle: Battle, standing: Standing, side: str) -> None:
    if side not in sides_instructed(battle, standing):
        raise Http404


def units_of(battle: Battle, side: str) -> dict[str, str]:
    """Their names, by key."""
    return {u.key: u.name for each in battle.setup.sides if each.key == side for u in each.units}
