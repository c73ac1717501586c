"""Offers to move, to change stance, and to load or unload."""

import math
from collections.abc import Iterator, Sequence

from msgspec import structs

from rules.dirtside import orders as o
from rules.dirtside import procedures as p
from rules.dirtside.equipment import Mobility
from rules.dirtside.game import routes
from rules.dirtside.game.escorts import exit_of
from rules.dirtside.game.play import Scene
from rules.dirtside.offers.menu import Menu, offer, option
from rules.dirtside.pieces import Element, Mode, Posture
from rules.dirtside.table.ground import Patch
from rules.dirtside.table.pricing import going_over
from rules.engine.battlefield import Terrain
from rules.engine.decisions import Control, Field, Offer
from rules.engine.geometry import Point, bearing, centre, offset, rounded

COMPASS = {"north": 0, "east": 90, "south": 180, "west": 270}
FAR = 200
WORTH_MOVING = 0.25
Ways = Iterator[tuple[str, tuple[o.Route, ...]]]


def _movers(scene: Scene, unit: str) -> list[Element]:
    return [
        element
        for element in scene.state.mobile(unit)
        if routes.factors_left(scene, element) >= WORTH_MOVING
    ]


def _toward(
    scene: Scene, element: Element, goal: Point, *, travel: bool, charging: bool = False
) -> o.Route:
    field = scene.state.scenario.battlefield
    goal = rounded((min(max(goal[0], 0), field.width), min(max(goal[1], 0), field.depth)))
    return routes.as_far_as_it_can(
        scene, element, o.Route(element.key, (goal,)), travel=travel, charging=charging
    )


def _declared_ways(
    scene: Scene, movers: Sequence[Element], *, travel: bool, charging: bool = False
) -> Ways:
    for terrain in (Terrain.OPEN, Terrain.ROAD, Terrain.OPEN_WATER):
        for label, share in (("Half a move", 0.5), ("A full move", 1.0)):
            found = []
            for element in movers:
                rate = going_over(element, Patch(frozenset({terrain} - {Terrain.OPEN}))).value
                inches = (
                    routes.factors_left(scene, element, charging=charging)
                    * share
                    / (rate if travel else max(rate, 1))
                )
                found.append(
                    o.Route(element.key, stretches=(o.Stretch(terrain, max(inches, 0.1)),))
                )
            yield f"{label} on {terrain}{' ground' * (terrain is Terrain.OPEN)}", tuple(found)


def _mapped_ways(scene: Scene, movers: Sequence[Element], *, travel: bool) -> Ways:
    """Suggestions only: toward each compass point and objective, closing up, and going home."""
    spots = [element.at for element in movers if element.at]
    middle = centre(spots)
    headings: dict[str, tuple[float, float]] = {
        f"As far {name} as it can": (heading, FAR) for name, heading in COMPASS.items()
    }
    for unit in scene.state.fielded(movers[0].side) if movers[0].medical else ():
        if at := next((each.at for each in scene.state.exposed(unit.key) if each.at), None):
            headings[f"To {unit.name}"] = bearing(middle, at), math.dist(middle, at)
    for goal in scene.state.objectives:
        if goal.at:
            headings[f"Toward {goal.name}"] = bearing(middle, goal.at), math.dist(middle, goal.at)
    for label, (heading, inches) in headings.items():
        goals = (offset(at, heading, inches) for at in spots)
        yield (
            label,
            tuple(
                _toward(scene, e, goal, travel=travel)
                for e, goal in zip(movers, goals, strict=True)
            ),
        )
    huddle = (offset(middle, bearing(middle, at), min(math.dist(middle, at), 1)) for at in spots)
    yield (
        "Closing up",
        tuple(
            _toward(scene, e, goal, travel=travel) for e, goal in zip(movers, huddle, strict=True)
        ),
    )


def _ways_off(scene: Scene, movers: Sequence[Element]) -> Ways:
    role = scene.state.sides[movers[0].side].role
    leavers = [each for each in movers if role.must_withdraw or each.escorted or each.wounded]
    ways = [(each, scene.table.way_home(each, exit_of(scene.state, each))) for each in leavers]
    yield (
        "To leave the table",
        tuple(routes.as_far_as_it_can(scene, e, way) for e, way in ways if way),
    )


def moving(menu: Menu[p.Acting]) -> Iterator[Offer]:
    scene = menu.scene
    movers = _movers(scene, menu.pending.unit)
    if not movers:
        return
    suggest = _mapped_ways if movers[0].at else _declared_ways
    plain = [*suggest(scene, movers, travel=False), *_ways_off(scene, movers)]
    kinds = (
        ("Move", plain, False, False),
        ("Move in travel mode", list(suggest(scene, movers, travel=True)), True, False),
        ("Evade", plain, False, True),
    )
    for label, ways, travel, evade in kinds:
        going = (
            (text, way)
            for text, way in ways
            if any(r.points or r.stretches or r.leaves for r in way)
        )
        candidates = ((text, o.Move(way, travel, evade)) for text, way in going)
        yield from menu.pick(label, Control.PATH, "routes", "Where", candidates)


def charging(menu: Menu[p.Charging]) -> Iterator[Offer]:
    scene, pending = menu.scene, menu.pending
    movers = [
        e for e in scene.state.mobile(pending.unit) if e.airborne or e.mobility is not Mobility.VTOL
    ]
    enemies = [element.at for element in scene.state.exposed(pending.target) if element.at]
    ways = [("Stand where it is", ()), *_declared_ways(scene, movers, travel=False, charging=True)]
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
        options = tuple(option(element.key, element.name) for element in able)
        yield offer(label, order, Field(Control.CHOICE, "elements", "Which", options, many=True))


def stances(menu: Menu[p.Acting]) -> Iterator[Offer]:
    for mode in Mode:
        yield from _for_some(
            menu, "Land" if mode is Mode.GROUNDED else f"Fly {mode}", o.ChangeMode((), mode)
        )
    for posture in (Posture.HULL_DOWN, Posture.TURRET_DOWN):
        yield from _for_some(menu, f"Go {posture}", o.TakePosture((), posture))
    yield from menu.plain("Pop up", o.PopUp())
    members = menu.state.exposed(menu.pending.unit)
    switches = (
        (f"{e.name}: {'off' if e.sensors else 'on'}", o.SwitchSensors(e.key)) for e in members
    )
    yield from menu.pick("Switch sensors", Control.CHOICE, "element", "Which", switches)


def transport(menu: Menu[p.Acting]) -> Iterator[Offer]:
    state, unit = menu.state, menu.pending.unit
    own = [
        e for e in state.elements.values() if e.side == menu.pending.side and e.present and e.placed
    ]
    riding = [e for e in own if e.carrier and unit in (e.unit, state.elements[e.carrier].unit)]
    groups = {"Everyone": tuple(e.key for e in riding)} | {e.name: (e.key,) for e in riding}
    unloads = ((label, o.Unload(keys)) for label, keys in groups.items())
    yield from menu.pick("Unload", Control.CHOICE, "passengers", "Who", unloads)
    for carrier in (e for e in own if e.vehicle and e.exposed):
        near = [e for e in own if e.exposed and unit in (e.unit, carrier.unit) and e is not carrier]
        loads = (
            (e.name, o.Load(carrier.key, (e.key,)))
            for e in near
            if menu.scene.table.within(carrier, e, 1)
        )
        yield from menu.pick(f"Load {carrier.name}", Control.CHOICE, "passengers", "Who", loads)
