"""One weapon at one target: its range, sight and arc, and the dice on each side."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from rules.dirtside import hit, weapons
from rules.dirtside.arms import ALL_ROUND, FIXED_ARC, FRONT_ARC, Arms, System
from rules.dirtside.design.spec import Gun, Vehicle
from rules.dirtside.equipment import Grade, GunType, Mobility
from rules.dirtside.game.damage import armour_rating, standing_modules
from rules.dirtside.game.play import Scene
from rules.dirtside.game.routes import full_move
from rules.dirtside.hit import Cover
from rules.dirtside.pieces import Element, Mode, Posture
from rules.dirtside.procedures import Attack
from rules.dirtside.table.pricing import TOLERANCE
from rules.dirtside.weapons import Band, Shelter
from rules.engine.decisions import Refused
from rules.engine.troops import Confidence
from rules.ww2 import dogfight, flak
from rules.ww2 import fire as period_fire
from rules.ww2.sights import is_primitive

SMALL_ARMS = (System.RIFLES, System.APSW)
_BANDS = tuple(Band)
_POSTURE_COVER = {Posture.HULL_DOWN: Cover.HULL_DOWN, Posture.TURRET_DOWN: Cover.TURRET_DOWN}


def aim(
    scene: Scene,
    firer: Element,
    arms: Arms,
    target: Element,
    *,
    then_move: bool = False,
    opportunity: bool = False,
    module: int | None = None,
) -> tuple[Attack, ...]:
    """The attacks that a fit firer's ready weapon would make. Raises Refused."""
    if firer.height:
        return _from_the_air(scene, firer, arms, target, module)
    if arms.period and flak.is_flying(target, opportunity=opportunity):
        return (_at_aircraft(scene, firer, arms, target, then_move=then_move),)
    return _direct(scene, firer, arms, target, then_move, opportunity, module)


def _direct(
    scene: Scene,
    firer: Element,
    arms: Arms,
    target: Element,
    then_move: bool,
    opportunity: bool,
    module: int | None,
) -> tuple[Attack, ...]:
    _check_suitable(scene, firer, arms, target)
    origin = scene.standpoint(firer)
    primitive = is_primitive(arms)
    hasty = primitive and on_the_move(scene, firer, arms, then_move=then_move)
    if arms.gun and target.vehicle:
        band = scene.table.band(origin, target, weapons.range_limits(arms.gun))
        if band is None:
            raise out_of_range(firer, arms, target, arms.reach, "DS-7.2")
        check_line(scene, origin, arms, target)
        covers = () if target.unmissable else _cover(scene, firer, target, opportunity)
        moving = hasty if primitive else on_the_move(scene, firer, arms, then_move=then_move)
        return (_gun_attack(scene, firer, arms, target, _BANDS[band], covers, moving, module),)
    if module is not None:
        raise Refused("module", "DS-3.15", "Only a gun can pick a module. Leave it to chance.")
    reach, rule = _reach(scene, firer, arms, hasty)
    if not scene.table.within(origin, target, reach):
        raise out_of_range(firer, arms, target, reach, rule)
    check_line(scene, origin, arms, target)
    if arms.system is System.MISSILE and target.vehicle:
        return tuple(_missiles(firer, arms, target, target.vehicle))
    return (Attack(firer.key, arms.name, target.key),)


def _from_the_air(
    scene: Scene, craft: Element, arms: Arms, target: Element, module: int | None
) -> tuple[Attack, ...]:
    """By an aircraft of WWII."""
    if target.airborne:
        attack = dogfight.aim(scene, craft, arms, target)
        check_line(scene, craft, arms, target)
        return (attack,)
    period_fire.check_low(craft)
    attacks = _direct(scene, craft, arms, target, False, False, module)
    return tuple(period_fire.with_role_bonus(scene, craft, target, each) for each in attacks)


def _at_aircraft(
    scene: Scene, firer: Element, arms: Arms, craft: Element, *, then_move: bool
) -> Attack:
    attack = flak.aim(scene, firer, arms, craft)
    period_fire.is_hasty(scene, firer, arms, then_move=then_move)  # it has no bands to lose
    if not scene.table.within(firer, craft, arms.sky):
        raise out_of_range(firer, arms, craft, arms.sky, "WW-11")
    check_line(scene, firer, arms, craft)
    return attack


