"""What a report would do to a person's units. Whoever will apply it registers a previewer."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from battles.models import Battle
from rules.engine.events import Viewer
from rules.engine.report import Fate, Report, UnitReport
from rules.engine.setup import UnitSetup


class Chance(Struct, frozen=True):
    text: str
    percent: int


class Prospect(Struct, frozen=True):
    """It tells the odds of a roll, never its result: people would shop for a better one."""

    unit: str
    name: str
    certain: tuple[str, ...]
    chances: tuple[Chance, ...] = ()


Previewer = Callable[[Battle, Report, Viewer], Sequence[Prospect] | None]

_previewers: list[Previewer] = []


def register_previewer(previewer: Previewer) -> None:
    """It is given the sides to speak of, and returns None for a battle that is not its own."""
    if previewer not in _previewers:
        _previewers.append(previewer)


def preview_of(battle: Battle, report: Report, sides: Viewer) -> Sequence[Prospect]:
    for previewer in _previewers:
        if (prospects := previewer(battle, report, sides)) is not None:
            return prospects
    fared, names = {unit.key: unit for unit in report.units}, battle.setup.names()
    units = (unit for side in battle.setup.sides if side.key in sides for unit in side.units)
    return [_plain(unit, fared[unit.key], names) for unit in units]


def _plain(unit: UnitSetup, fared: UnitReport, names: Mapping[str, str]) -> Prospect:
    left = [element for element in fared.elements if element.fate is Fate.SURVIVED]
    lines = [f"Ends {fared.confidence}, with {len(left)} of {len(unit.elements)} left."]
    if not left:
        lines = ["Is wiped out."]
    elif not fared.fought:
        lines = ["Took no part."]
    lines += [f"{names[e.key]} is {' and '.join(e.damage)}." for e in left if e.damage]
    if kills := sum(len(element.kills) for element in fared.elements):
        lines.append(f"Is credited with {kills} kill{'s' * (kills > 1)}.")
    if fared.leader_lost and left:
        lines.append(f"Has a new leader, of grade {fared.leadership}.")
    for munition, spent in fared.munitions_spent.items():
        lines.append(f"Has {unit.munitions[munition] - spent} {munition} left.")
    return Prospect(unit.key, unit.name, tuple(lines))
