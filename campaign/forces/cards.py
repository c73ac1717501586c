"""A unit as rosters show it."""

from collections import Counter
from dataclasses import dataclass, replace

from django.db.models import QuerySet

from campaign.forces.models import Unit
from campaign.history.selectors import Tally, tallies_of
from campaign.logistics.needs import Needs, holdings_of
from campaign.war.models import Faction
from campaign.war.turns import current_turn
from rules.campaign.experience import promotion_threshold
from rules.engine.troops import Quality


@dataclass(frozen=True)
class Card:
    unit: Unit
    tally: Tally
    needs: Needs | None = None  # only a unit at war has stores
    awaited: int = 0  # replacements that are on order

    @property
    def has_losses_to_replace(self) -> bool:
        return self.needs is not None and len(self.needs.vacancies) > self.awaited

    @property
    def promotion_from(self) -> int | None:
        if self.needs is None or not self.needs.settings.experience:
            return None
        return promotion_threshold(Quality(self.unit.quality), self.needs.settings)

    @property
    def symbol(self) -> str:
        return symbol_of(self.unit)


def symbol_of(unit: Unit) -> str:
    """That of the elements that most of its points are in, attachments apart."""
    own = [element for element in unit.establishment if not element.attached]
    points: Counter[str] = Counter()
    for element in own or unit.establishment:
        points[element.design.symbol] += element.design.points
    return "command" if unit.is_command else max(points, key=points.__getitem__, default="infantry")


def cards_of(units: QuerySet[Unit] | list[Unit], faction: Faction | None) -> list[Card]:
    """`units` have been read with their elements, and all belong to `faction`."""
    units = list(units)
    tallies = tallies_of(units)
    if faction is None or faction.campaign.is_mustering:
        return [Card(unit, tallies[unit.pk]) for unit in units]
    settings, holdings = current_turn(faction.campaign).rules, holdings_of(faction)
    return [
        Card(
            unit,
            tallies[unit.pk],
            Needs(unit, holdings.of(unit), settings) if unit.force.status == "approved" else None,
        )
        for unit in units
    ]


def with_replacements(cards: list[Card], faction: Faction) -> list[Card]:
    ordered = set(faction.purchases.on_order().values_list("element", flat=True))
    return [
        replace(card, awaited=sum(element.pk in ordered for element in card.unit.establishment))
        for card in cards
    ]
