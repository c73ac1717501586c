"""Whether an element may take a combat action, and the record that it has."""

from collections.abc import Iterable

from msgspec import structs

from rules.dirtside.equipment import Grade
from rules.dirtside.events.fire import SensorsSwitched
from rules.dirtside.game import willingness
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.orders import SwitchSensors
from rules.dirtside.pieces import Element
from rules.dirtside.procedures import NO_EFFORT, Acting, Effort
from rules.engine.decisions import Refused
from rules.engine.troops import Confidence


def check_can_act(scene: Scene, element: Element) -> None:
    unit, effort = scene.state.units[element.unit], scene.effort(element)
    activation = scene.state.activations.get(element.unit)
    if element.systems_down:
        message = f"{element.name} has its systems down. It may only move until they are repaired."
        raise Refused("systems_down", "DS-7.6", message)
    if unit.noncombatant:
        raise Refused(
            "noncombatant", "DS-11.22", f"{element.name} only carries the wounded. Move it."
        )
    if unit.scattered and not scene.table.in_formation(scene.state.mobile(unit.key)):
        message = (
            f"{unit.name} is scattered from its drop. Close it up before it does anything else."
        )
        raise Refused("scattered", "DS-10.12", message)
    if effort.acted or element.action_owed:
        message = f"{element.name} has taken its one combat action. Move it, or use another."
        raise Refused("has_acted", "DS-4.6", message)
    if unit.evading:
        message = f"{unit.name} is evading, and cannot fight until it is next activated."
        raise Refused("evading", "DS-6.4", message)
    if element.wading:
        message = f"{element.name} is wading. It must come ashore before it can fight."
        raise Refused("wading", "DS-6.6", message)
    if effort.travelled:
        message = f"{element.name} has travelled, run or waded, so cannot fight until next turn."
        raise Refused("travel_mode", "DS-6.1", message)
    if activation and activation.no_actions:
        message = f"{unit.name} has spent its combat action on an assault. It may still move."
        raise Refused("assault_failed", "DS-8.4", message)


def check_can_work(scene: Scene, element: Element) -> None:
    """For a combat action other than fire, which Routed troops will not stop to take."""
    check_can_act(scene, element)
    unit = scene.state.units[element.unit]
    if unit.confidence is Confidence.ROUTED:
        raise Refused("routed", "DS-5.2", f"{unit.name} is Routed and will not work. Rally it.")


def spend_action(
    play: Play, unit: str, elements: Iterable[Element], *, steady: Iterable[str] = ()
) -> None:
    """An element that moved before its action cannot move again after it."""
    efforts = {}
    for element in elements:
        effort = play.effort(element)
        efforts[element.key] = structs.replace(
            effort, acted=True, halted=effort.halted or effort.moved, steady=element.key in steady
        )
    play.note_efforts(unit, efforts)


def check_whole_activation(
    scene: Scene, workers: Iterable[Element], rule: str, *, idle: Iterable[Element] = ()
) -> None:
    """For a job that leaves no time for anything else, either to its workers or to the `idle`."""
    for element in workers:
        check_can_act(scene, element)
    for unit in dict.fromkeys(element.unit for element in (*workers, *idle)):
        willingness.check_will_stay(scene, unit)
    for element in (*workers, *idle):
        if scene.effort(element) != NO_EFFORT:
            message = (
                f"That takes a whole activation, and {element.name} has begun. Do it next turn."
            )
            raise Refused("whole_activation", rule, message)


def spend_activation(play: Play, unit: str, elements: Iterable[Element]) -> None:
    play.note_efforts(unit, {element.key: Effort(acted=True, halted=True) for element in elements})


def check_sensors(scene: Scene, acting: Acting, order: SwitchSensors) -> Element:
    (element,) = scene.members(acting.unit, [order.element])
    if not (element.exposed and element.vehicle and element.vehicle.ads is not Grade.NONE):
        message = f"{element.name} has no area defence system to switch. Choose an ADS vehicle."
        raise Refused("no_ads", "DS-4.9", message)
    check_can_act(scene, element)
    return element


def switch_sensors(play: Play, acting: Acting, order: SwitchSensors) -> None:
    element = check_sensors(play, acting, order)
    spend_action(play, acting.unit, [element])
    play.emit(SensorsSwitched(acting.unit, element.key, not element.sensors))
