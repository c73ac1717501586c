import math
from itertools import combinations
from xml.etree import ElementTree as ET

import pytest
from django.template import Context, Template
from django.template.loader import render_to_string

from battles.drawing.field import FieldMap
from battles.drawing.labels import Room
from rules.engine.battlefield import Battlefield, Feature, Terrain
from rules.engine.picture import Marker, MarkerKind, Picture, Piece, Symbol
from tests.support.toy import toy_setup

TRIANGLE = ((0, 0), (10, 0), (10, 10))


def field_map(*, features=(), pieces=(), markers=(), size=(100, 50)):
    picture = Picture(1, Battlefield(*size, features), (), pieces, markers)
    return FieldMap(toy_setup(), picture, {"blue": 1, "red": 2})


def drawn(symbol, side=None):
    tag = Template("{% load symbols %}{% unit_symbol symbol side %}")
    svg = ET.fromstring(tag.render(Context({"symbol": symbol, "side": side})))
    return tuple(path.get("d") for path in svg.iter("path"))


def test_every_symbol_has_a_drawing_of_its_own():
    assert len({drawn(symbol.value) for symbol in Symbol}) == len(Symbol)


def test_sides_differ_in_shape_as_well_as_colour():
    assert len({drawn(Symbol.ARMOUR, side) for side in range(1, 9)}) == 8


def test_every_terrain_and_marker_is_drawn_and_in_the_legend():
    features = tuple(Feature(terrain, TRIANGLE) for terrain in Terrain)
    markers = tuple(Marker(kind, (5, 5)) for kind in MarkerKind)

    page = render_to_string(
        "battles/map.html", {"map": field_map(features=features, markers=markers)}
    )

    sheet, legend = page.split("<figcaption>")
    for name in (*Terrain, *MarkerKind):
        assert f"<title>{name.capitalize()}" in sheet
        assert f"</svg>{name.capitalize()}" in legend


def shapes_of(*markers):
    page = render_to_string("battles/map.html", {"map": field_map(markers=markers)})
    return ET.fromstring(page[page.index("<svg") : page.index("</svg>") + len("</svg>")])


def test_every_kind_of_marker_has_a_drawing_of_its_own():
    drawings = {}
    for kind in MarkerKind:
        groups = shapes_of(Marker(kind, (5, 5))).iter("g")
        (pin,) = (group for group in groups if group.get("class", "").startswith("pin "))
        drawings[kind] = tuple(ET.tostring(shape).strip() for shape in pin)

    assert [kind for kind, shapes in drawings.items() if not shapes] == []
    assert len(set(drawings.values())) == len(MarkerKind)


@pytest.mark.parametrize("kind", MarkerKind)
def test_a_markers_radius_is_drawn_to_scale(kind):
    (reach,) = shapes_of(Marker(kind, (30, 20), radius=2)).findall("circle")

    assert [float(reach.get(name)) for name in ("cx", "cy", "r")] == [300, 200, 20]


@pytest.mark.parametrize("kind", [MarkerKind.SMOKE, MarkerKind.BRIDGE])
def test_smoke_and_bridges_run_from_end_to_end(kind):
    span = shapes_of(Marker(kind, (30, 20), to=(36, 20))).find(f"g[@class='span span-{kind}']")

    assert {path.get("d") for path in span.iter("path")} == {"M300.0 200.0L360.0 200.0"}


def test_low_ground_is_drawn_first_and_roads_over_rivers():
    order = [(Terrain.ROAD, 1), (Terrain.RIVER, 1), (Terrain.HILL, 2), (Terrain.HILL, 1)]
    features = tuple(Feature(terrain, TRIANGLE, level=level) for terrain, level in order)

    titles = [ground.title for ground in field_map(features=features).ground]

    assert titles == ["Hill, level 1", "Hill, level 2", "River", "Road"]


@pytest.mark.parametrize(("size", "expected"), [((100, 50), (250, 100)), ((40, 50), (500, 200))])
def test_any_table_is_scaled_to_the_sheet(size, expected):
    tank = Piece("t", "u", "red", "Tank", Symbol.ARMOUR, (25, 10), 90, ("systems down",))
    rider = Piece("r", "u", "red", "Rider", Symbol.INFANTRY, None, 0)

    (token,) = field_map(pieces=(tank, rider), size=size).pieces

    assert ((token.x, token.y), token.side, token.facing, token.tag) == (expected, 2, 90, "SD")


def test_crowded_symbols_are_drawn_apart_and_tied_to_their_places():
    pieces = tuple(
        Piece(str(n), "u", "red", "Team", Symbol.INFANTRY, (50, 25), 0) for n in range(5)
    )

    tokens = field_map(pieces=pieces).pieces

    assert all(math.dist((a.x, a.y), (b.x, b.y)) > 22 for a, b in combinations(tokens, 2))
    assert {token.truly_at or (token.x, token.y) for token in tokens} == {(500, 250)}


def test_labels_keep_apart_and_on_the_sheet():
    room = Room(1000, 600)

    boxes = [room.place_text(2, 300, "First Platoon", gap=16) for _ in range(3)]

    assert not any(first.overlap(second) for first, second in combinations(boxes, 2))
    assert all(box.x - box.width / 2 >= -0.1 for box in boxes)
