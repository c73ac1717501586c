"""What a formation fires on, or calls support onto."""

import math

from rules.base_seven import commands as c
from rules.base_seven.game import fire, support
from rules.base_seven.numbers import Weapon, dice_of
from rules.base_seven.offers import legal
from rules.base_seven.state import Order
from rules.base_seven.table.ground import gap
from rules.commander.base_seven.bodies import Body
from rules.commander.base_seven.situation import Situation
from rules.engine.doctrine import Spending
from rules.engine.troops import Quality

_WORTH_A_MISSION = {
    Spending.NONE: math.inf,
    Spending.SPARING: 8,
    Spending.NORMAL: 3,
    Spending.FREE: 0,
}
_SPREAD = 8  # centimetres by which an element may be nearer than its formation's middle
_ENOUGH = 1.3  # times the hits that a target can bear


def attack(now: Situation, body: Body) -> c.Action | None:
    aims = _single(now, body) if body.unit.quality is Quality.GREEN else _split(now, body)
    if call := _call(now, body, _worth(now, aims)):
        return call
    if len({aim.target for aim in aims}) > 1:
        return c.Fire(shots=tuple(c.Shot(aim.firer.key, aim.weapon, aim.target) for aim in aims))
    return c.Fire(aims[0].target) if aims else None


def _hits(aim: fire.Aim) -> float:
    return aim.dice * min(max(11 - aim.number.needs, 0), 9) / 10


def _hit_worth(now: Situation, foe: Body) -> float:
    return now.prizes[foe.key] / foe.bears(foe.cover)


def _worth(now: Situation, aims: list[fire.Aim]) -> float:
    foes = {foe.key: foe for foe in now.foes}
    return sum(_hits(aim) * _hit_worth(now, foes[aim.target]) for aim in aims)


def _ranked(now: Situation, body: Body, weapon: Weapon) -> list[Body]:
    """The best target first."""
    chances, foes = body.chances[weapon], now.foes
    if weapon is Weapon.FIREFIGHT:
        foes = [f for f in foes if f.soft and chances[_range(body, f, chances, 2 * _SPREAD)]]
    return sorted(foes, key=lambda f: -_hit_worth(now, f) * chances[_range(body, f, chances, 2)])


def _range(body: Body, foe: Body, chances: list[float], less: int) -> int:
    return min(max(int(gap(body.at, foe.at)) - less, 0), len(chances) - 1)


def _single(now: Situation, body: Body) -> list[fire.Aim]:
    volleys = (fire.aims_at(now.scene, body.key, foe.key, now.scene.pace) for foe in now.foes)
    return max(filter(None, volleys), key=lambda aims: _worth(now, aims), default=[])


def _split(now: Situation, body: Body) -> list[fire.Aim]:
    """Each weapon takes the best target that it bears on, until that one has had enough."""
    scene, aims = now.scene, []
    room = {foe.key: _ENOUGH * foe.bears(foe.cover) for foe in now.foes}
    for weapon in (Weapon.FIREFIGHT, Weapon.HEAVY):
        ranked = _ranked(now, body, weapon)
        for firer in body.standing:
            ranked.sort(key=lambda foe: room[foe.key] <= 0)
            tries = (fire.aim(scene, firer, weapon, foe.key, scene.pace) for foe in ranked)
            if aim := next(filter(None, tries), None):
                aims.append(aim)
                room[aim.target] -= _hits(aim)
    return aims


def _call(now: Situation, body: Body, given_up: float) -> c.Call | None:
    least = _WORTH_A_MISSION[now.doctrine.ammunition]
    for battery in support.on_call(now.view, now.side):
        plenty = now.view.stores[battery.key].markers >= now.turns_left
        floor = 0 if plenty and now.doctrine.ammunition is Spending.NORMAL else least
        guns = now.view.members(battery.key)
        hits = 0.4 * sum(dice_of(g.design, Weapon.HEAVY, reduced=g.health.damaged) for g in guns)
        for foe in sorted(now.foes, key=lambda each: -_hit_worth(now, each)):
            if hits * _hit_worth(now, foe) <= max(floor, 1.3 * given_up):
                break
            call = c.Call(battery.key, foe.key)
            if legal(support.check_call, now.scene, call):
                return None if given_up and _cheaper_caller(now, body, foe) else call
    return None


def _cheaper_caller(now: Situation, body: Body, foe: Body) -> bool:
    """Whether a friend that is still to act, and has less fire to give up, sees the target."""
    return any(
        now.view.orders.get(friend.key) is Order.ADVANCE
        and friend.heavy < body.heavy
        and not friend.unit.suppressed
        and now.scene.table.spots([friend.guide], [foe.guide])
        for friend in now.own
    )
