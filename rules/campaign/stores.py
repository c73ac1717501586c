"""Stores: what they are called, what they cost, and what a unit carries and spends.

A store is named by a short key. Munitions take three forms: a gun's `rounds/<gun class>/<type>`,
an aircraft's `DFO/<type>`, and `markers/<type>` for those that are bought whole, such as mines.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Self

from msgspec import Struct

from rules.campaign.settings import Settings, share
from rules.engine.report import UnitReport
from rules.engine.workshop import Kind, Profile, Workshop

REQUISITION = "requisition"
SPARES = "spares"
AMMUNITION = "ammunition"
FUEL = "fuel"
RATIONS = "rations"
REPLACEMENTS = "replacements"
MINES = "markers/mines"

Stock = Mapping[str, int]

_LABELS = {
    REQUISITION: "requisition",
    SPARES: "spares",
    AMMUNITION: "ammunition loads",
    FUEL: "fuel",
    RATIONS: "rations",
    REPLACEMENTS: "replacement points",
}


def rounds(munition: str, gun_class: str) -> str:
    return f"rounds/{gun_class}/{munition}"


def is_munition(store: str) -> bool:
    return "/" in store


def _parts(store: str) -> tuple[str, str, str]:
    """A munition's form, gun class and type."""
    form, *gun_class, munition = store.split("/")
    return form, "".join(gun_class), munition


def store_label(store: str) -> str:
    if not is_munition(store):
        return _LABELS[store]
    form, gun_class, munition = _parts(store)
    if form == "rounds":
        return f"{gun_class} {munition} rounds"
    return f"{munition} DFO loads" if form == "DFO" else f"{munition.removesuffix('s')} markers"


def in_words(stock: Stock) -> str:
    """Such as "1 ammunition load, 6 medium HEF rounds"."""
    return ", ".join(_counted(store, quantity) for store, quantity in stock.items())


def _counted(store: str, quantity: int) -> str:
    label = store_label(store)
    singular = quantity == 1 and store != SPARES
    return f"{quantity:,} {label.removesuffix('s') if singular else label}"


def price(store: str, settings: Settings, workshop: Workshop) -> int:
    """What one of a store costs in requisition."""
    if is_munition(store):
        _, gun_class, munition = _parts(store)
        book_cost = workshop.marker_points(munition, gun_class, 1) * workshop.requisition_a_point
        return max(1, share(book_cost, settings.munitions_percent))
    prices = {
        AMMUNITION: settings.load_price,
        FUEL: settings.fuel_price,
        RATIONS: settings.ration_price,
        SPARES: settings.spares_price,
        REPLACEMENTS: settings.replacements_price,
    }
    return prices[store]


def starting_stock(players: int, settings: Settings) -> dict[str, int]:
    each = {
        REQUISITION: settings.starting_requisition,
        SPARES: settings.starting_spares,
        AMMUNITION: settings.starting_loads if settings.ammunition else 0,
        FUEL: settings.starting_fuel if settings.fuel else 0,
        RATIONS: settings.starting_rations if settings.rations else 0,
    }
    return _some({store: quantity * max(players, 1) for store, quantity in each.items()})


