"""Zone and local air defence, against aerospace craft and VTOLs that fly high."""

from collections.abc import Collection, Iterable, Sequence

from rules.dirtside import hit
from rules.dirtside.chits import ALL, Against, Draw
from rules.dirtside.equipment import Grade, Mobility, Speciality
from rules.dirtside.events import air as events
from rules.dirtside.events.morale import ConfidenceChanged
from rules.dirtside.game import morale
from rules.dirtside.game.area_defence import ads_grade, is_active, is_manned
from rules.dirtside.game.damage import Blow, armour_rating, strike
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.game.toll import Toll
from rules.dirtside.orders import Fire, HoldFire
from rules.dirtside.pieces import Element, Mode
from rules.dirtside.procedures import Flak
from rules.dirtside.state import State
from rules.dirtside.table.protocol import Elements
from rules.engine.decisions import Refused
from rules.engine.dice import Die
from rules.ww2 import dogfight, flak

ZONE_RANGE = 36
LOCAL_RANGE = 12
FLAK_THREAT = 1
ZONE_CHITS = {Grade.BASIC: 2, Grade.ENHANCED: 3, Grade.SUPERIOR: 4}
LOCAL_CHITS = 2


def flying_high(state: State, unit: str) -> list[Element]:
    return [element for element in state.exposed(unit) if element.mode is Mode.HIGH]


def _able_to_answer(scene: Scene, side: str) -> list[Element]:
    """The enemies of `side` that can return fire, as Routed infantry cannot."""
    state = scene.state
    return [
        element
        for element in scene.enemies(side)
        if is_manned(state, element) and not morale.will_not_fire(state, element.unit)
    ]


def active_ads(scene: Scene, side: str) -> list[Element]:
    return [each for each in scene.enemies(side) if is_active(scene.state, each)]


def zone_guns(scene: Scene, craft: Elements) -> list[Element]:
    """The enemy's active ADS that have range and sight of any of these."""
    table = scene.table
    guns = active_ads(scene, craft[0].side) if craft else ()
    return [
        g for g in guns if any(table.within(g, c, ZONE_RANGE) and table.sees(g, c) for c in craft)
    ]


def local_weapons(scene: Scene, side: str) -> list[Element]:
    """Those of the enemies of `side`."""
    return [
        gun
        for gun in _able_to_answer(scene, side)
        if (gun.vehicle and gun.vehicle.lad)
        or (gun.team and gun.team.speciality is Speciality.LAD)
        or flak.has_flak(gun)
    ]


def local_guns(
    scene: Scene, raiders: Iterable[tuple[Element, Collection[str]]]
) -> dict[str, tuple[str, ...]]:
    """Given each craft and the units that it attacks: the craft that each LAD may engage."""
    found: dict[str, tuple[str, ...]] = {}
    for craft, attacked in raiders:
        for gun in local_weapons(scene, craft.side):
            if gun.design.period:
                able = flak.may_answer(scene, gun, craft, attacked=gun.unit in attacked)
            else:
                able = gun.unit in attacked and scene.table.within(gun, craft, LOCAL_RANGE)
            if able:
                found[gun.key] = (*found.get(gun.key, ()), craft.key)
    return found


def watching(scene: Scene, unit: str, elements: Elements) -> list[Element]:
    """The ADS that have yet to have their chance at a unit of high VTOLs, standing as given."""
    high = [e for e in elements if e.mode is Mode.HIGH and e.mobility is Mobility.VTOL]
    if not high:
        return []
    engaged = scene.state.activations[unit].engaged_by
    return [gun for gun in zone_guns(scene, high) if gun.key not in engaged]


def offer(play: Play, unit: str, guns: Iterable[str], *, leaving: bool = False) -> None:
    if keys := tuple(guns):
        enemy = play.state.enemy_of(play.state.units[unit].side)
        play.push(Flak(enemy, unit, keys, leaving=leaving))


