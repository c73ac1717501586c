"""Reaching the guns: radios, and field telephones."""

from rules.dirtside.events.signals import LineLaid, LineShelled
from rules.dirtside.game.actions import check_can_work, spend_action
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.orders import LayLine
from rules.dirtside.pieces import Element
from rules.dirtside.procedures import Acting, Zone
from rules.dirtside.state import State
from rules.engine.decisions import Refused
from rules.engine.dice import Die
from rules.ww2.spec import Aircraft, Blueprint, Machine, Nation, Role, Squad, Trade

PHONE_NEEDS = 5
LINE_A_TURN = 2
LINE_CUT_ON = 2
_CALLERS = (Trade.PLATOON_HQ, Trade.COMPANY_HQ, Trade.OBSERVER)
_FEW_RADIOS = (Nation.RUSSIAN, Nation.JAPANESE, Nation.NORTH_KOREAN)


def radio(blueprint: Blueprint) -> int:
    """The highest score on a D6 that gets through; 0 with no radio."""
    poor = blueprint.nation in _FEW_RADIOS
    if isinstance(blueprint, Aircraft):
        fitted = blueprint.role is Role.SPOTTER  # no other aircraft may observe
    elif isinstance(blueprint, Machine):
        fitted = not blueprint.towed and (blueprint.command or not poor)
    elif blueprint.trade is Trade.PLATOON_HQ:
        fitted = blueprint.nation is Nation.US
    else:
        fitted = blueprint.trade in (Trade.COMPANY_HQ, Trade.OBSERVER)
    return 2 - poor + blueprint.korea if fitted else 0


def is_observer(element: Element) -> bool:
    squad = element.design.period
    return isinstance(squad, Squad) and squad.trade is Trade.OBSERVER


def is_spotter(element: Element) -> bool:
    craft = element.design.period
    return isinstance(craft, Aircraft) and craft.role is Role.SPOTTER


def is_air_controller(element: Element) -> bool:
    """Only the US trained its observers to direct aircraft."""
    blueprint = element.design.period
    american = blueprint is not None and blueprint.nation is Nation.US
    return american and (is_observer(element) or is_spotter(element))


def is_company_officer(element: Element) -> bool:
    blueprint = element.design.period
    if blueprint is None:
        return element.command
    return (
        blueprint.command if isinstance(blueprint, Machine) else blueprint.trade is Trade.COMPANY_HQ
    )


def may_call(state: State, element: Element) -> bool:
    """An observer, a commander or its unit's leader, with a radio or a line in its unit."""
    blueprint = element.design.period
    if isinstance(blueprint, Aircraft):
        return is_spotter(element) and element.airborne
    if blueprint is None:
        return False
    entitled = blueprint.command if isinstance(blueprint, Machine) else blueprint.trade in _CALLERS
    if not (entitled or state.leader(element.unit) == element.key):
        return False
    return bool(radio(blueprint)) or any(each.line_laid for each in state.exposed(element.unit))


def is_connected(scene: Scene, layer: Element) -> bool:
    """A line runs straight out from its side's baseline, and must reach whoever laid it."""
    baseline = scene.state.sides[layer.side].role.baseline
    return layer.line_laid > 0 and scene.table.near_edge(layer, baseline, layer.line_laid)


def contact(scene: Scene, caller: Element) -> int:
    if any(is_connected(scene, each) for each in scene.state.exposed(caller.unit)):
        return PHONE_NEEDS
    return radio(caller.design.period) if caller.design.period else 0


def lays_line(element: Element) -> bool:
    return element.design.period is not None and (is_observer(element) or element.engineer)


def check_lay(scene: Scene, acting: Acting, order: LayLine) -> Element:
    (layer,) = scene.members(acting.unit, [order.element])
    if not (lays_line(layer) and layer.exposed):
        message = "Only observers or engineers of WWII or Korea, on foot, can lay a phone line."
        raise Refused("cannot_lay_line", "WW-5", message)
    check_can_work(scene, layer)
    return layer


def lay(play: Play, acting: Acting, order: LayLine) -> None:
    layer = check_lay(play, acting, order)
    spend_action(play, acting.unit, [layer])
    play.emit(LineLaid(acting.unit, layer.key, layer.line_laid + LINE_A_TURN))


def shell_lines(play: Play, zone: Zone) -> None:
    for layer in [each for each in play.state.in_view() if each.line_laid]:
        baseline = play.state.sides[layer.side].role.baseline
        if play.table.line_beaten(zone, layer, baseline):
            roll = play.dice.roll(Die.D6, layer.key, "phone line")
            cut = roll.score <= LINE_CUT_ON
            play.emit(LineShelled(layer.unit, layer.key, roll, LINE_CUT_ON, cut))
