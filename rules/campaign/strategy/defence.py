"""Keeping what it has: its troops, its depots, its supply and its objectives."""

from functools import partial

from rules.campaign.strategy.briefing import is_gun_line
from rules.campaign.strategy.staff import HOPELESS, Staff
from rules.campaign.theatre.board import Group
from rules.campaign.theatre.orders import HOLD, Order, OrderKind

REFIT = Order(OrderKind.REFIT)
WORN = 0.7  # the readiness below which a group needs a rest
WRECKED = 0.25  # or its wrecks, against what it has fit
ALARM = 2  # an enemy this many routes from a depot is a danger to it
MINEFIELDS = 2
WORKS_FUNDS = 400  # with this much in hand it can spare a strongpoint


def stand_down(staff: Staff) -> None:
    """Groups that can do nothing else."""
    for group in staff.free():
        if group.locked:
            staff.give(group, HOLD)
        elif not group.units:
            staff.give(group, REFIT)


def guard_depots(staff: Staff) -> None:
    """The nearest group goes back to a depot if no other is nearer to it than the enemy."""
    estimate = staff.estimate
    for depot in staff.briefing.depots:
        to_depot = partial(estimate.apart, depot)
        danger = min(map(to_depot, estimate.enemy), default=ALARM + 1)
        line = [group for group in staff.line() if not staff.board.is_small(group)]
        guard = min(line, key=lambda group: to_depot(group.sector), default=None)
        if guard is None or danger > ALARM or (danger > 1 and to_depot(guard.sector) < danger):
            continue
        if guard.sector != depot:
            staff.step(guard, to_depot, most=float("inf"))
        elif estimate.threat(depot) * HOPELESS > staff.briefing.strength(guard):
            dig_in(staff, guard)


def rest(staff: Staff) -> None:
    """A worn group refits in supply, and first leaves the front if it is outmatched there."""
    for group in staff.free():
        condition, sector = staff.briefing.condition(group), group.sector
        if condition.readiness >= WORN and condition.wrecks <= WRECKED * group.points:
            continue
        if staff.odds_against(group, sector) >= 1:
            staff.step(group, lambda s: staff.estimate.threat(s) + staff.from_supply(s))
        elif sector in staff.briefing.supplied:
            staff.give(group, REFIT)


def regain_supply(staff: Staff) -> None:
    for group in staff.free():
        if group.sector not in staff.briefing.supplied:
            staff.step(group, staff.from_supply, most=float("inf"))


def withdraw(staff: Staff) -> None:
    """Where a fight would be hopeless, every group is ready to leave."""
    for group in staff.line():
        if staff.odds_against(group, group.sector) >= HOPELESS:
            be_ready_to_leave(staff, group)


def be_ready_to_leave(staff: Staff, group: Group) -> bool:
    estimate = staff.estimate
    clear = [s for s in staff.board.atlas.exits(group.sector) if s not in estimate.enemy]
    clear.sort(key=lambda s: (estimate.is_hostile(s), staff.from_supply(s), estimate.threat(s)))
    return any(staff.give(group, Order(OrderKind.WITHDRAW, (refuge,))) for refuge in clear)


def hold_objectives(staff: Staff) -> None:
    """One group stays on each objective that the enemy could walk into."""
    for group in staff.line():
        sector = group.sector
        wanted = staff.board.atlas.by_key[sector].objective and staff.enemies_near(group)
        if wanted and not staff.bound_for[sector] and not staff.board.is_small(group):
            dig_in(staff, group)


def dig_in(staff: Staff, group: Group) -> None:
    """Engineers prepare for an attack. A group with nothing to guard marches to the guns."""
    threatened = bool(staff.enemies_near(group))
    works = staff.board.settings.most_works if threatened and group.engineers else 0
    mines = min(works, MINEFIELDS)
    order = Order(
        march_to_guns=staff.board.settings.march_to_guns and not is_gun_line(group),
        mines=mines,
        fortifications=min(works - mines, int(staff.briefing.funds >= WORKS_FUNDS)),
    )
    staff.give(group, order)
