"""Convoys and raids, as a step of the turn (CA-18, CA-20)."""

from collections import defaultdict

from campaign.logistics import phases
from campaign.theatre.models import Clash, GivenOrder
from campaign.theatre.proceedings import Proceedings
from rules.campaign.theatre.contact import Fight, Party
from rules.campaign.theatre.orders import OrderKind


def convoys_and_raids(proceedings: Proceedings) -> None:
    """A group that has a fight of its own neither raids nor escorts."""
    turn, board = proceedings.turn, proceedings.board
    busy = {key for fight in proceedings.fights() for key in fight.groups}
    free = {group.key for group in board.fielded if not group.locked and group.key not in busy}
    raids = [
        phases.Raid(key, (order.route[0], order.route[1]))
        for key, order in proceedings.ordered_to(OrderKind.RAID).items()
        if key in free
    ]
    escorts = free.intersection(proceedings.ordered_to(OrderKind.HOLD, OrderKind.SUPPORT))
    played = turn.orders.filter(status=GivenOrder.Status.IN_FORCE, as_battle=True)
    as_battles = set(played.values_list("group__key", flat=True))
    raiders = defaultdict(list)
    for ambush in phases.convoys_move(turn, raids, escorts, as_battles=as_battles):
        raiders[ambush.escort].append(ambush.raiders)
    for number, (escort, groups) in enumerate(sorted(raiders.items()), 1):
        _ambush(proceedings, number, escort, sorted(groups))


def _ambush(proceedings: Proceedings, number: int, escort: str, raiders: list[str]) -> None:
    """An escort fights once, against the strongest raiders and their friends."""
    board, turn = proceedings.board, proceedings.turn
    side = board.side_of(max((board.groups[key] for key in raiders), key=lambda g: g.points))
    together = tuple(key for key in raiders if board.side_of(board.groups[key]) == side)
    for key in raiders:
        if key not in together:
            phases.ambush_settle(turn, key, won=False)
    guard = board.groups[escort]
    parties = Party(side=side, groups=together), Party(side=board.side_of(guard), groups=(escort,))
    clash = Clash(turn=turn, key=f"{turn.number}/ambush-{number}", raiders=list(together))
    clash.set_fight(Fight(sector=guard.sector, queue=parties))
    clash.save()
