"""Declaring fire: who may fire what, and the shots that are open to a unit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from rules.dirtside import weapons
from rules.dirtside.arms import ADS, Arms, System, armoury
from rules.dirtside.design.spec import Design, Vehicle
from rules.dirtside.equipment import AIRCRAFT, BOATS
from rules.dirtside.game import morale
from rules.dirtside.game.actions import check_can_act
from rules.dirtside.game.aiming import SMALL_ARMS, aim
from rules.dirtside.game.damage import armour_rating
from rules.dirtside.game.play import Scene
from rules.dirtside.orders import Fire, Shot
from rules.dirtside.pieces import Element, Posture
from rules.dirtside.procedures import Attack, Volley
from rules.engine.decisions import Refused
from rules.ww2 import fire as period_fire
from rules.ww2.sights import is_primitive, must_halt

_UNABLE = ("out_of_range", "no_sight", "out_of_arc", "weather", "smoke")


def plan_volley(scene: Scene, unit: str, order: Fire, *, opportunity: bool = False) -> Volley:
    """All of a unit's shots are declared before any is resolved."""
    side = scene.state.units[unit].side
    firers = {e.key: e for e in scene.members(unit, dict.fromkeys(s.element for s in order.shots))}
    check_one_system_each(firers, order.shots)
    attacks: list[Attack] = []
    unable: list[Refused] = []
    for shot in order.shots:
        firer = firers[shot.element]
        check_can_fire(scene, firer)
        arms = ready_arms(scene, firer, shot.weapon)
        target = scene.enemy_element(side, shot.target)
        then_move = order.then_move and not opportunity
        try:
            attacks += aim(
                scene,
                firer,
                arms,
                target,
                then_move=then_move,
                opportunity=opportunity,
                module=shot.module,
            )
        except Refused as stop:
            if not (order.as_able and stop.refusal.code in _UNABLE):
                raise
            unable.append(stop)
    if not attacks:
        raise unable[0]
    return Volley(unit, tuple(attacks))


def check_one_system_each(firers: dict[str, Element], shots: Sequence[Shot]) -> None:
    for key, count in Counter(shot.element for shot in shots).items():
        firer = firers[key]
        if count == 1 or _all_machine_guns(firer, shots):
            continue
        most = firer.vehicle.fire_controls if firer.vehicle else 1
        different = len({shot.weapon for shot in shots if shot.element == key})
        if count > most or different < count:
            systems = "one weapon system" if most == 1 else f"{most} different weapon systems"
            message = f"{firer.name} can fire {systems} in an action. Leave out the other shots."
            raise Refused("one_system", "DS-4.6", message)
        if len({shot.target for shot in shots if shot.element == key}) < count:
            message = f"Each fire control of {firer.name} takes a different target. Pick another."
            raise Refused("one_target_each", "DS-3.13", message)


def _all_machine_guns(firer: Element, shots: Sequence[Shot]) -> bool:
    """Those of a WWII vehicle fire together, each once."""
    named = Counter(shot.weapon.lower() for shot in shots if shot.element == firer.key)
    return named <= Counter(name.lower() for name, a in armoury(firer.design).items() if a.calibre)


def check_can_fire(scene: Scene, firer: Element) -> None:
    check_can_act(scene, firer)
    unit = scene.state.units[firer.unit]
    if firer.posture is Posture.TURRET_DOWN:
        message = f"{firer.name} is turret down. Bring it up to hull down before it fires."
        raise Refused("turret_down", "DS-7.3", message)
    if morale.will_not_fire(scene.state, unit.key):
        raise Refused("routed", "DS-5.2", f"{unit.name} is Routed and will not fire. Rally it.")
    if firer.carrier:
        carrier = scene.state.elements[firer.carrier]
        vehicle = carrier.vehicle
        armoured = vehicle and vehicle.armour > 0 and vehicle.mobility not in AIRCRAFT | BOATS
        if not (firer.team and armoured and carrier.exposed):
            message = f"Only troops in an APC or MICV can fire as passengers. Unload {firer.name}."
            raise Refused("passenger", "DS-8.17", message)
        if scene.effort(carrier).travelled or scene.state.units[carrier.unit].evading:
            message = f"{carrier.name} is in travel mode, so its passengers cannot fire this turn."
            raise Refused("travel_mode", "DS-6.1", message)


