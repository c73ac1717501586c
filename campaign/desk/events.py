"""What will happen by itself, and needs nothing from the umpire, as far as they may know of it."""

from collections import Counter
from collections.abc import Iterator

from accounts.models import User
from campaign.desk.blockers import Desk
from campaign.logistics.models import ON_THE_MAP, Convoy
from campaign.offtable.selectors import reinforcements_seen, still_to_land
from rules.campaign.theatre.orders import OrderKind, counted

_OFF_TABLE = (OrderKind.SUPPORT, OrderKind.RECON)


def pending_events(desk: Desk, user: User) -> list[str]:
    events = []
    if desk.takes_orders:
        events += [desk.about(row) for row in desk.orders_seen if row.kind in _OFF_TABLE]
    if desk.has_clock:
        events += [*_convoys(desk), *_reinforcements(desk, user)]
    if desk.campaign.is_running and desk.turn.rules != desk.campaign.rules:
        events.append(f"The rules change from turn {desk.turn.number + 1}")
    return events


def _convoys(desk: Desk) -> Iterator[str]:
    convoys = Convoy.objects.filter(
        faction__campaign=desk.campaign, faction__key__in=desk.standing.sides, state__in=ON_THE_MAP
    )
    for faction, count in Counter(convoys.values_list("faction__name", flat=True)).items():
        yield f"{faction} has {counted(count, 'convoy')} on the road"


def _reinforcements(desk: Desk, user: User) -> Iterator[str]:
    coming = still_to_land(reinforcements_seen(desk.turn, desk.standing, user))
    for each in coming.prefetch_related(None):
        turn = max(each.from_turn, desk.turn.number + 1)
        yield f"{each} may land for {each.faction} from turn {turn}"
