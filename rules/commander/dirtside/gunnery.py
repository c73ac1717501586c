"""Choosing targets by exact odds and by threat, and answering the enemy's moves and missiles."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, product, repeat, starmap, takewhile

from msgspec import Struct

from rules.commander.dirtside.body import Body, cover_of, worth
from rules.commander.dirtside.chances import PINNING, Harms, effects
from rules.commander.dirtside.duties import Duty
from rules.commander.dirtside.firepower import expected
from rules.commander.dirtside.situation import Situation, remembered
from rules.commander.dirtside.tasks import tasks_of
from rules.dirtside import hit, odds
from rules.dirtside.arms import Arms, armoury, fire_together, most_shots
from rules.dirtside.game import air_defence, opportunity
from rules.dirtside.game.area_defence import ads_grade
from rules.dirtside.game.damage import armour_rating
from rules.dirtside.orders import Fire, HoldFire, Intercept, Order, Shot
from rules.dirtside.pieces import Element
from rules.dirtside.procedures import Flak, Intercepting, Opportunity
from rules.dirtside.table.sight import spot
from rules.engine.dice import Die
from rules.engine.geometry import SLACK
from rules.ww2 import sights

PINNING_RANGE = 16
# A unit with somewhere to go gives up its move only for a volley worth this share of itself.
WORTH_STOPPING_FOR = 0.35
WORTH_A_SHOT = 0.02
AMBUSH_RANGE = 8
ROUGHNESS = 1.1  # the rough odds take a team's missile for a vehicle's, which can fail
# A target's appeal: these shares of its own worth, and of the harm that it could do the firer.
PRIZE = 0.5
THREAT = 3


class Salvo(Struct, frozen=True):
    shots: tuple[Shot, ...] = ()
    worth: float = 0  # what the enemy can expect to lose
    # Of a full move, how much may follow it at no cost to its aim, and how much at all.
    free_share: float = 0.5
    most_share: float = math.inf

    def orders(self) -> list[Order]:
        return [Fire(self.shots)] if self.shots else []


class _Chance(Struct, frozen=True, gc=False):
    firer: Element
    weapon: str
    target: Element
    effect: float
    appeal: float


def best_salvo(
    sit: Situation,
    firers: Sequence[Element],
    targets: Sequence[Element],
    *,
    then_move: bool = False,
    interrupting: bool = False,
) -> Salvo:
    able = effects(sit, firers, targets, then_move=then_move, interrupting=interrupting)
    chances = [
        _Chance(firer, weapon, target, harm, harm * priority)
        for firer, weapon, harms in able
        for (target, harm), priority in zip(harms, priorities(sit, firer, harms), strict=True)
    ]
    return _picked(sit, chances) if chances else Salvo()


def _picked(sit: Situation, chances: list[_Chance]) -> Salvo:
    """Shots are picked one by one, each counting on what the earlier ones will have left."""
    left = dict.fromkeys([each.target.key for each in chances], 1.0)
    picked: list[Shot] = []
    fired: list[Arms] = []
    total = 0.0
    while chances:
        appeals = [each.appeal * left[each.target.key] for each in chances]
        best = chances[appeals.index(max(appeals))]
        firer, shot = best.firer, Shot(best.firer.key, best.weapon, best.target.key)
        picked.append(shot)
        fired.append(armoury(firer.design)[shot.weapon])
        total += best.effect * left[shot.target] * _prize(sit, best.target)
        left[shot.target] *= 1 - best.effect
        most = most_shots(firer.design)
        spare = most > 1 and most > sum(each.element == firer.key for each in picked)
        chances = [
            each
            for each in chances
            if each.firer is not firer
            or (spare and fire_together(firer.design, (each.weapon, each.target.key), shot.aim))
        ]
    return Salvo(tuple(picked), total, *_shares_after(fired))


def _shares_after(fired: Sequence[Arms]) -> tuple[float, ...]:
    """A salvo's two shares of a move, if primitive sights make them less than the usual."""
    if not (primitive := list(filter(sights.is_primitive, fired))):
        return ()
    return tuple(
        min(sights.share_after(arms, then_move=hasty) for arms in primitive)
        for hasty in (False, True)
    )


def _prize(sit: Situation, target: Element) -> float:
    foe = sit.bodies.get(target.unit)
    return foe.worth_of(target) if foe and foe.riders else worth(target)


def priorities(sit: Situation, firer: Element, harms: Harms) -> list[float]:
    """The greatest threat to the firer first; then the activated, and the near (DS-4.8).

    The exposed need no favour here, since the odds against them are better.
    """
    origin, found, importance = sit.standpoint(firer), [], _importances(sit)
    at, cover, at_stake = spot(origin), cover_of(origin), worth(origin)
    for target, _ in harms:
        inches = math.dist(at, spot(target))
        danger = expected(target.design, origin.design, math.ceil(inches), cover)
        threat = 0 if target.systems_down else THREAT * danger * at_stake
        noticed = 1.1 if sit.state.units[target.unit].activated else 1
        if target.key not in importance:
            importance[target.key] = _importance(sit, target)
        found.append((threat + importance[target.key]) * noticed / (1 + inches / 200))
    return found


