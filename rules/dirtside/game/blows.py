"""What each weapon draws when it strikes: how many chits, which colours, against what."""

from rules.dirtside import weapons
from rules.dirtside.arms import Arms, System
from rules.dirtside.chits import Validity
from rules.dirtside.design.spec import Gun, Vehicle
from rules.dirtside.equipment import Coating, GunType
from rules.dirtside.game.damage import (
    Blow,
    Face,
    anti_personnel_draw,
    armour_draw,
    armour_of,
    face_hit,
    shelter_of,
)
from rules.dirtside.game.play import Scene
from rules.dirtside.pieces import Element
from rules.dirtside.procedures import Attack
from rules.dirtside.weapons import Band
from rules.ww2 import fire as period_fire
from rules.ww2 import flak

# Troops do not trust an APFC belt, so it is switched off while any are this close.
APFC_SAFETY = 2


def blow_of(
    scene: Scene, firer: Element, arms: Arms, attack: Attack, module: int | None = None
) -> Blow:
    """What a declared attack would draw if it hit."""
    target = scene.state.elements[attack.target]
    if attack.at_aircraft:
        return flak.blow(arms, target)
    return blow_from(scene, firer, arms, target, attack.band, module)


def blow_from(
    scene: Scene, firer: Element, arms: Arms, target: Element, band: Band, module: int | None = None
) -> Blow:
    vehicle = target.vehicle
    if arms.period:
        apfc = arms.system is System.IAVR and apfc_active(scene, target)
        return period_fire.blow_from(scene, firer, arms, target, band, module, apfc=apfc)
    if isinstance(arms.gun, Gun):
        if vehicle is None:
            return _gun_on_team(arms.name, arms.gun, target)
        validity = weapons.gun_validity(arms.gun, band, vehicle.coating)
        cracked = arms.gun.type is GunType.SLAM and vehicle.open_top
        face = Face.OPEN_TOP if cracked else face_hit(scene, firer, target, vehicle)
        by_band = arms.gun.type not in (GunType.HEL, GunType.SLAM)
        why = [f"{band.title} range"] * by_band + _coated(vehicle, arms.gun)
        return _on_armour(firer, arms.name, arms.gun.size, validity, target, face, module, *why)
    if vehicle and arms.system is System.MISSILE:
        count = weapons.MISSILE_CHITS[arms.launchers[0].missile]
        validity = weapons.warhead_validity(vehicle.coating)
        face = face_hit(scene, firer, target, vehicle)
        return _on_armour(
            firer, arms.name, count, validity, target, face, module, *_coated(vehicle)
        )
    if vehicle and arms.system is System.IAVR:
        return iavr_blow(scene, firer, target, vehicle, module)
    count = weapons.firefight_chits(firer.team) if firer.team else weapons.APSW_CHITS
    return small_arms_blow(scene, firer, target, arms.name, count)


def _coated(vehicle: Vehicle, gun: Gun | None = None) -> list[str]:
    """Names the special armour, if it changes the colours of this gun, or of a warhead."""
    defeats = {GunType.HEL: Coating.ABLATIVE, GunType.SLAM: Coating.REACTIVE}
    coating = defeats.get(gun.type) if gun else Coating.REACTIVE
    return [f"{vehicle.coating.capitalize()} armour"] * (vehicle.coating is coating)


def _gun_on_team(name: str, gun: Gun, target: Element) -> Blow:
    count, validity = weapons.chits_on_infantry(gun), weapons.validity_on_infantry(gun)
    reasons = ("Against infantry the gun sets the colours, whatever the cover",)
    return Blow(anti_personnel_draw(count, validity, target), name, "DS-8.13", reasons)


def _on_armour(
    firer: Element,
    name: str,
    count: int,
    validity: Validity,
    target: Element,
    face: Face,
    module: int | None,
    *reasons: str,
) -> Blow:
    draw = armour_draw(count, validity, target, face, module, by_vehicle=firer.vehicle is not None)
    return Blow(draw, name, "DS-7.4", (*reasons, face.struck), module)


def iavr_blow(
    scene: Scene, firer: Element, target: Element, vehicle: Vehicle, module: int | None = None
) -> Blow:
    apfc = apfc_active(scene, target)
    face = face_hit(scene, firer, target, vehicle)
    validity = weapons.iavr_validity(vehicle.coating, apfc=apfc)
    draw = armour_draw(weapons.IAVR_CHITS, validity, target, face, module)
    reasons = (face.struck, *(["Its APFC is active"] if apfc else _coated(vehicle)))
    return Blow(draw, "IAVR", "DS-8.12", reasons, module)


def small_arms_blow(scene: Scene, firer: Element, target: Element, name: str, count: int) -> Blow:
    shelter = shelter_of(scene, target, firer)
    if (
        (gun := target.vehicle)
        and gun.period
        and armour_of(gun, face_hit(scene, firer, target, gun))
    ):
        count = 0  # its shield is in the way
    draw = anti_personnel_draw(count, weapons.FIREFIGHT_VALIDITY[shelter], target)
    cause = name[0].upper() + name[1:]
    return Blow(draw, cause, "DS-8.3" if target.team else "DS-8.14", (f"Target {shelter}",))


def apfc_active(scene: Scene, element: Element) -> bool:
    if not (element.vehicle and element.vehicle.apfc) or element.systems_down or element.airborne:
        return False
    friends = [other for other in scene.state.in_view(element.side) if other.team]
    return not scene.table.near(element, friends, APFC_SAFETY)
