"""Resolving a unit's declared shots, in the order given."""

import math

from msgspec import structs

from rules.dirtside import hit, nerve, weapons
from rules.dirtside.arms import Arms, System, armoury
from rules.dirtside.events import fire as events
from rules.dirtside.events.bookkeeping import AmmunitionUsed
from rules.dirtside.game import air_defence, area_defence, fires
from rules.dirtside.game.actions import spend_action
from rules.dirtside.game.aiming import spends_ammunition
from rules.dirtside.game.blows import blow_from
from rules.dirtside.game.damage import module_hit, strike
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.game.shots import plan_volley, possible_shots
from rules.dirtside.game.toll import Toll
from rules.dirtside.nerve import Effectiveness
from rules.dirtside.orders import Fire
from rules.dirtside.pieces import Element, Unit
from rules.dirtside.procedures import Acting, Attack, Firing, Volley
from rules.dirtside.state import State
from rules.dirtside.table.declared.ranging import armoured
from rules.dirtside.weapons import Band
from rules.engine.decisions import Refused
from rules.engine.dice import Die
from rules.engine.troops import Confidence
from rules.ww2 import dogfight, flak
from rules.ww2 import fire as period_fire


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
    moving_on = order.then_move or state.units[acting.unit].confidence is Confidence.ROUTED
    spend_action(play, acting.unit, firers, steady=() if moving_on else aimed)
    fired = ((state.elements[attack.firer], _arms(state, attack)) for attack in volley.attacks)
    period_fire.hold_steady(play, fired, then_move=moving_on)
    play.note(acting.unit, fired=True)
    raiders = (
        (craft, {state.elements[a.target].unit for a in volley.attacks if a.firer == craft.key})
        for craft in air_defence.flying_high(state, acting.unit)
    )
    if local := air_defence.local_guns(play, raiders):
        play.push(Firing(volley, launched=False))
        air_defence.offer_local(play, acting.unit, local)
    else:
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
    if firing.launched:
        _resolve(play, firing.volley)
        return
    state, volley = play.state, firing.volley
    aborted = state.activations[volley.unit].aborted
    still_here = {each.key for each in state.members(volley.unit) if each.placed} - set(aborted)
    left = (attack for attack in volley.attacks if attack.firer in still_here)
    open_fire(play, Volley(volley.unit, tuple(left)))


def _arms(state: State, attack: Attack) -> Arms:
    return armoury(state.elements[attack.firer].design)[attack.weapon]


def _resolve(play: Play, volley: Volley) -> None:
    state = play.state
    toll = Toll(play, volley.unit)
    wild = _wild_fire(play, volley)
    for index, attack in enumerate(volley.attacks):
        if attack.aerial:
            continue
        firer, target = state.elements[attack.firer], state.elements[attack.target]
        toll.fired_on(target, bombarded=firer.airborne)
        if index in volley.intercepted:
            continue
        if firer.design.period and index not in wild:
            period_fire.expend(play, firer, _arms(state, attack))
        if wasted := wild.get(index) or _spoilt(firer, _arms(state, attack), target):
            play.emit(events.ShotWasted(volley.unit, firer.key, target.key, *wasted))
        else:
            _attack(toll, attack)
            if weapons.starts_fires(_arms(state, attack).gun) and not target.airborne:
                fires.ignite(play, target.name, target.at)
    toll.settle()
    flak.send_home(play, (attack.target for attack in volley.attacks if attack.at_aircraft))
    if aerial := [attack for attack in volley.attacks if attack.aerial]:
        dogfight.fight(play, aerial)


def _spoilt(firer: Element, arms: Arms, target: Element) -> tuple[str, str] | None:
    if not target.present:
        return "the target is already out of the fight", "DS-7.1"
    if firer.carrier:
        return "passengers' fire only keeps heads down", "DS-8.17"
    if (firer.systems_down or not firer.present) and not arms.launchers:
        return "its systems have failed", "DS-7.6"
    return None


def _penalties(state: State, unit: Unit) -> dict[str, bool]:
    return {
        "Under Fire": unit.under_fire,
        "Out of ammunition": state.secrets[unit.key].out_of_ammunition,
    }


def effectiveness_die(state: State, unit: Unit) -> Die:
    return unit.quality.die.shifted(-sum(_penalties(state, unit).values())) or Die.D4


def _wild_fire(play: Play, volley: Volley) -> dict[int, tuple[str, str]]:
    """Rolls for fire effectiveness. When only half aim, it is APSWs and then the first listed."""
    state = play.state
    teams = [
        index
        for index, attack in enumerate(volley.attacks)
        if (firer := state.elements[attack.firer]).team and not firer.carrier and not attack.die
    ]
    if not teams:
        return {}
    unit = state.units[volley.unit]
    penalties, die = _penalties(state, unit), effectiveness_die(state, unit)
    roll = play.dice.roll(die, unit.key, "fire effectiveness")
    result = nerve.effectiveness(roll.score, unit.leadership)
    reasons = (
        f"{unit.quality.capitalize()}: {unit.quality.die.name}",
        *(f"{why}: {hit.step_words(-1)}" for why, holds in penalties.items() if holds),
        f"Half fire on {unit.leadership}, all on {2 * unit.leadership}",
    )
    play.emit(events.EffectivenessRolled(unit.key, roll, result, reasons))
    aiming = 0 if result is Effectiveness.INEFFECTIVE else len(teams)
    if result is Effectiveness.PARTIAL:
        aiming = math.ceil((len(teams) + _idle_teams(play, volley)) / 2)
        teams.sort(key=lambda index: _arms(state, volley.attacks[index]).system is not System.APSW)
    return dict.fromkeys(teams[aiming:], ("it is not aimed", "DS-8.2"))


