"""Resolving a unit's declared shots, in the order given."""

import math

from rules.dirtside import hit, nerve, weapons
from rules.dirtside.arms import Arms, System, armoury
from rules.dirtside.equipment import GunType
from rules.dirtside.events import fire as events
from rules.dirtside.events.bookkeeping import AmmunitionUsed
from rules.dirtside.game import area_defence
from rules.dirtside.game.actions import spend_action
from rules.dirtside.game.blows import blow_from
from rules.dirtside.game.damage import module_hit, strike
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.game.shots import plan_volley, spends_ammunition
from rules.dirtside.game.toll import Toll
from rules.dirtside.nerve import Effectiveness
from rules.dirtside.orders import Fire
from rules.dirtside.pieces import Element
from rules.dirtside.procedures import Acting, Attack, Firing, Volley
from rules.dirtside.state import State
from rules.engine.decisions import Refused
from rules.engine.dice import Die


def check_fire(scene: Scene, acting: Acting, order: Fire) -> Volley:
    if scene.state.activations[acting.unit].fired:
        message = "A unit declares all its shots together, and this one has fired. Move it, or end."
        raise Refused("has_fired", "DS-7.1", message)
    return plan_volley(scene, acting.unit, order)


def fire(play: Play, acting: Acting, order: Fire) -> None:
    volley = check_fire(play, acting, order)
    state = play.state
    aimed = {a.firer for a in volley.attacks if a.die and _arms(state, a).system is System.GUN}
    firers = [state.elements[attack.firer] for attack in volley.attacks]
    spend_action(play, acting.unit, firers, steady=() if order.then_move else aimed)
    play.note(acting.unit, fired=True)
    open_fire(play, volley)


def open_fire(play: Play, volley: Volley) -> None:
    """Area defence has its chance at the missiles first."""
    state = play.state
    spent = {a.firer for a in volley.attacks if spends_ammunition(_arms(state, a))}
    if spent - state.ammunition_used:
        play.emit(AmmunitionUsed(tuple(sorted(spent))))
    missiles = {n: a for n, a in enumerate(volley.attacks) if _arms(state, a).launchers}
    if interceptions := area_defence.interceptions(play, volley.unit, missiles):
        play.push(Firing(volley))
        for interception in reversed(interceptions):
            play.push(interception)
    else:
        _resolve(play, volley)


def resume(play: Play, firing: Firing) -> None:
    play.pop()
    _resolve(play, firing.volley)


def _arms(state: State, attack: Attack) -> Arms:
    return armoury(state.elements[attack.firer].design)[attack.weapon]


def _resolve(play: Play, volley: Volley) -> None:
    state = play.state
    toll = Toll(play, volley.unit)
    wild = _wild_fire(play, volley)
    for index, attack in enumerate(volley.attacks):
        firer, target = state.elements[attack.firer], state.elements[attack.target]
        toll.fired_on(target, bombarded=firer.airborne)
        if index in volley.intercepted:
            continue
        if wasted := wild.get(index) or _spoilt(firer, _arms(state, attack), target):
            play.emit(events.ShotWasted(volley.unit, firer.key, target.key, *wasted))
        else:
            _attack(toll, attack)
    toll.settle()


def _spoilt(firer: Element, arms: Arms, target: Element) -> tuple[str, str] | None:
    if not target.present:
        return "the target is already out of the fight", "DS-7.1"
    if firer.carrier:
        return "passengers' fire only keeps heads down", "DS-8.17"
    if (firer.systems_down or not firer.present) and not arms.launchers:
        return "its systems have failed", "DS-7.6"
    return None


def _wild_fire(play: Play, volley: Volley) -> dict[int, tuple[str, str]]:
    """Rolls for fire effectiveness. When only half the teams aim, it is those listed first."""
    state = play.state
    teams = [
        index
        for index, attack in enumerate(volley.attacks)
        if (firer := state.elements[attack.firer]).team and not firer.carrier and not attack.die
    ]
    if not teams:
        return {}
    unit = state.units[volley.unit]
    penalties = {
        "Under Fire": unit.under_fire,
        "Out of ammunition": state.secrets[unit.key].out_of_ammunition,
    }
    die = unit.quality.die.shifted(-sum(penalties.values())) or Die.D4
    roll = play.dice.roll(die, unit.key, "fire effectiveness")
    result = nerve.effectiveness(roll.score, unit.leadership)
    reasons = (
        f"{unit.quality.capitalize()}: {unit.quality.die.name}",
        *(f"{why}: {hit.step_words(-1)}" for why, holds in penalties.items() if holds),
        f"Half fire on {unit.leadership}, all on {2 * unit.leadership}",
    )
    play.emit(events.EffectivenessRolled(unit.key, roll, result, reasons))
    share = {Effectiveness.INEFFECTIVE: 0, Effectiveness.PARTIAL: 0.5, Effectiveness.FULL: 1}
    return dict.fromkeys(
        teams[math.ceil(len(teams) * share[result]) :], ("it is not aimed", "DS-8.2")
    )


def _attack(toll: Toll, attack: Attack) -> None:
    play = toll.play
    arms, firer = _arms(play.state, attack), play.state.elements[attack.firer]
    hits = arms.barrels if attack.die is None else _roll_to_hit(play, attack, attack.die, arms)
    for _ in range(hits):
        target = play.state.elements[attack.target]
        if not target.present:
            return
        module = module_hit(play, target, attack.module)
        blow = blow_from(play, firer, arms, target, attack.band, module)
        if strike(toll, firer, target.key, blow).firer_down:
            return
        if arms.gun and arms.gun.type is GunType.SLAM and not _splash(toll, attack, arms, target):
            return


def _roll_to_hit(play: Play, attack: Attack, die: Die, arms: Arms) -> int:
    """Each barrel rolls, against one roll of the target's."""
    rolls = tuple(play.dice.roll(die, attack.firer, "to hit") for _ in range(arms.barrels))
    opposing = tuple(play.dice.roll(each, attack.target, "defence") for each in attack.opposing)
    hits = sum(hit.beats(roll.score, (each.score for each in opposing)) for roll in rolls)
    unit = play.state.elements[attack.firer].unit
    rule = "DS-7.8" if arms.launchers else "DS-7.2"
    play.emit(
        events.ShotRolled(
            unit,
            attack.firer,
            attack.weapon,
            attack.target,
            rolls,
            opposing,
            hits,
            attack.reasons,
            rule,
        )
    )
    return hits


def _splash(toll: Toll, attack: Attack, arms: Arms, target: Element) -> bool:
    """A SLAM salvo spreads to friend and foe. False if the firer's systems fail meanwhile."""
    if attack.true_band not in weapons.SLAM_SPLASH:
        return True
    play = toll.play
    firer = play.state.elements[attack.firer]
    radius, needs = weapons.SLAM_SPLASH[attack.true_band]
    others = [
        e
        for e in play.state.in_view()
        if e.key not in (target.key, firer.key) and e.mode == target.mode
    ]
    for other in play.table.near(target, others, radius):
        roll = play.dice.roll(Die.D6, other.key, "SLAM splash")
        play.emit(events.SplashRolled(other.unit, other.key, roll, needs, roll.score >= needs))
        if roll.score >= needs:
            toll.fired_on(other, bombarded=firer.airborne)
            blow = blow_from(play, firer, arms, other, attack.band, module_hit(play, other))
            if strike(toll, firer, other.key, blow).firer_down:
                return False
    return True
