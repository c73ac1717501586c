"""What a unit holds, and what it lacks. Nothing here queries a unit read with its elements."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import msgspec
from django.db.models import QuerySet

from campaign.designs.models import Design
from campaign.forces.models import Element, ElementStatus, Unit
from campaign.logistics.models import AccountKind, Holding
from campaign.war.models import Faction
from core.prepared import Prepared
from rules.campaign import stores
from rules.campaign.experience import Dilution, dilution
from rules.campaign.salvage import repair_spares, replacement_price
from rules.campaign.settings import Settings
from rules.campaign.stores import Appetite, Stock
from rules.engine.troops import Quality
from rules.engine.workshop import Kind, Profile
from rules.registry import ruleset_named


def profile_of(design: Design) -> Profile:
    return _profile(design.ruleset, msgspec.json.encode(design.spec))


@lru_cache(maxsize=2048)
def _profile(ruleset: str, spec: bytes) -> Profile:
    return ruleset_named(ruleset).workshop.profile(msgspec.json.decode(spec))


def appetite_of(elements: list[Element]) -> Appetite:
    return Appetite.of(profile_of(element.design) for element in elements)


def repair_cost(element: Element, settings: Settings) -> int:
    return repair_spares(
        element.design.price,
        wreck=element.status == ElementStatus.WRECK,
        captured=element.captured,
        settings=settings,
    )


def dilution_by(unit: Unit, newcomers: int, settings: Settings) -> Dilution:
    """What this many more replacements would do. They cost one level at most between battles."""
    if unit.diluted:
        return Dilution.NONE
    strength = len(unit.elements_that_are(ElementStatus.FIT, ElementStatus.RETURNING)) + newcomers
    return dilution(Quality(unit.quality), unit.replacements + newcomers, strength, settings)


@dataclass(frozen=True)
class Gauge:
    store: str
    held: int
    full: int

    @property
    def label(self) -> str:
        return stores.store_label(self.store)

    @property
    def is_short(self) -> bool:
        return self.held < self.full


@dataclass(frozen=True)
class Quote:
    """An element, and the stores to repair it or the requisition to replace it."""

    element: Element
    cost: int

    @property
    def store(self) -> str:
        """What a repair is paid in. A team is made good with people."""
        is_team = profile_of(self.element.design).kind is Kind.TEAM
        return stores.REPLACEMENTS if is_team else stores.SPARES

    @property
    def price(self) -> str:
        return stores.in_words({self.store: self.cost})


@dataclass(frozen=True)
class Needs:
    unit: Unit
    held: Stock
    settings: Settings

    @cached_property
    def appetite(self) -> Appetite:
        return appetite_of(self.unit.fit_elements)

    @cached_property
    def full_load(self) -> dict[str, int]:
        markers = dict(sorted(self.unit.munitions.items()))
        if self.appetite.racks:
            markers = self.appetite.share_of(markers, appetite_of(self.unit.establishment))
        return self.appetite.full_load(markers, self.settings)

    @cached_property
    def lacking(self) -> dict[str, int]:
        return stores.lacking(self.full_load, self.held)

    @property
    def gauges(self) -> tuple[Gauge, ...]:
        carried = {**self.full_load, **self.held}
        return tuple(Gauge(s, self.held.get(s, 0), self.full_load.get(s, 0)) for s in carried)

    @cached_property
    def repairs(self) -> list[Quote]:
        broken = [element for element in self.unit.establishment if element.needs_repair]
        return [Quote(element, repair_cost(element, self.settings)) for element in broken]

    @cached_property
    def vacancies(self) -> list[Quote]:
        lost = self.unit.elements_that_are(ElementStatus.LOST)
        price = self.settings.replacements_price
        return [Quote(e, price * replacement_price(e.design.price, self.settings)) for e in lost]

    @property
    def dilutions(self) -> dict[str, int]:
        return self.dilutions_after(0)

    def dilutions_after(self, ordered: int) -> dict[str, int]:
        """The fewest more replacements that would bring a test, and a drop in quality."""
        counts = range(len(self.vacancies) - ordered, 0, -1)
        return {dilution_by(self.unit, ordered + n, self.settings).value: n for n in counts}


@dataclass(frozen=True)
class Holdings:
    depot: dict[str, int]  # all of them together, with the treasury
    by_unit: dict[int, dict[str, int]]

    def of(self, unit: Unit) -> dict[str, int]:
        return self.by_unit.get(unit.pk, {})


def holdings_of(faction: Faction) -> Holdings:
    """All of a faction's stores, in one query."""
    depot: dict[str, int] = {}
    by_unit: dict[int, dict[str, int]] = defaultdict(dict)
    for kind, unit, store, quantity in _holdings.all(faction=faction.pk):
        if kind in (AccountKind.DEPOT, AccountKind.TREASURY):
            depot[store] = depot.get(store, 0) + quantity
        elif unit:
            by_unit[unit][store] = quantity
    return Holdings(depot, dict(by_unit))


@Prepared
def _holdings(faction: Faction) -> QuerySet[Holding, Any]:
    rows = Holding.objects.filter(account__faction=faction, quantity__gt=0)
    return rows.values_list("account__kind", "account__unit", "store", "quantity")
