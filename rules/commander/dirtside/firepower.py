"""What one design can expect to do to another, for weighing places where nobody stands yet."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from rules.commander.dirtside.body import Body, Makeup
from rules.dirtside import odds, weapons
from rules.dirtside.arms import Arms, System, armoury
from rules.dirtside.chits import KILL_NUMBER, Against, Draw, Validity
from rules.dirtside.design.spec import Design, Gun, Team, Vehicle
from rules.dirtside.equipment import Coating
from rules.dirtside.game.damage import Face, armour_of
from rules.dirtside.hit import MODULAR_SIGNATURE, ON_THE_MOVE, Cover, gun_aim, gun_defence
from rules.dirtside.weapons import Band, Shelter
from rules.engine.decisions import Refused
from rules.engine.dice import Die
from rules.ww2 import draws, shells, sights

_SHELTER = {None: Shelter.OPEN, Cover.DUG_IN: Shelter.DUG_IN}


def effect(chances: odds.Odds) -> float:
    """The share of its worth that a target can expect to lose."""
    lesser = 0.35 * float(chances.damaged)
    lesser += 0.25 * (float(chances.immobilised) + float(chances.systems_down))
    return float(chances.knocked_out) + lesser


@lru_cache(4096)
def attack_effect(die: Die | None, opposing: tuple[Die, ...], draw: Draw) -> float:
    hits = 1 if die is None else float(odds.hit_chance(die, opposing))
    return hits * effect(odds.draw_odds(draw))


@lru_cache(4096)
def burst_effect(target: Design, tubes: int, dug_in: bool) -> float:
    """Of the HE of WWII."""
    draw = shells.draw_on(target, tubes, dug_in=dug_in)
    return attack_effect(None, (), draw) if draw else 0


def volley_worth(
    firer: Body,
    target: Body,
    inches: float,
    cover: Cover | None,
    moving: bool = False,
    moved: bool = False,
    flank: bool = False,
) -> float:
    """The worth that the target can expect to lose to one volley."""
    makeup = firer.makeup
    if inches > makeup.reach:
        return 0
    total = _volley(makeup, target.makeup, math.ceil(inches), cover, moving, moved, flank)
    return min(target.worth, total)


@lru_cache(1 << 16)
def _volley(
    firer: Makeup,
    target: Makeup,
    inches: int,
    cover: Cover | None,
    moving: bool,
    moved: bool,
    flank: bool,
) -> float:
    total = 0.0
    for design, count in firer.firers.items():
        limits = _range_limits(design)
        if (band := bisect_left(limits, inches)) < len(limits):
            harms = [
                _at_band(design, kind, limits[band], cover, moving, moved, flank) * value
                for kind, value in target.kinds.items()
            ]
            total += count * max(harms)
    return total


@lru_cache(1024)
def _range_limits(design: Design) -> list[int]:
    """Every range at which the odds of any of its weapons change."""
    limits = {arms.reach for arms in armoury(design).values()}
    for gun in (arms.gun for arms in armoury(design).values() if arms.gun):
        limits |= {*weapons.range_limits(gun), weapons.range_on_infantry(gun) or 0}
    return sorted(limits)


def expected(
    firer: Design,
    target: Design,
    inches: int,
    cover: Cover | None = None,
    moving: bool = False,
    moved: bool = False,
    flank: bool = False,
) -> float:
    """The effect of the firer's best weapon. A fixed gun cannot fire once it has `moved`."""
    limits = _range_limits(firer)
    band = bisect_left(limits, inches)
    return (
        _at_band(firer, target, limits[band], cover, moving, moved, flank)
        if band < len(limits)
        else 0
    )


