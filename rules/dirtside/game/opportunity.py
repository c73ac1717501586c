"""Opportunity fire, which interrupts an enemy's move and spends the firer's activation."""

import math
from collections.abc import Iterator
from functools import lru_cache

from rules.dirtside.design.spec import Design
from rules.dirtside.events.bookkeeping import Pushed
from rules.dirtside.game import activation, shots, volley, willingness
from rules.dirtside.game.actions import spend_action
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.orders import Fire, HoldFire
from rules.dirtside.pieces import Element, Mode, Place, Unit
from rules.dirtside.procedures import Opportunity, Volley
from rules.dirtside.state import State
from rules.dirtside.table.ground import CONTACT
from rules.dirtside.table.mapped.base import gap
from rules.dirtside.table.protocol import Elements
from rules.dirtside.weapons import SENSOR_RANGE
from rules.engine.caching import cached
from rules.engine.decisions import Refused


def _unspent(state: State, side: str) -> list[Unit]:
    """A hidden unit is not among them: the pause for its decision would give it away."""
    return [
        unit
        for unit in state.units.values()
        if unit.side == side and unit.known and not (unit.activated or unit.panicked)
        if unit.place is Place.TABLE
    ]


def watchers(scene: Scene, side: str) -> Iterator[Unit]:
    """A battery that has been called owes its activation to the mission, which is a secret."""
    mission = scene.state.missions.get(side)
    assumed = Scene(scene.state) if scene.table.asks_people else scene
    units = (u for u in _unspent(scene.state, side) if not willingness.must_move(assumed, u.key))
    return (unit for unit in units if not (mission and mission.battery == unit.key))


def offered(scene: Scene, unit: str, elements: Elements) -> bool:
    """Whether any enemy could fire on the unit, with its elements standing as given."""
    return Watch(scene.state, unit, elements).covers(elements)


class Watch:
    """The enemies that are free to fire on a unit as it moves so many inches from where it is."""

    def __init__(self, state: State, unit: str, movers: Elements, inches: float = 0) -> None:
        # Players at a real table can see for themselves whether they have a shot.
        self._scene = scene = Scene(state)
        self._firers: list[Element] = []
        if state.activations[unit].unwatched or not movers:
            return
        units = _unspent(state, state.enemy_of(state.units[unit].side))
        self._firers = [element for each in units for element in state.exposed(each.key)]
        if not scene.table.asks_people:
            lead, designs = movers[0], {each.design for each in movers}
            spread = max(gap(lead, each) for each in movers) + inches + CONTACT
            self._firers = [
                firer
                for firer in scene.table.near(lead, self._firers, SENSOR_RANGE + spread)
                if gap(firer, lead) - spread <= _reach_on_any(firer.design, *designs)
            ]

    def __bool__(self) -> bool:
        return bool(self._firers)

    @cached
    def _gunners(self) -> shots.Gunners:
        units = {each.unit for each in self._firers}
        free = {unit for unit in units if not willingness.must_move(self._scene, unit)}
        return shots.Gunners(self._scene, [each for each in self._firers if each.unit in free])

    def covers(self, elements: Elements) -> bool:
        if not self._firers:
            return False
        targets = [each for each in elements if each.mode is not Mode.HIGH]
        return any(self._gunners.shots_at(targets, opportunity=True))


@lru_cache(1 << 12)
def _reach_on_any(firer: Design, *targets: Design) -> float:
    reach = max(shots.reach_on(firer, target) for target in targets)
    return reach if reach > 0 else -math.inf


def withdraw_if_moot(play: Play, pending: Opportunity) -> bool:
    """It had a point when it was put, so only what has happened since can have taken that away."""
    just_put = play.events[-1:] == [Pushed(pending)]
    moot = not (just_put or offered(play, pending.unit, play.state.exposed(pending.unit)))
    if moot:
        play.pop()
    return moot


def check_fire(scene: Scene, pending: Opportunity, order: Fire) -> Volley:
    state = scene.state
    firers = [scene.own_element(pending.side, shot.element) for shot in order.shots]
    if not firers or firers[0].unit not in {unit.key for unit in watchers(scene, pending.side)}:
        message = (
            "Give the shots of one revealed unit that has not been activated, and owes no forced "
            "move or fire mission. Or hold fire."
        )
        raise Refused("not_watching", "DS-4.10", message)
    for shot in order.shots:
        if scene.enemy_element(pending.side, shot.target).unit != pending.unit:
            message = (
                f"Opportunity fire is only at {state.units[pending.unit].name}, which is moving."
            )
            raise Refused("not_moving", "DS-4.10", message)
    return shots.plan_volley(scene, firers[0].unit, order, opportunity=True)


def fire(play: Play, pending: Opportunity, order: Fire) -> None:
    """The decision stays on the stack, so that other units may fire at the same moment."""
    planned = check_fire(play, pending, order)
    activation.begin(play, planned.unit, "takes opportunity fire", within=True)
    spend_action(play, planned.unit, (play.state.elements[each.firer] for each in planned.attacks))
    volley.open_fire(play, planned)


def hold_fire(play: Play, pending: Opportunity, order: HoldFire) -> None:
    play.pop()
    if order.whole_move:
        play.note(pending.unit, unwatched=True)
