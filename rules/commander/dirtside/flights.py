"""The aircraft of WWII and Korea: choosing a course, a height, and each craft's attack."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from rules.commander.dirtside import artillery, munitions
from rules.commander.dirtside.body import Body, worth
from rules.commander.dirtside.doctrine import may_spend, price_of
from rules.commander.dirtside.firepower import attack_effect
from rules.commander.dirtside.gunnery import best_salvo
from rules.commander.dirtside.situation import Situation
from rules.dirtside.orders import Fly, Order, Stick
from rules.dirtside.pieces import Element, Unit
from rules.dirtside.procedures import Acting, BombAim, Run, Zone
from rules.dirtside.table.sight import spot
from rules.engine.decisions import Refused
from rules.engine.geometry import Point, offset, rounded
from rules.ww2 import bombing, flight, shells, signals, tables
from rules.ww2.airmanship import role_of
from rules.ww2.laying import ACCURACY_DIE
from rules.ww2.spec import Role

TARGETS_WEIGHED = 3
BOMB_WORTH = 1  # what a bomb must promise while there is time to find it a better target
SHAKEN_WORTH = 0.1  # of a team that is bombed, for the test that its unit must take
# The share of a craft's worth that each gun under its course is taken to cost.
FLAK_RISK, INTERCEPTION_RISK, MISSILE_RISK = 0.02, 0.06, 0.1
_HEIGHTS = {int(level): name for name, level in tables.FLYING_HEIGHTS.items()}


def is_due(sit: Situation, unit: Unit) -> bool:
    """It can fly now, and has an enemy to attack or to look for."""
    try:
        craft = flight.check_ready(sit.state, unit.key)
    except Refused:
        return False
    return bool(sit.foes or _enemy_aircraft(sit)) or signals.is_spotter(craft[0])


def orders(sit: Situation, unit: Unit) -> Iterator[Order]:
    craft = flight.craft_of(sit.state, unit.key)
    if craft and signals.is_spotter(craft[0]):
        yield from _spotting(sit, unit, craft)
    elif craft and is_due(sit, unit):
        yield from _raids(sit, unit, craft)


def _spotting(sit: Situation, unit: Unit, craft: list[Element]) -> Iterator[Order]:
    """It calls for fire before it flies, in case its course leads off the table."""
    if aloft := [each for each in craft if each.airborne]:
        calls = artillery.possible_calls(sit, Body(unit, aloft, aloft))
        yield from (call.order for call in sorted(calls, key=lambda call: -call.worth)[:4])
    if is_due(sit, unit):
        yield from _circuits(sit, unit, craft)


def _circuits(sit: Situation, unit: Unit, craft: Sequence[Element]) -> Iterator[Fly]:
    """It circles the middle of the table, on its tightest turn and out of most guns' reach."""
    lead, field = craft[0], sit.field
    middle, (speed, radius, _) = (field.width / 2, field.depth / 2), flight.limits(craft)
    inward, aims = sit.role.baseline.inward, []
    if lead.at:
        for hand in (1, -1):
            pivot = offset(lead.at, lead.facing + 90 * hand, radius)
            turn = math.degrees(speed / 2 / radius)
            aims.append((pivot, offset(pivot, lead.facing + hand * (turn - 90), radius + 0.1)))
        aims.sort(key=lambda each: math.dist(each[0], middle))
        yield from (Fly(rounded(at), height="high") for _, at in aims)
        return
    tangent = offset(middle, inward + 90, radius)
    back = max(field.from_edge(tangent, sit.role.baseline) - speed, 0)
    for at in (offset(tangent, inward, -back), field.point_from(sit.role.baseline, speed / 2, 0.5)):
        yield Fly(rounded(at), inward, height="high")


def _enemy_aircraft(sit: Situation) -> list[Element]:
    return [each for each in sit.enemies(sit.side) if each.height]