def _importance(sit: Situation, target: Element) -> float:
    inches = min(map(math.dist, map(spot, sit.objectives), repeat(spot(target))), default=math.inf)
    return _prize(sit, target) * (2.5 if target.escorted else 1.5 if inches <= 2 else PRIZE)


@remembered
def _importances(_sit: Situation) -> dict[str, float]:
    return {}


def salvo_of(sit: Situation, body: Body, *, then_move: bool = False) -> Salvo:
    activation = sit.state.activations.get(body.key)
    return Salvo() if activation and activation.fired else _salvo_of(sit, body, then_move)


@remembered
def _salvo_of(sit: Situation, body: Body, then_move: bool) -> Salvo:
    # Troops aboard can only pin infantry, and from close by.
    if body.riders and any(foe.teams for foe in sit.foes_within(body.at, PINNING_RANGE)):
        return best_salvo(sit, body.members, sit.targets, then_move=then_move)
    return best_salvo(sit, body.standing, _in_reach(sit, body), then_move=then_move)


def _in_reach(sit: Situation, body: Body) -> list[Element]:
    spread = body.spread + SLACK
    near = (f for f in sit.foes if body.gap(f) - f.spread - spread <= body.reach_on(f))
    return [each for foe in near for each in foe.standing]


def shot_of(sit: Situation, element: Element) -> Salvo:
    """What one element of a unit on the table could do by itself."""
    return best_salvo(sit, [element], sit.targets)


def interrupt(sit: Situation, pending: Opportunity) -> Iterator[Order]:
    """Opportunity fire costs a unit its move, so it is mostly for those that hold their ground."""
    movers = sit.state.exposed(pending.unit)
    tasks = tasks_of(sit)
    volleys = []
    lying_in_wait = False
    for unit in opportunity.watchers(sit, sit.side):
        body = sit.friends.get(unit.key)
        if body is None or tasks[unit.key].duty is Duty.GO_HOME or _is_called_on(sit, body):
            continue
        holding = tasks[unit.key].settled(body)
        needed = body.worth * (WORTH_A_SHOT if holding else WORTH_STOPPING_FOR)
        inches = min(map(body.inches_to, map(spot, movers)), default=math.inf)
        in_reach = inches - body.spread <= body.makeup.reach + SLACK
        if in_reach and (holding or at_best(sit, body.standing, movers) > needed):
            salvo = best_salvo(sit, body.standing, movers, interrupting=True)
            volleys += [salvo] * (salvo.worth > needed)
        lying_in_wait |= holding and inches <= AMBUSH_RANGE
    for salvo in sorted(volleys, key=lambda each: -each.worth):
        yield Fire(salvo.shots)
    yield HoldFire(whole_move=not lying_in_wait)


def at_best(sit: Situation, firers: Sequence[Element], targets: Sequence[Element]) -> float:
    """No less than their salvo is worth: every shot at the least range, on a flank, in the open."""
    on_foot = any(each.team for each in firers)
    if any(_is_underrated(each, by_troops=on_foot) for each in targets):
        return math.inf
    designs = {each.design for each in targets}
    pairs = product(map(spot, firers), map(spot, targets))
    inches = math.ceil(min(starmap(math.dist, pairs), default=0) - SLACK)
    harm = 0.0
    for design, count in Counter(each.design for each in firers).items():
        most = max((expected(design, each, inches, flank=True) for each in designs), default=0)
        harm += count * most_shots(design) * (ROUGHNESS * most + PINNING)
    return harm * max((_prize(sit, each) for each in targets), default=0)


def _is_underrated(target: Element, *, by_troops: bool) -> bool:
    """The rough odds know nothing of flak, small arms on vehicles, or a defence that is off."""
    if (vehicle := target.vehicle) is None:
        return False
    bare = vehicle.open_top or not armour_rating(vehicle)
    return bare or target.airborne or target.sensors or (vehicle.apfc and by_troops)


def _is_called_on(sit: Situation, body: Body) -> bool:
    return body.is_battery and any(sit.state.secrets[body.key].munitions.values())


def intercept(sit: Situation, pending: Intercepting) -> Iterator[Order]:
    """Engage the number of missiles that saves most, since each extra one lowers the die."""
    elements, missiles = sit.state.elements, pending.missiles
    ranked = sorted(missiles, key=lambda index: -worth(elements[missiles[index].target]))
    grade = ads_grade(elements[pending.ads])

    def saved(count: int) -> float:
        die = hit.interception_die(grade, count) or Die.D4
        return sum(
            float(odds.hit_chance(die, (missile.die or Die.D4,))) * worth(elements[missile.target])
            for missile in map(missiles.__getitem__, ranked[:count])
        )

    counts = takewhile(lambda n: hit.interception_die(grade, n), range(1, len(ranked) + 1))
    yield Intercept(tuple(ranked[: max(counts, key=saved, default=0)]))


def flak(sit: Situation, pending: Flak) -> Iterator[Order]:
    """Air defence costs nothing, so every gun fires, the dearest craft first."""
    craft = sorted(air_defence.flying_high(sit.state, pending.unit), key=worth, reverse=True)
    weapon = "LAD" if pending.local else "ADS"
    pairs = zip(pending.guns, cycle(craft), strict=False)
    yield Fire(tuple(Shot(gun, weapon, target.key) for gun, target in pairs))
    yield HoldFire()
