"""A report as one person may see and write it.

They see their own units and those of the enemy's that came into view. Each side alone gives its
own part: its ammunition and its leaders. Whatever they cannot see stays as it stood.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from msgspec.structs import asdict, replace

from battles.models import Battle
from core.errors import RefusedError
from rules.engine.claims import report_from
from rules.engine.clerk import Blank, Claim, ClaimError
from rules.engine.events import Viewer
from rules.engine.report import Fate, Fault, Report, UnitReport, roll_call
from rules.engine.setup import Document, SideSetup, UnitSetup


class FaultyReportError(RefusedError):
    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = list(dict.fromkeys(faults))
        message = " ".join(fault.message for fault in self.faults)
        super().__init__("faulty_report", message, self.faults[0].subject)


class OwnPart(Document, frozen=True, kw_only=True):
    """What only its own side says of a unit."""

    leadership: int
    leader_lost: bool = False
    used_ammunition: bool = False
    munitions_spent: dict[str, int] = {}

    @classmethod
    def of(cls, unit: UnitReport) -> Self:
        return cls(**{name: getattr(unit, name) for name in cls.__struct_fields__})

    def put_in(self, unit: UnitReport) -> UnitReport:
        return replace(unit, **asdict(self))


def with_parts(claim: Claim, parts: Mapping[str, OwnPart]) -> Claim:
    units = (parts[unit.key].put_in(unit) if unit.key in parts else unit for unit in claim.units)
    return replace(claim, units=tuple(units))


@dataclass(frozen=True)
class Sheet:
    battle: Battle
    own: Viewer  # the sides whose secrets this person may see
    blank: Blank
    base: Claim  # what the form starts from
    may_rule: bool = False  # on the victor
    amends: bool = False  # then even what the engine recorded may be taken back

    @classmethod
    def amending(cls, battle: Battle, report: Report, own: Viewer) -> Self:
        """For an umpire who corrects a finished battle's report."""
        claim = Claim.of(report)
        blank = battle.rules.clerk.blank(battle.setup)
        claim = replace(claim, counts=blank.start.counts)
        return cls(battle, own, blank.starting_from(claim), claim, may_rule=True, amends=True)

    @cached_property
    def shown(self) -> list[tuple[SideSetup, list[UnitSetup]]]:
        """Each side with the units that this person may know of, their own side first."""
        seen = {unit.key for unit in self.base.units if unit.seen}
        sides = sorted(self.battle.setup.sides, key=lambda side: side.key not in self.own)
        return [(s, [u for u in s.units if s.key in self.own or u.key in seen]) for s in sides]

    @cached_property
    def units(self) -> dict[str, UnitSetup]:
        return {unit.key: unit for _, units in self.shown for unit in units}

    @cached_property
    def own_units(self) -> dict[str, UnitSetup]:
        return {u.key: u for side, units in self.shown if side.key in self.own for u in units}

    @cached_property
    def names(self) -> dict[str, str]:
        names = {key: unit.name for key, unit in self.units.items()}
        return names | {e.key: e.name for unit in self.units.values() for e in unit.elements}

    @cached_property
    def allies(self) -> dict[str, str]:
        """The name of each faction that shares a side, and so might leave early."""
        return {key: ally.name for key, ally in sorted(self.battle.setup.allies.items())}

    def masked(self, claim: Claim) -> Claim:
        """Without what this person may not know."""
        units = (self._masked(unit) for unit in claim.units if unit.key in self.units)
        return replace(claim, units=tuple(units))

    def merged(self, said: Claim) -> Claim:
        """The whole claim, from the part that this person may write."""
        if faults := list(self._trespasses(said)):
            raise FaultyReportError(faults)
        written = {unit.key: unit for unit in said.units}
        fallen = {key for key, each in said.elements.items() if each.fate is not Fate.SURVIVED}
        unclaimed = fallen - {kill for each in said.elements.values() for kill in each.kills}
        units = (
            self._written(was, written[was.key])
            if was.key in written
            else self._unwritten(was, unclaimed)
            for was in self.base.units
        )
        return replace(said, units=tuple(units))

    def with_own_parts(self, claim: Claim, parts: Mapping[str, OwnPart]) -> Claim:
        if strangers := sorted(parts.keys() - self.own_units.keys()):
            raise FaultyReportError(Fault(k, f'"{k}" is not one of your units.') for k in strangers)
        return with_parts(claim, parts)

    def report(self, claim: Claim) -> Report:
        """The checked report of a whole claim."""
        faults = [] if self.amends else list(self._unspent(claim))
        try:
            report = report_from(self.battle.setup, self.battle.rules.clerk, self.blank, claim)
        except ClaimError as error:
            raise FaultyReportError([*error.faults, *faults]) from None
        if faults:
            raise FaultyReportError(faults)
        return report

    @cached_property
    def _start(self) -> dict[str, UnitReport]:
        return {unit.key: unit for unit in self.blank.start.units}

    def _masked(self, unit: UnitReport) -> UnitReport:
        elements = (
            replace(element, kills=tuple(kill for kill in element.kills if kill in self.names))
            for element in unit.elements
        )
        unit = replace(unit, elements=tuple(elements))
        return unit if unit.key in self.own_units else self._untold(unit.key).put_in(unit)

    def _untold(self, unit: str) -> OwnPart:
        return OwnPart(leadership=self.units[unit].leadership)

    def _trespasses(self, said: Claim) -> Iterator[Fault]:
        """A hidden key gets the same answer as one that does not exist."""
        yield from roll_call("the battle", self.units.values(), said.units, self.names)
        for unit in said.units:
            if not (known := self.units.get(unit.key)):
                continue
            yield from roll_call(known.name, known.elements, unit.elements, self.names)
            if unit.key not in self.own_units and OwnPart.of(unit) != self._untold(unit.key):
                message = f"The ammunition and leader of {known.name} are for its own side to give."
                yield Fault(unit.key, message)
            for kill in (kill for element in unit.elements for kill in element.kills):
                if kill not in self.names or kill in self.units:
                    yield Fault(unit.key, f'{known.name} claims "{kill}", which is no known enemy.')
        if said.ruling and not self.may_rule:
            yield Fault("ruling", "Only the umpire may override the victor.")

    def _written(self, was: UnitReport, said: UnitReport) -> UnitReport:
        by_key = {element.key: element for element in said.elements}
        elements = []
        for before in was.elements:
            unseen = tuple(kill for kill in before.kills if kill not in self.names)
            elements.append(replace(by_key[before.key], kills=by_key[before.key].kills + unseen))
        unit = replace(said, elements=tuple(elements))
        if was.key not in self.own_units:
            unit = OwnPart.of(was).put_in(unit)
        # Nobody is asked to agree to the deeds of a unit that they are not shown.
        start = self._start[was.key]
        acted = _deeds(unit) != _deeds(start)
        fought = unit.fought or (acted and not start.fought)
        return replace(unit, fought=fought, seen=was.seen or acted or fought > start.fought)

    def _unwritten(self, was: UnitReport, unclaimed: set[str]) -> UnitReport:
        """A hidden unit keeps its kills, unless the victim has lived or fallen to another."""
        elements = (
            replace(e, kills=tuple(k for k in e.kills if k in unclaimed or k not in self.names))
            for e in was.elements
        )
        return replace(was, elements=tuple(elements))

    def _unspent(self, claim: Claim) -> Iterator[Fault]:
        """What was spent before the battle left the engine stays spent."""
        for unit in (unit for unit in claim.units if unit.key in self.own_units):
            name, start = self.names[unit.key], self._start[unit.key]
            for munition, spent in start.munitions_spent.items():
                if unit.munitions_spent.get(munition, 0) < spent:
                    yield Fault(unit.key, f"{name} had already fired {spent} {munition}.")
            if start.used_ammunition > unit.used_ammunition:
                yield Fault(unit.key, f"{name} had already used ammunition.")
            if start.leader_lost > unit.leader_lost:
                yield Fault(unit.key, f"{name} had already lost its leader.")


def _deeds(unit: UnitReport) -> tuple[object, ...]:
    return unit.objectives_taken, [(e.fate, set(e.damage), set(e.kills)) for e in unit.elements]
