"""Answering interrupts for a player who is away, from that side's view alone."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from rules.dirtside import orders as o
from rules.dirtside import procedures as p
from rules.dirtside.equipment import Grade, Speciality
from rules.dirtside.game import air_defence, opportunity, shots
from rules.dirtside.game.area_defence import ads_grade
from rules.dirtside.game.dispatch import is_legal, read_order, write_order
from rules.dirtside.game.play import Scene
from rules.dirtside.pieces import Element, Place
from rules.dirtside.state import State
from rules.dirtside.weapons import Band
from rules.engine.decisions import Option, OrderData
from rules.engine.referee import ASK, Answer, Interrupt, Orders
from rules.engine.setup import TableKind
from rules.ww2 import flak
from rules.ww2.dogfight import may_intercept

ACT, CLOSE, HOLD, JUDGE = "act", "close", "hold", "judge"

Deputy = Callable[[], OrderData]
Reply = tuple[o.Order, str] | None


def _has_ads(element: Element) -> bool:
    return ads_grade(element) is not Grade.NONE


def _has_flak(element: Element) -> bool:
    vehicle, team = element.vehicle, element.team
    local = (vehicle and vehicle.lad) or (team and team.speciality is Speciality.LAD)
    return bool(local) or _has_ads(element) or flak.has_flak(element) or may_intercept(element)


def _fights(element: Element) -> bool:
    return not (element.medical or may_intercept(element))


def interrupts(view: State, side: str) -> list[Interrupt]:
    """At a real table nothing that needs a tape measure can be left to a standing order."""
    mapped = view.table is TableKind.MAPPED
    far_off = (Place.OFF_TABLE, Place.ORBIT, Place.AIRFIELD)
    ours = (unit for unit in view.units.values() if unit.side == side)
    own = [
        u for u in ours if u.place not in far_off or any(map(may_intercept, view.members(u.key)))
    ]

    def kind(
        waiting: type[p.Waiting],
        label: str,
        policies: dict[str, str],
        able: Callable[[Element], object] | None = None,
    ) -> Iterator[Interrupt]:
        units = [Option(u.key, u.name) for u in own if able and any(map(able, view.members(u.key)))]
        judged = {JUDGE: "Leave it to the computer"} if mapped else {}
        options = tuple(Option(*each) for each in (policies | judged).items())
        if units or not able:
            yield Interrupt(str(waiting.__struct_config__.tag), label, options, tuple(units))

    aimed = {ACT: "Fire at the first chance", CLOSE: "Fire at close range only"} if mapped else {}
    assault = {ACT: "Stand and fight", HOLD: "Fall back"}
    onward = {ACT: "Follow through", HOLD: "Hold the position"}
    return [
        *kind(p.Opportunity, "An enemy moves in sight", aimed | {HOLD: "Hold fire"}, _fights),
        *kind(p.Intercepting, "Missiles are incoming", {ACT: "Engage", HOLD: "Ignore"}, _has_ads),
        *kind(p.Flak, "Aircraft are in range", {ACT: "Engage", HOLD: "Hold fire"}, _has_flak),
        *kind(p.Melee, "In a close assault", assault, _fights),
        *kind(p.Overrun, "An assault takes its position", onward, lambda element: element.team),
        *kind(p.Initiative, "You have the initiative", {ACT: "Go first", HOLD: "Go second"}),
    ]


def answer(view: State, orders: Orders, deputy: Deputy) -> Answer | None:
    pending, scene = view.stack[-1], Scene(view)
    rule = _RULES.get(type(pending))
    reply = rule(scene, pending, orders, deputy) if rule else None
    return Answer(write_order(reply[0]), reply[1]) if reply else None


def _judged(deputy: Deputy) -> Reply:
    return read_order(deputy()), "the computer decides"


def _opportunity(scene: Scene, pending: p.Opportunity, orders: Orders, deputy: Deputy) -> Reply:
    """Units with orders to fire do so first. The player is asked only for one that has a shot."""
    state, targets = scene.state, scene.state.exposed(pending.unit)
    alert = [u for u in opportunity.watchers(scene, pending.side) if orders.for_unit(u.key) != HOLD]
    if not alert:
        return o.HoldFire(), "hold fire"
    undecided: dict[str, str] = {}
    for unit in alert:
        policy = orders.for_unit(unit.key)
        possible = [
            (shot, attacks[0])
            for shot, attacks in shots.possible_shots(
                scene, state.exposed(unit.key), targets, opportunity=True
            )
        ]
        close = any(attack.true_band is Band.CLOSE for _, attack in possible)
        if possible and (policy == ACT or (policy == CLOSE and close)):
            best_first = sorted(possible, key=lambda pair: (pair[1].band, -(pair[1].die or 0)))
            volley = _spread(shot for shot, _ in best_first)
            for order in (o.Fire(volley), o.Fire(volley[:1])):
                if is_legal(scene, pending, order):
                    return order, f"{unit.name} opens fire"
        elif possible:
            undecided[unit.key] = policy
    if JUDGE in undecided.values():
        chosen = read_order(deputy())
        firer = state.elements[chosen.shots[0].element] if isinstance(chosen, o.Fire) else None
        if firer and undecided.get(firer.unit) == JUDGE:
            return chosen, f"{state.units[firer.unit].name} opens fire"
    return None if ASK in undecided.values() else (o.HoldFire(whole_move=False), "")


def _spread(best_first: Iterable[o.Shot]) -> tuple[o.Shot, ...]:
    """Each firer's best weapon, at whichever of its targets is the least engaged."""
    by_firer: dict[str, list[o.Shot]] = {}
    for shot in best_first:
        by_firer.setdefault(shot.element, []).append(shot)
    engaged: Counter[str] = Counter()
    volley = []
    for own in by_firer.values():
        same_weapon = (shot for shot in own if shot.weapon == own[0].weapon)
        volley.append(min(same_weapon, key=lambda shot: engaged[shot.target]))
        engaged[volley[-1].target] += 1
    return tuple(volley)