class Appetite(Struct, frozen=True):
    """What a unit's elements need to be supplied with."""

    elements: int
    burns_fuel: bool = False
    guns: int = 0
    gun_class: str = ""
    racks: int = 0  # places for the single loads that aircraft or minelayers pool
    flies: bool = False
    whole_markers: frozenset[str] = frozenset()

    @classmethod
    def of(cls, profiles: Iterable[Profile]) -> Self:
        elements = list(profiles)
        guns = [each for each in elements if each.gun_class]
        carriers = [] if guns else [each for each in elements if each.munitions]
        return cls(
            len(elements),
            any(each.burns_fuel for each in elements),
            len(guns),
            guns[0].gun_class if guns else "",
            sum(each.ready_markers for each in carriers),
            any(each.kind is Kind.AIRCRAFT for each in carriers),
            frozenset(kind for each in guns + carriers for kind in each.whole_markers),
        )

    def store_for(self, kind: str) -> str:
        if self.racks and self.flies:
            return f"DFO/{kind}"
        if self.racks or kind in self.whole_markers:
            return f"markers/{kind}"
        return rounds(kind, self.gun_class)

    def lot(self, store: str) -> int:
        """How many of a store are used together: a marker is one round for each gun."""
        return self.guns if store.startswith("rounds/") else 1

    def stock_for(self, markers: Stock) -> dict[str, int]:
        if not (self.guns or self.racks):
            return {}
        counts = {self.store_for(kind): count for kind, count in markers.items()}
        return _some({store: count * self.lot(store) for store, count in counts.items()})

    def markers(self, held: Stock) -> dict[str, int]:
        """The whole markers that these stores make. Odd rounds wait for the rest of theirs."""
        kinds = sorted({_parts(store)[2] for store in held if is_munition(store)})
        one_each = self.stock_for(dict.fromkeys(kinds, 1))
        return _some({_parts(s)[2]: held.get(s, 0) // lot for s, lot in one_each.items()})

    def share_of(self, markers: Stock, full_strength: "Appetite") -> dict[str, int]:
        """A flight that is short of aircraft wants only the loads that the rest can lift."""
        spare_racks = max(0, full_strength.racks - sum(markers.values()))
        missing = full_strength.racks - self.racks - spare_racks
        return lacking(markers, _skimmed(markers, missing))

    def full_load(self, markers: Stock, settings: Settings) -> dict[str, int]:
        load = self.stock_for(markers)
        if settings.ammunition and self.elements:
            load[AMMUNITION] = settings.loads_carried
        if settings.fuel and self.burns_fuel:
            load[FUEL] = settings.fuel_carried
        if settings.rations and self.elements:
            load[RATIONS] = settings.rations_carried
        return load

    def out_of_ammunition(self, held: Stock, settings: Settings) -> bool:
        return settings.ammunition and not held.get(AMMUNITION)

    def out_of_fuel(self, held: Stock, settings: Settings) -> bool:
        return settings.fuel and self.burns_fuel and not held.get(FUEL)


def lacking(full_load: Stock, held: Stock) -> dict[str, int]:
    return _some({store: quantity - held.get(store, 0) for store, quantity in full_load.items()})


def spent_in_battle(
    unit: Appetite, held: Stock, report: UnitReport, settings: Settings
) -> dict[str, int]:
    spent = unit.stock_for(report.munitions_spent)
    if settings.ammunition and report.used_ammunition:
        spent[AMMUNITION] = min(settings.loads_a_battle, held.get(AMMUNITION, 0))
    if settings.fuel and report.fought and unit.burns_fuel:
        spent[FUEL] = min(settings.fuel_a_battle, held.get(FUEL, 0))
    return _some(spent)


def lost_in_battle(before: Appetite, after: Appetite, left: Stock) -> dict[str, int]:
    """A lost gun takes its rounds with it, so the battery keeps the markers that it had left.

    A lost aircraft or minelayer takes its share of the pooled loads that were left.
    """
    if not after.elements:
        return _some(left)
    if not (after.guns or after.racks):
        return _some({store: quantity for store, quantity in left.items() if is_munition(store)})
    markers = before.markers(left)
    if not before.racks:
        return lacking(before.stock_for(markers), after.stock_for(markers))
    aboard = min(sum(markers.values()), before.racks)
    gone = aboard * (before.racks - after.racks) // before.racks
    return before.stock_for(_skimmed(markers, gone))


def _skimmed(markers: Stock, count: int) -> Counter[str]:
    """That many markers, each taken from the pile that is then the highest."""
    piles, taken = Counter(markers), Counter[str]()
    for _ in range(min(count, piles.total())):
        taken[max(sorted(piles), key=lambda kind: (piles[kind] - taken[kind], -piles[kind]))] += 1
    return taken


def _some(stock: Stock) -> dict[str, int]:
    return {store: quantity for store, quantity in stock.items() if quantity > 0}