def ready_arms(scene: Scene, firer: Element, weapon: str) -> Arms:
    carried = armoury(firer.design)
    arms = carried.get(weapon) or next(
        (each for name, each in carried.items() if name.lower() == weapon.lower()), None
    )
    if arms is None:
        choice = f"Choose from: {', '.join(carried)}." if carried else "It has no ranged weapon."
        raise Refused(
            "no_such_weapon",
            "DS-8.1" if firer.team else "DS-4.6",
            f'{firer.name} has no "{weapon}". {choice}',
        )
    if arms.module in firer.modules_lost:
        message = f"{firer.name} lost its {arms.name} with the module. Fire another weapon."
        raise Refused("module_lost", "DS-3.15", message)
    if arms.name == ADS and firer.sensors:
        message = f"{firer.name} cannot fire on the ground with its sensors on. Switch them off."
        raise Refused("sensors_on", "DS-4.9", message)
    if arms.period:
        period_fire.check_loaded(firer, arms, scene.state.turn)
    if arms.fixed and scene.effort(firer).moved and not must_halt(arms):
        message = f"The {arms.name} of {firer.name} is fixed. Fire it before moving or turning."
        raise Refused("fixed_after_move", "DS-4.6", message)
    empty = scene.state.secrets[firer.unit].out_of_ammunition
    if empty and arms.system in (System.MISSILE, System.IAVR):
        message = f"{firer.name} is out of ammunition, so has no missiles or IAVRs. Use its guns."
        raise Refused("out_of_ammunition", "CA-23", message)
    if firer.carrier and arms.system not in SMALL_ARMS:
        message = (
            f"Passengers can fire only small arms. Unload {firer.name} to use its {arms.name}."
        )
        raise Refused("passenger", "DS-8.17", message)
    return arms


def reach_on(firer: Design, target: Design) -> int:
    """At best, and -1 if it has nothing for such a target. It saves aiming at most targets."""
    return reaches_of(firer, _usable(firer))[target]


class _Reaches(dict[Design, int]):
    """The best reach of some weapons on each design, worked out when it is first asked for."""

    def __init__(self, firer: Design, names: tuple[str, ...]) -> None:
        self._firer, self._names = firer, names

    def __missing__(self, target: Design) -> int:
        reaches = [_reach_of(self._firer, name, target) for name in self._names]
        reach = self[target] = max(reaches, default=-1)
        return reach


reaches_of = lru_cache(1024)(_Reaches)


def _reach_of(firer: Design, weapon: str, target: Design) -> int:
    arms = armoury(firer)[weapon]
    if isinstance(target, Vehicle):
        flies = arms.period and isinstance(firer, Vehicle) and firer.mobility in AIRCRAFT
        if (arms.sky or flies) and target.mobility in AIRCRAFT:
            return arms.reach
        return (
            -1 if arms.system in SMALL_ARMS and armour_rating(target) > arms.pierces else arms.reach
        )
    if arms.gun:
        return weapons.range_on_infantry(arms.gun) or -1
    return arms.reach if arms.system in SMALL_ARMS else -1


@lru_cache(1024)
def _usable(design: Design, moved: bool = False, too_far: bool = False) -> tuple[str, ...]:
    return tuple(
        name
        for name, arms in armoury(design).items()
        if not ((moved and must_halt(arms)) or (too_far and is_primitive(arms)))
    )


def usable_arms(scene: Scene, firer: Element) -> tuple[str, ...]:
    """Leaves out most of what it cannot fire, before any target is looked at."""
    effort, design = scene.effort(firer), firer.design
    if effort.acted or effort.travelled or firer.systems_down:
        return ()
    too_far = bool(effort.spent and design.period) and period_fire.has_gone_too_far(scene, firer)
    return _usable(design, effort.moved, too_far)


class Gunners:
    """Some firers, with what each could fire and how far. It holds while the scene is unchanged."""

    def __init__(self, scene: Scene, firers: Sequence[Element]) -> None:
        self._scene = scene
        self._armed = [(each, names) for each in firers if (names := usable_arms(scene, each))]
        self._lookouts = [
            (scene.standpoint(each), reaches_of(each.design, names)) for each, names in self._armed
        ]

    def lines_of_fire(
        self, targets: Sequence[Element]
    ) -> Iterator[tuple[Element, Arms, list[Element]]]:
        """Each weapon that is ready, with the targets in its reach and in sight."""
        scene, table = self._scene, self._scene.table
        for n, seen in enumerate(table.in_sight(self._lookouts, targets) if self._armed else ()):
            if not seen:
                continue
            (firer, names), (origin, furthest) = self._armed[n], self._lookouts[n]
            for name in names:
                reaches = reaches_of(firer.design, (name,))
                suited = [
                    target
                    for target in seen
                    if (reach := reaches[target.design]) > 0
                    and (
                        reach == furthest[target.design]
                        or target.airborne
                        or table.asks_people
                        or table.within(origin, target, reach)
                    )
                ]
                if not suited:
                    continue
                try:
                    check_can_fire(scene, firer)
                    arms = ready_arms(scene, firer, name)
                except Refused:
                    continue
                yield firer, arms, suited

    def shots_at(
        self, targets: Sequence[Element], *, then_move: bool = False, opportunity: bool = False
    ) -> Iterator[tuple[Shot, tuple[Attack, ...]]]:
        scene = self._scene
        for firer, arms, suited in self.lines_of_fire(targets):
            for target in suited:
                try:
                    attacks = aim(
                        scene, firer, arms, target, then_move=then_move, opportunity=opportunity
                    )
                except Refused:
                    continue
                yield Shot(firer.key, arms.name, target.key), attacks


def possible_shots(
    scene: Scene,
    firers: Sequence[Element],
    targets: Sequence[Element],
    *,
    then_move: bool = False,
    opportunity: bool = False,
) -> Iterator[tuple[Shot, tuple[Attack, ...]]]:
    """Every legal shot of these firers at these targets."""
    return Gunners(scene, firers).shots_at(targets, then_move=then_move, opportunity=opportunity)
