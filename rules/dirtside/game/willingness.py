"""Whether a unit will move as ordered: its confidence, its nerve under fire, and its orders."""

from rules.dirtside.game import morale
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.pieces import Element, Posture
from rules.dirtside.procedures import Nerve
from rules.dirtside.table.protocol import Elements
from rules.dirtside.weapons import Shelter
from rules.engine.decisions import Refused
from rules.engine.troops import Confidence


def in_the_open(scene: Scene, unit: str) -> list[Element]:
    mobile = scene.state.mobile(unit)
    unprotected = (e for e in mobile if not e.dug_in and e.posture is Posture.NONE)
    bare = (e for e in unprotected if scene.table.shelter(e) is Shelter.OPEN)
    # A real table's answer about cover has taken in the crests.
    return [
        e for e in bare if not (e.team and not scene.table.asks_people and scene.table.at_crest(e))
    ]


def must_withdraw(scene: Scene, key: str) -> bool:
    unit = scene.state.units[key]
    if unit.frenzied:
        return False
    if unit.confidence is Confidence.ROUTED:
        return bool(scene.state.exposed(key))
    return unit.confidence is Confidence.BROKEN and bool(in_the_open(scene, key))


def must_charge(scene: Scene, key: str) -> bool:
    """A frenzy that comes on during an activation waits for the next."""
    unit = scene.state.units[key]
    frenzied = scene.state.activations.get(key, unit).frenzied
    return frenzied and bool(scene.state.mobile(key) and scene.enemies(unit.side))


def must_move(scene: Scene, key: str) -> bool:
    """Its activation is owed to a forced move."""
    return must_charge(scene, key) or must_withdraw(scene, key)


def check_will_stay(scene: Scene, key: str) -> None:
    """For a job done on the spot, which would take the place of a forced move."""
    unit = scene.state.units[key]
    if must_charge(scene, key):
        message = f"{unit.name} is in a frenzy. Assault, or end its activation and it will charge."
        raise Refused("frenzy", "DS-11.24", message)
    if must_withdraw(scene, key):
        message = (
            f"{unit.name} is {unit.confidence.capitalize()}. End its activation, and it withdraws."
        )
        raise Refused("must_withdraw", "DS-5.2", message)


def check_quarry(scene: Scene, key: str, target: str) -> None:
    if must_charge(scene, key):
        unit, units = scene.state.units[key], scene.state.units
        nearest = scene.table.nearest_of(scene.state.mobile(key), scene.enemies(unit.side)).unit
        if nearest != target:
            message = (
                f"{unit.name} is in a frenzy, and goes for {units[nearest].name}, the nearest."
            )
            raise Refused("frenzy", "DS-11.24", message)


def without_orders(scene: Scene, key: str) -> bool:
    """In the turn that command is lost, only a unit that was advancing may go on."""
    state, unit = scene.state, scene.state.units[key]
    if unit.fearless or state.sides[unit.side].command_lost_in != state.turn:
        return False
    activation = state.activations.get(key)
    recorded = activation.was_advancing if activation else unit.advanced
    return not scene.table.was_advancing(state.members(key), recorded=recorded)


def check_will_move(scene: Scene, key: str, before: Elements = (), after: Elements = ()) -> None:
    """With no positions, the movement is on the spot: loading, or a change of mode."""
    unit, activation = scene.state.units[key], scene.state.activations[key]
    if activation.nerve is Nerve.WILL_NOT_MOVE:
        message = f"{unit.name} has refused to move under fire. It may still fight where it is."
        raise Refused("will_not_move", "DS-5.10", message)
    if not before and unit.confidence is not Confidence.ROUTED:
        return
    if before or not unit.frenzied:
        check_will_stay(scene, key)
    if not before:
        return
    if activation.nerve is Nerve.WILL_NOT_ADVANCE and _takes_a_risk(scene, before, after):
        message = f"{unit.name} has refused to advance or leave cover. Move it back, within cover."
        raise Refused("will_not_advance", "DS-5.5", message)
    broken_armour = unit.confidence is Confidence.BROKEN and not morale.is_infantry(
        scene.state, key
    )
    if broken_armour and _advances(scene, before, after):
        message = f"{unit.name} is Broken and will not advance. Move it away, or rally it."
        raise Refused("broken", "DS-5.2", message)
    if without_orders(scene, key) and _advances(scene, before, after):
        message = (
            f"Command was lost this turn, so {unit.name} cannot start to advance until the next."
        )
        raise Refused("command_lost", "DS-5.11", message)


def steel(play: Play, key: str, before: Elements = (), after: Elements = ()) -> bool:
    """Takes the reaction test that this movement needs, at most one an activation."""
    unit, activation = play.state.units[key], play.state.activations[key]
    if activation.nerve is not Nerve.UNTESTED:
        return True
    infantry = morale.is_infantry(play.state, key)
    if activation.under_fire:
        on_foot = any(element.team for element in play.state.exposed(key))
        passed = morale.reaction_test(
            play, key, int(on_foot), to="move", why="being under fire", rule="DS-5.10"
        )
        refusal = Nerve.WILL_NOT_MOVE
    elif (
        before
        and infantry
        and morale.at_worst(unit, Confidence.SHAKEN)
        and _takes_a_risk(play, before, after)
    ):
        why = f"being {unit.confidence.capitalize()}"
        passed = morale.reaction_test(
            play, key, 1, to="advance or leave cover", why=why, rule="DS-5.5"
        )
        refusal = Nerve.WILL_NOT_ADVANCE
    else:
        return True
    play.note(key, nerve=Nerve.WILLING if passed else refusal)
    return passed


def _advances(scene: Scene, before: Elements, after: Elements) -> bool:
    return scene.table.advances(before, after, scene.enemies(before[0].side))


def _takes_a_risk(scene: Scene, before: Elements, after: Elements) -> bool:
    return _advances(scene, before, after) or scene.table.leaves_cover(before, after)
