"""Combat engineers: bridges, demolition, repair, digging and fire-fighting."""

from msgspec import structs

from rules.dirtside.events import terrain as events
from rules.dirtside.game import structures
from rules.dirtside.game.actions import (
    check_can_work,
    check_whole_activation,
    spend_action,
    spend_activation,
)
from rules.dirtside.game.damage import kill
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.game.toll import Toll
from rules.dirtside.orders import Demolish, DigIn, FightFire, Repair, WorkBridge
from rules.dirtside.pieces import Element, Works
from rules.dirtside.procedures import Acting
from rules.dirtside.scars import BRIDGE_SPAN, Bridge, Scars
from rules.dirtside.table.ground import CONTACT
from rules.engine.decisions import Refused
from rules.engine.dice import Die

REPAIR_NEEDS = 4
DUG_RADIUS = 3
# From a bridgelayer to the middle of the bridge that it lays.
BRIDGE_AHEAD = (CONTACT + BRIDGE_SPAN) / 2


def check_bridge(scene: Scene, acting: Acting, order: WorkBridge) -> Bridge:
    (layer,) = scene.members(acting.unit, [order.element])
    if not (layer.vehicle and layer.vehicle.bridge and layer.exposed):
        raise Refused(
            "no_bridge", "DS-11.11", f"{layer.name} is not a bridgelayer. Choose one that is."
        )
    check_whole_activation(scene, [layer], "DS-11.11")
    if not layer.bridge_laid:
        at = scene.table.shifted(layer.at, layer.facing, BRIDGE_AHEAD)
        return Bridge(at, layer.facing, layer.vehicle.bridge, layer.key)
    for bridge in scene.state.scars.bridges:
        if bridge.layer == layer.key and _at_bridge(scene, layer, bridge):
            _check_clear_deck(scene, bridge)
            return bridge
    raise Refused(
        "not_in_contact",
        "DS-11.11",
        f"{layer.name} must be at an end of its own bridge to lift it.",
    )


def _at_bridge(scene: Scene, element: Element, bridge: Bridge) -> bool:
    name = f"the middle of the bridge that {scene.state.elements[bridge.layer].name} laid"
    return bool(
        scene.table.around(name, bridge.at, [element], CONTACT + BRIDGE_SPAN / 2, usually=True)
    )


def _check_clear_deck(scene: Scene, bridge: Bridge) -> None:
    """Players at a real table can see for themselves."""
    grounded = [element for element in scene.state.in_view() if not element.airborne]
    for element in scene.table.assuming().around("", bridge.at, grounded, BRIDGE_SPAN / 2):
        message = f"{element.name} is on the bridge. Lift it when it is clear."
        raise Refused("bridge_in_use", "DS-11.11", message)


def work_bridge(play: Play, acting: Acting, order: WorkBridge) -> None:
    bridge, layer = check_bridge(play, acting, order), play.state.elements[order.element]
    spend_activation(play, acting.unit, [layer])
    play.emit(events.BridgeMoved(acting.unit, bridge, not layer.bridge_laid))


def check_demolish(scene: Scene, acting: Acting, order: Demolish) -> Element | Scars:
    """Returns the element to be destroyed, or the ground as the demolition will leave it."""
    state = scene.state
    (engineer,) = scene.members(acting.unit, [order.element])
    if not (engineer.engineer and engineer.exposed):
        raise Refused(
            "not_engineers",
            "DS-11.12",
            f"{engineer.name} cannot demolish. Use dismounted engineers.",
        )
    if engineer.team and state.units[acting.unit].under_fire:
        message = f"{engineer.name} is Under Fire, so cannot lay charges. Try when it is not."
        raise Refused("under_fire", "DS-11.12", message)
    check_can_work(scene, engineer)
    if order.target is not None:
        target = scene.enemy_element(acting.side, order.target)
        if target.vehicle and not target.airborne and scene.table.within(engineer, target, CONTACT):
            return target
    elif order.feature is not None:
        standing = order.feature in structures.buildings(state)
        if standing and scene.table.within(
            engineer, scene.table.landmark(order.feature, engineer), CONTACT
        ):
            return structs.replace(state.scars, ruined=(*state.scars.ruined, order.feature))
    elif scars := _without_bridge(scene, engineer):
        return scars
    message = f'Move {engineer.name} to within 1" of the vehicle, building or bridge first.'
    raise Refused("not_in_contact", "DS-11.12", message)


