"""The computer's part in a turn. It acts through the same services as a player does."""

from collections.abc import Collection, Mapping
from uuid import UUID

from campaign.forces.models import Unit
from campaign.logistics.models import PurchaseKind
from campaign.logistics.purchases import MOST_LINES, Wanted, purchases_make
from campaign.strategy.briefings import briefings_of
from campaign.strategy.services import is_playing_out
from campaign.theatre.groups import group_split, groups_merge
from campaign.theatre.models import GivenOrder
from campaign.theatre.orders import computer_orders_give
from campaign.theatre.proceedings import Proceedings
from campaign.theatre.rosters import groups_on_map
from campaign.theatre.work import phase_enter
from campaign.war.models import Faction, Phase, Turn
from rules.campaign import strategy
from rules.campaign.strategy import Briefing, Merge, NewDepot, NewUnit, Split
from rules.campaign.theatre.orders import Order
from rules.forces.names import call_sign


def computer_takes_its_turn(proceedings: Proceedings) -> None:
    """As a turn opens. After a rollback it decides afresh, but leaves a person's orders alone."""
    turn = proceedings.turn
    if computers := [faction for faction in proceedings.factions.values() if faction.is_computer]:
        _play(proceedings, computers)
    if turn.phase == Phase.ORDERS and is_playing_out(turn):
        phase_enter(turn, Phase.MOVEMENT)


def computer_stands_in(proceedings: Proceedings) -> None:
    """For a faction that was handed to the computer after the turn had opened (CA-36)."""
    turn = proceedings.turn
    if computers := [faction for faction in proceedings.factions.values() if faction.is_computer]:
        planned = set(turn.orders.filter(by=None).values_list("group__force__faction", flat=True))
        fielded = {group.faction for group in proceedings.board.fielded}
        if late := [f for f in computers if f.pk not in planned and f.key in fielded]:
            _play(proceedings, late)


def _play(proceedings: Proceedings, factions: list[Faction]) -> None:
    turn, keys = proceedings.turn, [faction.key for faction in factions]
    proceedings.save()
    given = turn.orders.filter(status=GivenOrder.Status.IN_FORCE, by__isnull=False)
    spoken_for = set(given.values_list("group__key", flat=True))
    briefings = briefings_of(turn, keys)
    if sum(_regroup(turn, briefing, spoken_for) for briefing in briefings.values()):
        briefings = briefings_of(turn, keys)
    orders: dict[str, Order] = {}
    for faction in factions:
        own = strategy.orders_for(briefings[faction.key])
        _buy(faction, briefings[faction.key], own)
        orders |= {key: order for key, order in own.items() if key not in spoken_for}
    computer_orders_give(turn, orders)


def _regroup(turn: Turn, briefing: Briefing, spoken_for: Collection[str]) -> int:
    changes = [each for each in strategy.regroupings(briefing) if each.group not in spoken_for]
    groups = groups_on_map(turn.campaign)
    for change in changes:
        match change:
            case Merge(group, into):
                groups_merge(turn, groups.get(key=group), groups.get(key=into))
            case Split(_, units):
                rows = list(Unit.objects.filter(uuid__in=[unit.uuid for unit in units]))
                taken = groups.filter(force__faction__key=briefing.faction)
                name = _group_name(units[0].name, [group.name for group in taken])
                group_split(turn, rows, name)
    return len(changes)


def _group_name(first_unit: str, taken: Collection[str]) -> str:
    stem = f"{call_sign(first_unit)[:60]} Group"
    names = (stem, *(f"{stem} {number}" for number in range(2, len(taken) + 2)))
    return next(name for name in names if name.casefold() not in map(str.casefold, taken))


def _buy(faction: Faction, briefing: Briefing, orders: Mapping[str, Order]) -> None:
    """What the quartermaster refuses, it goes without."""
    if bought := strategy.purchases_for(briefing, orders)[:MOST_LINES]:
        purchases_make(faction, [_line(each) for each in bought])


def _line(bought: NewUnit | NewDepot) -> Wanted:
    if isinstance(bought, NewDepot):
        return Wanted(PurchaseKind.DEPOT, sector=bought.sector)
    return Wanted(PurchaseKind.UNIT, bought.quantity, design=UUID(bought.design))