def _check_suitable(scene: Scene, firer: Element, arms: Arms, target: Element) -> None:
    if target.mode is Mode.HIGH:
        message = f"{target.name} is flying high, out of reach of direct fire. Pick another target."
        raise Refused("flying_high", "DS-6.5", message)
    if target.airborne and firer.mobility is Mobility.AEROSPACE:
        message = f"Aerospace craft attack only the ground, and {target.name} is in the air."
        raise Refused("air_to_air", "DS-10.3", f"{message} Pick another target.")
    if target.team and arms.system in (System.MISSILE, System.IAVR):
        raise _useless_on_infantry(arms)
    if (
        target.vehicle
        and arms.system in SMALL_ARMS
        and armour_rating(target.vehicle) > arms.pierces
    ):
        message = f"Small arms cannot hurt {target.name}, which is armoured. Use a heavier weapon."
        raise Refused("armoured", "DS-8.14", message)
    if target.vehicle and firer.carrier:
        message = "Passengers' fire can only pin infantry. Unload them to fire on a vehicle."
        raise Refused("passenger", "DS-8.17", message)
    check_provoked(scene, firer, target)


def check_provoked(scene: Scene, firer: Element, target: Element) -> None:
    unit = scene.state.units[firer.unit]
    if unit.confidence is not Confidence.ROUTED:
        return
    if unit.attacked_by.get(target.unit, -1) < max(scene.state.turn - 1, 0):
        message = f"{unit.name} is Routed. It fires only at a unit that has just attacked it."
        raise Refused("routed", "DS-5.2", message)


def _reach(scene: Scene, firer: Element, arms: Arms, hasty: bool) -> tuple[int, str]:
    """Of anything but a gun fired at a vehicle."""
    if arms.gun is None and arms.period:
        return arms.reach, period_fire.rule_of(arms)
    if arms.gun is None:
        rules = {System.MISSILE: "DS-7.8", System.IAVR: "DS-8.12"}
        return arms.reach, rules.get(arms.system, "DS-8.1")
    bands_worse = _damaged(firer, arms) + scene.state.house_rules.weather.heavy + hasty
    reach = weapons.range_on_infantry(arms.gun, bands_worse=bands_worse)
    if reach is None and weapons.range_on_infantry(arms.gun):
        message = f"Damage or weather leaves that {arms.name} no range on infantry. Use an APSW."
        raise Refused("not_on_infantry", "DS-8.13", message)
    if reach is None:
        raise _useless_on_infantry(arms)
    return reach, "DS-8.13"


def check_line(scene: Scene, origin: Element, arms: Arms, target: Element) -> None:
    if not scene.table.sees(origin, target):
        for element in filter(scene.table.inside, (origin, target)):
            message = (
                f"{element.name} is deep in a wood or town: no fire goes in or out. "
                "Use artillery, or assault from within."
            )
            raise Refused("no_sight", "DS-4.13", message)
        message = f"{origin.name} cannot see {target.name}. Move, or pick another target."
        raise Refused("no_sight", "DS-1.3", message)
    weather = scene.state.house_rules.weather
    if weather.sight < arms.reach and not scene.table.within(origin, target, weather.sight):
        message = f'In {weather} nothing can be seen beyond {weather.sight}". Get closer.'
        raise Refused("weather", "DS-11.23", message)
    guided = arms.launchers or (arms.gun and arms.gun.type is GunType.HEL)
    if guided and _behind_smoke(scene, origin, target):
        message = f"The smoke of {target.name} stops lasers and missiles. Use another weapon."
        raise Refused("smoke", "DS-11.4", message)
    if arms.arc < ALL_ROUND and not bears(scene, origin, arms, target):
        arc = _arc(scene, arms)
        where = f"outside the {arc}° arc" if arc else "not dead ahead"
        message = f"{target.name} is {where} of that {arms.name}. Turn to face it."
        raise Refused("out_of_arc", "DS-3.6" if arc else "DS-10.3", message)


def bears(scene: Scene, origin: Element, arms: Arms, target: Element) -> bool:
    """Of a weapon that cannot fire all round."""
    if arms.skew:
        origin = structs.replace(origin, facing=origin.facing + arms.skew)
    return scene.table.in_arc(origin, target, _arc(scene, arms))


def _arc(scene: Scene, arms: Arms) -> int:
    fixed = arms.system is System.GUN and arms.arc == FIXED_ARC
    return FRONT_ARC if fixed and scene.state.house_rules.wide_fixed_arc else arms.arc


def _behind_smoke(scene: Scene, firer: Element, target: Element) -> bool:
    return bool(target.smoke) and not firer.airborne and scene.table.strikes_front(firer, target)


