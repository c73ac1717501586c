"""Changes made on the spot: a VTOL's mode, a pop-up, and going hull down or turret down."""

from msgspec import structs

from rules.dirtside.equipment import AIRCRAFT, BOATS, Mobility
from rules.dirtside.events.movement import ModeChanged, PoppedUp, PostureTaken
from rules.dirtside.game import air_defence, hidden, opportunity, routes, willingness
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.orders import ChangeMode, PopUp, TakePosture
from rules.dirtside.pieces import Element, Mode, Posture
from rules.dirtside.procedures import Acting, Opportunity
from rules.dirtside.table.pricing import TOLERANCE
from rules.engine.decisions import Refused

MODES = tuple(Mode)


def check_mode(scene: Scene, acting: Acting, order: ChangeMode) -> dict[str, float]:
    """Returns what it costs each element: half its move for each step."""
    costs = {}
    for element in scene.members(acting.unit, order.elements):
        routes.check_can_move(scene, element)
        steps = abs(MODES.index(order.mode) - MODES.index(element.mode))
        if element.mobility is not Mobility.VTOL or not steps or element.popped_up:
            message = f"{element.name} cannot change to that mode. Choose a VTOL in another one."
            raise Refused("bad_mode", "DS-6.5", message)
        costs[element.key] = steps * routes.full_move(scene, element) / 2
        if costs[element.key] > routes.factors_left(scene, element) + TOLERANCE:
            message = f"Each change of mode takes half a move, which {element.name} no longer has."
            raise Refused("too_far", "DS-6.5", message)
        if order.mode is Mode.GROUNDED and not scene.table.can_land(element):
            message = f"{element.name} cannot land on water or among trees. Fly to clear ground."
            raise Refused("cannot_land", "DS-6.5", message)
        aloft = [structs.replace(element, mode=Mode.HIGH)]
        if (
            order.mode is Mode.HIGH
            and scene.state.units[acting.unit].kept_low
            and air_defence.zone_guns(scene, aloft)
        ):
            message = f"{element.name} was driven down, and stays low while an ADS could reach it."
            raise Refused("kept_low", "DS-10.10", message)
    willingness.check_will_move(scene, acting.unit)
    return costs


def change_mode(play: Play, acting: Acting, order: ChangeMode) -> None:
    costs = check_mode(play, acting, order)
    if not willingness.steel(play, acting.unit):
        return
    efforts = {key: play.effort(play.state.elements[key]) for key in costs}
    spent = {
        key: structs.replace(e, spent=e.spent + costs[key], moved=True)
        for key, e in efforts.items()
    }
    play.note_efforts(acting.unit, spent)
    play.emit(ModeChanged(acting.unit, order.elements, order.mode))
    hidden.spot(play, play.state.exposed(acting.unit))
    air_defence.watch_vtols(play, acting.unit)


def check_pop_up(scene: Scene, acting: Acting, _order: PopUp) -> list[Element]:
    flying = [e for e in scene.state.exposed(acting.unit) if e.mode is Mode.LOW and not e.popped_up]
    if not flying or scene.state.activations[acting.unit].efforts:
        message = "A pop-up is the whole activation of VTOLs that start it flying low."
        raise Refused("cannot_pop_up", "DS-7.12", message)
    willingness.check_will_stay(scene, acting.unit)
    return flying


def pop_up(play: Play, acting: Acting, order: PopUp) -> None:
    """They stay up until the activation ends, so that they can fire next."""
    flying = check_pop_up(play, acting, order)
    play.emit(PoppedUp(acting.unit, tuple(element.key for element in flying)))
    hidden.spot(play, play.state.exposed(acting.unit))
    if opportunity.offered(play, acting.unit, play.state.exposed(acting.unit)):
        play.push(Opportunity(play.state.enemy_of(acting.side), acting.unit))


def check_posture(scene: Scene, acting: Acting, order: TakePosture) -> None:
    for element in scene.members(acting.unit, order.elements):
        grounded = element.vehicle is not None and element.mobility not in AIRCRAFT | BOATS
        if not (grounded and element.mobile) or element.posture is order.posture:
            message = (
                f"{element.name} cannot change to that posture. Choose a mobile ground vehicle."
            )
            raise Refused("bad_posture", "DS-7.3", message)
        if order.posture is Posture.TURRET_DOWN and scene.effort(element).acted:
            message = (
                f"{element.name} has fought in this activation. It can go hull down, no lower."
            )
            raise Refused("has_acted", "DS-7.3", message)
        if order.posture is not Posture.NONE and not scene.table.at_crest(element):
            message = f'{element.name} is not in contact with a crest. Move it to within 1" of one.'
            raise Refused("no_crest", "DS-4.12", message)


def take_posture(play: Play, acting: Acting, order: TakePosture) -> None:
    check_posture(play, acting, order)
    play.emit(PostureTaken(acting.unit, order.elements, order.posture))