def _intercept(scene: Scene, pending: p.Intercepting, orders: Orders, deputy: Deputy) -> Reply:
    policy, missiles = orders.for_unit(scene.state.elements[pending.ads].unit), (*pending.missiles,)
    if policy == ACT:
        most_first = (o.Intercept(missiles[:count]) for count in range(len(missiles), -1, -1))
        return next(each for each in most_first if is_legal(scene, pending, each)), "engage"
    if policy == HOLD:
        return o.Intercept(), "let the missiles come"
    return _judged(deputy) if policy == JUDGE else None


def _flak(scene: Scene, pending: p.Flak, orders: Orders, deputy: Deputy) -> Reply:
    """All the guns answer in one order, so one that must ask holds up the rest."""
    state = scene.state
    policies = {gun: orders.for_unit(state.elements[gun].unit) for gun in pending.guns}
    if ASK in policies.values():
        return None
    chosen = read_order(deputy()) if JUDGE in policies.values() else None
    judged = chosen.shots if isinstance(chosen, o.Fire) else ()
    volley = _spread(
        o.Shot(gun, "LAD" if pending.local else "ADS", craft.key)
        for gun in pending.guns
        if policies[gun] == ACT
        for craft in air_defence.targets(state, pending, gun)
    ) + tuple(shot for shot in judged if policies[shot.element] == JUDGE)
    return (o.Fire(volley), "engage the aircraft") if volley else (o.HoldFire(), "hold fire")


def _melee(_scene: Scene, pending: p.Melee, orders: Orders, deputy: Deputy) -> Reply:
    """Units that fight together must agree."""
    policies = {orders.for_unit(unit) for unit in pending.units}
    policy = policies.pop() if len(policies) == 1 else ASK
    plain: dict[str, Reply] = {ACT: (o.Fight(), "fight"), HOLD: (o.FallBack(), "fall back")}
    return _judged(deputy) if policy == JUDGE else plain.get(policy)


def _overrun(_scene: Scene, pending: p.Overrun, orders: Orders, deputy: Deputy) -> Reply:
    policy = orders.for_unit(pending.unit)
    plain: dict[str, Reply] = {
        ACT: (o.FollowThrough(), "follow through"),
        HOLD: (o.End(), "hold the position"),
    }
    return _judged(deputy) if policy == JUDGE else plain.get(policy)


def _initiative(scene: Scene, pending: p.Initiative, orders: Orders, deputy: Deputy) -> Reply:
    plain: dict[str, Reply] = {
        ACT: (o.ChooseFirst(pending.side), "go first"),
        HOLD: (o.ChooseFirst(scene.state.enemy_of(pending.side)), "go second"),
    }
    return _judged(deputy) if orders.policy == JUDGE else plain.get(orders.policy)


_RULES: dict[type[p.Procedure], Callable[[Scene, Any, Orders, Deputy], Reply]] = {
    p.Opportunity: _opportunity,
    p.Intercepting: _intercept,
    p.Flak: _flak,
    p.Melee: _melee,
    p.Overrun: _overrun,
    p.Initiative: _initiative,
}
