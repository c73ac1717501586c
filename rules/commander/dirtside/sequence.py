"""Which unit to activate next, and when to rally, wait, give up or end the battle."""

import math
from collections.abc import Iterator

from rules.commander.dirtside import (
    air,
    arrivals,
    artillery,
    flights,
    sappers,
    screens,
    stances,
    transport,
)
from rules.commander.dirtside.body import Body, combatant
from rules.commander.dirtside.doctrine import COMING, FIRST_TURN_TO_CONCEDE, is_beaten
from rules.commander.dirtside.duties import Duty
from rules.commander.dirtside.firepower import volley_worth
from rules.commander.dirtside.situation import Situation
from rules.commander.dirtside.tasks import tasks_of
from rules.dirtside.game import batteries, turns, willingness
from rules.dirtside.game.dispatch import is_legal
from rules.dirtside.game.morale import at_worst
from rules.dirtside.orders import (
    Activate,
    CancelFire,
    ChooseFirst,
    Concede,
    DeclareEnd,
    Order,
    Pass,
    Rally,
    StopForTurn,
)
from rules.dirtside.pieces import Unit
from rules.dirtside.procedures import Choosing, Initiative
from rules.dirtside.table.mapped.markers import in_zone
from rules.dirtside.table.sight import spot
from rules.engine.troops import Confidence

# How pressing an activation is, on the scale of the points that a volley can expect to destroy.
UNDER_THE_GUNS = 1000
COUNTER_BATTERY = 400
PRESSING = 35
AIR_STRIKE = 20
OBSERVING = 12
ROUTINE = 5
CHORES = 1
IDLE = 0


def initiative(sit: Situation, _pending: Initiative) -> Iterator[Order]:
    """With nothing to shoot at, it is better to see the enemy's move first."""
    eager = any(_firepower(sit, body) > PRESSING for body in sit.friends.values())
    yield ChooseFirst(sit.side if eager else sit.enemy)


def next_activation(sit: Situation, _pending: Choosing) -> Iterator[Order]:
    if sit.has_won_enough:
        yield DeclareEnd()
    if sit.state.turn >= FIRST_TURN_TO_CONCEDE and (is_beaten(sit) or _is_lost(sit)):
        yield Concede()
    if mission := sit.state.missions.get(sit.side):
        if artillery.is_wasted(sit, mission):
            yield CancelFire()
        yield Activate(mission.battery)
    yield from arrivals.coming_down(sit)
    sit, ranked = _most_urgent(sit, turns.unactivated(sit.state, sit.side))
    for urgency, unit in ranked:
        if urgency < PRESSING:
            # Troops are safe in their dropship until the pressing work is done.
            yield from arrivals.unloading(sit)
            yield Pass()
        if urgency == IDLE:
            # Units that are not activated keep their opportunity fire, and stay hidden.
            yield StopForTurn()
        if _needs_rallying(sit, unit, urgency):
            yield Rally(unit.key)
        yield Activate(unit.key)
    yield from arrivals.unloading(sit)
    yield StopForTurn()


def _most_urgent(sit: Situation, fresh: list[Unit]) -> tuple[Situation, list[tuple[float, Unit]]]:
    """Units by urgency. In a vast battle, those of the first sector that has work to do."""
    if not sit.is_vast:
        return sit, _ranked(sit, fresh)
    sit.chance.shuffle(fresh)
    if sit.state.sides[sit.enemy].impact:
        fresh.sort(
            key=lambda u: u.key not in sit.army or not _is_under_the_guns(sit, sit.army[u.key])
        )
    idle: list[tuple[float, Unit]] = []
    sector = sit
    while fresh:
        first = sit.army.get(fresh[0].key) or sit.chance.choice(
            [*sit.opposition, *sit.army.values()]
        )
        sector = sit.around(first.at)
        there = [fresh[0], *(unit for unit in fresh[1:] if unit.key in sector.friends)]
        ranked = _ranked(sector, there)
        if ranked[0][0] > IDLE:
            return sector, ranked
        idle += ranked
        done = {unit.key for unit in there}
        fresh = [unit for unit in fresh if unit.key not in done]
    return sector, idle


def _ranked(sit: Situation, units: list[Unit]) -> list[tuple[float, Unit]]:
    """While any unit has pressing work, what the rest might do need not be looked into."""
    pressing = [(_call_to_arms(sit, unit), unit) for unit in units]
    if max((urgency for urgency, _ in pressing), default=0) < 2 * PRESSING:
        pressing = [(_urgency(sit, unit, volley), unit) for volley, unit in pressing]
    else:
        pressing = [(max(urgency, CHORES), unit) for urgency, unit in pressing]
    return sorted(pressing, key=lambda each: -each[0])


