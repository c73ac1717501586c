"""Smoke from shells, dischargers and fires."""

from collections.abc import Iterator

from rules.dirtside.equipment import Mobility
from rules.dirtside.events import terrain as events
from rules.dirtside.game.actions import check_can_act, spend_action
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.mobility import WOODS
from rules.dirtside.orders import MakeSmoke
from rules.dirtside.pieces import Element
from rules.dirtside.procedures import Acting
from rules.dirtside.scars import FIRE_SMOKE, Cloud
from rules.dirtside.state import State
from rules.engine.battlefield import Terrain
from rules.engine.decisions import Refused
from rules.engine.geometry import Point

FLAMMABLE = (*sorted(WOODS), Terrain.URBAN)
SMOKE_A_GUN = 2
CLOCK = tuple(str(hour) for hour in range(1, 13))


def set_wind(play: Play) -> None:
    play.emit(events.WindSet(int(play.dice.lot(CLOCK, 1, "wind", "direction")[0])))


def ignite(play: Play, name: str, at: Point | None) -> None:
    """If there is a wood or a town there."""
    if play.state.house_rules.fires and play.table.terrain_at(name, at, FLAMMABLE):
        start_fire(play, at, name)


def burning(state: State, at: Point | None) -> bool:
    return at is not None and any(cloud.fire and cloud.at == at for cloud in state.clouds)


def start_fire(play: Play, at: Point | None, where: str) -> None:
    if not burning(play.state, at):
        play.emit(events.SmokeRose(Cloud(at, FIRE_SMOKE, fire=play.next_name("Fire")), where))


def lay_smoke(play: Play, at: Point | None, guns: int) -> None:
    play.emit(events.SmokeRose(Cloud(at, SMOKE_A_GUN * guns, play.state.turn)))


def thin_smoke(play: Play) -> None:
    clouds = tuple(_thinned(play))
    if clouds != play.state.clouds:
        play.emit(events.SmokeThinned(clouds))


def _thinned(play: Play) -> Iterator[Cloud]:
    state = play.state
    for cloud in state.clouds:
        if cloud.fire or cloud.laid_in == state.turn:
            yield cloud
        elif cloud.inches > SMOKE_A_GUN:
            at = play.table.shifted(cloud.at, state.downwind, SMOKE_A_GUN)
            yield Cloud(at, cloud.inches - SMOKE_A_GUN, cloud.laid_in)


def check_smoke(scene: Scene, acting: Acting, order: MakeSmoke) -> list[Element]:
    elements = scene.members(acting.unit, order.elements)
    for element in elements:
        fitted = element.mobility not in (None, Mobility.STATIC, Mobility.AEROSPACE)
        if not (fitted and element.exposed) or element.airborne:
            message = f"{element.name} cannot make smoke. Choose a vehicle that is on the ground."
            raise Refused("no_dischargers", "DS-11.4", message)
        check_can_act(scene, element)
    return elements


def make_smoke(play: Play, acting: Acting, order: MakeSmoke) -> None:
    spend_action(play, acting.unit, check_smoke(play, acting, order))
    play.emit(events.DischargersFired(acting.unit, order.elements))