def _raids(sit: Situation, unit: Unit, craft: Sequence[Element]) -> Iterator[Order]:
    """The run that promises most, once its likely losses are taken off."""
    best: tuple[float, Fly] | None = None
    for promise, order in sorted(_runs(sit, craft), key=lambda run: -run[0]):
        if promise <= (best[0] if best else 0):
            break
        with suppress(Refused):
            run = flight.check_fly(sit, Acting(sit.side, unit.key), order)
            heard = min((aim.contact / 6 for aim in run.aims if not aim.seen), default=1)
            net = promise * heard - _risk(sit, run) * worth(craft[0])
            if net > (best[0] if best else 0):
                best = net, order
    if best:
        yield best[1]


def _risk(sit: Situation, run: Run) -> float:
    guns = (sit.state.elements[key] for key in run.local_guns)
    local = sum(INTERCEPTION_RISK if gun.airborne else FLAK_RISK for gun in guns)
    return local + MISSILE_RISK * len(run.zone_guns)


def _runs(sit: Situation, craft: Sequence[Element]) -> Iterator[tuple[float, Fly]]:
    inward, speed = sit.role.baseline.inward, flight.limits(craft).speed
    headings = (None,) if craft[0].airborne else (inward, (inward + 90) % 360, (inward + 270) % 360)
    grounded = sorted(sit.foes, key=lambda foe: -foe.worth / (1 + _armour(foe.lead)))
    quarries = [(foe.at, foe.standing) for foe in grounded[:TARGETS_WEIGHED]]
    prey = _enemy_aircraft(sit) if role_of(craft[0]) is Role.FIGHTER else []
    quarries += {e.unit: (spot(e), [p for p in prey if p.unit == e.unit]) for e in prey}.values()
    for at, targets in quarries:
        height = _HEIGHTS.get(targets[0].height, "low")
        bombs = None if targets[0].airborne or not may_spend(sit) else _bombing(sit, craft, at)
        for heading in headings:
            # The sooner it is off the table, the sooner it has come about.
            order = Fly(at, heading, speed, height)
            with suppress(Refused):
                course = flight.plot(sit, craft, order)
                salvo = best_salvo(sit, flight.overhead(craft, course, height), targets)
                yield salvo.worth, replace(order, shots=salvo.shots)
                if bombs:
                    yield bombs[0], replace(bombs[1], heading=heading, inches=speed)


def _armour(element: Element) -> int:
    return element.vehicle.armour if element.vehicle else 0


def _bombing(sit: Situation, craft: Sequence[Element], at: Point) -> tuple[float, Fly] | None:
    """Every bomb at once, since their chits are totalled. Only a dive is worth coming down for."""
    bombers = bombing.armed(sit.state, craft)
    if not bombers:
        return None
    loads = {each.key: bombing.aboard(sit.state, each) for each in bombers}
    bombs = [bomb for load in loads.values() for bomb in load]
    laid = bombing.laying(
        replace(bombers[0], height=tables.Height.LOW), BombAim("", 0, at, True, True), heard=False
    )
    on_aim = max(laid.needs, 0) / ACCURACY_DIE[sit.state.units[craft[0].unit].quality]
    radius = tables.BOMB_BLAST[bombs[-1]] / 2
    promise = -price_of(sit, BOMB_WORTH) * len(bombs)
    for target in munitions.caught(sit, Zone(at, radius=radius + laid.scatter)):
        inches = math.dist(at, spot(target))
        # A miss falls on one of eight spokes, each as long as its die.
        stray = (1 - on_aim) * min(radius**2 / max(inches, radius) / laid.scatter / 2, 1)
        harm = _harm(target, len(bombs), min(on_aim * (inches <= radius) + stray, 1))
        promise += worth(target) * harm * (-3 if target.side == sit.side else 1)
    sticks = tuple(Stick(key, len(load)) for key, load in loads.items())
    diving = role_of(craft[0]) is Role.DIVE_BOMBER
    return promise, Fly(at, bombs=sticks, height="low" if diving else "high")


def _harm(target: Element, bombs: int, each: float) -> float:
    """What it can expect to lose, if each of so many bombs has this chance to catch it."""
    total = 0.0
    for hits in range(1, bombs + 1):
        odds = math.comb(bombs, hits) * each**hits * (1 - each) ** (bombs - hits)
        if odds > 0.01 and (draw := shells.draw_on(target.design, hits, dug_in=target.dug_in)):
            total += odds * (attack_effect(None, (), draw) + SHAKEN_WORTH * bool(target.team))
    return total
