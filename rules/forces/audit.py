"""What a force costs, and what is wrong with it."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum

from msgspec import Struct

from rules.engine.setup import Posting
from rules.engine.workshop import NO_LIMITS, Kind, Limits, Profile, Workshop
from rules.forces.command_markers import CommandMarker, Method, command_points, draw_command
from rules.forces.roster import (
    Condition,
    Roster,
    RosterUnit,
    guns_served,
    markers_ready,
    usable_munitions,
)

MOST_VEHICLES = 8
MOST_TEAMS = 12


class Check(Enum):
    """Each value is a heading that gives away nothing about the force."""

    ORGANISATION = "Organisation"
    POINTS = "Points limit"
    DESIGNS = "Design rules"
    TECHNOLOGY = "Technology limits"
    COMMAND = "Command units and markers"
    AMMUNITION = "Ammunition"


class Finding(Struct, frozen=True):
    check: Check
    message: str
    unit: int | None = None  # a place in Roster.units

    @property
    def bars(self) -> bool:
        """Whether the force could not take the field. An umpire may waive anything else."""
        return self.check is Check.ORGANISATION


class Terms(Struct, frozen=True, kw_only=True):
    """What a force is held to."""

    points_limit: int | None = None
    limits: Limits = NO_LIMITS
    banned_munitions: tuple[str, ...] = ()
    most_vehicles: int = MOST_VEHICLES
    most_teams: int = MOST_TEAMS
    method: Method = Method.SET
    seed: str = ""


class Cost(Struct, frozen=True):
    elements: int
    ammunition: int

    @property
    def points(self) -> int:
        return self.elements + self.ammunition


class Audit(Struct, frozen=True):
    costs: list[Cost]  # of each unit
    findings: list[Finding]

    @property
    def points(self) -> int:
        return sum(cost.points for cost in self.costs)

    @property
    def ammunition(self) -> int:
        return sum(cost.ammunition for cost in self.costs)

    @property
    def bars(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.bars]

    @property
    def checks(self) -> dict[str, bool]:
        """Each heading, and whether the force passes."""
        failed = {finding.check for finding in self.findings}
        return {check.value: check not in failed for check in Check}


def audit(roster: Roster, workshop: Workshop, terms: Terms) -> Audit:
    auditor = _Auditor(roster, workshop, terms)
    costs = [auditor.cost(unit) for unit in roster.units]
    findings = list(auditor.force(sum(cost.points for cost in costs)))
    for place, unit in enumerate(roster.units):
        findings += (
            Finding(check, f"{unit.name}: {message}", place)
            for check, messages in auditor.unit(unit).items()
            for message in messages
        )
    return Audit(costs, sorted(findings, key=lambda finding: not finding.bars))


def points_of(roster: Roster, workshop: Workshop) -> int:
    """The total of an audit, without its checks."""
    auditor = _Auditor(roster, workshop, Terms())
    return sum(auditor.cost(unit).points for unit in roster.units)


def command_spent(roster: Roster) -> int:
    return sum(marker.price for marker in _command_markers(roster))


def _command_markers(roster: Roster) -> list[CommandMarker]:
    return [CommandMarker(unit.quality, unit.leadership) for unit in roster.units]


class _Auditor:
    def __init__(self, roster: Roster, workshop: Workshop, terms: Terms) -> None:
        self.roster, self.workshop, self.terms = roster, workshop, terms
        self.profiles = [workshop.profile(design.spec) for design in roster.designs]

    def cost(self, unit: RosterUnit) -> Cost:
        """A lost element costs nothing, and only a working gun has rounds."""
        serving = [e for e in unit.elements if e.condition is not Condition.LOST]
        fit = [self.profiles[e.design] for e in serving if e.condition is Condition.FIT]
        guns = [profile for profile in fit if profile.munitions]
        ammunition = sum(
            unit.markers.get(kind, 0)
            * self.workshop.marker_points(kind, guns[0].gun_class, guns_served(guns))
            for kind in usable_munitions(guns)
        )
        return Cost(sum(self.roster.designs[e.design].points for e in serving), ammunition)

    def force(self, points: int) -> Iterator[Finding]:
        limit = self.terms.points_limit
        if not self.roster.units:
            yield Finding(Check.ORGANISATION, "The force has no units yet.")
        if limit is not None and points > limit:
            message = f"The force is {points - limit:,} points over the limit of {limit:,}."
            yield Finding(Check.POINTS, message)
        yield from (Finding(Check.COMMAND, message) for message in self._command())
        for design in self.roster.designs:
            for problem in self.workshop.appraise(design.spec, self.terms.limits).problems:
                check = Check.DESIGNS if problem.rule else Check.TECHNOLOGY
                yield Finding(check, f"{design.name}: {problem}")

    def unit(self, unit: RosterUnit) -> dict[Check, list[str]]:
        profiles = [self.profiles[element.design] for element in unit.elements]
        banned = [kind for kind in self.terms.banned_munitions if unit.munitions.get(kind)]
        return {
            Check.ORGANISATION: [*self._organisation(unit, profiles), *self._rides(unit)],
            Check.AMMUNITION: list(self._ammunition(unit, profiles)),
            Check.TECHNOLOGY: [f"The umpire does not allow {kind} markers." for kind in banned],
        }

    def _command(self) -> Iterator[str]:
        units, seed = self.roster.units, self.terms.seed
        for group in dict.fromkeys(unit.group for unit in units):
            if not any(unit.command for unit in units if unit.group == group):
                yield f"{group} has no command unit, so nobody can rally it (DS-2.1)."
        if self.terms.method is Method.BOUGHT:
            spent, pool = command_spent(self.roster), command_points(seed, len(units))
            if spent > pool:
                yield f"The command markers cost {spent} command points, and the force has {pool}."
        if self.terms.method is Method.DRAWN:
            unused = Counter(draw_command(seed, len(units)))
            unused.subtract(_command_markers(self.roster))
            if +unused:
                names = ", ".join(map(str, unused.elements()))
                yield f"The command markers are not those drawn. Still to be given out: {names}."

    def _organisation(self, unit: RosterUnit, profiles: list[Profile]) -> Iterator[str]:
        if all(element.condition is Condition.LOST for element in unit.elements):
            yield "It needs at least one element."
        teams = sum(profile.kind is Kind.TEAM for profile in profiles)
        for number, most, what in (
            (len(profiles) - teams, self.terms.most_vehicles, "vehicles"),
            (teams, self.terms.most_teams, "teams"),
        ):
            if number > most:
                yield f"It has {number} {what}, and a unit has {most} at most. Split it."
        if len({profile.gun_class for profile in profiles if profile.munitions}) > 1:
            yield "Its guns fire different ammunition. Give each class a unit of its own."
        specs = [(self.roster.designs[e.design].spec, e.carrier) for e in unit.elements]
        yield from self.workshop.unit_problems(
            [spec for spec, carrier in specs if not carrier],
            [spec for spec, carrier in specs if carrier],
        )

    def _rides(self, unit: RosterUnit) -> Iterator[str]:
        designs = self.roster.designs
        for carrier in unit.elements:
            riders = [e for e in unit.elements if e.carrier == carrier.name]
            if not riders:
                continue
            names = ", ".join(rider.name for rider in riders)
            specs = [designs[rider.design].spec for rider in riders]
            if carrier.carrier:
                yield f"{carrier.name} is being carried, so it cannot carry {names}."
            elif not self.workshop.can_carry(designs[carrier.design].spec, specs):
                yield f"{carrier.name} has no room for {names}."

    def _ammunition(self, unit: RosterUnit, profiles: list[Profile]) -> Iterator[str]:
        guns = [profile for profile in profiles if profile.munitions]
        if not guns:
            return
        markers, ready = sum(unit.munitions.values()), markers_ready(guns)
        if not markers:
            yield "It has no ammunition markers."
        elif markers > ready and not guns[0].gun_class:
            yield f"It has {markers} ammunition markers, and room for {ready}."
        elif markers > ready and unit.posting in (Posting.TABLE, Posting.RESERVE):
            yield f"Its guns hold {ready} of its {markers} markers. The rest need transport."
