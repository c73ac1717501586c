"""The chance that each of a design's weapons kills a target, from the exact odds."""

from collections.abc import Iterator

from rules.dirtside import weapons
from rules.dirtside.arms import Arms, System, armoury
from rules.dirtside.chits import KILL_NUMBER, Against, Draw, Validity
from rules.dirtside.design.card import target_signature
from rules.dirtside.design.spec import Design, Gun, Team, Vehicle
from rules.dirtside.design.words import armour_name, capital, launcher_name
from rules.dirtside.equipment import Grade
from rules.dirtside.hit import missile_defence
from rules.dirtside.odds import attack_odds, draw_odds, shot_odds
from rules.engine.workshop import Curve, KillChart, Step


def kill_chart(design: Design, target: Design) -> KillChart:
    arms = armoury(design).values()
    if isinstance(target, Team):
        curves = [curve for each in arms for curve in _on_team(design, each, target)]
        caption = "One effective draw on a team in the open."
    else:
        curves = [curve for each in arms for curve in _on_vehicle(design, each, target)]
        armour = armour_name(target.armour, target.coating)
        caption = f"One barrel or missile, at a halt, on front armour {armour} in the open."
    return KillChart(
        tuple(curves), '"', caption if curves else "It has no direct fire for this target."
    )


def _on_vehicle(design: Design, arms: Arms, target: Vehicle) -> Iterator[Curve]:
    armour, coating = target.armour, target.coating
    if isinstance(gun := arms.gun, Gun) and arms.fire_control is not Grade.NONE:
        signature = target_signature(target)
        steps = (
            Step(at, shot_odds(gun, arms.fire_control, at, signature, armour, coating).knocked_out)
            for at in weapons.range_limits(gun)
        )
        yield Curve(arms.name, tuple(steps))
    for launcher in dict.fromkeys(arms.launchers):
        chits, validity = weapons.MISSILE_CHITS[launcher.missile], weapons.warhead_validity(coating)
        draw = Draw(chits, validity, Against.ARMOUR, armour, by_vehicle=isinstance(design, Vehicle))
        odds = attack_odds(
            launcher.guidance.die, missile_defence(target.ecm, target.pds).dice, draw
        )
        yield Curve(launcher_name(launcher), (Step(arms.reach, odds.knocked_out),))
    if arms.system is System.IAVR:
        validity = weapons.iavr_validity(coating, apfc=target.apfc)
        odds = draw_odds(Draw(weapons.IAVR_CHITS, validity, Against.ARMOUR, armour))
        yield Curve(arms.name, (Step(arms.reach, odds.knocked_out),))


def _on_team(design: Design, arms: Arms, target: Team) -> Iterator[Curve]:
    def curve(reach: int, chits: int, validity: Validity) -> Curve:
        odds = draw_odds(Draw(chits, validity, Against.TEAM, KILL_NUMBER[target.troops]))
        return Curve(capital(arms.name), (Step(reach, odds.knocked_out),))

    if (gun := arms.gun) and (reach := weapons.range_on_infantry(gun)):
        yield curve(reach, weapons.chits_on_infantry(gun), weapons.validity_on_infantry(gun))
    if arms.system in (System.APSW, System.RIFLES):
        chits = weapons.firefight_chits(design) if isinstance(design, Team) else weapons.APSW_CHITS
        yield curve(arms.reach, chits, weapons.FIREFIGHT_VALIDITY[weapons.Shelter.OPEN])
