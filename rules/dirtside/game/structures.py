"""Buildings and towns under fire, and shots at the terrain itself."""

from msgspec import structs

from rules.dirtside import hit, weapons
from rules.dirtside.arms import Arms
from rules.dirtside.chits import Against, Draw, Validity, harm_done
from rules.dirtside.equipment import Coating
from rules.dirtside.events import terrain as events
from rules.dirtside.events.bookkeeping import AmmunitionUsed
from rules.dirtside.game import fires, shots
from rules.dirtside.game.actions import spend_action
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.orders import FireAtTerrain
from rules.dirtside.pieces import Element, Works
from rules.dirtside.procedures import Acting, Attack
from rules.dirtside.scars import RUBBLE_RADIUS
from rules.dirtside.state import State
from rules.dirtside.table.landmarks import feature_name
from rules.engine.battlefield import Terrain
from rules.engine.decisions import Refused
from rules.engine.dice import Die
from rules.engine.geometry import Point, centre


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


def check_shot(scene: Scene, acting: Acting, order: FireAtTerrain) -> tuple[Arms, Element, Attack]:
    state = scene.state
    (firer,) = scene.members(acting.unit, [order.element])
    shots.check_can_fire(scene, firer)
    arms = shots.ready_arms(scene, firer, order.weapon)
    features = dict(enumerate(state.scenario.battlefield.features))
    flammable = order.feature in features and features[order.feature].terrain in fires.FLAMMABLE
    ignites = flammable and state.house_rules.fires and weapons.starts_fires(arms.gun)
    if arms.gun is None or not (ignites or order.feature in buildings(state)):
        message = "Fire a gun at a standing building, or a HEL or DFFG at a wood or town."
        raise Refused("bad_target", "DS-11.16", message)
    landmark = scene.table.landmark(order.feature, firer)
    return arms, landmark, shots.aim(scene, firer, arms, landmark)[0]


def shoot(play: Play, acting: Acting, order: FireAtTerrain) -> None:
    arms, landmark, attack = check_shot(play, acting, order)
    firer = play.state.elements[order.element]
    spend_action(play, acting.unit, [firer], steady=[firer.key])
    if shots.spends_ammunition(arms):
        play.emit(AmmunitionUsed((firer.key,)))
    if order.feature not in buildings(play.state) or arms.gun is None:
        fires.start_fire(play, landmark.at)
        return
    rolls = tuple(
        play.dice.roll(attack.die or Die.D4, firer.key, "to hit") for _ in range(arms.barrels)
    )
    opposing = play.dice.roll(attack.opposing[0], landmark.name, "defence")
    hits = sum(hit.beats(roll.score, [opposing.score]) for roll in rolls)
    play.emit(
        events.BuildingFiredOn(
            acting.unit, firer.key, arms.name, landmark.name, rolls, opposing, hits, attack.reasons
        )
    )
    validity = weapons.gun_validity(arms.gun, attack.band, Coating.NONE)
    for _ in range(hits):
        strike_building(play, order.feature, arms.name, arms.gun.size, validity)
