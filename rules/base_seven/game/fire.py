"""Declaring fire and rolling to hit (B7-6 to B7-8, B7-14 to B7-16)."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rules.base_seven import commands as c
from rules.base_seven.design import AntiVehicle
from rules.base_seven.events.combat import CoverNoted, Fired
from rules.base_seven.events.sequence import Progressed
from rules.base_seven.game.play import Play, Scene
from rules.base_seven.game.routes import check_has_moved
from rules.base_seven.numbers import Number, Weapon, can_harm, dice_of, hit_number, ranges_of
from rules.base_seven.state import Element, Hits, Order, Pace, State
from rules.engine.decisions import Refused
from rules.engine.troops import Quality

_RULES = {Weapon.FIREFIGHT: "B7-15", Weapon.HEAVY: "B7-16"}


class Aim(NamedTuple):
    firer: Element
    weapon: Weapon
    target: str
    marks: Sequence[Element]  # those of the target that the weapon can harm
    dice: int
    number: Number
    distance: float | None = None
    band: str = ""

    @property
    def gun(self) -> AntiVehicle:
        heavy = self.weapon is Weapon.HEAVY
        return self.firer.design.anti_vehicle if heavy else AntiVehicle.STANDARD


def points_of_fire(state: State, firer: Element, weapon: Weapon, pace: Pace) -> int:
    hampered = pace.hurried or pace.order is Order.FALL_BACK
    reduced = hampered or firer.health.damaged or state.stores[firer.unit].out_of_ammunition
    return dice_of(firer.design, weapon, reduced=reduced)


def aim(scene: Scene, firer: Element, weapon: Weapon, target: str, pace: Pace) -> Aim | None:
    state = scene.state
    dice = points_of_fire(state, firer, weapon, pace)
    marks = (
        [each for each in state.standing(target) if can_harm(weapon, each.design)] if dice else []
    )
    distance = scene.table.range_to(firer, marks) if marks else None
    if distance is None or not (band := ranges_of(firer.design, weapon).band(distance)):
        return None
    number = hit_number(
        state.units[firer.unit].quality,
        band,
        engaged=pace.order is Order.ENGAGE and weapon is Weapon.HEAVY,
        out_of_ammunition=state.stores[firer.unit].out_of_ammunition,
    )
    return Aim(firer, weapon, target, marks, dice, number, distance, band[0])


def aims_at(scene: Scene, unit: str, target: str, pace: Pace) -> list[Aim]:
    firers = scene.state.standing(unit)
    aims = (aim(scene, firer, weapon, target, pace) for firer in firers for weapon in Weapon)
    return [each for each in aims if each]


def check_may_fire(scene: Scene) -> None:
    order = scene.pace.order
    if order in (Order.REFORM, Order.ASSAULT):
        rule = "B7-9" if order is Order.REFORM else "B7-6"
        raise Refused("no_fire", rule, f"A formation cannot fire on its {order} order.")
    check_has_moved(scene)


def check_fire(scene: Scene, order: c.Fire) -> list[Aim]:
    check_may_fire(scene)
    unit = scene.state.acting
    if bool(order.target) == bool(order.shots):
        raise Refused("no_target", "B7-14", "Name one target, or list the shots.")
    if order.target:
        target = scene.enemy(order.target)
        if not (aims := aims_at(scene, unit.key, target.key, scene.pace)):
            message = f"{unit.name} has nothing in sight and range that can harm {target.name}."
            raise Refused("no_shot", "B7-14", message)
        return aims + list(_left_over(scene, aims))
    aims = [_declared(scene, shot) for shot in order.shots]
    if unit.quality is Quality.GREEN and len({each.target for each in aims}) > 1:
        raise Refused("green", "B7-14", f"{unit.name} is green, and cannot split its fire.")
    for (firer, weapon), used in _used(aims).items():
        if used > (most := points_of_fire(scene.state, firer, weapon, scene.pace)):
            raise Refused("too_many", "B7-14", f"{firer.name} has {most} in {weapon}, not {used}.")
    if idle := next(_left_over(scene, aims), None):
        message = f"On Engage, {idle.firer.name} must fire every Heavy Weapon point."
        raise Refused("must_fire", "B7-8", message)
    return aims


def _used(aims: Sequence[Aim]) -> Counter[tuple[Element, Weapon]]:
    return Counter((each.firer, each.weapon) for each in aims for _ in range(each.dice))


def _declared(scene: Scene, shot: c.Shot) -> Aim:
    state, target = scene.state, scene.enemy(shot.target)
    firer = next((e for e in state.standing(state.acting.key) if e.key == shot.firer), None)
    if firer is None or not points_of_fire(state, firer, shot.weapon, scene.pace):
        message = f"Choose an element of {state.acting.name} with {shot.weapon} that is not riding."
        raise Refused("no_firer", "B7-14", message)
    if found := aim(scene, firer, shot.weapon, target.key, scene.pace):
        return found._replace(dice=shot.points or found.dice)
    if not any(can_harm(shot.weapon, each.design) for each in state.standing(target.key)):
        raise Refused("harmless", "B7-15", f"Firefight cannot harm the vehicles of {target.name}.")
    most = ranges_of(firer.design, shot.weapon).long
    message = f"{firer.name} sees nothing of {target.name} within {most} cm."
    raise Refused("no_shot", _RULES[shot.weapon], message)


def _left_over(scene: Scene, aims: Sequence[Aim]) -> Iterator[Aim]:
    """The Heavy Weapon points that Engage obliges to fire as well, each at its nearest target.

    On a real table the players know who else has a shot, so only a part-used weapon is caught.
    """
    if not scene.engaged:
        return
    state, unit, used = scene.state, scene.state.acting, _used(aims)
    chosen = unit.quality is Quality.GREEN or scene.map is None
    for firer in state.standing(unit.key):
        fired = used[firer, Weapon.HEAVY]
        left = points_of_fire(state, firer, Weapon.HEAVY, scene.pace) - fired
        if left > 0 and (fired or scene.map):
            targets = [aims[0].target] if chosen else [u.key for u in state.enemies(unit.side)]
            own = (each for each in aims if each.firer is firer and each.weapon is Weapon.HEAVY)
            others = (aim(scene, firer, Weapon.HEAVY, key, scene.pace) for key in targets)
            if options := list(own) or [each for each in others if each]:
                yield min(options, key=lambda each: each.distance or 0)._replace(dice=left)


def check_has_fired(scene: Scene) -> None:
    unit = scene.state.acting
    if scene.engaged and scene.map:
        for enemy in scene.state.enemies(unit.side):
            if aims_at(scene, unit.key, enemy.key, scene.pace):
                message = f"On Engage, {unit.name} must fire. It has a shot at {enemy.name}."
                raise Refused("must_fire", "B7-8", message)


def fire(play: Play, side: str, order: c.Fire) -> None:
    aims = check_fire(play, order)
    play.emit(Progressed(replace(play.activation, done=True)))
    rolled = [(each, roll_to_hit(play, each)) for each in aims]
    for each, hits in rolled:
        if hits:
            owe_hits(play, each, hits, play.table.seen(each.firer, each.marks))


def roll_to_hit(play: Play, shot: Aim, rule: str = "") -> int:
    firer, number = shot.firer, shot.number
    rolls = tuple(play.d10(firer.key, f"{shot.weapon} to hit") for _ in range(shot.dice))
    hits = sum(number.met_by(roll.score) for roll in rolls)
    far = shot.distance if play.map else None
    about = (firer.side, firer.key, shot.target, shot.marks[0].key, shot.weapon)
    play.emit(Fired(*about, number, rolls, hits, rule or _RULES[shot.weapon], far))
    return hits


def owe_hits(
    play: Play, shot: Aim, count: int, among: Sequence[Element], *, close: bool = False
) -> None:
    """What the table says now is kept, since the hits are allocated by a later command."""
    state = play.state
    note_cover(play, shot.target)
    keys, strays = (tuple(e.key for e in each) for each in (among, play.table.strays(shot.target)))
    hits = Hits(shot.firer.key, shot.target, shot.weapon, count, keys, strays, shot.gun, close)
    play.owe((*state.hits, hits), state.melee, state.checks)


def note_cover(play: Play, unit: str) -> None:
    if play.map is None:
        said = {each: play.table.cover(each) for each in play.state.standing(unit)}
        if news := {each.key: cover for each, cover in said.items() if cover != each.cover}:
            play.emit(CoverNoted(news))
