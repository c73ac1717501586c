"""The after-action report: all that a campaign learns from a battle, however it was fought."""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from rules.engine.setup import Document, Setup, UnitSetup
from rules.engine.troops import Confidence

REPORT_FORMAT = 1


class Fate(StrEnum):
    SURVIVED = "survived"
    KNOCKED_OUT = "knocked out"  # a vehicle's wreck, which might be salvaged
    DESTROYED = "destroyed"  # a catastrophic kill
    LOST = "lost"  # an infantry team
    ABANDONED = "abandoned"
    SURRENDERED = "surrendered"
    ASTRAY = "missed the drop"  # out of this battle, but unhurt


class ElementReport(Document, frozen=True, kw_only=True):
    key: str
    fate: Fate = Fate.SURVIVED
    damage: tuple[str, ...] = ()  # all its lasting damage, old and new
    stranded: bool = False  # it survived but cannot leave the field by itself
    evacuated: bool = False  # a casevac brought its wounded out
    kills: tuple[str, ...] = ()  # the elements that it put out of the battle


class UnitReport(Document, frozen=True, kw_only=True):
    key: str
    elements: tuple[ElementReport, ...]
    confidence: Confidence
    leadership: int
    fought: bool = True  # a reserve that never came did not
    seen: bool = False  # the enemy knows of it
    routed: bool = False  # at any time, even if it rallied
    leader_lost: bool = False
    used_ammunition: bool = False  # fired anything that spends an ammunition load
    munitions_spent: dict[str, int] = {}
    objectives_taken: int = 0


class SideReport(Document, frozen=True, kw_only=True):
    key: str
    units: tuple[UnitReport, ...]
    objective_value: int = 0


class ObjectiveReport(Document, frozen=True, kw_only=True):
    name: str
    value: int
    holder: str | None


class Report(Document, frozen=True, kw_only=True):
    format: int = REPORT_FORMAT
    sides: tuple[SideReport, ...]
    winner: str | None
    holds_field: str | None
    turns: int
    reason: str  # why it ended so, as a sentence
    objectives: tuple[ObjectiveReport, ...] = ()
    conceded: str | None = None  # the side that gave up
    left_early: tuple[str, ...] = ()  # the allies that left while the rest of their side fought on

    @property
    def units(self) -> tuple[UnitReport, ...]:
        return tuple(unit for side in self.sides for unit in side.units)

    @property
    def elements(self) -> tuple[ElementReport, ...]:
        return tuple(element for unit in self.units for element in unit.elements)


class Fault(NamedTuple):
    subject: str  # the key of the side, unit or element at fault, or the name of another entry
    message: str


def report_faults(setup: Setup, report: Report) -> list[str]:
    return [fault.message for fault in faults_in(setup, report)]


def faults_in(setup: Setup, report: Report) -> list[Fault]:
    """Every way in which a report disagrees with its set-up. Missing data is never a loss."""
    names = setup.names()
    faults = list(roll_call("the battle", setup.sides, report.sides, names))
    reported = {side.key: side for side in report.sides}
    for side in setup.sides:
        if side.key not in reported:
            continue
        faults += roll_call(side.name, side.units, reported[side.key].units, names)
        units = {unit.key: unit for unit in reported[side.key].units}
        for unit in side.units:
            if unit.key in units:
                faults += _unit_faults(unit, units[unit.key], names)
    named = {
        "winner": report.winner,
        "holder of the field": report.holds_field,
        "side that conceded": report.conceded,
    }
    for title, key in named.items():
        if key is not None and key not in {side.key for side in setup.sides}:
            faults.append(Fault("ruling", f'The {title}, "{key}", did not fight in this battle.'))
    return [*faults, *_leaving_faults(setup, report), *_kill_faults(report, names)]


def roll_call(
    where: str, expected: Iterable[object], reported: Iterable[object], names: dict[str, str]
) -> Iterator[Fault]:
    wanted = [getattr(entry, "key") for entry in expected]  # noqa: B009
    counts = Counter(getattr(entry, "key") for entry in reported)  # noqa: B009
    for key in wanted:
        if counts[key] != 1:
            fault = "lists twice" if counts[key] else "leaves out"
            yield Fault(key, f"The report {fault} {names[key]}.")
    for key in sorted(counts.keys() - set(wanted)):
        name = names.get(key, key)
        yield Fault(key, f'The report lists "{name}", which was not part of {where}.')


def _unit_faults(unit: UnitSetup, reported: UnitReport, names: dict[str, str]) -> Iterator[Fault]:
    yield from roll_call(unit.name, unit.elements, reported.elements, names)
    if not 1 <= reported.leadership <= 3:
        yield Fault(unit.key, f"{unit.name} cannot have leadership {reported.leadership}.")
    for munition, spent in reported.munitions_spent.items():
        carried = unit.munitions.get(munition, 0)
        if not 0 <= spent <= carried:
            message = f"{unit.name} cannot have fired {spent} {munition}: it had {carried}."
            yield Fault(unit.key, message)


def _leaving_faults(setup: Setup, report: Report) -> Iterator[Fault]:
    for key in sorted({*report.left_early} - setup.allies.keys()):
        yield Fault("left_early", f'"{key}" did not fight beside an ally, so it cannot leave one.')
    for side in setup.sides:
        if side.allies and all(ally.key in report.left_early for ally in side.allies):
            message = f"{side.name} cannot all leave early. If nobody stayed, their side gave up."
            yield Fault("left_early", message)


def _kill_faults(report: Report, names: dict[str, str]) -> Iterator[Fault]:
    fallen = {element.key for element in report.elements if element.fate is not Fate.SURVIVED}
    claims = Counter(kill for element in report.elements for kill in element.kills)
    for key, count in claims.items():
        if key not in fallen:
            yield Fault(key, f"{names.get(key, key)} is claimed as a kill but was not lost.")
        elif count > 1:
            yield Fault(key, f"{names.get(key, key)} is claimed as a kill {count} times.")
