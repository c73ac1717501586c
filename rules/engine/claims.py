"""From what people say of a battle to its report, for any ruleset."""

from collections.abc import Iterator

from msgspec.structs import replace

from rules.engine.clerk import Blank, Claim, ClaimError, Clerk, UnitBlank, Verdict
from rules.engine.report import Fate, Fault, Report, SideReport, UnitReport, faults_in
from rules.engine.setup import Setup, UnitSetup
from rules.engine.troops import Confidence

UNDECIDED = Verdict(winner=None, holds_field=None, reason="")


def report_from(setup: Setup, clerk: Clerk, blank: Blank, claim: Claim) -> Report:
    """Raises ClaimError, with every fault that it can find."""
    faults = faults_in(setup, _report(setup, claim, claim.ruling or UNDECIDED))
    faults += _Checks(setup, blank, claim).faults()
    if faults:
        raise ClaimError(*faults)
    claim = clerk.completed(setup, claim)
    start = {unit.key: unit for unit in blank.start.units}
    claim = replace(claim, units=tuple(_implied(unit, start[unit.key]) for unit in claim.units))
    return _report(setup, claim, claim.ruling or clerk.verdict(setup, claim))


def _report(setup: Setup, claim: Claim, verdict: Verdict) -> Report:
    sides = tuple(
        SideReport(
            key=side.key,
            units=tuple(u for wanted in side.units for u in claim.units if u.key == wanted.key),
            objective_value=claim.value_held(side.key),
        )
        for side in setup.sides
    )
    return Report(
        sides=sides,
        winner=verdict.winner,
        holds_field=verdict.holds_field,
        turns=claim.turns,
        reason=verdict.reason,
        objectives=claim.objectives,
        conceded=verdict.conceded,
        left_early=tuple(sorted({*claim.left_early})),
    )


def _implied(unit: UnitReport, start: UnitReport) -> UnitReport:
    """An element of which nothing new is said stays exactly as it stood."""
    before = {element.key: element for element in start.elements}
    elements = []
    for element in unit.elements:
        was = before[element.key]
        same = (element.fate, set(element.damage)) == (was.fate, set(was.damage))
        stands = same and unit.fought == start.fought
        elements.append(replace(element, stranded=was.stranded) if stands else element)
    spent = {munition: count for munition, count in unit.munitions_spent.items() if count}
    broke = unit.confidence is Confidence.ROUTED and start.confidence is not Confidence.ROUTED
    return replace(
        unit,
        elements=tuple(elements),
        fought=unit.fought or unit.used_ammunition or bool(spent),
        routed=unit.routed or broke,
        munitions_spent=spent,
    )


class _Checks:
    """A claim against its blank form. What is left out altogether, the roll call has named."""

    def __init__(self, setup: Setup, blank: Blank, claim: Claim) -> None:
        self._setup, self._blank, self._claim = setup, blank, claim
        self._names = setup.names()
        self._sides = {e.key: s.key for s in setup.sides for u in s.units for e in u.elements}

    def faults(self) -> Iterator[Fault]:
        units = {unit.key: unit for unit in self._setup.units}
        for unit in self._claim.units:
            if unit.key in units:
                yield from self._unit(units[unit.key], self._blank.units[unit.key], unit)
                yield from self._elements(self._blank.units[unit.key], unit)
        yield from self._objectives()
        yield from self._ending()

    def _unit(self, unit: UnitSetup, blank: UnitBlank, said: UnitReport) -> Iterator[Fault]:
        most = len(self._claim.objectives) * blank.takes_objectives
        if not 0 <= said.objectives_taken <= most:
            message = f"{unit.name} cannot have taken {said.objectives_taken} objectives"
            yield Fault(unit.key, f"{message}: at most {most}.")
        if not blank.has_confidence and (said.confidence is not unit.confidence or said.routed):
            yield Fault(unit.key, f"{unit.name} takes no confidence tests.")
        if said.leadership != unit.leadership and not said.leader_lost:
            yield Fault(unit.key, f"{unit.name} keeps its leadership unless it lost its leader.")

    def _elements(self, blank: UnitBlank, said: UnitReport) -> Iterator[Fault]:
        for element in said.elements:
            if not (allowed := blank.elements.get(element.key)):
                continue
            key, name = element.key, self._names[element.key]
            if element.fate not in allowed.fates:
                choices = ", ".join(allowed.fates)
                yield Fault(key, f'{name} cannot be "{element.fate}". Choose from: {choices}.')
            for damage in sorted(set(element.damage) - set(allowed.damages)):
                yield Fault(key, f'{name} cannot be "{damage}".')
            if element.evacuated and not (allowed.can_be_evacuated and element.fate is Fate.LOST):
                yield Fault(key, f"{name} cannot be evacuated: that is for a team that was lost.")
            for victim in element.kills:
                if self._sides.get(victim) == self._sides[key]:
                    yield Fault(victim, f"{name} cannot claim {self._names[victim]}, a friend.")

    def _objectives(self) -> Iterator[Fault]:
        names = [each.name for each in self._claim.objectives]
        wanted = [each.name for each in self._blank.start.objectives]
        for name in wanted:
            if names.count(name) != 1:
                fault = "lists twice" if name in names else "leaves out"
                yield Fault(name, f"The report {fault} the objective {name}.")
        for each in self._claim.objectives:
            if each.name not in wanted:
                yield Fault(each.name, f'This battle has no objective "{each.name}".')
                continue
            values = self._blank.objective_values[each.name]
            if each.holder not in (None, *self._sides.values()):
                yield Fault(each.name, f'{each.name} cannot be held by "{each.holder}".')
            if each.holder and not each.value:
                yield Fault(each.name, f"Turn {each.name} face up, and give its value.")
            elif each.value not in (0, *values):
                worth = " or ".join(map(str, values))
                yield Fault(each.name, f"{each.name} is worth {worth}, not {each.value}.")

    def _ending(self) -> Iterator[Fault]:
        claim, limit = self._claim, self._setup.scenario.turn_limit
        if not (0 if claim.ruling else 1) <= claim.turns <= limit:
            yield Fault("turns", f"Say how many turns were played, from 1 to {limit}.")
        if claim.ruling:
            if not claim.ruling.reason.strip():
                yield Fault("ruling", "Give the reason for overriding the book's verdict.")
            return
        if claim.ending not in self._blank.endings:
            yield Fault("ending", "Say how the battle ended.")
        for count in self._blank.counts:
            given = claim.counts.get(count.key, -1)
            if given < 0 or (count.yes_or_no and given > 1):
                yield Fault(count.key, f'Answer "{count.label}".')
