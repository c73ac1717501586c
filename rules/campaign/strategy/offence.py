"""Gaining what it has not: by attack where it is the stronger, and by marching where it is free."""

from functools import partial

from rules.campaign.strategy.briefing import is_gun_line
from rules.campaign.strategy.staff import Staff
from rules.campaign.theatre.board import Group
from rules.campaign.theatre.orders import Order, OrderKind

# The odds that it wants for an attack. Whoever is losing the war has to take more risk.
ODDS = 1.5
ODDS_WHEN_BEHIND = 1.2
PATIENCE = 2  # turns without a battle, after each of which it settles for less
IMPATIENCE = 0.2
LOWEST_ODDS = 0.9
BLIND = 1.2  # times as much, against an enemy that has not been scouted
FORTIFIED = 1.25  # and in a fortified sector
GUNS_WORTH = 0.5  # of their points, in support of an attack
AMPLE = 2.0  # times what it wants: any more groups are better used elsewhere
FURTHEST_GROUND = 4  # in routes


def break_deadlock(staff: Staff) -> None:
    """After a lull, even the guards and the weary may be sent in."""
    if staff.briefing.quiet_turns > PATIENCE:
        attack(staff)


def attack(staff: Staff) -> None:
    """Every group in reach joins in, the strongest first, until the odds are ample."""
    for sector in sorted(staff.estimate.enemy, key=lambda sector: -staff.appeal(sector)):
        if sector in staff.attacked:
            continue
        wanted, strength, column = _strength_for(staff, sector), 0.0, []
        for group in staff.line():
            if strength < AMPLE * wanted and sector in staff.reach(group):
                column.append(group)
                strength += staff.briefing.strength(group)
        if column and strength + min(strength, _fire_support(staff, sector)) >= wanted:
            staff.attacked.append(sector)
            for group in column:
                staff.move(group, sector)


def _fire_support(staff: Staff, sector: str) -> float:
    briefing, occupants = staff.briefing, staff.board.occupants
    near = (g for each in staff.board.atlas.exits(sector) for g in occupants.get(each, ()))
    guns = (g for g in staff.free(near) if is_gun_line(g) and briefing.condition(g).shells)
    return GUNS_WORTH * sum(map(briefing.strength, guns))


def _strength_for(staff: Staff, sector: str) -> float:
    estimate = staff.estimate
    odds = ODDS_WHEN_BEHIND if estimate.is_behind else ODDS
    odds *= 1 if sector in estimate.scouted else BLIND
    odds = max(LOWEST_ODDS, odds - IMPATIENCE * max(0, staff.briefing.quiet_turns - PATIENCE))
    odds *= FORTIFIED if staff.board.atlas.by_key[sector].fortified else 1
    return odds * estimate.enemy[sector]


def take_ground(staff: Staff) -> None:
    """Each group makes for the best free sector for the distance, and no two for the same."""
    estimate, supplied = staff.estimate, staff.briefing.supplied
    wanted = {s: staff.appeal(s) for s in staff.board.atlas.by_key if s not in estimate.enemy}
    choices = [
        (appeal / (1 + max(1, far - (sector in reach))) ** 2, sector, group)
        for group in staff.line()
        if not staff.board.is_small(group)
        for reach in [staff.reach(group)]
        for sector, far in estimate.distances(group.sector).items()
        if far <= FURTHEST_GROUND and (appeal := wanted.get(sector))
    ]
    claimed = {sector for sector, strength in staff.bound_for.items() if strength}
    for _, sector, group in sorted(choices, key=lambda choice: -choice[0]):
        if sector in claimed or group.key in staff.orders:
            continue

        def cost(step: str, goal: str = sector) -> float:
            return estimate.apart(goal, step) + 1.5 * (step not in supplied)

        if sector == group.sector:
            staff.give(group, Order())
        elif not staff.step(group, cost):
            continue
        claimed.add(sector)


def close_in(staff: Staff) -> None:
    """Groups with nothing else to do gather before the one sector that is most worth attacking."""
    free, estimate = staff.line(), staff.estimate
    targets = [sector for sector in staff.board.atlas.by_key if staff.appeal(sector)]
    if not (free and targets):
        return
    mass = max(staff.briefing.groups, key=staff.briefing.strength).sector
    goal = max(
        targets, key=lambda sector: staff.appeal(sector) / (1 + estimate.apart(mass, sector))
    )
    for group in free:
        if not staff.enemies_near(group) or estimate.apart(goal, group.sector) > 1:
            staff.step(group, partial(estimate.apart, goal))


def harass(staff: Staff) -> None:
    """Facing an enemy that it dare not attack, a group scouts it, shells it or raids its supply."""
    for group in staff.line():
        near = [sector for sector in staff.enemies_near(group) if sector not in staff.attacked]
        unknown = [sector for sector in near if sector not in staff.watched]
        if unknown and staff.scout(group, unknown[0]):
            continue
        if near and _can_be_spared(staff, group):
            if group.supports and staff.briefing.condition(group).shells:
                staff.give(group, Order(OrderKind.SUPPORT, target=near[0]))
            elif route := next(filter(None, map(staff.estimate.lifeline, near)), None):
                staff.give(group, Order(OrderKind.RAID, route=route))


def _can_be_spared(staff: Staff, group: Group) -> bool:
    """It need not be dug in: the enemy lacks the odds to attack it."""
    return staff.odds_against(group, group.sector) < ODDS
