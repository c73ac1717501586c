"""Reading a faction's stores."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db.models import QuerySet, Sum

from accounts.models import User
from campaign.logistics import depots
from campaign.logistics.catalogue import stores_on_sale
from campaign.logistics.models import (
    OUTSIDE,
    Account,
    AccountKind,
    Cause,
    Holding,
    LedgerEntry,
    Purchase,
)
from campaign.logistics.needs import Needs, Quote
from campaign.logistics.outlook import Outlook, Shortage, outlook_of
from campaign.logistics.picture import ConvoyMark, convoy_mark
from campaign.logistics.quartermaster import Quartermaster
from campaign.logistics.rear import Rear
from campaign.logistics.repairs import Delay
from campaign.war.models import Faction
from campaign.war.turns import current_turn
from rules.campaign import stores
from rules.campaign.supply import turns_along


@dataclass(frozen=True)
class Shelf:
    """One store, over all the depots."""

    store: str
    quantity: int
    wanted: int  # by all the units together
    price: int
    on_the_road: int = 0
    on_order: int = 0
    on_sale: bool = True

    @property
    def label(self) -> str:
        return stores.store_label(self.store)

    @property
    def is_short(self) -> bool:
        return self.wanted > self.quantity + self.on_the_road + self.on_order


@dataclass(frozen=True)
class Place:
    sector: str
    name: str
    stock: dict[str, int]
    supplies: bool = True

    @property
    def manifest(self) -> str:
        return stores.in_words(dict(sorted(self.stock.items())))


@dataclass(frozen=True)
class Repair(Quote):
    delay: Delay | None  # why the next upkeep will not make it

    @property
    def can_be_hurried(self) -> bool:
        curable = (Delay.OWN_ORDER, Delay.NO_SPARES, Delay.NO_REPLACEMENTS)
        return self.delay in curable and not self.element.repair_asked


@dataclass
class UnitSupply:
    """A unit's needs now, with what lies ahead of it."""

    needs: Needs
    where: str
    supplied: bool
    at_a_depot: bool
    ordered: set[int]  # the lost elements whose replacements are on order
    shortages: list[Shortage] = field(default_factory=list)
    will_go_hungry: bool = False
    repairs: list[Repair] = field(default_factory=list)

    @property
    def vacancies(self) -> list[Quote]:
        return [quote for quote in self.needs.vacancies if quote.element.pk not in self.ordered]

    @property
    def dilutions(self) -> dict[str, int]:
        return self.needs.dilutions_after(len(self.ordered))

    @property
    def runs_out(self) -> bool:
        return self.will_go_hungry or any(not shortage.left for shortage in self.shortages)

    @property
    def urgency(self) -> tuple[bool, ...]:
        return self.runs_out, bool(self.shortages), bool(self.repairs), bool(self.vacancies)


@dataclass(frozen=True)
class Supply:
    requisition: int
    shelves: list[Shelf]
    places: list[Place]
    cards: list[UnitSupply]
    convoys: list[ConvoyMark]
    on_order: list[Purchase]
    free_sites: list[tuple[str, str]]  # for a faction with no depot
    outlook: Outlook

    @property
    def units(self) -> list[Needs]:
        return [card.needs for card in self.cards]

    @property
    def income(self) -> int:
        return sum(self.outlook.income.values())


def staff_to_read(faction: Faction, by: User | None = None) -> Quartermaster:
    """As things now stand. It holds no lock, and must not be saved."""
    return Quartermaster(Rear(current_turn(faction.campaign), faction, by=by), faction)


def supply_of(faction: Faction) -> Supply:
    staff = staff_to_read(faction)
    if faction.campaign.is_mustering:
        return Supply(0, [], [], [], [], [], [], Outlook())
    ordered = {purchase.element_id for purchase in staff.on_order}
    cards = [
        UnitSupply(
            staff.needs(unit),
            staff.name_of(unit.group.sector) if unit.is_active else "",
            staff.is_supplied(unit.group.sector),
            staff.is_at_a_depot(unit),
            {element.pk for element in unit.establishment if element.pk in ordered},
        )
        for unit in staff.units
    ]
    is_homeless = faction.campaign.has_map and not staff.has_depot
    supply = Supply(
        staff.funds,
        shelves_of(staff),
        places_of(staff),
        cards,
        [convoy_mark(staff, convoy) for convoy in staff.convoys],
        staff.on_order,
        sites_of(staff) if is_homeless else [],
        outlook_of(staff) if faction.campaign.is_running else Outlook(),
    )
    for card in cards:
        pk, delays = card.needs.unit.pk, supply.outlook.delays
        card.shortages = supply.outlook.shortages.get(pk, [])
        card.will_go_hungry = pk in supply.outlook.hungry
        card.repairs = [
            Repair(q.element, q.cost, delays.get(q.element.pk)) for q in card.needs.repairs
        ]
    return supply


def places_of(staff: Quartermaster) -> list[Place]:
    return [
        Place(
            place,
            staff.name_of(place),
            {s: n for s, n in staff.stock_in(place).items() if s != stores.REQUISITION},
            not place or staff.rear.depots[place].supplies,
        )
        for place in staff.places
    ]


