"""The orders for an active unit.

The commander remembers nothing, so it runs down the same list for every order of an activation,
and gives the first that is still wanted and legal.
"""

from collections.abc import Iterator

from rules.commander.dirtside import (
    air,
    artillery,
    assault,
    flights,
    howitzers,
    medics,
    sappers,
    screens,
    stances,
    transport,
    ways,
)
from rules.commander.dirtside.body import Body
from rules.commander.dirtside.duties import HEADLONG, Duty
from rules.commander.dirtside.gunnery import salvo_of
from rules.commander.dirtside.manoeuvre import Manoeuvre
from rules.commander.dirtside.situation import Situation
from rules.commander.dirtside.tasks import tasks_of
from rules.dirtside.game import willingness
from rules.dirtside.orders import End, Order, Relocate
from rules.dirtside.procedures import Acting, Nerve


def orders_for(sit: Situation, pending: Acting) -> Iterator[Order]:
    unit = sit.state.units[pending.unit]
    body = sit.friends.get(unit.key)
    if body is None or body.is_battery:
        yield from artillery.counter_battery(sit, unit)
        yield from artillery.reloading(sit, unit)
    if body is None or body.has_aircraft:
        yield from air.passes(sit, unit)
        yield from flights.orders(sit, unit)
    if body:
        if not _has_only_to_fire(sit, body):
            yield from _on_the_table(sit, body)
        elif _is_done(sit, body):
            yield from stances.settling(sit, body)
        elif body.sappers or artillery.calls(sit, body):
            yield from _on_the_table(sit, body)
        else:
            yield from stances.rising(sit, body)
            yield from stances.sensors(sit, body)
            yield from _firing(sit, body)
    elif unit.missions_from_spot:
        yield Relocate()
    yield End()


def _has_only_to_fire(sit: Situation, body: Body) -> bool:
    """Plain fighting vehicles that have moved. What is left for them needs no plan of battle."""
    plain = not (body.teams or body.riders or body.flies or body.unit.detached_from)
    whole = 3 * len(body.members) > len(body.unit.elements)
    moved = sit.state.activations[body.key].in_formation is not None
    return plain and whole and moved and not body.unit.noncombatant


def _is_done(sit: Situation, body: Body) -> bool:
    return all(each.acted or each.travelled for each in map(sit.effort, body.standing))


def _on_the_table(sit: Situation, body: Body) -> Iterator[Order]:
    activation, task = sit.state.activations[body.key], tasks_of(sit)[body.key]
    # The engine notes a unit's formation when it first moves, and one move is all that it gets.
    may_move = (
        activation.in_formation is None
        and activation.nerve is not Nerve.WILL_NOT_MOVE
        and not willingness.must_withdraw(sit, body.key)
        and not willingness.must_charge(sit, body.key)
        and not any(each.popped_up for each in body.standing)
    )
    if medics.is_busy(sit, body):
        yield from medics.rounds(sit, body)
        return
    if task.duty is not Duty.GO_HOME:
        yield from sappers.working(sit, body, may_move=may_move)
    if not activation.efforts:
        yield from transport.reorganising(sit, body, task)
        yield from assault.assaults(sit, body, task)
        yield from stances.popping_up(sit, body, task)
    yield from stances.rising(sit, body)
    yield from stances.sensors(sit, body)
    if task.haste < HEADLONG:
        yield from artillery.calls(sit, body)
    yield from stances.flying(sit, body, task)
    yield from transport.dismounting(sit, body, task)
    yield from transport.mounting(sit, body, task, may_move=may_move)
    yield from transport.joining(sit, body, task)
    at_work = task.duty is Duty.WORK and any(sit.effort(each).acted for each in body.standing)
    if may_move and not at_work and (movers := ways.movers_of(sit, body)):
        yield from Manoeuvre(sit, body, task, movers).orders()
    yield from _firing(sit, body)


def _firing(sit: Situation, body: Body) -> Iterator[Order]:
    yield from salvo_of(sit, body).orders()
    yield from howitzers.shelling(sit, body)
    yield from screens.shots_at_terrain(sit, body)
    yield from stances.settling(sit, body)
    yield from screens.smoke(sit, body)
    yield from artillery.laying_line(sit, body)
