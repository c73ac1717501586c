"""Troops from above: who waits aloft, and where they land or drop."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, product

from rules.commander.dirtside.situation import USUAL_OBJECTIVE, Situation, site
from rules.dirtside.conditions import survives_on
from rules.dirtside.game import landings, zones
from rules.dirtside.game.dispatch import is_legal
from rules.dirtside.options import Defences
from rules.dirtside.orders import Drop, KeepAloft, Land, Landing, Order, UnloadDropship
from rules.dirtside.pieces import Element, Place, Unit
from rules.dirtside.procedures import Choosing
from rules.dirtside.table.pricing import can_stand, in_fringe
from rules.dirtside.table.sight import spot
from rules.engine.battlefield import Terrain
from rules.engine.geometry import Point, clock_bearing, offset, rounded

# What it costs, in inches of marching, to lose the whole unit or to come down beside the enemy.
WIPED_OUT = 60
AMONG_THE_ENEMY = 1.2
SAFE_DISTANCE = 12
_SCATTER = Counter(map(sum, product(range(1, 7), repeat=2)))


def keeping_aloft(sit: Situation, unit: Unit) -> Iterator[Order]:
    """Not a defender, who would rather dig in, nor landers that must run heavy defences."""
    state = sit.state
    members = state.members(unit.key)
    gauntlet = state.house_rules.landing_defences is Defences.HEAVY
    unsuited = not all(survives_on(e.design, state.house_rules.world) for e in members)
    if zones.prepared(state, sit.side) or unsuited or any(each.escorted for each in members):
        return
    if landings.can_drop(state, unit.key) or not gauntlet:
        yield KeepAloft(unit.key)


def coming_down(sit: Situation) -> Iterator[Order]:
    """Drop troops go first, since they need the rest of the turn to close up."""
    aloft = landings.overhead(sit.state, sit.side)
    for unit in aloft:
        if landings.can_drop(sit.state, unit.key):
            prize = _prize(sit)
            aims = _around(sit, prize, (0, 6, 11, 16))
            yield Drop(unit.key, min(aims, key=lambda at: _drop_cost(sit, at, prize)))
    landers = [unit.key for unit in aloft if landings.can_land(sit.state, unit.key)]
    # A large force comes by dropship, and keeps together. A small one gains nothing by it.
    together = math.ceil(len(landers) / 2) if len(landers) > 2 else 1
    for party in (landers[: min(together, landings.DROPSHIP_UNITS)], landers[:1]):
        if party:
            yield from _landing(sit, tuple(party))


def _landing(sit: Situation, units: tuple[str, ...]) -> Iterator[Order]:
    members = [each for key in units for each in sit.state.members(key) if not each.carrier]
    orders = (Land((Landing(units, at),)) for at in landing_sites(sit, members))
    yield from islice((each for each in orders if is_legal(sit, Choosing(sit.side), each)), 1)


def unloading(sit: Situation) -> Iterator[Order]:
    for unit in landings.overhead(sit.state, sit.side, Place.ABOARD):
        yield UnloadDropship(unit.dropship or "")


def landing_sites(sit: Situation, members: Sequence[Element]) -> list[Point]:
    """Firm ground near the prize and out of the enemy's sight, the best first."""
    prize = _prize(sit)
    taken = [*map(site, sit.state.dropships.values()), *map(spot, sit.state.in_view(sit.side))]

    def firm(at: Point) -> bool:
        patch = sit.ground.patch_at(at)
        suits = (can_stand(e.design, patch) and not in_fringe(e.design, patch) for e in members)
        return not patch.inside and all(suits) and all(math.dist(at, t) > 3 for t in taken)

    def drawback(at: Point) -> float:
        watched = sit.atlas.seen_from(at, tuple(_enemies(sit)))
        return math.dist(at, prize) + 4 * watched + 3 * _heat(sit, at)

    return sorted(filter(firm, _around(sit, prize, (0, 5, 10, 14, 18, 24, 32))), key=drawback)


def _enemies(sit: Situation) -> list[Point]:
    return [foe.at for foe in sit.foes if foe.fights] + sit.hidden_foes


def _heat(sit: Situation, at: Point) -> float:
    """How far within the safe distance it is, of the enemy and of any mines."""
    near = sum(max(SAFE_DISTANCE - math.dist(at, enemy), 0) for enemy in _enemies(sit))
    return near + sum(max(6 - math.dist(at, field), 0) for field in sit.minefields)


def _prize(sit: Situation) -> Point:
    """The objective with the most value for the opposition there and the friends already sent."""
    friends = [body.at for body in sit.friends.values()]
    friends += [site(each) for each in sit.state.dropships.values() if each.side == sit.side]

    def appeal(at: Point, value: float) -> float:
        sent = sum(math.dist(at, friend) <= 14 for friend in friends)
        opposed = sum(math.dist(at, enemy) <= 10 for enemy in _enemies(sit))
        return value / (1 + 0.4 * sent) / (1 + 0.3 * opposed)

    wanted = [each for each in sit.objectives if each.holder != sit.side] or sit.objectives
    appeals = {spot(each): appeal(spot(each), each.value or USUAL_OBJECTIVE) for each in wanted}
    return max(appeals, key=appeals.__getitem__, default=(sit.field.width / 2, sit.field.depth / 2))


def _around(sit: Situation, at: Point, rings: Sequence[float]) -> list[Point]:
    places = (rounded(offset(at, turn, far)) for far in rings for turn in range(0, 360, 45))
    return list(filter(sit.field.holds, dict.fromkeys(places)))


def _drop_cost(sit: Situation, aim: Point, prize: Point) -> float:
    """The mean over every way in which the marker can scatter."""
    lost = 0.0
    for hour, (inches, ways) in product(range(1, 13), _SCATTER.items()):
        lost += ways / 432 * _share_lost(sit, rounded(offset(aim, clock_bearing(hour), inches)))
    return math.dist(aim, prize) + WIPED_OUT * lost + AMONG_THE_ENEMY * _heat(sit, aim)


def _share_lost(sit: Situation, at: Point) -> float:
    if not sit.field.holds(at):
        return 1
    terrains = sit.ground.patch_at(at).terrains
    lost_on = min((landings.DROP_LOST_ON.get(each, 7) for each in terrains), default=7)
    return 1 if Terrain.OPEN_WATER in terrains else (7 - lost_on) / 6