def _is_lost(sit: Situation) -> bool:
    """Behind, with nothing left that is built to fight. Giving up saves the rest."""
    if any(body.fights for body in sit.army.values()):
        return False
    units = (u for u in sit.state.units.values() if u.side == sit.side and u.place in COMING)
    fighters = (each for unit in units for each in sit.state.members(unit.key) if combatant(each))
    on_the_run = any(role.must_withdraw or role.escort for role in (sit.role, sit.enemy_role))
    outgunned = any(foe.fights and foe.steady for foe in sit.foes)
    return not on_the_run and outgunned and not any(fighters) and sit.lead() < 0


def _needs_rallying(sit: Situation, unit: Unit, urgency: float) -> bool:
    body = sit.friends.get(unit.key)
    if unit.confidence is Confidence.CONFIDENT or unit.frenzied or urgency >= COUNTER_BATTERY:
        return False
    if body is None:
        return urgency <= CHORES
    if body.steady and urgency >= PRESSING:
        return False
    task = tasks_of(sit)[unit.key]
    if not body.steady:
        return (
            task.duty is not Duty.GO_HOME
            or unit.confidence is Confidence.ROUTED
            or (willingness.must_withdraw(sit, unit.key))
        )
    return task.settled(body)


def _call_to_arms(sit: Situation, unit: Unit) -> float:
    """For a battery to answer, shells to dodge, or a volley to fire."""
    body = sit.friends.get(unit.key)
    if body is None or body.is_battery:
        return COUNTER_BATTERY * any(artillery.counter_battery(sit, unit))
    if _is_under_the_guns(sit, body):
        return UNDER_THE_GUNS
    return _firepower(sit, body) if body.steady else 0


def _urgency(sit: Situation, unit: Unit, urgency: float) -> float:
    """Given its call to arms."""
    body = sit.friends.get(unit.key)
    if (body is None or body.has_aircraft) and (
        air.is_on_call(sit, unit) or flights.is_due(sit, unit)
    ):
        return AIR_STRIKE
    if unit.frenzied and willingness.must_charge(sit, unit.key):
        return PRESSING
    if body is None or (body.is_battery and batteries.working_guns(sit.state, unit.key)):
        # Guns come last, so that they can be called on until then.
        in_danger = body and (_is_under_the_guns(sit, body) or sit.foes_within(body.at, 14))
        if in_danger or any(artillery.reloading(sit, unit)):
            return PRESSING
        return CHORES if unit.missions_from_spot or _has_chores(sit, unit) else IDLE
    task = tasks_of(sit)[unit.key]
    if not task.settled(body):
        urgency += ROUTINE + PRESSING * (task.duty is Duty.TAKE and task.inches_from(body) < 8)
    if not body.fights or not urgency:
        urgency += OBSERVING * any(artillery.possible_calls(sit, body))
    urgency += PRESSING * any(stances.sensors(sit, body))
    if body.unit.known:
        urgency += ROUTINE * sit.is_mined(body.lead, (body.at,))
        urgency = urgency or ROUTINE * any(screens.smoke(sit, body))
        urgency += ROUTINE * bool(sappers.job_of(sit, body))
    reshuffles = transport.wants_out(sit, body, task) or any(
        transport.reorganising(sit, body, task)
    )
    return urgency + CHORES * (reshuffles or _has_chores(sit, unit))


def _has_chores(sit: Situation, unit: Unit) -> bool:
    """Some things mend only when the unit is activated."""
    if unit.under_fire or unit.panicked or unit.scattered:
        return True
    members = sit.state.members(unit.key)
    if any(each.systems_down or (each.carrier and batteries.calibre(each)) for each in members):
        return True
    shaken = unit.known and at_worst(unit, Confidence.SHAKEN)
    return shaken and is_legal(sit, Choosing(sit.side), Rally(unit.key))


def _is_under_the_guns(sit: Situation, body: Body) -> bool:
    zone = sit.state.sides[sit.enemy].impact
    if zone is None:
        return False
    caught = (each for each in body.mobile if in_zone(zone, spot(each)))
    return any(not each.airborne and not each.dug_in for each in caught)


def _firepower(sit: Situation, body: Body) -> float:
    """Roughly, what the unit's best volley is worth from where it stands."""
    best = 0.0
    for foe in sit.foes:
        volley = volley_worth(body, foe, math.dist(body.at, foe.at), foe.cover)
        if volley > best and (
            sit.sees(body.lead, foe.lead) or sit.sees(body.standing[-1], foe.lead)
        ):
            best = volley
    return best
