"""A view, put into the terms that pages draw."""

from rules.base_seven.design import DAMAGED, MUNITION, summary_of, symbol_of
from rules.base_seven.game.victory import HOLDING
from rules.base_seven.report import confidence_of, fate_of
from rules.base_seven.state import Element, Formation, Place, State
from rules.base_seven.table.ground import CM
from rules.engine.picture import Marker, MarkerKind, Picture, Piece, UnitStatus
from rules.engine.setup import TableKind


def picture_of(view: State) -> Picture:
    return Picture(
        view.turn,
        view.scenario.battlefield,
        tuple(_status(view, unit) for unit in view.units.values()),
        tuple(_piece(view, element) for element in view.elements.values()),
        tuple(
            Marker(MarkerKind.OBJECTIVE, o.at, o.name, o.holder, o.value, HOLDING / CM)
            for o in view.objectives
        ),
    )


def _status(view: State, unit: Formation) -> UnitStatus:
    stores, order = view.stores.get(unit.key), view.orders.get(unit.key)
    acting = view.activation is not None and view.activation.unit == unit.key
    playing = view.ending is None and bool(view.members(unit.key))
    markers = {
        unit.place.value: unit.place is not Place.TABLE,
        f"ordered to {order}" if order else "order face down": unit.key in view.orders and playing,
        "suppressed": unit.suppressed,
        "going flat out": unit.exposed and playing,
        "out of ammunition": bool(stores and stores.out_of_ammunition),
        "out of fuel": bool(stores and stores.out_of_fuel),
    }
    return UnitStatus(
        unit.key,
        unit.side,
        unit.name,
        unit.quality,
        unit.leadership,
        confidence_of(view, unit),
        tuple(marker for marker, holds in markers.items() if holds),
        ((MUNITION, stores.markers),) if stores and unit.place is Place.OFF_TABLE else (),
        acted=playing and unit.key in view.paces and not acting,
        suppressed=unit.suppressed,
    )


def _piece(view: State, element: Element) -> Piece:
    health, design = element.health, element.design
    worn = health.capacity < design.damage_capacity and not health.damaged
    markers = {
        DAMAGED: health.damaged,
        f"capacity {health.capacity}": worn,
        "sandbagged": bool(element.cover) and view.table is TableKind.MAPPED,
        "riding": element.carrier is not None,
        "left the table": element.departed,
    }
    shown = tuple(marker for marker, holds in markers.items() if holds)
    return Piece(
        element.key,
        element.unit,
        element.side,
        element.name,
        symbol_of(design),
        element.at,
        element.facing,
        (fate_of(element).value,) if health.lost else shown,
        health.lost,
        summary_of(design),
    )
