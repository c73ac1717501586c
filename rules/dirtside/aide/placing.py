"""Setting up: objective markers, units, dummies and minefields."""

import math
from collections.abc import Collection, Iterator, Sequence
from functools import partial

from msgspec import structs

from rules.dirtside import orders as o
from rules.dirtside import procedures as p
from rules.dirtside.aide.draft import Draft, Instrument, listed, verdict
from rules.dirtside.game import deployment, minelaying, objectives, zones
from rules.dirtside.game.play import Scene
from rules.dirtside.offers.menu import Menu
from rules.dirtside.offers.sequence import (
    ALONG_THE_BASELINE,
    deployment_spots,
    hiding_places,
    place_name,
)
from rules.dirtside.pieces import Unit
from rules.dirtside.scars import MINEFIELD_RADIUS, Danger
from rules.dirtside.table.ground import CONTACT
from rules.engine.aide import Gesture, Ghost, Ink, Plan, Tool
from rules.engine.battlefield import Edge
from rules.engine.decisions import OfferKind, Option, Refusal
from rules.engine.geometry import Point, rounded

PLACE = (OfferKind.PLACE, Gesture.POINT)
BETWEEN = (0.4, 0.6, 0.2, 0.8)
RANKS = (0.9, 0.1)  # of the zone's depth, for when the usual places are taken
ELBOW_ROOM = 2.0


def _strip(draft: Draft, edge: Edge, near: float, far: float) -> list[Point]:
    corners = ((near, 0), (near, 1), (far, 1), (far, 0))
    return [draft.field.point_from(edge, *corner) for corner in corners]


def _show_zone(draft: Draft) -> None:
    edge, depth = zones.deployment_zone(draft.state, draft.pending.side)
    draft.draw(Ink.ZONE, _strip(draft, edge, 0, depth))
    along = (*ALONG_THE_BASELINE, *BETWEEN)
    ranks: list[Sequence[Point | None]] = [
        deployment_spots(draft.state, draft.pending.side, along),
        *([rounded(draft.field.point_from(edge, out * depth, n)) for n in along] for out in RANKS),
    ]
    taken = [element.at for element in draft.state.elements.values() if element.at]
    for spots in ranks:
        if free := [at for at in spots if at and all(math.dist(at, e) > ELBOW_ROOM for e in taken)]:
            draft.suggest({place_name(at): at for at in free})
            return


def objective_tools(_scene: Scene, _pending: p.Placing) -> Iterator[Instrument]:
    hint = "Choose a spot in the shaded ground."
    yield Instrument(Tool("objective", "Objective marker", *PLACE, hint), _objective, 1)


def _objective(draft: Draft) -> Plan:
    state, side = draft.state, draft.pending.side
    values = sorted({each.value or 0 for each in objectives.unplaced(state, side)})
    value = draft.choose("value", "Marker", {f"Worth {each}": each for each in values})
    spots = list(objectives.legal_spots(draft.scene, p.Placing(side)))
    draft.suggest({place_name(at): at for at in spots})
    edge = state.sides[side].role.baseline
    third = draft.field.length_from(edge) / 3
    for index in sorted({objectives.third_of(state, side, at).value for at in spots}):
        draft.draw(Ink.ZONE, _strip(draft, edge, index * third, (index + 1) * third))
    at = draft.point
    for other in (each for each in state.objectives if each.at):
        draft.ring(Ink.BARRED, other.at or (0, 0), objectives.APART)
        # Stacking on the opponent's marker has to be exact, which no finger is.
        if at and other.at and max(abs(at[0] - other.at[0]), abs(at[1] - other.at[1])) < CONTACT:
            at = other.at
    if at is None:
        return Plan("Place the marker")
    draft.ring(Ink.TEMPLATE, at, CONTACT, f"Worth {value}")
    order = o.PlaceObjective(at, value)
    return verdict("Place the marker", order, draft.check(order))