def _idle_teams(play: Play, volley: Volley) -> int:
    """Those that could have fired count toward the half that does not."""
    state, firing = play.state, {attack.firer for attack in volley.attacks}
    idle = [each for each in state.exposed(volley.unit) if each.team and each.key not in firing]
    targets = play.enemies(state.units[volley.unit].side)
    if play.table.asks_people:  # who should not have to measure to every enemy on the table
        targets = [state.elements[key] for key in dict.fromkeys(a.target for a in volley.attacks)]
        idle = [each for each in idle if _has_unguided_fire(each, targets)]
    able = possible_shots(play, idle, targets)
    return len({shot.element for shot, attacks in able if attacks[0].die is None})


def _has_unguided_fire(team: Element, targets: list[Element]) -> bool:
    systems = {arms.system for arms in armoury(team.design).values()} - {System.MISSILE}
    return System.IAVR in systems or bool(systems and not all(map(armoured, targets)))


def _attack(toll: Toll, attack: Attack) -> None:
    play = toll.play
    arms, firer = _arms(play.state, attack), play.state.elements[attack.firer]
    hits = arms.barrels if attack.die is None else _roll_to_hit(play, attack, attack.die, arms)
    if attack.at_aircraft:
        if hits:
            flak.hit(toll, firer, arms, play.state.elements[attack.target])
        return
    # Found before any draw, so that troops who bail out are not caught by the same salvo.
    bystanders = _bystanders(play, attack, arms) if hits else []
    for _ in range(hits):
        if not _hit(toll, firer, arms, attack.target, attack.band, attack.module):
            return
        if not _splash(toll, attack, arms, bystanders):
            return


def _hit(
    toll: Toll, firer: Element, arms: Arms, key: str, band: Band, aimed_at: int | None = None
) -> bool:
    """False if the firer's systems fail."""
    play, target = toll.play, toll.play.state.elements[key]
    if not target.present:
        return True
    module = module_hit(play, target, aimed_at)
    blow = blow_from(play, firer, arms, target, band, module)
    if not blow.draw.count:
        play.emit(events.ShotWasted(firer.unit, firer.key, key, "its armour stops it", "WW-6"))
        return True
    if module is not None and module != aimed_at:
        blow = structs.replace(blow, reasons=("The module hit is left to chance", *blow.reasons))
    return not strike(toll, firer, key, blow).firer_down


def _roll_to_hit(play: Play, attack: Attack, die: Die, arms: Arms) -> int:
    """Each barrel rolls, against one roll of the target's."""
    rolls = tuple(play.dice.roll(die, attack.firer, "to hit") for _ in range(arms.barrels))
    opposing = tuple(play.dice.roll(each, attack.target, "defence") for each in attack.opposing)
    against = [each.score for each in opposing]
    hits = sum(hit.beats(roll.score + attack.bonus, against) for roll in rolls)
    unit = play.state.elements[attack.firer].unit
    rule = "DS-7.8" if arms.launchers else "WW-11" if attack.at_aircraft else "DS-7.2"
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
            attack.bonus,
        )
    )
    return hits


def _bystanders(play: Play, attack: Attack, arms: Arms) -> list[Element]:
    """A SLAM salvo spreads to friend and foe."""
    if not (
        arms.gun and weapons.fires_salvos(arms.gun) and attack.true_band in weapons.SLAM_SPLASH
    ):
        return []
    target, spared = play.state.elements[attack.target], (attack.target, attack.firer)
    others = [e for e in play.state.in_view() if e.key not in spared and e.mode == target.mode]
    return play.table.near(target, others, weapons.SLAM_SPLASH[attack.true_band][0])


def _splash(toll: Toll, attack: Attack, arms: Arms, bystanders: list[Element]) -> bool:
    """False if the firer's systems fail meanwhile."""
    play = toll.play
    firer = play.state.elements[attack.firer]
    for other in (each for each in bystanders if play.state.elements[each.key].present):
        roll, needs = (
            play.dice.roll(Die.D6, other.key, "SLAM splash"),
            weapons.SLAM_SPLASH[attack.true_band][1],
        )
        play.emit(events.SplashRolled(other.unit, other.key, roll, needs, roll.score >= needs))
        if roll.score >= needs:
            toll.fired_on(other, bombarded=firer.airborne)
            if not _hit(toll, firer, arms, other.key, attack.band):
                return False
    return True
