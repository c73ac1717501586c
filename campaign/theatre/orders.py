"""Giving orders (CA-2). Callers check that the person may command the faction."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from msgspec.structs import replace

from accounts.models import User
from campaign.bulletins.telling import umpires_tell
from campaign.forces.models import CombatGroup
from campaign.history.models import Bulletin, Heading
from campaign.logistics import phases
from campaign.logistics.outlook import Intention
from campaign.theatre.boards import board_of
from campaign.theatre.models import GivenOrder, Situation, StandingOrder
from campaign.theatre.rosters import groups_on_map
from campaign.theatre.work import turn_lock
from campaign.theatre.works import strongpoint_of
from campaign.war.models import Faction, Phase, Schedule, Turn
from campaign.war.schedules import schedule_of
from core.errors import RefusedError
from notices.services import notices_withdraw
from rules.campaign.theatre.board import Board, Group
from rules.campaign.theatre.orders import (
    HOLD,
    Fault,
    Order,
    OrderKind,
    counted,
    fault_in,
    standing_fault,
)

Status = GivenOrder.Status


@dataclass(frozen=True)
class Cost:
    fuel: int  # loads, for the whole group
    routes_left: int | None  # that it will still have fuel for; None is no limit
    in_supply: bool  # where it ends up, as things stand
    requisition: int  # paid only if it is attacked
    warnings: tuple[str, ...]


def order_give(
    turn: Turn, faction: Faction, group: str, order: Order, *, by: User | None
) -> GivenOrder:
    """After the deadline it is kept as a request: look at the result's `status`."""
    return orders_give(turn, faction, {group: order}, by=by)[0]


@transaction.atomic
def orders_give(
    turn: Turn, faction: Faction, orders: Mapping[str, Order], *, by: User | None
) -> list[GivenOrder]:
    """All of them or none, by the groups' keys. With nobody `by`, they are the computer's."""
    turn = turn_lock(turn)
    board = _board_for_orders(turn)
    for key, order in orders.items():
        _require_possible(fault_in, order, _own(board, faction, key), board)
    late = turn.is_resolved or (by is not None and _is_late(turn))
    status = Status.REQUESTED if late else Status.IN_FORCE
    rows = dict(
        groups_on_map(turn.campaign).filter(force__faction=faction).values_list("key", "pk")
    )
    turn.orders.filter(group__in=[rows[key] for key in orders], status=status).delete()
    if late and orders:
        notice = f"turn:{turn.uuid}:late:{faction.key}"
        notices_withdraw(notice)
        umpires_tell(turn.campaign, notice, "A late order is waiting for your answer")
    return GivenOrder.objects.bulk_create(
        GivenOrder(
            turn=turn,
            group_id=rows[key],
            status=status,
            by=by,
            was_late=late,
            enemy_orders_seen=turn.revealed,
            **GivenOrder.of(order),
        )
        for key, order in orders.items()
    )


def computer_orders_give(turn: Turn, orders: Mapping[str, Order]) -> None:
    """For any factions at once. They are checked as the turn resolves. Callers hold the lock."""
    rows = dict(groups_on_map(turn.campaign).values_list("key", "pk"))
    turn.orders.filter(group__in=[rows[key] for key in orders], status=Status.IN_FORCE).delete()
    GivenOrder.objects.bulk_create(
        GivenOrder(turn=turn, group_id=rows[key], status=Status.IN_FORCE, **GivenOrder.of(order))
        for key, order in orders.items()
    )


@transaction.atomic
def order_cancel(turn: Turn, faction: Faction, group: str) -> None:
    """Leave the group to its standing order. After the deadline, only a request can go."""
    turn = turn_lock(turn)
    orders = turn.orders.filter(group__force__faction=faction, group__key=group)
    withdrawn, _ = orders.filter(status=Status.REQUESTED).delete()
    given = orders.filter(status=Status.IN_FORCE)
    if not _is_late(turn):
        given.delete()
    elif given.exists() and not withdrawn:
        message = "Orders have closed. Give another, and it will go to the umpire as a request."
        raise RefusedError("orders_closed", message, status=409)