def deployment_tools(scene: Scene, pending: p.Deploying) -> Iterator[Instrument]:
    state, side = scene.state, pending.side
    hint = "Choose a spot in the shaded zone. Then drag the unit, or its arrow to turn it."
    for unit in deployment.waiting(state, side):
        tool = Tool(f"deploy:{unit.key}", unit.name, *PLACE, hint, unit.key, "Facing")
        yield Instrument(tool, partial(_deploy, unit=unit), 2)
    hint = "Choose a spot in the shaded zone."
    if (left := deployment.dummies_left(state, side)) > 0:
        yield Instrument(Tool("dummy", f"Dummy marker ({left})", *PLACE, hint), _dummy, 1)
    for danger, left in minelaying.still_to_place(state, side).items():
        tool = Tool(f"mines:{danger}", f"Minefield: {danger} ({left})", *PLACE, hint)
        yield Instrument(tool, partial(_mines, danger=danger), 1)


def _deploy(draft: Draft, unit: Unit) -> Plan:
    _show_zone(draft)
    order = _dispositions(draft, unit)
    menu = Menu(draft.scene, draft.pending)
    others = (
        *menu.plain("Keep it aloft, to land or drop", o.KeepAloft(unit.key)),
        *menu.plain("Hold it back from the battle", o.HoldBack(unit.key)),
    )
    label = f"Deploy {unit.name}"
    if order.at is None:
        return Plan(label, alternatives=others)
    # A unit that cannot hide where it stands is still drawn there, beside the refusal.
    stands = draft.check(structs.replace(order, hidden=False))
    spots = {} if isinstance(stands, Refusal) else {each.element: each.at for each in stands}
    if moved := {
        key: path[-1] for key, path in draft.sketch.paths.items() if path and key in spots
    }:
        spots |= moved
        order = structs.replace(order, at=None, positions=spots)
        stood = [structs.replace(draft.state.elements[key], at=at) for key, at in spots.items()]
        if not draft.scene.table.in_formation(stood):
            draft.warnings.append("Spread out like this, the unit starts disorganised.")
    draft.warnings += _crowded(draft, unit, spots.values())
    inward = zones.deployment_zone(draft.state, unit.side)[0].inward
    facing = inward if order.facing is None else order.facing
    draft.ghosts += [Ghost(key, at, facing) for key, at in spots.items()]
    plan = verdict(label, order, draft.check(order))
    return structs.replace(plan, handles=tuple(spots), alternatives=others)


def _crowded(draft: Draft, unit: Unit, spots: Collection[Point]) -> list[str]:
    state = draft.state
    under = [
        state.units[each.unit].name
        for each in state.elements.values()
        if each.side == unit.side and each.exposed and each.at
        if any(math.dist(each.at, at) < CONTACT for at in spots)
    ]
    return [f"It would stand on top of {listed(under)}."] if under else []


def _dispositions(draft: Draft, unit: Unit) -> o.Deploy:
    state, members = draft.state, draft.state.members(unit.key)
    prepared = zones.prepared(state, unit.side)
    dismounted = any(e.carrier for e in members) and draft.switch("dismounted", "Dismounted")
    dug_in = prepared and draft.switch("dug-in", "Dug in")
    hidden = prepared and draft.switch("hidden", "Hidden", "In cover, or dug in")
    if hidden and not dug_in:
        edge, depth = zones.deployment_zone(state, unit.side)
        cover = (
            at for at in hiding_places(state) if at and draft.field.from_edge(at, edge) <= depth
        )
        draft.suggest({f"Cover at {place_name(at)}": at for at in cover})
    leaders: list[str] = []
    for name, label in (("leader", "Leader"), ("second", "Next in command"))[: len(members) - 1]:
        named = [(Option(e.key, e.name), e.key) for e in members if e.key not in leaders]
        leaders.append(draft.pick(name, label, [(Option("", "Drawn by lot"), ""), *named]))
        if not leaders[-1]:
            break
    facing, chain = draft.sketch.facing, tuple(filter(None, leaders))
    return o.Deploy(unit.key, draft.point, {}, facing, dismounted, dug_in, hidden, chain)


def _dummy(draft: Draft) -> Plan:
    return _marker(draft, "Place the dummy", o.PlaceDummy(draft.point), CONTACT)


def _mines(draft: Draft, danger: Danger) -> Plan:
    return _marker(draft, "Lay the minefield", o.PlaceMines(danger, draft.point), MINEFIELD_RADIUS)


def _marker(draft: Draft, label: str, order: o.Order, radius: float) -> Plan:
    _show_zone(draft)
    if draft.point is None:
        return Plan(label)
    draft.ring(Ink.TEMPLATE, draft.point, radius)
    return verdict(label, order, draft.check(order))