def _without_bridge(scene: Scene, engineer: Element) -> Scars | None:
    scars = scene.state.scars
    for bridge in scars.bridges:
        if _at_bridge(scene, engineer, bridge):
            return structs.replace(scars, bridges=tuple(b for b in scars.bridges if b != bridge))
    blown = scene.table.road_bridge_by(engineer)
    return structs.replace(scars, blown_bridges=scars.blown_bridges + blown) if blown else None


def demolish(play: Play, acting: Acting, order: Demolish) -> None:
    doomed, engineer = check_demolish(play, acting, order), play.state.elements[order.element]
    spend_action(play, acting.unit, [engineer])
    if isinstance(doomed, Element):
        toll = Toll(play, acting.unit)
        kill(toll, doomed, engineer.key, catastrophic=True, how=("is demolished", "DS-11.12"))
        toll.settle()
    elif order.feature is not None:
        structures.ruin(play, order.feature, "DS-11.12")
    else:
        play.emit(events.GroundScarred(doomed, f"{engineer.name} blows the bridge.", "DS-11.12"))


def check_repair(scene: Scene, acting: Acting, order: Repair) -> Element:
    (fitter,) = scene.members(acting.unit, [order.element])
    if not (
        fitter.vehicle
        and (fitter.vehicle.recovery or fitter.vehicle.engineering)
        and fitter.exposed
    ):
        raise Refused(
            "not_engineers", "DS-11.13", f"{fitter.name} cannot repair. Use an engineering vehicle."
        )
    check_whole_activation(scene, [fitter], "DS-11.13")
    target = scene.own_element(acting.side, order.target)
    hurt = target.damaged or target.immobilised or target.systems_down or target.modules_damaged
    reachable = target.exposed and not target.airborne and target is not fitter
    if not (
        hurt
        and reachable
        and scene.state.units[target.unit].known
        and scene.table.within(fitter, target, CONTACT)
    ):
        message = (
            f'{fitter.name} must start within 1" of another vehicle that has damage to repair.'
        )
        raise Refused("not_in_contact", "DS-11.13", message)
    return target


def repair(play: Play, acting: Acting, order: Repair) -> None:
    target = check_repair(play, acting, order)
    spend_activation(play, acting.unit, [play.state.elements[order.element]])
    roll = play.dice.roll(Die.D6, order.element, "combat repair")
    done, reasons = roll.score >= REPAIR_NEEDS, (f"Needs {REPAIR_NEEDS} or more",)
    play.emit(
        events.WorkRolled(acting.unit, f"repair {target.name}", roll, done, reasons, "DS-11.13")
    )
    if done:
        play.emit(events.VehicleRepaired(target.unit, target.key))


def check_dig(scene: Scene, acting: Acting, _order: DigIn) -> list[Element]:
    everyone = scene.state.exposed(acting.unit)
    diggers = [element for element in everyone if element.vehicle and element.engineer]
    if not diggers:
        raise Refused(
            "not_engineers", "DS-11.14", "Only a unit with engineering vehicles can dig in."
        )
    check_whole_activation(scene, diggers, "DS-11.14", idle=everyone)
    return diggers


def dig(play: Play, acting: Acting, order: DigIn) -> None:
    """One position, for one unit, round the middle of the diggers."""
    diggers = check_dig(play, acting, order)
    spend_activation(play, acting.unit, play.state.members(acting.unit))
    position = Works(play.table.centre(diggers), radius=DUG_RADIUS)
    play.emit(events.WorksDug(acting.unit, (position,)))


def check_fight_fire(scene: Scene, acting: Acting, order: FightFire) -> None:
    fire = next((cloud for cloud in scene.state.clouds if cloud.fire == order.fire), None)
    everyone = scene.state.exposed(acting.unit)
    engineers = [element for element in everyone if element.engineer]
    close = (
        fire
        and engineers
        and scene.table.around(order.fire, fire.at, engineers, CONTACT, usually=True)
    )
    if not close:
        raise Refused(
            "not_in_contact", "DS-11.2", 'Engineers must start within 1" of a fire to fight it.'
        )
    check_whole_activation(scene, close[:1], "DS-11.2", idle=everyone)


def fight_fire(play: Play, acting: Acting, order: FightFire) -> None:
    check_fight_fire(play, acting, order)
    spend_activation(play, acting.unit, play.state.members(acting.unit))
    play.emit(events.FirePutOut(acting.unit, order.fire))
