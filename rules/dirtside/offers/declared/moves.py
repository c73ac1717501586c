"""Moves on a real table. The players measure; the rules need only the share of a move spent."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import structs

from rules.dirtside import orders as o
from rules.dirtside import procedures as p
from rules.dirtside.equipment import Mobility
from rules.dirtside.game import routes
from rules.dirtside.game.play import Scene
from rules.dirtside.mobility import Going
from rules.dirtside.offers import sequence
from rules.dirtside.offers.manoeuvre import WORTH_MOVING, under_way
from rules.dirtside.offers.menu import Menu, offer, option
from rules.dirtside.pieces import Element
from rules.dirtside.table.ground import Patch
from rules.dirtside.table.pricing import TOLERANCE, going_over
from rules.engine.battlefield import Terrain
from rules.engine.decisions import Control, Field, Offer
from rules.ww2 import sights

PLACES_SUGGESTED = 5
QUARTER, HALF = "Up to a quarter move", "Up to half a move"
FULL, REST = "Over half a move", "The rest of its move"

Ways = dict[str, tuple[o.Route, ...]]


def placing(menu: Menu[p.Placing]) -> Iterator[Offer]:
    """A few places only, since the player measures where the marker really is."""
    for each in sequence.placing(menu):
        (field,) = each.fields
        step = max(len(field.options) // PLACES_SUGGESTED, 1)
        few = field.options[step // 2 :: step][:PLACES_SUGGESTED]
        yield structs.replace(each, fields=(structs.replace(field, options=few),))


def moving(menu: Menu[p.Acting]) -> Iterator[Offer]:
    scene = menu.scene
    able = under_way(scene, menu.pending.unit)
    movers = [each for each in able if routes.factors_left(scene, each) >= WORTH_MOVING]
    ways = _ways(scene, movers)
    yield from _moves(menu, "Move", ways, _crib(scene, movers))
    far = {text: way for text, way in ways.items() if text in (FULL, REST)}
    crib = _crib(scene, movers, travel=True)
    yield from _moves(menu, "Move in travel mode", ways, crib, travel=True)
    yield from _moves(menu, "Evade", far, "", evade=True)
    if len(movers) > 1:
        yield from _singly(menu, movers)


def charging(menu: Menu[p.Charging]) -> Iterator[Offer]:
    scene = menu.scene
    movers = under_way(scene, menu.pending.unit)
    spans = ((each, routes.factors_left(scene, each, charging=True)) for each in movers)
    rush = tuple(route for each, factors in spans if (route := _route(scene, each, factors)))
    ways = ({"Up to a double move": rush} if rush else {}) | {"Stand where it is": ()}
    yield from _moves(menu, "Charge", ways, _crib(scene, movers, charging=True))
    yield from menu.plain("Call off this unit's assault", o.End())


def _moves(menu: Menu[Any], label: str, ways: Ways, crib: str, **how: bool) -> Iterator[Offer]:
    candidates = ((text, o.Move(way, **how)) for text, way in ways.items())
    for each in menu.pick(label, Control.CHOICE, "routes", label, candidates):
        yield structs.replace(each, fields=(structs.replace(each.fields[0], help=crib),))


def _singly(menu: Menu[p.Acting], movers: Sequence[Element]) -> Iterator[Offer]:
    options = tuple(
        option(way[0], text, element.key, actor=element.key)
        for element in movers
        for text, way in _ways(menu.scene, [element]).items()
        if menu.legal(o.Move(way))
    )
    if options:
        field = Field(Control.CHOICE, "routes", "Each element's move", options, many=True)
        yield offer("Move element by element", o.Move(()), field)


def _ways(scene: Scene, movers: Sequence[Element]) -> Ways:
    """A gun keeps its aim for half a move, or with very basic sights a quarter."""
    found: dict[str, list[o.Route | None]] = {QUARTER: [], HALF: [], FULL: []}
    early = any(sights.has_free_share(each.design) for each in movers)
    leaving = []
    for element in movers:
        left = routes.factors_left(scene, element)
        full, spent = routes.full_move(scene, element), scene.effort(element).spent
        if early:
            to_quarter = min(full * sights.FREE_SHARE - spent, left)
            found[QUARTER].append(_route(scene, element, to_quarter))
        found[HALF].append(_route(scene, element, min(full / 2 - spent, left)))
        found[FULL].append(_route(scene, element, left))
        if element.mobility is Mobility.COMBAT_WALKER and _has_water(scene):
            wade = _route(scene, element, left, (Terrain.OPEN_WATER,))
            found.setdefault("Wading", []).append(wade)
        role = scene.state.sides[element.side].role
        if role.must_withdraw or element.escorted or element.wounded:
            leaving.append(o.Route(element.key, leaves=True))
    if found[FULL] == found[HALF]:
        del found[FULL]
    if found[HALF] == found[QUARTER]:
        found[HALF] = []
    ways = {text: tuple(filter(None, way)) for text, way in found.items()}
    if not (ways[QUARTER] or ways[HALF]) and FULL in ways:
        ways = {REST if text == FULL else text: way for text, way in ways.items()}
    ways["To leave the table"] = tuple(leaving)
    return {text: way for text, way in ways.items() if way}


def _route(
    scene: Scene,
    element: Element,
    factors: float,
    over: Sequence[Terrain] = (Terrain.OPEN, Terrain.OPEN_WATER),
) -> o.Route | None:
    """As far as these factors would take it, on the first of these terrains that it can cross."""
    for terrain in over if factors >= WORTH_MOVING else ():
        going = _going(scene, element, terrain)
        if going is not Going.IMPASSABLE:
            stretch = o.Stretch(terrain, factors / max(going.value, 1))
            return o.Route(element.key, stretches=(stretch,))
    return None


def _going(scene: Scene, element: Element, terrain: Terrain) -> Going:
    terrains = frozenset({terrain} - {Terrain.OPEN})
    return going_over(
        element, Patch(terrains, inside=True, weather=scene.state.house_rules.weather)
    )


def _has_water(scene: Scene) -> bool:
    features = scene.state.scenario.battlefield.features
    return any(feature.terrain is Terrain.OPEN_WATER for feature in features)


def _crib(
    scene: Scene, movers: Sequence[Element], *, travel: bool = False, charging: bool = False
) -> str:
    """How far each may still go over this table's terrains: a line for those that go alike."""
    features = scene.state.scenario.battlefield.features
    ground = (feature.terrain for feature in features if feature.terrain is not Terrain.BUILDING)
    terrains = dict.fromkeys((Terrain.OPEN, *ground))
    alike: dict[str, list[str]] = defaultdict(list)
    for element in movers:
        left = routes.factors_left(scene, element, charging=charging) + TOLERANCE / 10
        by_reach: dict[float, list[str]] = defaultdict(list)
        for terrain in terrains:
            cost = _going(scene, element, terrain).value
            by_reach[round(left / (cost if travel else max(cost, 1)), 1)].append(terrain)
        reaches = sorted(by_reach.items(), reverse=True)
        text = "; ".join(
            f'{far:g}" {", ".join(on)}' if far else f"not {', '.join(on)}" for far, on in reaches
        )
        alike[text].append(element.name)
    if len(alike) == 1:
        return f"At most {next(iter(alike))}."
    return "\n".join(f"{', '.join(names)}: {text}." for text, names in alike.items())