@lru_cache(1 << 16)
def _at_band(
    firer: Design,
    target: Design,
    inches: int,
    cover: Cover | None,
    moving: bool,
    moved: bool,
    flank: bool,
) -> float:
    best = 0.0
    for arms in armoury(firer).values():
        if inches <= arms.reach and not (moved and arms.fixed):
            with suppress(Refused):
                if arms.period:
                    found = _of_the_period(arms, target, inches, cover, moving, moved, flank)
                    best = max(best, found)
                    continue
                chances = (
                    _on_team(firer, arms, target, inches, cover)
                    if isinstance(target, Team)
                    else _on_vehicle(arms, target, inches, cover, moving, flank)
                )
                best = max(best, 1 - math.prod(1 - effect(each) for each in chances))
    return best


def _of_the_period(
    arms: Arms,
    target: Design,
    inches: int,
    cover: Cover | None,
    moving: bool,
    moved: bool,
    flank: bool,
) -> float:
    """Any move with very basic sights is taken to cost a band."""
    hasty = moved and sights.is_primitive(arms)
    if hasty and (moving or sights.must_halt(arms)):
        return 0
    shelter = _SHELTER.get(cover, Shelter.SOFT)
    if isinstance(target, Team):
        reach = weapons.range_on_infantry(arms.gun, bands_worse=hasty) if arms.gun else arms.reach
        if arms.system is System.IAVR or inches > (reach or 0):
            return 0
        return attack_effect(None, (), draws.on_team(arms, shelter, KILL_NUMBER[target.troops]))
    armour = armour_of(target, Face.SIDE if flank else Face.FRONT)
    if arms.gun is None:
        if draws.is_stopped(arms, armour):
            return 0
        reactive = target.apfc or target.coating is Coating.REACTIVE
        draw = draws.on_vehicle(arms, armour, shelter=shelter, reactive=reactive)
        return attack_effect(None, (), draw)
    signature = MODULAR_SIGNATURE if target.modules else target.signature
    band = weapons.band_at(arms.gun, inches) or Band.CLOSE
    worse = (ON_THE_MOVE,) * hasty
    aim = gun_aim(arms.fire_control, band, signature, moving=moving, obscured_by=worse)
    defence = gun_defence(signature, [cover] if cover else [])
    return attack_effect(aim.die, defence.dice, draws.on_vehicle(arms, armour, band=aim.band))


def _on_vehicle(
    arms: Arms, target: Vehicle, inches: int, cover: Cover | None, moving: bool, flank: bool
) -> Iterator[odds.Odds]:
    armour = armour_of(target, Face.SIDE if flank else Face.FRONT), target.coating
    if isinstance(arms.gun, Gun):
        signature = MODULAR_SIGNATURE if target.modules else target.signature
        covers = [cover] if cover else []
        shot = odds.shot_odds(
            arms.gun, arms.fire_control, inches, signature, *armour, covers=covers, moving=moving
        )
        yield from [shot] * arms.barrels
    for each in arms.launchers:
        yield odds.missile_odds(each.missile, each.guidance, target.ecm, target.pds, *armour)
    if arms.system is System.IAVR:
        validity = weapons.iavr_validity(target.coating, apfc=target.apfc)
        yield odds.draw_odds(Draw(weapons.IAVR_CHITS, validity, Against.ARMOUR, armour[0]))


def _on_team(
    firer: Design, arms: Arms, target: Team, inches: int, cover: Cover | None
) -> list[odds.Odds]:
    if arms.gun and inches <= (weapons.range_on_infantry(arms.gun) or -1):
        count, validity = (
            weapons.chits_on_infantry(arms.gun),
            weapons.validity_on_infantry(arms.gun),
        )
    elif arms.system in (System.RIFLES, System.APSW):
        count = weapons.firefight_chits(firer) if isinstance(firer, Team) else weapons.APSW_CHITS
        validity = weapons.FIREFIGHT_VALIDITY[_SHELTER.get(cover, Shelter.SOFT)]
    else:
        return []
    return [odds_on_team(count, validity, target)] * arms.barrels


def odds_on_team(count: int, validity: Validity, target: Team) -> odds.Odds:
    return odds.draw_odds(Draw(count, validity, Against.TEAM, KILL_NUMBER[target.troops]))
