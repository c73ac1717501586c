"""Buildings and towns under fire, and shots at the terrain itself."""

from msgspec import structs

from rules.dirtside import hit, weapons
from rules.dirtside.arms import Arms
from rules.dirtside.chits import Against, Draw, Validity, harm_done
from rules.dirtside.events import terrain as events
from rules.dirtside.events.bookkeeping import AmmunitionUsed
from rules.dirtside.game import aiming, fires, shots
from rules.dirtside.game.actions import spend_action
from rules.dirtside.game.blows import blow_from
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.orders import FireAtTerrain
from rules.dirtside.pieces import Element, Works
from rules.dirtside.procedures import Acting, Attack
from rules.dirtside.scars import RUBBLE_RADIUS
from rules.dirtside.state import State
from rules.dirtside.table.landmarks import feature_name
from rules.dirtside.weapons import Band
from rules.engine.battlefield import Terrain
from rules.engine.decisions import Refused
from rules.engine.dice import Die
from rules.engine.geometry import Point, centre
from rules.ww2 import fire as period_fire


def buildings(state: State) -> dict[int, tuple[str, Point]]:
    """The name and the middle of each that is still standing."""
    field = state.scenario.battlefield
    return {
        index: (feature_name(field, index), centre(feature.points))
        for index, feature in enumerate(field.features)
        if feature.terrain is Terrain.BUILDING and index not in state.scars.ruined
    }


def strike_building(play: Play, index: int, cause: str, count: int, validity: Validity) -> None:
    state = play.state
    if index in state.scars.ruined:
        return
    field = state.scenario.battlefield
    draw = Draw(count, validity, Against.STRUCTURE, field.features[index].armour)
    chits = play.dice.draw(play.pot, count, feature_name(field, index), "damage")
    harm = harm_done(draw, chits)
    play.emit(events.BuildingStruck(feature_name(field, index), cause, draw, chits, harm))
    if harm.killed:
        ruin(play, index, "DS-11.16")


def ruin(play: Play, index: int, rule: str) -> None:
    scars = structs.replace(play.state.scars, ruined=(*play.state.scars.ruined, index))
    name = feature_name(play.state.scenario.battlefield, index)
    play.emit(events.GroundScarred(scars, f"{name[0].upper()}{name[1:]} is in ruins.", rule))


def rubble(play: Play, at: Point | None) -> None:
    scars = structs.replace(play.state.scars, rubble=(*play.state.scars.rubble, at))
    what = 'The town is rubble for 2" around: closed to vehicles, and cover for infantry.'
    works = Works(at, radius=RUBBLE_RADIUS, rubble=True)
    play.emit(events.GroundScarred(scars, what, "DS-11.18", (works,)))


def check_shot(
    scene: Scene, acting: Acting, order: FireAtTerrain
) -> tuple[Arms, Element, tuple[Attack, ...]]:
    state = scene.state
    (firer,) = scene.members(acting.unit, [order.element])
    shots.check_can_fire(scene, firer)
    arms = shots.ready_arms(scene, firer, order.weapon)
    features = dict(enumerate(state.scenario.battlefield.features))
    flammable = order.feature in features and features[order.feature].terrain in fires.FLAMMABLE
    ignites = flammable and state.house_rules.fires and weapons.starts_fires(arms.gun)
    batters = order.feature in buildings(state) and (arms.gun or arms.launchers)
    if not (ignites or batters):
        arson = ", or a HEL or DFFG at a wood or town" * state.house_rules.fires
        message = f"Fire a gun or a missile at a standing building{arson}."
        raise Refused("bad_target", "DS-11.2" if flammable else "DS-11.16", message)
    landmark = scene.table.landmark(order.feature, firer)
    if ignites and fires.burning(state, landmark.at):
        message = f"The nearest part of {landmark.name} is alight already. Fire at something else."
        raise Refused("burning", "DS-11.2", message)
    return arms, landmark, aiming.aim(scene, firer, arms, landmark)


def shoot(play: Play, acting: Acting, order: FireAtTerrain) -> None:
    arms, landmark, attacks = check_shot(play, acting, order)
    firer = play.state.elements[order.element]
    battering = order.feature in buildings(play.state)
    spend_action(play, acting.unit, [firer], steady=[firer.key] if arms.gun else [])
    period_fire.hold_steady(play, [(firer, arms)], then_move=False)
    period_fire.expend(play, firer, arms)
    if aiming.spends_ammunition(arms):
        play.emit(AmmunitionUsed((firer.key,)))
    if not battering:
        fires.start_fire(play, landmark.at, landmark.name)
        return
    draw = blow_from(play, firer, arms, landmark, Band.CLOSE).draw
    for attack in attacks:
        for _ in range(_roll_to_hit(play, attack, arms, landmark.name)):
            strike_building(play, order.feature, arms.name, draw.count, draw.validity)


def _roll_to_hit(play: Play, attack: Attack, arms: Arms, building: str) -> int:
    die, unit = attack.die or Die.D4, play.state.elements[attack.firer].unit
    rolls = tuple(play.dice.roll(die, attack.firer, "to hit") for _ in range(arms.barrels))
    opposing = play.dice.roll(attack.opposing[0], building, "defence")
    hits = sum(hit.beats(roll.score, [opposing.score]) for roll in rolls)
    play.emit(
        events.BuildingFiredOn(
            unit, attack.firer, arms.name, building, rolls, opposing, hits, attack.reasons
        )
    )
    return hits