@transaction.atomic
def standing_order_set(turn: Turn, faction: Faction, group: str, order: Order) -> None:
    """It counts for this turn too, so it cannot be changed between the deadline and movement."""
    _standing_order_keep(turn_lock(turn), faction, group, order)


@transaction.atomic
def order_repeat(turn: Turn, faction: Faction, group: str, order: Order) -> None:
    """Make it the standing order, in place of any that the group has for a turn still open."""
    turn = turn_lock(turn)
    row = _standing_order_keep(turn, faction, group, order)
    if not turn.is_resolved:
        turn.orders.filter(group=row, status__in=[Status.REQUESTED, Status.IN_FORCE]).delete()


def _standing_order_keep(turn: Turn, faction: Faction, group: str, order: Order) -> CombatGroup:
    if not turn.is_resolved and _is_late(turn):
        message = "Orders have closed. Standing orders can be changed once the groups have moved."
        raise RefusedError("orders_closed", message, status=409)
    board = board_of(turn, turn.campaign.factions.all())
    unlocked = replace(_own(board, faction, group), locked=False)
    _require_possible(standing_fault, order, unlocked, replace(board, closed=frozenset()))
    row, columns = groups_on_map(turn.campaign).get(key=group), StandingOrder.of(order)
    StandingOrder.objects.bulk_create(
        [StandingOrder(group=row, **columns)],
        update_conflicts=True,
        unique_fields=["group"],
        update_fields=list(columns),
    )
    return row


def order_cost(turn: Turn, faction: Faction, group: str, order: Order) -> Cost:
    """What following it would take. It refuses just as giving it would."""
    board = _board_for_orders(turn)
    own = _own(board, faction, group)
    _require_possible(fault_in, order, own, board)
    return cost_of(turn, order, own, board, phases.supply_distances(turn).get(faction.key, {}))


def cost_of(turn: Turn, order: Order, own: Group, board: Board, supplied: Collection[str]) -> Cost:
    """Of an order that is possible, with no query."""
    routes, sector = len(order.path), (own.sector, *order.path)[-1]
    left = None if own.fuel is None else own.fuel - routes
    in_supply = sector in supplied
    strongpoint = strongpoint_of(turn.campaign.workshop) if order.fortifications else None
    requisition = order.fortifications * strongpoint.points if strongpoint else 0
    fuel = routes * own.burners * turn.rules.fuel_a_route if own.fuel is not None else 0
    warnings = (
        routes and left == 0 and f"{own.name} will have no fuel to go further.",
        not in_supply and f"{board.atlas.name(sector)} is out of supply.",
        not in_supply and order.kind is OrderKind.REFIT and "Wrecks are rebuilt only in supply.",
        requisition and f"If it is attacked, its strongpoints cost {requisition:,} requisition.",
        order.mines
        and f"If it is attacked, it lays up to {counted(order.mines, 'load')} of mines.",
    )
    return Cost(fuel, left, in_supply, requisition, tuple(str(each) for each in warnings if each))


def requests_of(turn: Turn) -> QuerySet[GivenOrder]:
    """Late orders that wait for the umpire. An umpire who plays may not see what they say."""
    return turn.orders.filter(status=Status.REQUESTED).select_related("group__force__faction", "by")


