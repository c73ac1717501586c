"""Filling units up: straight from a depot in their sector, or else by loading a convoy."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from campaign.forces.models import Unit
from campaign.logistics import convoys
from campaign.logistics.models import Cause, Convoy, ConvoyState
from campaign.logistics.quartermaster import Quartermaster
from rules.campaign.resupply import Allotment, Claim, Priority
from rules.campaign.supply import Way


class Resupply:
    """One faction's issues at one time. They share the routes' capacity, and the lorries."""

    def __init__(self, staff: Quartermaster) -> None:
        self._staff = staff
        self._traffic = convoys.traffic_waiting(staff) if staff.rear.has_lines else None
        self._loading: dict[tuple[str, str], Convoy] = {}

    def fill(
        self, units: Iterable[Unit], *, buying: bool, on_the_spot: bool = False
    ) -> list[Claim]:
        """Gives what they claimed, counted down to what could not be met."""
        staff, by_key = self._staff, {unit.battle_key: unit for unit in units}
        sectors = {unit.group.sector for unit in by_key.values()}
        ways = {
            sector: tuple(w for w in staff.ways_to(sector) if len(w) == 1 or not on_the_spot)
            for sector in sectors
        }
        claims = [
            c for u in by_key.values() for c in convoys.claims(staff, u, ways[u.group.sector])
        ]
        if not on_the_spot:
            self._discount_convoys(claims, by_key)
        allotment = Allotment(
            {place: staff.stock_in(place) for place in staff.places},
            staff.rules,
            traffic=self._traffic,
            budget=staff.funds if buying else 0,
            price=staff.rear.price,
        )
        allotment.share(claims)
        for (place, store), quantity in allotment.bought.items():
            staff.buy(store, quantity, staff.books.depot_in(place))
        self._issue(allotment.issued, by_key)
        return claims

    def _discount_convoys(self, claims: list[Claim], units: dict[str, Unit]) -> None:
        """What is already on its way to a group is not sent again."""
        coming: dict[str, Counter[str]] = defaultdict(Counter)
        for convoy in self._staff.convoys:
            if convoy.state == ConvoyState.OUTBOUND and convoys.way_ahead(self._staff, convoy):
                coming[convoy.to_group].update(self._staff.books.held(convoy.account))
        if coming:
            allotment = Allotment(coming, self._staff.rules)
            ways = [claim.ways for claim in claims]
            for claim in claims:
                claim.ways = ((units[claim.unit].group.key,),)
            allotment.share(claims)
            for claim, own in zip(claims, ways, strict=True):
                claim.ways, claim.want = own, None

    def _issue(self, issued: Counter[tuple[str, Way, str]], units: dict[str, Unit]) -> None:
        books = self._staff.books
        cargoes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for (key, way, store), quantity in issued.items():
            if len(way) == 1:
                depot = books.depot_in(way[0])
                books.move(depot, books.of(units[key]), {store: quantity}, Cause.RESUPPLY)
            else:
                cargoes[units[key].group.key, way[0]][store] += quantity
        for (group, place), cargo in sorted(cargoes.items()):
            if (group, place) not in self._loading:
                self._loading[group, place] = convoys.form(self._staff, place, to_group=group)
            convoys.load(self._staff, self._loading[group, place], cargo)


def looked_after(staff: Quartermaster) -> Iterator[Unit]:
    """The units that the staff resupplies unasked, the most important first."""
    units = (u for u in staff.free_units if u.auto_resupply or staff.faction.is_computer)
    yield from sorted(units, key=lambda unit: Priority(unit.priority).rank)