def offer_local(play: Play, unit: str, guns: dict[str, tuple[str, ...]]) -> None:
    if guns:
        enemy = play.state.enemy_of(play.state.units[unit].side)
        play.push(Flak(enemy, unit, tuple(guns), local=True, targets=guns))


def watch_vtols(play: Play, unit: str) -> None:
    offer(play, unit, (gun.key for gun in watching(play, unit, play.state.exposed(unit))))


def targets(state: State, pending: Flak, gun: str) -> list[Element]:
    craft = flying_high(state, pending.unit)
    return [each for each in craft if not pending.local or each.key in pending.targets[gun]]


def withdraw_if_moot(play: Play, pending: Flak) -> bool:
    moot = not any(targets(play.state, pending, gun) for gun in pending.guns)
    if moot:
        play.pop()
    return moot


def check_fire(scene: Scene, pending: Flak, order: Fire) -> None:
    state = scene.state
    possible = {(gun, each.key) for gun in pending.guns for each in targets(state, pending, gun)}
    chosen = {shot.element: shot.target for shot in order.shots}
    if not chosen or len(chosen) < len(order.shots) or not possible.issuperset(chosen.items()):
        which = "that attack its own unit" if pending.local else "in the air"
        message = f"Give each listed weapon at most one of the craft {which}, or hold fire."
        raise Refused("bad_target", "DS-10.9" if pending.local else "DS-10.6", message)


def hold_fire(play: Play, pending: Flak, _order: HoldFire) -> None:
    """An ADS that lets aerospace craft come in may still fire as they leave."""
    play.pop()
    if any(each.mobility is Mobility.VTOL for each in flying_high(play.state, pending.unit)):
        _spend(play, pending, pending.guns)


def _spend(play: Play, pending: Flak, guns: Sequence[str]) -> None:
    if not pending.local:
        play.note(
            pending.unit, engaged_by=(*play.state.activations[pending.unit].engaged_by, *guns)
        )


def fire(play: Play, pending: Flak, order: Fire) -> None:
    check_fire(play, pending, order)
    state = play.state
    hold_fire(play, pending, HoldFire())
    _spend(play, pending, [shot.element for shot in order.shots])
    if not (pending.local or pending.leaving or state.activations[pending.unit].faced_flak):
        _face_the_flak(play, pending.unit)
    # One unit's local weapons on one craft fire together; each ADS fires by itself.
    salvos: dict[tuple[str, str], list[Element]] = {}
    for shot in order.shots:
        gun = state.elements[shot.element]
        together = pending.local and not gun.design.period
        salvos.setdefault((shot.target, gun.unit if together else gun.key), []).append(gun)
    toll = Toll(play, state.elements[order.shots[0].element].unit)
    for (target, _), guns in salvos.items():
        if state.elements[target] in flying_high(state, pending.unit):
            engage = _engage_unopposed if guns[0].design.period else _engage
            engage = _intercept if guns[0].height else engage
            engage(toll, guns, state.elements[target], pending)
    toll.settle()


def _face_the_flak(play: Play, unit: str) -> None:
    """Each pilot tests, but VTOLs test as a unit."""
    play.note(unit, faced_flak=True)
    craft = flying_high(play.state, unit)
    for group in [craft] if craft[0].mobility is Mobility.VTOL else [[each] for each in craft]:
        to = "press on" if len(group) > 1 else f"press on with {group[0].name}"
        if not morale.reaction_test(
            play, unit, FLAK_THREAT, to=to, why="air defence fire", rule="DS-10.6"
        ):
            _abort(play, group[0], "DS-10.6")


def pilot_dice(state: State, craft: Element) -> hit.Defence:
    unit = state.units[craft.unit]
    die = unit.quality.die.shifted(2 - unit.leadership) or Die.D4
    reason = f"{unit.quality.capitalize()} pilot, nerve {unit.leadership}: {die.name}"
    ecm = craft.vehicle.ecm if craft.vehicle else Grade.NONE
    if ecm is Grade.NONE:
        return hit.Defence((die,), (reason,))
    return hit.Defence((die, ecm.die), (reason, f"{ecm.capitalize()} ECM: second {ecm.die.name}"))


