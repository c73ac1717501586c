"""Sharing out stores when there may be too few of them, or too little road (CA-18, CA-19)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum

from msgspec import Struct

from rules.campaign.settings import Settings
from rules.campaign.stores import AMMUNITION, FUEL, RATIONS, Stock
from rules.campaign.supply import Traffic, Way, turns_along

_URGENCY = {RATIONS: 0, AMMUNITION: 1, FUEL: 2}


class Priority(StrEnum):
    FIRST = "first"
    NORMAL = "normal"
    LAST = "last"

    @property
    def rank(self) -> int:
        return list(Priority).index(self)


class Want(StrEnum):
    """Why a unit goes without."""

    CUT_OFF = "cut off"
    OUT_OF_STOCK = "out of stock"
    CAPACITY = "capacity"
    ON_THE_ROAD = "on the road"
    OWN_ORDER = "own order"


class Claim(Struct, kw_only=True):
    """What one unit lacks of one store. An allotment counts it down."""

    unit: str
    store: str
    held: int
    lacking: int
    lot: int = 1  # rounds come by the marker: fewer than one for each gun could not be fired
    priority: Priority = Priority.NORMAL
    ways: tuple[Way, ...] = ()  # from each place that can serve it, nearest first
    want: Want | None = None

    @property
    def next_lot(self) -> int:
        return self.lot - self.held % self.lot


class Allotment:
    """Units of a higher priority are filled first. Equals take turns, a lot at a time."""

    def __init__(
        self,
        stocks: Mapping[str, Stock],
        settings: Settings,
        *,
        traffic: Traffic | None = None,
        budget: int = 0,
        price: Callable[[str], int] | None = None,
    ) -> None:
        self.issued: Counter[tuple[str, Way, str]] = Counter()  # by unit, way and store
        self.bought: Counter[tuple[str, str]] = Counter()  # by place and store
        self._stocks = defaultdict(Counter[str], {at: Counter(held) for at, held in stocks.items()})
        self._settings = settings
        self._traffic = traffic
        self._budget = budget
        self._price = price

    def share(self, claims: Iterable[Claim]) -> None:
        queue = sorted(claims, key=lambda c: (_URGENCY.get(c.store, 3), c.held // c.lot, c.unit))
        for priority in Priority:
            waiting = [claim for claim in queue if claim.priority is priority]
            while waiting:
                waiting = [c for c in waiting if c.lacking >= c.next_lot and self._serve(c)]

    def _serve(self, claim: Claim) -> bool:
        """From stock that is near, or else bought, or else from stock that is far."""
        if not claim.ways:
            claim.want = Want.CUT_OFF
            return False
        soonest = max(1, turns_along(claim.ways[0], self._settings))
        near = [way for way in claim.ways if turns_along(way, self._settings) <= soonest]
        claim.want, lot = Want.OUT_OF_STOCK, claim.next_lot
        for ways, buying in ((near, False), (near, True), (claim.ways, False), (claim.ways, True)):
            for way in ways:
                short = max(0, lot - self._stocks[way[0]][claim.store])
                cost = short * self._price(claim.store) if short and self._price else 0
                if short and not (buying and 0 < cost <= self._budget):
                    continue
                if self._traffic and not self._traffic.fits(way, lot):
                    claim.want = Want.CAPACITY
                    continue
                self._issue(claim, way, short, cost)
                return True
        return False

    def _issue(self, claim: Claim, way: Way, short: int, cost: int) -> None:
        lot = claim.next_lot
        if short:
            self._budget -= cost
            self.bought[way[0], claim.store] += short
        if self._traffic:
            self._traffic.book(way, lot)
        self._stocks[way[0]][claim.store] -= lot - short
        self.issued[claim.unit, way, claim.store] += lot
        claim.held, claim.lacking, claim.want = claim.held + lot, claim.lacking - lot, None
