"""Offers for setting up, for choosing a unit, and for reorganising or ending its activation."""

from collections.abc import Iterator, Sequence
from itertools import product

from msgspec import structs

from rules.dirtside import orders as o
from rules.dirtside import procedures as p
from rules.dirtside.game import deployment, minelaying, objectives, turns, willingness, zones
from rules.dirtside.offers.destinations import COVER
from rules.dirtside.offers.menu import Menu, offer, option
from rules.dirtside.pieces import Unit
from rules.dirtside.state import State
from rules.engine.decisions import Control, Field, Offer
from rules.engine.geometry import Point, centre, rounded
from rules.engine.setup import TableKind

ALONG_THE_BASELINE = (0.5, 0.3, 0.7, 0.1, 0.9)


def place_name(at: Point | None) -> str:
    return "On the table" if at is None else f'{at[0]:.0f}" east, {at[1]:.0f}" south'


def placing(menu: Menu[p.Placing]) -> Iterator[Offer]:
    spots = list(objectives.legal_spots(menu.scene, menu.pending))
    for value in sorted(
        {each.value or 0 for each in objectives.unplaced(menu.state, menu.pending.side)}
    ):
        candidates = ((place_name(at), o.PlaceObjective(at, value)) for at in spots)
        yield from menu.pick(
            f"Place a marker worth {value}", Control.POINT, "at", "Where", candidates
        )


def deployment_spots(
    state: State, side: str, along: Sequence[float] = ALONG_THE_BASELINE
) -> list[Point | None]:
    if state.table is TableKind.DECLARED:
        return [None]
    field, (edge, depth) = state.scenario.battlefield, zones.deployment_zone(state, side)
    depths = (0.9 * depth, 0.5 * depth) if zones.prepared(state, side) else (depth / 2,)
    return [rounded(field.point_from(edge, *at)) for at in product(depths, along)]


def hiding_places(state: State) -> list[Point | None]:
    features = state.scenario.battlefield.features if state.table is TableKind.MAPPED else ()
    return [rounded(centre(each.points)) for each in features if each.terrain in COVER]


def _deployments(
    menu: Menu[p.Deploying], unit: Unit, spots: Sequence[Point | None]
) -> Iterator[Offer]:
    mounted = any(element.carrier for element in menu.state.members(unit.key))
    prepared = zones.prepared(menu.state, unit.side)
    for dismounted in (False, True)[: 1 + mounted]:
        plain = o.Deploy(unit.key, dismounted=dismounted)
        footing = [at for at in spots if menu.legal(structs.replace(plain, at=at))]
        label = f"Deploy {unit.name}{', dismounted' * dismounted}"
        if footing:
            where = tuple(option(at, place_name(at), at=at) for at in footing)
            field = Field(Control.POINT, "at", "Where", where)
            yield offer(label, plain, field)
            if prepared and not menu.state.secrets[unit.key].unprepared:
                yield offer(f"{label}, dug in", structs.replace(plain, dug_in=True), field)
        for dug_in in (False, True) if prepared else ():
            places = footing if dug_in else hiding_places(menu.state) or footing
            orders = (structs.replace(plain, at=at, dug_in=dug_in, hidden=True) for at in places)
            hidden = ((place_name(order.at), order) for order in orders)
            title = f"{label}{', dug in' * dug_in}, hidden"
            yield from menu.pick(title, Control.POINT, "at", "Where", hidden)


def deploying(menu: Menu[p.Deploying]) -> Iterator[Offer]:
    """Holding a unit back is offered only as a last resort, so that nobody picks it idly."""
    state, side = menu.state, menu.pending.side
    spots = deployment_spots(state, side)
    for unit in deployment.waiting(state, side):
        found = [
            *menu.plain(f"Keep {unit.name} aloft, to land or drop", o.KeepAloft(unit.key)),
            *_deployments(menu, unit, spots),
        ]
        yield from found or menu.plain(f"Hold {unit.name} back", o.HoldBack(unit.key))
    dummies = ((place_name(at), o.PlaceDummy(at)) for at in spots)
    yield from menu.pick("Place a dummy marker", Control.POINT, "at", "Where", dummies)
    for danger in minelaying.still_to_place(state, side):
        fields = ((place_name(at), o.PlaceMines(danger, at)) for at in spots)
        yield from menu.pick(
            f"Place a minefield marker: {danger}", Control.POINT, "at", "Where", fields
        )


def finishing(menu: Menu[p.Deploying]) -> Iterator[Offer]:
    yield from menu.plain("Finish deploying", o.Ready())


def initiative(menu: Menu[p.Initiative]) -> Iterator[Offer]:
    sides = ((side.name, o.ChooseFirst(side.key)) for side in menu.state.sides.values())
    yield from menu.pick("Choose who goes first", Control.CHOICE, "first", "First", sides)


def activating(menu: Menu[p.Choosing]) -> Iterator[Offer]:
    units = turns.unactivated(menu.state, menu.pending.side)
    yield from menu.pick(
        "Activate", Control.UNIT, "unit", "Unit", ((u.name, o.Activate(u.key)) for u in units)
    )
    yield from menu.pick(
        "Rally", Control.UNIT, "unit", "Unit", ((u.name, o.Rally(u.key)) for u in units)
    )


def declining(menu: Menu[p.Choosing]) -> Iterator[Offer]:
    yield from menu.plain("Try to cancel the fire mission", o.CancelFire())
    yield from menu.plain("Pass", o.Pass())
    yield from menu.plain("Activate nothing more this turn", o.StopForTurn())
    yield from menu.plain("Declare the end of the battle", o.DeclareEnd())


def reorganising(menu: Menu[p.Acting]) -> Iterator[Offer]:
    yield from menu.plain("Split the infantry from their vehicles", o.Split())
    others = ((u.name, o.Regroup(u.key)) for u in turns.unactivated(menu.state, menu.pending.side))
    yield from menu.pick("Regroup", Control.UNIT, "join", "With", others)


def ending(menu: Menu[p.Acting]) -> Iterator[Offer]:
    forced = willingness.must_withdraw(menu.scene, menu.pending.unit)
    yield from menu.plain("Withdraw" if forced else "End the activation", o.End())


def measuring(menu: Menu[p.Measuring | p.Attacking]) -> Iterator[Offer]:
    yield from menu.plain("Measure", o.Resolve())
