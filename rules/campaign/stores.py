"""Stores: what they are called, what they cost, and what a unit carries and spends.

A store is named by a short key. Artillery rounds are `rounds/<gun class>/<munition>`.
"""

from collections.abc import Iterable, Mapping
from typing import Self

from msgspec import Struct

from rules.campaign.settings import Settings, share
from rules.engine.report import UnitReport
from rules.engine.workshop import Profile, Workshop

REQUISITION = "requisition"
SPARES = "spares"
AMMUNITION = "ammunition"
FUEL = "fuel"

Stock = Mapping[str, int]

_LABELS = {
    REQUISITION: "requisition",
    SPARES: "spares",
    AMMUNITION: "ammunition loads",
    FUEL: "fuel",
}


def rounds(munition: str, gun_class: str) -> str:
    return f"rounds/{gun_class}/{munition}"


def is_rounds(store: str) -> bool:
    return store.startswith("rounds/")


def store_label(store: str) -> str:
    if not is_rounds(store):
        return _LABELS[store]
    _, gun_class, munition = store.split("/", 2)
    return f"{gun_class} {munition} rounds".strip()


def in_words(stock: Stock) -> str:
    """Such as "1 ammunition load, 6 medium HEF rounds"."""
    return ", ".join(_counted(store, quantity) for store, quantity in stock.items())


def _counted(store: str, quantity: int) -> str:
    label = store_label(store)
    singular = quantity == 1 and store != SPARES
    return f"{quantity:,} {label.removesuffix('s') if singular else label}"


def price(store: str, settings: Settings, workshop: Workshop) -> int:
    """What one of a store costs in requisition."""
    if is_rounds(store):
        _, gun_class, munition = store.split("/", 2)
        book_cost = workshop.marker_points(munition, gun_class, 1)
        return max(1, share(book_cost, settings.munitions_percent))
    prices = {
        AMMUNITION: settings.load_price,
        FUEL: settings.fuel_price,
        SPARES: settings.spares_price,
    }
    return prices[store]


def starting_stock(players: int, settings: Settings) -> dict[str, int]:
    each = {
        REQUISITION: settings.starting_requisition,
        SPARES: settings.starting_spares,
        AMMUNITION: settings.starting_loads if settings.ammunition else 0,
        FUEL: settings.starting_fuel if settings.fuel else 0,
    }
    return _some({store: quantity * max(players, 1) for store, quantity in each.items()})


class Appetite(Struct, frozen=True):
    """What a unit's elements need to be supplied with."""

    elements: int
    burns_fuel: bool
    guns: int
    gun_class: str

    @classmethod
    def of(cls, profiles: Iterable[Profile]) -> Self:
        elements = list(profiles)
        guns = [profile for profile in elements if profile.munitions]
        burns_fuel = any(profile.burns_fuel for profile in elements)
        return cls(len(elements), burns_fuel, len(guns), guns[0].gun_class if guns else "")

    def full_load(self, markers: Mapping[str, int], settings: Settings) -> dict[str, int]:
        """A marker is one round for each gun."""
        load = {rounds(kind, self.gun_class): n * self.guns for kind, n in markers.items()}
        if settings.ammunition and self.elements:
            load[AMMUNITION] = settings.loads_carried
        if settings.fuel and self.burns_fuel:
            load[FUEL] = settings.fuel_carried
        return _some(load)

    def markers(self, held: Stock) -> dict[str, int]:
        """The whole markers that these rounds make. Odd rounds wait for the rest of theirs."""
        prefix = rounds("", self.gun_class)
        ours = {s.removeprefix(prefix): n for s, n in sorted(held.items()) if s.startswith(prefix)}
        return _some({kind: n // self.guns for kind, n in ours.items()}) if self.guns else {}

    def out_of_ammunition(self, held: Stock, settings: Settings) -> bool:
        return settings.ammunition and not held.get(AMMUNITION)

    def out_of_fuel(self, held: Stock, settings: Settings) -> bool:
        return settings.fuel and self.burns_fuel and not held.get(FUEL)


def lacking(full_load: Stock, held: Stock) -> dict[str, int]:
    return _some({store: quantity - held.get(store, 0) for store, quantity in full_load.items()})


def spent_in_battle(
    unit: Appetite, held: Stock, report: UnitReport, settings: Settings
) -> dict[str, int]:
    spent = {
        rounds(kind, unit.gun_class): markers * unit.guns
        for kind, markers in report.munitions_spent.items()
    }
    if settings.ammunition and report.used_ammunition:
        spent[AMMUNITION] = min(settings.loads_a_battle, held.get(AMMUNITION, 0))
    if settings.fuel and report.fought and unit.burns_fuel:
        spent[FUEL] = min(settings.fuel_a_battle, held.get(FUEL, 0))
    return _some(spent)


def lost_in_battle(before: Appetite, after: Appetite, left: Stock) -> dict[str, int]:
    """A lost gun takes its rounds with it, so the battery keeps the markers that it had left."""
    if not after.elements:
        return _some(left)
    if not after.guns:
        return _some({store: quantity for store, quantity in left.items() if is_rounds(store)})
    guns_lost = before.guns - after.guns
    markers = before.markers(left)
    return _some({rounds(kind, before.gun_class): n * guns_lost for kind, n in markers.items()})


def _some(stock: Stock) -> dict[str, int]:
    return {store: quantity for store, quantity in stock.items() if quantity > 0}
