"""A unit as its printed roster sheet shows it."""

from collections.abc import Sequence
from dataclasses import dataclass

from campaign.forces.cards import Card, cards_of
from campaign.forces.models import Element, Force, Unit
from campaign.forces.rosters import roster_of
from campaign.forces.selectors import units_of
from rules.campaign.stores import is_munition
from rules.engine.troops import Confidence, Quality
from rules.engine.workshop import Tally

LEVELS = [level.value for level in reversed(Confidence)]


@dataclass(frozen=True)
class Tracker:
    """A box for each marker or load, with those that are gone already ticked."""

    label: str
    held: int
    full: int

    @property
    def boxes(self) -> list[bool]:
        return [place >= self.held for place in range(max(self.held, self.full))]


@dataclass(frozen=True)
class ElementLine:
    element: Element
    carrier: str
    tallies: Sequence[Tally]
    boxes: list[tuple[str, bool]]  # each harm that it can suffer, and whether it has


@dataclass(frozen=True)
class UnitSheet:
    card: Card
    lines: list[ElementLine]
    trackers: list[Tracker]

    @property
    def quality_effect(self) -> str:
        unit = self.card.unit
        return unit.force.workshop.quality_effect(Quality(unit.quality))


def sheets_of(force: Force) -> list[UnitSheet]:
    return [
        UnitSheet(card, _lines(card.unit), _trackers(card))
        for card in cards_of(units_of(force), force.faction)
    ]


def _lines(unit: Unit) -> list[ElementLine]:
    names = {element.pk: element.name for element in unit.fit_elements}
    return [
        ElementLine(
            element,
            names.get(element.carrier_id or 0, ""),
            unit.force.workshop.tallies(element.design.spec, element.damage),
            [(h, h in element.damage) for h in unit.force.workshop.damages(element.design.spec)],
        )
        for element in unit.establishment
    ]


def _trackers(card: Card) -> list[Tracker]:
    needs, full = card.needs, card.unit.munitions
    held = needs.appetite.markers(needs.held) if needs else roster_of([card.unit]).units[0].markers
    kinds = sorted(full.keys() | held.keys())
    trackers = [Tracker(f"{kind} markers", held.get(kind, 0), full.get(kind, 0)) for kind in kinds]
    gauges = [gauge for gauge in (needs.gauges if needs else ()) if not is_munition(gauge.store)]
    return trackers + [Tracker(gauge.label, gauge.held, gauge.full) for gauge in gauges]