def _engage(toll: Toll, guns: Sequence[Element], craft: Element, pending: Flak) -> None:
    play, gun = toll.play, guns[0]
    if pending.local:
        die, count, rule = Die.D6.shifted(len(guns) - 1) or Die.D6, LOCAL_CHITS, "DS-10.9"
        reason = f"{len(guns)} LAD: {die.name}"
    else:
        die, count, rule = ads_grade(gun).die, ZONE_CHITS[ads_grade(gun)], "DS-10.7"
        reason = f"{ads_grade(gun).capitalize()} ADS: {die.name}"
    defence = pilot_dice(play.state, craft)
    roll = play.dice.roll(die, gun.key, "air defence")
    opposing = tuple(
        play.dice.roll(each, craft.key, "evading air defence") for each in defence.dice
    )
    margin = roll.score - max(each.score for each in opposing)
    outcome = "a hit" if margin > 0 else "a near miss" if margin == 0 else "a miss"
    reasons = (reason, *defence.reasons)
    play.emit(
        events.AirDefenceRolled(
            gun.unit, gun.key, craft.key, roll, opposing, outcome, reasons, rule
        )
    )
    toll.fired_on(craft)
    if margin > 0 and craft.vehicle:
        draw = Draw(count, ALL, Against.AIRFRAME, armour_rating(craft.vehicle))
        strike(toll, gun, craft.key, Blow(draw, "LAD" if pending.local else "ADS", "DS-10.8"))
    craft = play.state.elements[craft.key]
    if margin >= 0 and craft.present and (craft.damaged or not pending.leaving):
        _abort(play, craft, "DS-10.8" if margin else rule)


def _engage_unopposed(toll: Toll, guns: Sequence[Element], craft: Element, _pending: Flak) -> None:
    """A gun of WWII, which turns a craft away only by damaging it."""
    play, gun = toll.play, guns[0]
    arms = flak.best_arms(gun, craft)
    roll = play.dice.roll(flak.DIE, gun.key, "air defence")
    struck = hit.beats(roll.score, ())
    outcome = "a hit" if struck else "a miss"
    play.emit(
        events.AirDefenceRolled(
            gun.unit, gun.key, craft.key, roll, (), outcome, flak.REASONS, "WW-11"
        )
    )
    toll.fired_on(craft)
    if struck and arms:
        harm = strike(toll, gun, craft.key, flak.blow(arms, craft))
        if harm.damaged and play.state.elements[craft.key].present:
            _abort(play, play.state.elements[craft.key], "DS-10.8")


def _intercept(toll: Toll, guns: Sequence[Element], craft: Element, _pending: Flak) -> None:
    """By an aircraft of WWII."""
    if attack := dogfight.interception(toll.play.state.elements[guns[0].key], craft):
        dogfight.fight(toll.play, [attack], in_passing=True)


def _abort(play: Play, craft: Element, rule: str) -> None:
    state, unit = play.state, play.state.units[craft.unit]
    if craft.mobility is Mobility.AEROSPACE:
        how = "limping home, out of the battle" if craft.damaged else "breaking off until next turn"
        play.emit(events.FlewOff(unit.key, (craft.key,), how, rule))
        return
    driven_down = tuple(element.key for element in flying_high(state, unit.key))
    play.emit(events.ForcedLow(unit.key, driven_down))
    if not state.activations[unit.key].aborted and not unit.fearless:
        lower = unit.confidence.shifted(-1)
        play.emit(ConfidenceChanged(unit.key, lower, "air defence has driven it down", "DS-10.10"))
    play.note(unit.key, aborted=driven_down)