def sites_of(staff: Quartermaster) -> list[tuple[str, str]]:
    """The key and name of each sector where it could have a new depot."""
    sites = depots.sites(staff) if staff.rear.campaign.has_map else []
    return [(site, staff.name_of(site)) for site in sites]


def destinations_from(staff: Quartermaster, origin: str) -> list[tuple[str, str]]:
    """The groups and depots that a convoy could reach, and how long it would take."""
    goals = [
        *((f"group:{key}", u[0].group.name, u[0].group.sector) for key, u in staff.groups.items()),
        *((f"depot:{p}", f"{staff.name_of(p)} depot", p) for p in staff.places if p != origin),
    ]
    found = []
    for key, name, sector in goals:
        if way := staff.network.way_out(origin, sector):
            turns = max(1, turns_along(way, staff.rules))
            found.append((key, f"{name}, {turns} turn{'s' * (turns > 1)} away"))
    return found


def shelves_of(staff: Quartermaster) -> list[Shelf]:
    stocked, wanted, moving = Counter[str](), Counter[str](), Counter[str]()
    for place in places_of(staff):
        stocked.update(place.stock)
    for needs in map(staff.needs, staff.units):
        wanted.update(needs.lacking)
        for repair in needs.repairs:
            wanted[repair.store] += repair.cost
    for convoy in staff.convoys:
        moving.update(staff.books.held(convoy.account))
    on_sale, ordered = stores_on_sale(staff), staff.books.held(staff.books.on_order)
    return [
        Shelf(
            store,
            stocked[store],
            wanted[store],
            staff.rear.price(store),
            moving[store],
            ordered.get(store, 0),
            store in on_sale,
        )
        for store in dict.fromkeys([*on_sale, *sorted(stocked)])
    ]


def holders_of(faction: Faction) -> list[Account]:
    """The accounts whose stores the umpire can set: treasury, depots, convoys and units."""
    return [account for account in staff_to_read(faction).holders if account.pk]


def ledger_of(faction: Faction, store: str = "") -> QuerySet[LedgerEntry]:
    """Newest first, with what rollbacks undid."""
    entries = LedgerEntry.objects.filter(source__faction=faction)
    return (
        (entries.filter(store=store) if store else entries)
        .select_related("turn", "by", "source__unit", "target__unit")
        .defer("turn__checkpoint", "turn__settings")
        .order_by("-id")
    )


def stores_moved(faction: Faction) -> list[str]:
    """Every store that the faction has ever had."""
    outside = LedgerEntry.objects.filter(source__faction=faction, source__kind__in=OUTSIDE)
    return sorted(outside.order_by().values_list("store", flat=True).distinct())


@dataclass(frozen=True)
class Flow:
    source: str
    target: str
    why: str
    quantity: int


@dataclass(frozen=True)
class Statement:
    """Where one store came from and went. What came in, less what went out, is what is held."""

    store: str
    came_in: list[Flow]
    moved: list[Flow]
    went_out: list[Flow]
    held: list[tuple[str, int]]

    @property
    def label(self) -> str:
        return stores.store_label(self.store)

    @property
    def total_in(self) -> int:
        return sum(flow.quantity for flow in self.came_in)

    @property
    def total_out(self) -> int:
        return sum(flow.quantity for flow in self.went_out)

    @property
    def total_held(self) -> int:
        return sum(quantity for _, quantity in self.held)


def statement_of(faction: Faction, store: str) -> Statement:
    """Over the whole war, without what rollbacks undid. Convoys are summed, but for raids."""
    standing = LedgerEntry.objects.filter(
        source__faction=faction, store=store, reverses=None, turn__abandoned=False
    )
    ends = [f"{end}__{part}" for end in ("source", "target") for part in _NAMING]
    totals = Counter[tuple[str, str, str, str, str]]()
    for row in standing.order_by().values_list("cause", *ends).annotate(Sum("quantity")):
        cause, is_summed = Cause(row[0]), row[0] not in (Cause.RAID, Cause.OVERRUN, Cause.CAPTURE)
        source, target = _named(row[1:4], is_summed), _named(row[4:7], is_summed)
        totals[row[1], row[4], source, target, str(cause.label)] += row[7]
    statement = Statement(store, [], [], [], _held(faction, store))
    for (out_of, into, source, target, why), quantity in totals.most_common():
        flows = statement.went_out if into in OUTSIDE else statement.moved
        flows = statement.came_in if out_of in OUTSIDE else flows
        flows.append(Flow(source, target, why, quantity))
    return statement


_NAMING = ("kind", "name", "unit__name")


def _named(account: Sequence[str], is_summed: bool) -> str:
    kind, name, unit = account
    if kind == AccountKind.CONVOY and is_summed:
        return "Convoys"
    return unit or name or str(AccountKind(kind).label)


def _held(faction: Faction, store: str) -> list[tuple[str, int]]:
    holdings = Holding.objects.filter(account__faction=faction, store=store, quantity__gt=0)
    ordered = holdings.select_related("account__unit").order_by("-quantity", "account")
    return [(str(holding.account), holding.quantity) for holding in ordered]
