"""Laying minefields, before the battle and during it, and clearing them."""

from rules.dirtside.equipment import Munition
from rules.dirtside.events import terrain as events
from rules.dirtside.events.artillery import MarkerUsed
from rules.dirtside.game import zones
from rules.dirtside.game.actions import check_can_work, spend_action
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.orders import ClearMines, LayMines, PlaceMines
from rules.dirtside.pieces import Element
from rules.dirtside.procedures import Acting, Deploying
from rules.dirtside.scars import MINEFIELD_RADIUS, Danger, Hazard
from rules.dirtside.state import State
from rules.dirtside.table.ground import CONTACT
from rules.engine.decisions import Refused
from rules.engine.dice import Die
from rules.engine.geometry import Point

CLEARING_NEEDS = 6


def still_to_place(state: State, side: str) -> dict[Danger, int]:
    """A defender's own minefields, and if the players agree a dummy for every two."""
    if not zones.prepared(state, side):
        return {}
    role = state.sides[side].role
    placed = [hazard.danger for hazard in state.hazards.values() if hazard.side == side]
    # Dummies may go down first, or the order of placing would tell which markers are real.
    real = role.minefields + role.jumping_minefields
    allowed = {
        Danger.MINES: role.minefields,
        Danger.JUMPING_MINES: role.jumping_minefields,
        Danger.DUMMY: real // 2 if state.house_rules.dummy_minefields else 0,
    }
    return {kind: left for kind, most in allowed.items() if (left := most - placed.count(kind)) > 0}


def check_place(scene: Scene, pending: Deploying, order: PlaceMines) -> Point | None:
    if order.danger not in still_to_place(scene.state, pending.side):
        message = (
            f"You have no marker of that kind ({order.danger}) left to place. Go on deploying."
        )
        raise Refused("no_mines", "DS-11.5", message)
    return scene.table.marker_spot(order.at, *zones.deployment_zone(scene.state, pending.side))


def place(play: Play, pending: Deploying, order: PlaceMines) -> None:
    at, name = check_place(play, pending, order), play.next_name("Minefield")
    play.emit(events.HazardPlaced(Hazard(name, at, None, pending.side, face_up=False)))
    play.emit(events.MinesPrimed(pending.side, name, order.danger))


def check_lay(scene: Scene, acting: Acting, order: LayMines) -> Element:
    (layer,) = scene.members(acting.unit, [order.element])
    loaded = scene.state.secrets[acting.unit].ready.get(Munition.MINES)
    if not (layer.vehicle and layer.vehicle.minelayer and layer.exposed and loaded):
        message = f"{layer.name} is not a minelayer with mines aboard. Reload it from a transport."
        raise Refused("no_mines", "DS-11.7", message)
    check_can_work(scene, layer)
    return layer


def lay(play: Play, acting: Acting, order: LayMines) -> None:
    layer = check_lay(play, acting, order)
    spend_action(play, acting.unit, [layer])
    play.emit(MarkerUsed(acting.side, acting.unit, Munition.MINES))
    at = play.table.shifted(layer.at, layer.facing, -CONTACT)
    at = at if at and play.state.scenario.battlefield.holds(at) else layer.at
    hazard = Hazard(play.next_name("Minefield"), at, Danger.MINES, acting.side, layer=layer.key)
    play.emit(events.HazardPlaced(hazard))


def check_clear(scene: Scene, acting: Acting, order: ClearMines) -> list[Element]:
    field = scene.state.hazards.get(order.minefield)
    if field is None or field.side is None:
        raise Refused("no_such_minefield", "DS-11.8", "Choose one of the minefields on the table.")
    engineers = scene.members(acting.unit, order.elements)
    able = [element for element in engineers if element.engineer and element.exposed]
    if len(scene.table.around(field.name, field.at, able, MINEFIELD_RADIUS, usually=True)) < len(
        engineers
    ):
        message = f'Only engineers within 2" of the marker can clear {field.name}. Move them up.'
        raise Refused("not_engineers", "DS-11.8", message)
    for element in engineers:
        check_can_work(scene, element)
    return engineers


def clear(play: Play, acting: Acting, order: ClearMines) -> None:
    engineers = check_clear(play, acting, order)
    spend_action(play, acting.unit, engineers)
    die = Die.D6.shifted(len(engineers) - 1) or Die.D12
    roll = play.dice.roll(die, acting.unit, "clearing mines")
    done = roll.score >= CLEARING_NEEDS
    reasons = (f"{len(engineers)} at work: {die.name}", f"Needs {CLEARING_NEEDS} or more")
    play.emit(
        events.WorkRolled(acting.unit, f"clear {order.minefield}", roll, done, reasons, "DS-11.8")
    )
    if done:
        play.emit(events.MinesRemoved(order.minefield, "is cleared"))
