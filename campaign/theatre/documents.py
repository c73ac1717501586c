"""What the API says of a war on a map. Each is made only from what its reader knows."""

from datetime import datetime
from uuid import UUID

from msgspec import Struct

from campaign.logistics.picture import SupplyPicture
from campaign.theatre.drafting import Options
from campaign.theatre.knowledge import KnownWar
from campaign.theatre.models import Conduct
from campaign.theatre.orders import Cost
from campaign.theatre.standings import standings_in
from campaign.theatre.viewing import Viewing
from campaign.theatre.work import deadline_of
from rules.campaign.atlas import Atlas
from rules.campaign.theatre.board import Group
from rules.campaign.theatre.fog import Sighting
from rules.campaign.theatre.orders import HOLD, Order, OrderKind, order_in_words


class MapTurn(Struct):
    uuid: UUID
    number: int
    line: int
    abandoned: bool
    phase: str
    deadline: datetime | None
    paused: str


class MapFaction(Struct):
    key: str
    name: str
    number: int
    alliance: str
    victory_points: int
    sectors: int
    objectives: int
    is_out: bool
    awaited: list[str]


class MapBattle(Struct):
    uuid: UUID
    engagement: UUID
    title: str
    sector: str
    status: str
    sides: dict[str, list[str]]
    outcomes: dict[str, str]


class GroupOrders(Struct):
    group: str
    given: Order | None
    requested: Order | None
    standing: Order
    conduct: Conduct | None


class FactionSupply(Struct):
    faction: str
    picture: SupplyPicture


class KnownMap(Struct):
    cursor: str
    turn: MapTurn
    atlas: Atlas
    factions: list[MapFaction]
    control: dict[str, str]
    groups: list[Group]
    orders: list[GroupOrders]
    sightings: list[Sighting]
    battles: list[MapBattle]
    supply: list[FactionSupply]


class OrderCost(Struct):
    fuel: int
    routes_left: int | None
    in_supply: bool
    requisition: int
    warnings: tuple[str, ...]


class PossibleOrder(Struct):
    order: Order
    words: str
    cost: OrderCost


class KindOfOrder(Struct):
    kind: OrderKind
    obstacle: str
    orders: list[PossibleOrder]


class GroupOptions(Struct):
    group: Group
    kinds: list[KindOfOrder]


def known_map(viewing: Viewing) -> KnownMap:
    war, turn = viewing.war, viewing.turn
    deadline, paused = deadline_of(turn) if viewing.is_live else None, viewing.schedule.paused
    is_open = viewing.is_live and not turn.is_resolved
    return KnownMap(
        cursor=viewing.cursor,
        turn=MapTurn(
            turn.uuid, turn.number, turn.timeline, turn.abandoned, turn.phase, deadline, paused
        ),
        atlas=war.board.atlas,
        factions=[
            MapFaction(
                *(row.faction.key, row.faction.name, row.faction.number, row.faction.alliance),
                *(row.victory_points, row.sectors, row.objectives, row.is_out),
                awaited=[player.name for player in row.awaited if is_open],
            )
            for row in standings_in(war)
        ],
        control=dict(war.board.control),
        groups=list(war.board.groups.values()),
        orders=[_orders(war, key) for key, g in war.board.groups.items() if g.faction in war.own],
        sightings=war.sightings,
        battles=[
            MapBattle(b.uuid, b.engagement, b.title, b.sector, b.status, b.sides, b.outcomes)
            for b in war.battles
        ],
        supply=[FactionSupply(key, picture) for key, picture in war.supply.items()],
    )


def group_options(options: Options) -> GroupOptions:
    def possible(kind: OrderKind) -> list[PossibleOrder]:
        orders = [Order(kind), *(choice.order for choice in options.choices(kind))]
        return [
            PossibleOrder(o, order_in_words(o, options.board.atlas), order_cost(options.cost(o)))
            for o in orders
            if not options.fault(o)
        ]

    kinds = [KindOfOrder(kind, options.obstacle(kind), possible(kind)) for kind in options.kinds]
    return GroupOptions(options.group, kinds)


def order_cost(cost: Cost) -> OrderCost:
    return OrderCost(cost.fuel, cost.routes_left, cost.in_supply, cost.requisition, cost.warnings)


def _orders(war: KnownWar, key: str) -> GroupOrders:
    standing = war.standing_orders.get(key, HOLD)
    given, requested = war.orders.get(key), war.requests.get(key)
    return GroupOrders(key, given, requested, standing, war.conduct.get(key))
