"""Groups of artillery and aircraft: they follow the line, and fire for it."""

from functools import partial

from rules.campaign.strategy import defence
from rules.campaign.strategy.staff import Staff
from rules.campaign.theatre.board import Group
from rules.campaign.theatre.orders import Order, OrderKind

EXPOSED = 1.5  # the odds against, at which guns do not stay


def fire_or_follow(staff: Staff) -> None:
    """The line has its orders by now, so the guns know who will be covering them."""
    line = {group.key for group in staff.line()}
    for group in staff.free():
        if group.key not in line and not _fire(staff, group) and not _follow(staff, group):
            _wait(staff, group)


def _fire(staff: Staff, group: Group) -> bool:
    """In aid of an attack if there is one in range, or else at whatever has been sighted."""
    if not staff.briefing.condition(group).shells:
        return False
    near = staff.enemies_near(group)
    if attacked := [sector for sector in staff.attacked if sector in near]:
        return staff.give(group, Order(OrderKind.SUPPORT, target=attacked[0]))
    if not near or _is_exposed(staff, group):
        return False
    target = next((sector for sector in near if sector in staff.watched), None)
    if target is None:
        return staff.scout(group, near[0])
    last_shells = staff.briefing.condition(group).shells <= group.elements
    return staff.give(group, Order(OrderKind.SUPPORT, target=target, shoot_and_scoot=last_shells))


def _follow(staff: Staff, group: Group) -> bool:
    """To where most of the line is going, short of any battle."""
    estimate = staff.estimate
    held = {s: strength for s, strength in staff.bound_for.items() if strength}
    for waiting in staff.line():
        held[waiting.sector] = held.get(waiting.sector, 0) + staff.briefing.strength(waiting)
    goal = max(sorted(held), key=lambda s: held[s] * (1 + bool(estimate.threat(s))), default=None)
    return goal is not None and staff.step(group, partial(estimate.apart, goal), most=EXPOSED)


def _wait(staff: Staff, group: Group) -> None:
    if _is_exposed(staff, group) and defence.be_ready_to_leave(staff, group):
        return
    staff.give(group, Order(OrderKind.SUPPORT))


def _is_exposed(staff: Staff, group: Group) -> bool:
    return staff.odds_against(group, group.sector) >= EXPOSED
