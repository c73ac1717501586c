"""One faction's part of the rear: its depots, what they can reach, and what it can pay for."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from campaign.forces.models import CombatGroup, Unit
from campaign.logistics.ledger import Books
from campaign.logistics.models import Account, Cause, Convoy, Purchase, PurchaseState
from campaign.logistics.needs import Needs
from campaign.logistics.rear import Rear
from campaign.war.models import Faction
from rules.campaign.stores import REQUISITION, in_words
from rules.campaign.supply import Network, Way
from rules.campaign.theatre.board import Group

NO_SECTOR = ""  # where a linked campaign's depot and groups are


class Quartermaster:
    def __init__(self, rear: Rear, faction: Faction) -> None:
        self.rear = rear
        self.faction = rear.everyone[faction.pk]
        self.turn = rear.turn
        self.rules = rear.rules
        self.books = Books(rear.turn, self.faction, ledger=rear.ledger)

    @property
    def units(self) -> list[Unit]:
        return self.rear.units[self.faction.pk]

    @property
    def free_units(self) -> list[Unit]:
        """Those that are neither destroyed nor in a battle."""
        return [unit for unit in self.units if unit.is_active and not unit.engagement_id]

    @cached_property
    def groups(self) -> dict[str, list[Unit]]:
        """The units in being, by their group's key."""
        groups = defaultdict(list)
        for unit in self.units:
            if unit.is_active:
                groups[unit.group.key].append(unit)
        return dict(groups)

    @cached_property
    def whereabouts(self) -> Mapping[str, CombatGroup | Group]:
        """Each group's name and sector. Whoever has the board may set it, and spare the units."""
        return {key: units[0].group for key, units in self.groups.items()}

    def regroup(self) -> None:
        """A unit has been formed or destroyed."""
        vars(self).pop("whereabouts", None)
        vars(self).pop("groups", None)

    @property
    def convoys(self) -> list[Convoy]:
        return [convoy for convoy in self.rear.convoys[self.faction.pk] if convoy.is_on_the_map]

    @property
    def on_order(self) -> list[Purchase]:
        return [p for p in self.rear.purchases[self.faction.pk] if p.state == PurchaseState.ORDERED]

    @property
    def network(self) -> Network:
        return self.rear.network(self.faction)

    @property
    def places(self) -> list[str]:
        """Where it keeps stores, with its main depot first."""
        if not self.rear.campaign.has_map:
            return [NO_SECTOR]
        own = [d for d in self.rear.depots.values() if d.faction_id == self.faction.pk]
        sectors = self.rear.atlas.by_key
        own.sort(key=lambda d: (not d.supplies, not sectors[d.sector].home, d.sector))
        return [depot.sector for depot in own]

    @property
    def has_depot(self) -> bool:
        return any(
            d.supplies and d.faction_id == self.faction.pk for d in self.rear.depots.values()
        )

    @property
    def store_room(self) -> Account:
        """Where windfalls go. With no depot, they wait for one."""
        places = self.places
        return self.books.depot_in(places[0]) if places else self.books.on_order

    @property
    def holders(self) -> list[Account]:
        """Everything that can hold its stores now."""
        books = self.books
        accounts = [
            books.treasury,
            *map(books.depot_in, self.places),
            *(convoy.account for convoy in self.convoys),
            *(books.of(unit) for unit in self.units if unit.is_active),
        ]
        return list({account.uuid: account for account in accounts}.values())

    @property
    def funds(self) -> int:
        return self.books.held(self.books.treasury).get(REQUISITION, 0)

    @property
    def buys_unasked(self) -> bool:
        return self.rules.automatic_purchases or self.faction.is_computer

    def stock_in(self, place: str) -> dict[str, int]:
        return self.books.held(self.books.depot_in(place))

    def needs(self, unit: Unit) -> Needs:
        return Needs(unit, self.books.held(self.books.of(unit)), self.rules)

    def is_supplied(self, sector: str) -> bool:
        return not self.rear.has_lines or sector in self.network.distances

    def is_at_a_depot(self, unit: Unit) -> bool:
        return any(len(way) == 1 for way in self.ways_to(unit.group.sector))

    def name_of(self, sector: str) -> str:
        return self.rear.atlas.name(sector) if sector else ""

    def ways_to(self, sector: str) -> tuple[Way, ...]:
        """From each of its own places that can serve a sector, nearest first."""
        if not self.rear.has_lines:
            return tuple((place,) for place in self.places)
        ways = (self.network.way_out(place, sector) for place in self.places)
        return tuple(sorted(filter(None, ways), key=len))

    def pay(self, cost: int, cause: Cause, note: str) -> None:
        self.books.move(self.books.treasury, self.books.home, {REQUISITION: cost}, cause, note)

    def buy(self, store: str, quantity: int, into: Account) -> None:
        goods = {store: quantity}
        self.pay(quantity * self.rear.price(store), Cause.PURCHASE, f"For {in_words(goods)}")
        self.books.move(self.books.home, into, goods, Cause.PURCHASE)

    def within_reach(self, sector: str, store: str) -> int:
        return sum(self.stock_in(way[0]).get(store, 0) for way in self.ways_to(sector))

    def draw(
        self, sector: str, store: str, quantity: int, cause: Cause, note: str, *, buying: bool
    ) -> bool:
        """Use up a store from the depots linked to a sector: all of it, or else none."""
        ways = self.ways_to(sector)
        short = quantity - self.within_reach(sector, store)
        if short > 0:
            if not (ways and buying and short * self.rear.price(store) <= self.funds):
                return False
            self.buy(store, short, self.books.depot_in(ways[0][0]))
        for way in ways:
            taken = min(quantity, self.stock_in(way[0]).get(store, 0))
            depot = self.books.depot_in(way[0])
            self.books.move(depot, self.books.spent, {store: taken}, cause, note)
            quantity -= taken
        return True

    def tell(self, text: str, sector: str = "", *, urgent: bool = False) -> None:
        self.rear.journal.tell(self.faction, text, sector, urgent=urgent)


def staffs_of(rear: Rear) -> list[Quartermaster]:
    return [Quartermaster(rear, faction) for faction in rear.factions]
