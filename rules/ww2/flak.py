"""Anti-aircraft fire of the period, at anything that flies."""

from collections.abc import Iterable

from rules.dirtside.arms import Arms, armoury
from rules.dirtside.equipment import Mobility
from rules.dirtside.events.air import FlewOff
from rules.dirtside.game.damage import Blow, armour_rating, strike
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.game.toll import Toll
from rules.dirtside.hit import UNOPPOSED_NEEDS
from rules.dirtside.pieces import Element, Mode
from rules.dirtside.procedures import Attack
from rules.engine.decisions import Refused
from rules.engine.dice import Die
from rules.ww2.airmanship import draw
from rules.ww2.tables import Height

DIE = Die.D10
REASONS = (f"Anti-aircraft fire: one {DIE.name}, which needs {UNOPPOSED_NEEDS}",)


def height_of(craft: Element) -> Height:
    if craft.mobility is Mobility.AEROSPACE:
        return Height(craft.height or Height.MEDIUM)
    return Height.LOW if craft.mode is Mode.HIGH else Height.NOE


def is_flying(target: Element, *, opportunity: bool) -> bool:
    """A low VTOL hovers, and takes direct fire, except in the middle of a move."""
    return target.mode is Mode.HIGH or (target.airborne and opportunity and not target.popped_up)


def aim(scene: Scene, firer: Element, arms: Arms, craft: Element) -> Attack:
    """Its range and line of sight are still to be checked."""
    if not arms.sky or firer.carrier:
        message = f"That {arms.name} is not an anti-aircraft gun, and {craft.name} is flying."
        raise Refused("not_anti_aircraft", "WW-11", f"{message} Pick another target.")
    if height_of(craft) > arms.ceiling:
        message = f"{craft.name} is flying too high for that {arms.name}. Pick another target."
        raise Refused("flying_high", "WW-11", message)
    attacked_in = scene.state.units[firer.unit].attacked_by.get(craft.unit)
    if arms.pintle and (attacked_in is None or attacked_in < scene.state.turn - 1):
        message = "A pintle HMG fires only at aircraft that have just attacked its own unit."
        raise Refused("local_defence", "WW-11", message)
    return Attack(firer.key, arms.name, craft.key, DIE, (), reasons=REASONS)


def has_flak(element: Element) -> bool:
    design = element.design
    return design.period is not None and any(arms.sky for arms in armoury(design).values())


def best_arms(gun: Element, craft: Element) -> Arms | None:
    """What it would answer an attack with."""
    height = height_of(craft)
    able = (arms for arms in armoury(gun.design).values() if arms.sky and arms.ceiling >= height)
    return max(able, key=lambda arms: arms.sky, default=None)


def may_answer(scene: Scene, gun: Element, craft: Element, *, attacked: bool) -> bool:
    """`attacked`: the craft is attacking the gun's own unit."""
    arms = best_arms(gun, craft)
    if arms is None or (arms.pintle and not attacked):
        return False
    return scene.table.within(gun, craft, arms.sky)


def blow(arms: Arms, craft: Element, rule: str = "WW-11") -> Blow:
    armour = armour_rating(craft.vehicle) if craft.vehicle else 0
    return Blow(draw(arms, armour), arms.name[0].upper() + arms.name[1:], rule)


def hit(toll: Toll, firer: Element, arms: Arms, craft: Element, rule: str = "WW-11") -> None:
    strike(toll, firer, craft.key, blow(arms, craft, rule))


def send_home(play: Play, keys: Iterable[str]) -> None:
    """Any of these that is a damaged aircraft of the period."""
    for craft in [play.state.elements[key] for key in dict.fromkeys(keys)]:
        if craft.height and craft.present and craft.damaged:
            how = "limping home, out of the battle"
            play.emit(FlewOff(craft.unit, (craft.key,), how, "DS-10.8"))
