"""Aircraft of the period firing at anything else that flies, and the fire that they draw back."""

from collections.abc import Iterator, Sequence

from rules.dirtside import hit, weapons
from rules.dirtside.arms import ALL_ROUND, Arms, armoury
from rules.dirtside.events.fire import ShotRolled
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.game.toll import Toll
from rules.dirtside.pieces import Element
from rules.dirtside.procedures import Attack
from rules.dirtside.weapons import Band
from rules.engine.decisions import Refused
from rules.engine.dice import Die
from rules.ww2 import flak
from rules.ww2.airmanship import air_range, aircraft_of, draw, role_of
from rules.ww2.spec import Role
from rules.ww2.tables import Height

MG_DIE = Die.D6
_BUSY_BELOW = (None, Role.DIVE_BOMBER, Role.GROUND_ATTACK)


def level_with(firer: Element, target: Element) -> bool:
    return firer.airborne and flak.height_of(firer) is max(flak.height_of(target), Height.LOW)


def aim(scene: Scene, firer: Element, arms: Arms, target: Element) -> Attack:
    """Its arc and line of sight are still to be checked."""
    if not (reach := air_range(arms)):
        raise Refused("no_such_weapon", "WW-16", "Rockets cannot be aimed at aircraft. Use guns.")
    if not level_with(firer, target):
        height = max(flak.height_of(target), Height.LOW).name.lower()
        message = f"{target.name} can be attacked only from {height} height. Fly at that."
        raise Refused("wrong_height", "WW-16", message)
    band = scene.table.band(firer, target, weapons.range_limits(arms.gun)) if arms.gun else 0
    if band is None or not (arms.gun or scene.table.within(firer, target, reach)):
        message = f'{target.name} is beyond the {reach}" that the {arms.name} reaches at aircraft.'
        raise Refused("out_of_range", "WW-16", f"{message} Get closer.")
    return _attack(firer, arms, target, Band(band))


def _attack(firer: Element, arms: Arms, target: Element, band: Band) -> Attack:
    signature = target.vehicle.signature if target.vehicle else 1
    defence = hit.gun_defence(signature)
    sights = hit.Aim(MG_DIE, band, (f"Machine guns at aircraft: {MG_DIE.name}",))
    if arms.gun:
        sights = hit.gun_aim(arms.fire_control, band, signature)
    reasons = (*sights.reasons, *defence.reasons)
    dice = sights.die, defence.dice
    return Attack(firer.key, arms.name, target.key, *dice, band, band, None, reasons, aerial=True)


def _heaviest_first(craft: Element) -> list[Arms]:
    guns = filter(air_range, armoury(craft.design).values())
    return sorted(guns, key=lambda arms: -draw(arms, 0).count * (3 if arms.gun else 1))


def may_intercept(craft: Element) -> bool:
    return role_of(craft) not in _BUSY_BELOW and bool(_heaviest_first(craft))


def interception(interceptor: Element, craft: Element) -> Attack | None:
    """Its opportunity fire at a flight that passes within range, which counts as Medium."""
    if not (may_intercept(interceptor) and level_with(interceptor, craft)):
        return None
    return _attack(interceptor, _heaviest_first(interceptor)[0], craft, Band.MEDIUM)


def fight(play: Play, attacks: Sequence[Attack], *, in_passing: bool = False) -> None:
    """Targets fire back at the same moment, unless a fighter has first fire on them."""
    elements = play.state.elements
    pairs = {each.target: elements[each.firer] for each in reversed(attacks)}
    at_once, afterwards = list(attacks), list[Attack]()
    for key, attacker in pairs.items():
        target = elements[key]
        first_fire = role_of(attacker) is Role.FIGHTER and role_of(target) is not Role.FIGHTER
        replies = _replies(play, target, attacker, in_passing=in_passing)
        (afterwards if first_fire else at_once).extend(replies)
    _exchange(play, at_once)
    _exchange(play, afterwards)


def _replies(
    scene: Scene, craft: Element, attacker: Element, *, in_passing: bool
) -> Iterator[Attack]:
    """With every turret, or else with its best fixed guns if they bear."""
    if not (aircraft_of(craft) and craft.airborne) or craft.systems_down:
        return
    guns = _heaviest_first(craft)
    turrets = [arms for arms in guns if arms.arc == ALL_ROUND]
    if in_passing:
        yield from (_attack(craft, arms, attacker, Band.MEDIUM) for arms in turrets)
        return
    for arms in turrets or guns[:1]:
        bears = arms.arc == ALL_ROUND or scene.table.in_arc(craft, attacker, arms.arc)
        if bears and scene.table.within(craft, attacker, air_range(arms)):
            yield aim(scene, craft, arms, attacker)


def _exchange(play: Play, attacks: Sequence[Attack]) -> None:
    """All roll to hit before any chit is drawn."""
    elements = play.state.elements
    live = [a for a in attacks if elements[a.firer].present and elements[a.target].airborne]
    outcomes = [(attack, _hits(play, attack)) for attack in live]
    for unit in dict.fromkeys(elements[attack.firer].unit for attack in live):
        toll = Toll(play, unit)
        for attack, struck in outcomes:
            firer, target = elements[attack.firer], elements[attack.target]
            if firer.unit == unit and target.present:
                toll.fired_on(target)
                if struck:
                    flak.hit(toll, firer, armoury(firer.design)[attack.weapon], target, "WW-16")
        toll.settle()
    flak.send_home(play, (attack.target for attack in live))


def _hits(play: Play, attack: Attack) -> bool:
    roll = play.dice.roll(attack.die or MG_DIE, attack.firer, "to hit")
    opposing = tuple(play.dice.roll(die, attack.target, "defence") for die in attack.opposing)
    struck = hit.beats(roll.score, (each.score for each in opposing))
    shot = play.state.elements[attack.firer].unit, attack.firer, attack.weapon, attack.target
    play.emit(ShotRolled(*shot, (roll,), opposing, int(struck), attack.reasons, "WW-16"))
    return struck
