"""Forces as the rules' plain rosters, and what the rules' checks make of them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from campaign.designs.models import Design
from campaign.forces.cards import symbol_of
from campaign.forces.models import CombatGroup, Element, ElementStatus, Force, Unit
from campaign.forces.past import remaining_of
from campaign.forces.selectors import terms_in, units_of
from campaign.history.models import HistoryEntry
from campaign.logistics.needs import Needs, holdings_of
from campaign.records import STANDING
from campaign.war.turns import current_turn
from rules.engine.setup import Posting
from rules.engine.troops import Confidence, Quality
from rules.forces.audit import Audit, Cost, Finding, Terms, audit, command_spent
from rules.forces.cells import one_line
from rules.forces.command_markers import Method, command_points, command_rolls
from rules.forces.roster import (
    MOST_PAST,
    PAST_LENGTH,
    Condition,
    Deed,
    PastLine,
    Roster,
    RosterElement,
    RosterUnit,
    markers_in_words,
)

_CONDITIONS: dict[str, Condition] = {
    ElementStatus.WRECK: Condition.WRECK,
    ElementStatus.LOST: Condition.LOST,
}


@dataclass(frozen=True)
class Entry:
    """A unit, as the builder lists it."""

    unit: Unit
    cost: Cost
    findings: list[Finding]

    @property
    def symbol(self) -> str:
        return symbol_of(self.unit)

    @property
    def designs(self) -> list[tuple[str, bool, int]]:
        """Each design's name, whether its elements are attached, and how many there are."""
        counts = Counter((str(e.design), e.attached) for e in self.unit.establishment)
        return [(name, attached, count) for (name, attached), count in counts.items()]

    @property
    def worn(self) -> int:
        """How many of its elements are damaged or out of action."""
        elements = self.unit.establishment
        return sum(bool(e.damage) or e.status != ElementStatus.FIT for e in elements)

    @property
    def markers(self) -> str:
        return markers_in_words(self.unit.munitions)


class Survey:
    """A force's units, their cost and their faults, in a fixed number of queries."""

    def __init__(
        self, force: Force, units: list[Unit] | None = None, terms: Terms | None = None
    ) -> None:
        self.force = force
        self.units = units_of(force) if units is None else units
        terms = terms or terms_in(force.faction.campaign if force.faction else None)
        self.terms = replace(terms, method=Method(force.method), seed=force.seed)
        self.roster = roster_of(self.units)

    @cached_property
    def audit(self) -> Audit:
        return audit(self.roster, self.force.workshop, self.terms)

    @cached_property
    def entries(self) -> list[Entry]:
        findings = self.audit.findings
        return [
            Entry(unit, cost, [finding for finding in findings if finding.unit == place])
            for place, (unit, cost) in enumerate(zip(self.units, self.audit.costs, strict=True))
        ]

    @cached_property
    def groups(self) -> list[tuple[CombatGroup, list[Entry]]]:
        return [
            (group, [entry for entry in self.entries if entry.unit.group_id == group.pk])
            for group in self.force.groups.all()
        ]

    def entry_of(self, unit: Unit) -> Entry:
        return self.entries[self.units.index(unit)]

    @property
    def spare(self) -> int | None:
        """Points left under the limit, if there is one."""
        limit = self.terms.points_limit
        return None if limit is None else limit - self.audit.points

    @property
    def command_budget(self) -> dict[str, int | list[int]] | None:
        if self.terms.method is not Method.BOUGHT:
            return None
        return {
            "rolls": command_rolls(self.terms.seed, len(self.units)),
            "points": command_points(self.terms.seed, len(self.units)),
            "spent": command_spent(self.roster),
        }


def roster_of(units: Sequence[Unit]) -> Roster:
    """`units` come from `units_in_full`."""
    designs = list(dict.fromkeys(e.design for unit in units for e in unit.establishment))
    places = {design: place for place, design in enumerate(designs)}
    return Roster(
        groups=list(dict.fromkeys(unit.group.name for unit in units)),
        units=[_unit(unit, places) for unit in units],
        designs=[design.as_setup() for design in designs],
    )


def roster_as_it_stands(force: Force, units: Sequence[Unit]) -> Roster:
    """To take elsewhere. A unit at war takes its present stores, and its history as its past."""
    roster = roster_of(units)
    roster.groups = [group.name for group in force.groups.all()]
    if force.faction and force.is_at_war:
        settings, holdings = current_turn(force.faction.campaign).rules, holdings_of(force.faction)
        pasts = _pasts_of(force)
        for unit, listed in zip(units, roster.units, strict=True):
            listed.remaining = remaining_of(Needs(unit, holdings.of(unit), settings))
            listed.past = tuple(pasts[unit.pk][-MOST_PAST:])
    return roster


def _pasts_of(force: Force) -> dict[int, list[PastLine]]:
    pasts = defaultdict(list)
    entries = HistoryEntry.objects.filter(STANDING, unit__force=force, kind__in=list(Deed))
    for unit, kind, text, count in entries.values_list("unit", "kind", "text", "count"):
        pasts[unit].append(PastLine(Deed(kind), one_line(text)[:PAST_LENGTH].strip(), count))
    return pasts


def _unit(unit: Unit, designs: dict[Design, int]) -> RosterUnit:
    names = {element.pk: element.name for element in unit.establishment}
    return RosterUnit(
        group=unit.group.name,
        name=unit.name,
        command=unit.is_command,
        posting=Posting(unit.posting),
        quality=Quality(unit.quality),
        leadership=unit.leadership,
        confidence=Confidence(unit.confidence),
        leader=unit.leader,
        experience=unit.experience,
        leader_wins=unit.leader_wins,
        munitions=dict(unit.munitions),
        remaining=unit.remaining,
        notes=unit.notes,
        past=unit.past,
        elements=[_element(e, designs[e.design], names) for e in unit.establishment],
    )


def _element(element: Element, design: int, names: dict[int, str]) -> RosterElement:
    return RosterElement(
        name=element.name,
        design=design,
        carrier=names.get(element.carrier_id or 0, ""),
        attached=element.attached,
        condition=_CONDITIONS.get(element.status, Condition.FIT),
        damage=tuple(element.damage),
    )