def _gun_attack(
    scene: Scene,
    firer: Element,
    arms: Arms,
    target: Element,
    band: Band,
    covers: Sequence[Cover],
    moving: bool,
    module: int | None,
) -> Attack:
    signature, weather = signature_of(target), scene.state.house_rules.weather
    empty = scene.state.secrets[firer.unit].out_of_ammunition and spends_ammunition(arms)
    obscured_by: tuple[str, ...] = (hit.SMOKE,) * _behind_smoke(scene, firer, target)
    if weather.heavy:
        obscured_by += (weather.capitalize(),)
    if moving and is_primitive(arms):
        obscured_by, moving = (*obscured_by, hit.ON_THE_MOVE), False
    sights = hit.gun_aim(
        arms.fire_control,
        band,
        signature,
        moving=moving,
        damaged=_damaged(firer, arms),
        out_of_ammunition=empty,
        obscured_by=obscured_by,
    )
    if module is not None and (band is not Band.CLOSE or module not in standing_modules(target)):
        message = "Only a standing module, at Close range, can be picked. Leave it to chance."
        raise Refused("module", "DS-3.15", message)
    defence = hit.gun_defence(signature, covers)
    signal = ["Sensors on: signature up 1, and no stealth"] * target.sensors
    seen = ("Too big to miss: a lone D4",) if target.unmissable else defence.reasons
    reasons = (*sights.reasons, *signal, *seen)
    return Attack(
        firer.key,
        arms.name,
        target.key,
        sights.die,
        defence.dice,
        Band.CLOSE if target.fortification else sights.band,
        band,
        module,
        reasons,
    )


def _missiles(firer: Element, arms: Arms, target: Element, vehicle: Vehicle) -> Iterator[Attack]:
    defence = hit.missile_defence(Grade.NONE if target.sensors else vehicle.ecm, vehicle.pds)
    for launcher in arms.launchers:
        die = launcher.guidance.die
        reasons = (
            f"{launcher.guidance.capitalize()} guidance: {die.name}",
            *["Sensors on: its ECM is useless"] * target.sensors,
            *defence.reasons,
        )
        yield Attack(firer.key, arms.name, target.key, die, defence.dice, reasons=reasons)


def signature_of(target: Element) -> int:
    vehicle = target.vehicle
    if vehicle is None:
        return 1
    if target.unmissable:
        return hit.MODULAR_SIGNATURE
    return vehicle.basic_signature + 1 if target.sensors else vehicle.signature


def _cover(scene: Scene, firer: Element, target: Element, opportunity: bool) -> tuple[Cover, ...]:
    """Only the best counts, so the table is asked no more than it must be."""
    if (
        target.posture is not Posture.NONE
        and not firer.airborne
        and scene.table.across_crest(firer, target)
    ):
        return (_POSTURE_COVER[target.posture],)
    if target.dug_in:
        return (Cover.DUG_IN,)
    if scene.state.units[target.unit].evading and target.mobile:
        return (Cover.EVADING,)
    if opportunity:
        return (Cover.POP_UP if target.popped_up else Cover.OPPORTUNITY,)
    sheltered = not target.airborne and scene.table.shelter(target, firer) is not Shelter.OPEN
    return (Cover.SOFT,) if sheltered else ()


def _is_fleeing(scene: Scene, firer: Element) -> bool:
    """A routed unit that fires in its own activation is about to run."""
    return (
        scene.state.units[firer.unit].confidence is Confidence.ROUTED
        and firer.unit in scene.state.activations
        and firer.mobile
    )


def on_the_move(scene: Scene, firer: Element, arms: Arms, *, then_move: bool) -> bool:
    """Whether its move spoils the aim of this weapon. Refuses one that rules the shot out."""
    then_move = then_move or _is_fleeing(scene, firer)
    if is_primitive(arms):
        return period_fire.is_hasty(scene, firer, arms, then_move=then_move)
    spent = scene.effort(firer).spent
    return then_move or (spent > 0 and spent > full_move(scene, firer) / 2 + TOLERANCE)


def _damaged(firer: Element, arms: Arms) -> bool:
    return firer.damaged or arms.module in firer.modules_damaged


def spends_ammunition(arms: Arms) -> bool:
    return not (isinstance(arms.gun, Gun) and arms.gun.type is GunType.HEL)


def out_of_range(firer: Element, arms: Arms, target: Element, reach: int, rule: str) -> Refused:
    message = (
        f'{target.name} is beyond the {reach}" that {firer.name} can reach with its {arms.name}.'
    )
    return Refused("out_of_range", rule, f"{message} Get closer, or pick another target.")


def _useless_on_infantry(arms: Arms) -> Refused:
    message = f"That {arms.name} cannot fire on infantry. Use an APSW, or pick a vehicle."
    return Refused("not_on_infantry", "DS-8.13", message)