@transaction.atomic
def request_decide(request: GivenOrder, *, accept: bool, reason: str = "") -> None:
    """The umpire's answer to a late order. Answering again changes nothing."""
    turn = turn_lock(request.turn)
    if not (waiting := requests_of(turn).filter(pk=request.pk).first()):
        return
    if accept and turn.is_resolved:
        message = "The groups have already moved. Roll the turn back to let this order count."
        raise RefusedError("already_resolved", message, status=409)
    if accept:
        turn.orders.filter(group=waiting.group, status=Status.IN_FORCE).update(
            status=Status.REPLACED
        )
    waiting.status = request.status = Status.IN_FORCE if accept else Status.REFUSED
    waiting.save(update_fields=["status"])
    faction, answer = waiting.group.force.faction, "accepted" if accept else "refused"
    text = f"The umpire {answer} the late order for {waiting.group}. {reason}".strip()
    Bulletin.objects.create(turn=turn, faction=faction, heading=Heading.UMPIRE, text=text)
    if accept:
        when = "after" if waiting.enemy_orders_seen else "before"
        text = (
            f"The umpire accepted a late order from {faction}, given {when} the others were seen."
        )
        Bulletin.objects.create(turn=turn, heading=Heading.UMPIRE, text=text)


@transaction.atomic
def raid_play_as_battle(turn: Turn, group: str, *, played: bool = True) -> None:
    """The umpire has a raid played out, if it finds an escorted convoy (CA-20)."""
    turn = turn_lock(turn)
    order = orders_in_force(turn).get(group, HOLD)
    if turn.is_resolved or order.kind is not OrderKind.RAID:
        raise RefusedError("no_raid", "That group has no raid still to make.", "group", status=409)
    turn.orders.update_or_create(
        group=groups_on_map(turn.campaign).get(key=group),
        status=Status.IN_FORCE,
        defaults={"as_battle": played, **GivenOrder.of(order)},
    )


def orders_in_force(turn: Turn, faction: Faction | None = None) -> dict[str, Order]:
    """By group: the order given for this turn, or else its standing order."""
    groups = groups_on_map(turn.campaign)
    groups = groups.filter(force__faction=faction) if faction else groups
    standing = StandingOrder.objects.filter(group__in=groups).select_related("group")
    given = turn.orders.filter(status=Status.IN_FORCE, group__in=groups).select_related("group")
    usual = {row.group.key: row.order for row in standing}
    return usual | {row.group.key: row.order for row in given}


def intentions_of(turn: Turn, faction: Faction) -> dict[str, Intention]:
    """What the quartermaster's forecast should allow for."""
    if not turn.campaign.has_map:
        return {}
    return {
        key: Intention(len(path), path[-1] if path else "", order.kind is OrderKind.REFIT)
        for key, order in orders_in_force(turn, faction).items()
        for path in [order.path if order.kind is OrderKind.MOVE and not turn.is_resolved else ()]
    }


def _is_late(turn: Turn) -> bool:
    return is_late(turn, schedule_of(turn.campaign))


def is_late(turn: Turn, schedule: Schedule) -> bool:
    """The deadline holds to the second, whenever its job runs."""
    if turn.phase != Phase.ORDERS:
        return True
    has_passed = turn.orders_due is not None and timezone.now() >= turn.orders_due
    return has_passed and not schedule.paused


def _board_for_orders(turn: Turn) -> Board:
    """An order that comes after the groups have moved is for where they were."""
    board = board_of(turn, turn.campaign.factions.all(), fuel=not turn.is_resolved)
    if not turn.is_resolved:
        return board
    before = {
        key: replace(board.groups[key], sector=conduct.march.trail[0], locked=False)
        for key, conduct in Situation.objects.get(turn=turn).conduct.items()
        if conduct.march and key in board.groups
    }
    return replace(board, groups={**board.groups, **before}, closed=frozenset())


def _own(board: Board, faction: Faction, key: str) -> Group:
    group = board.groups.get(key)
    if group is None or group.faction != faction.key:
        message = f"{faction} has no such group on the map."
        raise RefusedError("no_such_group", message, "group", status=404)
    return group


def _require_possible(
    check: Callable[[Order, Group, Board], Fault | None], order: Order, group: Group, board: Board
) -> None:
    if fault := check(order, group, board):
        raise RefusedError("impossible_order", fault.reason, fault.field)
