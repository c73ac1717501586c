"""A yardstick: the commander that just advances, and shoots the nearest enemy.

It deploys, finds its way, keeps formation and takes objectives as the real commander does, so that
the two differ in tactics alone. It weighs no odds, cover or danger, and calls no support.
"""

from collections.abc import Iterator

from rules.commander.dirtside import falling_in, ways
from rules.commander.dirtside.atlas import Goal
from rules.commander.dirtside.body import Body
from rules.commander.dirtside.commander import DirtsideCommander
from rules.commander.dirtside.situation import Situation
from rules.dirtside import orders as o
from rules.dirtside import procedures as p
from rules.dirtside.equipment import Mobility
from rules.dirtside.game import shots, turns, victory
from rules.dirtside.game.escorts import exit_of
from rules.dirtside.pieces import Mode
from rules.dirtside.table.mapped.base import gap
from rules.dirtside.table.sight import spot
from rules.engine.battlefield import Edge
from rules.engine.geometry import bearing

DISMOUNT_RANGE = 6


def _next_unit(sit: Situation, _pending: p.Choosing) -> Iterator[o.Order]:
    if sit.lead() > 0:
        yield o.DeclareEnd()
    yield from (o.Activate(unit.key) for unit in turns.unactivated(sit.state, sit.side))
    yield o.StopForTurn()


def _orders(sit: Situation, pending: p.Acting) -> Iterator[o.Order]:
    """It fires if it can and goes on with half a move. Otherwise it moves, and then fires."""
    if body := sit.friends.get(pending.unit):
        grounded = (e for e in body.mobile if e.mobility is Mobility.VTOL and not e.airborne)
        yield o.ChangeMode(tuple(each.key for each in grounded), Mode.LOW)
        if sit.foes_within(body.at, DISMOUNT_RANGE):
            for carrier in body.standing:
                yield o.Unload(tuple(each.key for each in sit.state.passengers(carrier.key)))
        yield o.Fire(_at_the_nearest(sit, body))
        if sit.state.activations[body.key].in_formation is None:
            yield from _advance(sit, body)
    yield o.End()


def _at_the_nearest(sit: Situation, body: Body) -> tuple[o.Shot, ...]:
    picked = []
    for firer in body.standing:
        targets = sorted(sit.targets, key=lambda target: gap(firer, target))
        possible = (
            shot for each in targets for shot, _ in shots.possible_shots(sit, [firer], [each])
        )
        if shot := next(possible, None):
            picked.append(shot)
    return tuple(picked)


def _advance(sit: Situation, body: Body) -> Iterator[o.Order]:
    movers = ways.movers_of(sit, body)
    if not movers or (goal := _goal(sit, body)) is None:
        return
    if isinstance(goal, Edge):
        yield o.Move(ways.leaving(sit, movers, travel=False))
    elif way := ways.up_to(sit, movers[0], goal, 0.5):
        facing = round(bearing(spot(movers[0]), goal), 1)
        yield from map(o.Move, falling_in.in_formation(sit, movers, way, facing, travel=False))
    yield o.Move(falling_in.closing_up(sit, movers))


def _goal(sit: Situation, body: Body) -> Goal | None:
    """The nearest objective that it lacks, or else the nearest enemy; or home, if it must."""
    raid_over = victory.still_to_withdraw(sit.state, sit.side) and (
        sit.lead() > 0 or sit.turns_to(body, sit.role.baseline) + 2 >= sit.turns_left
    )
    if body.escorted or raid_over:
        return exit_of(sit.state, body.lead)
    wanted = [spot(each) for each in sit.objectives if each.holder != sit.side]
    places = wanted or [foe.at for foe in sit.foes]
    return min(places, key=body.inches_to, default=None) if body.fights else None


def _hold_fire(_sit: Situation, _pending: p.Opportunity) -> Iterator[o.Order]:
    yield o.HoldFire(whole_move=True)


class SimpleCommander(DirtsideCommander):
    advisers = DirtsideCommander.advisers | {
        p.Choosing: _next_unit,
        p.Acting: _orders,
        p.Opportunity: _hold_fire,
    }
