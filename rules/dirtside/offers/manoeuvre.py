"""Offers to move, to change stance, and to load or unload."""

import math
from collections.abc import Iterator, Sequence

from msgspec import structs

from rules.dirtside import orders as o
from rules.dirtside import procedures as p
from rules.dirtside.conditions import weatherbound
from rules.dirtside.equipment import Mobility
from rules.dirtside.events.base import listed
from rules.dirtside.game import routes
from rules.dirtside.game.escorts import exit_of
from rules.dirtside.game.moves import EVADERS
from rules.dirtside.game.play import Scene
from rules.dirtside.offers.destinations import destinations
from rules.dirtside.offers.menu import Menu, any_of, offer, option
from rules.dirtside.pieces import Element, Mode, Posture
from rules.dirtside.state import State
from rules.dirtside.table.ground import CONTACT
from rules.engine.decisions import Control, Offer
from rules.engine.geometry import Point, angle_between, bearing, centre, offset, rounded

COMPASS = {"north": 0, "east": 90, "south": 180, "west": 270}
FAR = 200
WORTH_MOVING = 0.25
Ways = Iterator[tuple[str, tuple[o.Route, ...]]]


def under_way(scene: Scene, unit: str) -> list[Element]:
    """One that cannot go must not hold up the rest."""
    return [
        element
        for element in scene.state.mobile(unit)
        if element.airborne or element.mobility is not Mobility.VTOL
        if not weatherbound(element.design, scene.state.house_rules.weather)
    ]


def _toward(
    scene: Scene, element: Element, goal: Point, *, travel: bool, charging: bool = False
) -> o.Route:
    field = scene.state.scenario.battlefield
    goal = rounded((min(max(goal[0], 0), field.width), min(max(goal[1], 0), field.depth)))
    return routes.as_far_as_it_can(
        scene, element, o.Route(element.key, (goal,)), travel=travel, charging=charging
    )


def _abreast(
    scene: Scene, movers: Sequence[Element], heading: float, inches: float, *, travel: bool = False
) -> tuple[o.Route, ...]:
    return tuple(
        _toward(scene, each, offset(each.at, heading, inches), travel=travel)
        for each in movers
        if each.at
    )


def _mapped_ways(scene: Scene, movers: Sequence[Element], *, travel: bool) -> Ways:
    """Suggestions only: toward each compass point and objective."""
    middle = centre(element.at for element in movers if element.at)
    for name, quarter in COMPASS.items():
        yield f"As far {name} as it can", _abreast(scene, movers, quarter, FAR, travel=travel)
    for goal in scene.state.objectives:
        if goal.at:
            heading, inches = bearing(middle, goal.at), math.dist(middle, goal.at)
            yield f"Toward {goal.name}", _abreast(scene, movers, heading, inches, travel=travel)


def _local_ways(scene: Scene, movers: Sequence[Element]) -> Ways:
    """Into contact with what is nearby, closing up, and turning on the spot."""
    spots = {element.key: element.at for element in movers if element.at}
    if not spots:
        return
    for name, goal in destinations(scene, movers).items():
        inches, start = min((math.dist(at, goal), at) for at in spots.values())
        if inches > CONTACT:
            way = _abreast(scene, movers, bearing(start, goal), inches - CONTACT / 2)
            yield f"Toward {name}", way
    middle = centre(spots.values())
    if stragglers := [
        e for e in movers if math.dist(middle, spots[e.key]) > CONTACT + WORTH_MOVING
    ]:
        huddle = ((e, offset(middle, bearing(middle, spots[e.key]), CONTACT)) for e in stragglers)
        yield "Closing up", tuple(_toward(scene, e, goal, travel=False) for e, goal in huddle)
    enemies = [
        (math.dist(middle, e.at), e.name, e.at) for e in scene.enemies(movers[0].side) if e.at
    ]
    if enemies:
        _, name, at = min(enemies)
        turns = ((each, round(bearing(spots[each.key], at))) for each in movers if each.vehicle)
        yield (
            f"Turning to face {name}",
            tuple(o.Route(e.key, facing=to) for e, to in turns if angle_between(e.facing, to) > 1),
        )


def _ways_off(scene: Scene, movers: Sequence[Element]) -> Ways:
    role = scene.state.sides[movers[0].side].role
    leavers = [each for each in movers if role.must_withdraw or each.escorted or each.wounded]
    ways = [(e, scene.table.way_home(e, exit_of(scene.state, e))) for e in leavers]
    yield (
        "To leave the table",
        tuple(routes.as_far_as_it_can(scene, e, way) for e, way in ways if way),
    )


def _goes(route: o.Route) -> bool:
    return bool(route.points or route.stretches or route.leaves) or route.facing is not None


def moving(menu: Menu[p.Acting]) -> Iterator[Offer]:
    scene, unit = menu.scene, menu.state.units[menu.pending.unit]
    movers = [
        each
        for each in under_way(scene, unit.key)
        if routes.factors_left(scene, each) >= WORTH_MOVING
    ]
    if not movers:
        return
    far = list(_mapped_ways(scene, movers, travel=False))
    # Pricing routes is most of the work here, so kinds of move that cannot be legal are skipped.
    may_travel = not (unit.under_fire or any(scene.effort(each).acted for each in movers))
    may_evade = all(each.mobility in EVADERS for each in movers)
    kinds = (
        ("Move", [*far, *_local_ways(scene, movers), *_ways_off(scene, movers)], False, False),
        (
            "Move in travel mode",
            _mapped_ways(scene, movers, travel=True) if may_travel else (),
            True,
            False,
        ),
        ("Evade", far if may_evade else (), False, True),
    )
    for label, ways, travel, evade in kinds:
        going = ((text, o.Move(way, travel, evade)) for text, way in ways if any(map(_goes, way)))
        yield from menu.pick(label, Control.PATH, "routes", "Where", going)


def charging(menu: Menu[p.Charging]) -> Iterator[Offer]:
    scene, pending = menu.scene, menu.pending
    movers = under_way(scene, pending.unit)
    enemies = [element.at for element in scene.state.exposed(pending.target) if element.at]
    ways: list[tuple[str, tuple[o.Route, ...]]] = [("Stand where it is", ())]
    if enemies:
        rush = tuple(
            _toward(
                scene,
                e,
                min(enemies, key=lambda at: math.dist(at, e.at or at)),
                travel=False,
                charging=True,
            )
            for e in movers
        )
        ways = [("At the nearest enemy", rush), ways[0]]
    yield from menu.pick(
        "Charge", Control.PATH, "routes", "Where", ((text, o.Move(way)) for text, way in ways)
    )
    yield from menu.plain("Call off this unit's assault", o.End())


def _for_some(
    menu: Menu[p.Acting], label: str, order: o.ChangeMode | o.TakePosture
) -> Iterator[Offer]:
    members = menu.state.exposed(menu.pending.unit)
    able = [e for e in members if menu.legal(structs.replace(order, elements=(e.key,)))]
    if able:
        options = tuple(option(each.key, each.name, actor=each.key) for each in able)
        yield offer(label, order, any_of("elements", "Which", options))


def stances(menu: Menu[p.Acting]) -> Iterator[Offer]:
    for mode in Mode:
        yield from _for_some(
            menu, "Land" if mode is Mode.GROUNDED else f"Fly {mode}", o.ChangeMode((), mode)
        )
    for posture in (Posture.HULL_DOWN, Posture.TURRET_DOWN):
        yield from _for_some(menu, f"Go {posture}", o.TakePosture((), posture))
    yield from _for_some(menu, "Come up from the crest", o.TakePosture((), Posture.NONE))
    yield from menu.plain("Pop up", o.PopUp())
    members = menu.state.exposed(menu.pending.unit)
    for label, active in (("Switch sensors on", False), ("Switch sensors off", True)):
        switches = ((e.name, o.SwitchSensors(e.key)) for e in members if e.sensors == active)
        yield from menu.pick(label, Control.CHOICE, "element", "Which", switches)


def transport(menu: Menu[p.Acting]) -> Iterator[Offer]:
    state, unit = menu.state, menu.pending.unit
    own = [
        e for e in state.elements.values() if e.side == menu.pending.side and e.present and e.placed
    ]
    riding = [e for e in own if e.carrier and unit in (e.unit, state.elements[e.carrier].unit)]
    unloads = ((label, o.Unload(keys)) for label, keys in _parties(state, riding).items())
    yield from menu.pick("Unload", Control.CHOICE, "passengers", "Who", unloads)
    for carrier in (e for e in own if e.vehicle and e.exposed):
        near = [e for e in own if e.exposed and unit in (e.unit, carrier.unit) and e is not carrier]
        loads = _loads(menu, carrier, [e for e in near if menu.scene.table.within(carrier, e, 1)])
        yield from menu.pick(f"Load {carrier.name}", Control.CHOICE, "passengers", "Who", loads)


def _parties(state: State, riding: Sequence[Element]) -> dict[str, tuple[str, ...]]:
    """Everyone, all in one carrier, or one alone. Each order costs its carriers half a move."""
    parties = {"Everyone": tuple(each.key for each in riding)}
    for carrier in dict.fromkeys(each.carrier or "" for each in riding):
        aboard = tuple(each.key for each in riding if each.carrier == carrier)
        if 1 < len(aboard) < len(riding):
            parties[f"All in {state.elements[carrier].name}"] = aboard
    return parties | {each.name: (each.key,) for each in riding}


def _loads(
    menu: Menu[p.Acting], carrier: Element, near: Sequence[Element]
) -> Iterator[tuple[str, o.Load]]:
    """As many as fit, who all board in the same half move, or one alone."""
    party: list[Element] = []
    for passenger in near:
        if menu.legal(o.Load(carrier.key, tuple(each.key for each in (*party, passenger)))):
            party.append(passenger)
    for load in [party] * (len(party) > 1) + [[each] for each in near]:
        yield (
            listed([each.name for each in load]),
            o.Load(carrier.key, tuple(each.key for each in load)),
        )
