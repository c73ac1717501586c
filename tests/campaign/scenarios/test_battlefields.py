import json
import math
from uuid import uuid4

import pytest

from battles.models import Battle
from campaign.scenarios.battlefields.drawing import (
    DrawingError,
    as_drawing,
    drawing_check,
    ground_of,
    scenario_on,
)
from campaign.scenarios.battlefields.services import battlefield_create
from campaign.scenarios.models import DrawnBattlefield
from campaign.scenarios.services import scenario_check
from rules.commander.trials import trial
from rules.engine.battlefield import LINEAR, Edge, Terrain
from rules.engine.report import report_faults
from rules.scenarios.landscapes import Landscape, generate_battlefield

NEW = "/scenarios/battlefields/new/"
WOOD = {"type": "light woods", "name": 'Elm "Copse" \\ é', "points": [[5, 5], [15, 5], [10, 12]]}
BOW_TIE = {"type": "hill", "name": "Knot", "points": [[0, 0], [9, 9], [9, 0], [0, 9]]}
MILL = {"name": "Mill", "at": [12, 12], "value": 3}


def drawing(*terrain, objectives=(MILL,), width=36, depth=24, **more):
    table = {"width": width, "depth": depth}
    return {"table": table, "terrain": list(terrain), "objectives": list(objectives), **more}


def shape(kind, points, **more):
    return {"type": str(kind), "points": [[round(x, 3), round(y, 3)] for x, y in points], **more}


def box(kind, left, top, right, foot, **more):
    return shape(kind, [(left, top), (right, top), (right, foot), (left, foot)], **more)


def star(kind, x, y, radius, corners):
    turns = [(2 * math.pi * n / corners, radius / (1 + n % 2)) for n in range(corners)]
    return shape(kind, [(x + far * math.cos(a), y + far * math.sin(a)) for a, far in turns])


@pytest.mark.parametrize("landscape", Landscape)
def test_every_generated_table_can_be_saved_as_it_is(landscape):
    for seed, width, depth in (("1", 72, 48), ("2", 24, 24), ("3", 144, 144)):
        field = generate_battlefield(landscape, seed, width, depth)
        assert ground_of(drawing_check(as_drawing(field)))[0] == field


@pytest.mark.parametrize(
    ("faulty", "words"),
    [
        (drawing(WOOD, BOW_TIE), 'Knot: the outline of "Knot" crosses itself. Move a corner'),
        (drawing(box("swamp", 30, 0, 37, 5)), "Swamp 1: corner 2 lies off the table"),
        (drawing(star("hill", 12, 12, 9, 202)), "Hill 1: its points must be a list of at most 200"),
        (drawing(*[star("hill", 12, 12, 9, 200)] * 16), "3,200 corners, and the limit is 3,000"),
        (drawing(*[WOOD] * 201), "201 pieces of terrain, and the limit is 200"),
        (drawing(*(star("hill", 12 + n, 12, 9, 200) for n in range(4))), "cross each other"),
        (drawing(objectives=[MILL, MILL]), "Mill: another objective is already called"),
        (drawing(objectives=[MILL | {"at": [1, math.nan]}]), "Mill: it must be two numbers"),
        (drawing(width=145), "at most 144 inches"),
        (drawing(shape("road", [(3, 3), (3, 3)])), "needs two different points"),
        (drawing(7), "terrain"),
        (drawing(WOOD | {"name": "Elm \ud83c"}), "half of a character"),
        ([], "cannot be read"),
    ],
)
def test_a_faulty_drawing_is_refused_in_words(faulty, words):
    with pytest.raises(DrawingError) as refusal:
        drawing_check(faulty)
    assert words in refusal.value.faults[0].message


def test_a_refusal_keeps_the_drawing_and_a_double_click_saves_once(owner, client_for):
    client, text = client_for(owner), json.dumps(drawing(WOOD, BOW_TIE))
    assert client.get(NEW, {"landscape": "town"}).context["form"].initial["name"] == "Town 1"
    refused = client.post(NEW, {"name": "Club table", "drawing": text})
    assert 'data-fault="terrain" data-index="1"' in refused.text
    assert refused.context["form"]["drawing"].value() == text
    assert not DrawnBattlefield.objects.exists()
    data = {"name": "Club table", "drawing": json.dumps(drawing(WOOD)), "uuid": uuid4()}
    assert client.post(NEW, data).url == client.post(NEW, data).url
    assert "Club table" in client.get("/scenarios/battlefields/").text
    saved = DrawnBattlefield.objects.get().get_absolute_url()
    assert {client.post(f"{saved}delete/").status_code for _ in range(2)} == {302}
    assert not DrawnBattlefield.objects.exists()


def test_a_battlefield_is_fought_on_or_written_into_a_scenario(owner, client_for, api_for):
    ground = drawing(WOOD, baselines="north and south")
    drawn = battlefield_create(owner=owner, name="Club table", drawing=ground)
    made = api_for(owner).post("/api/v1/one-offs/", {"scenario": str(drawn.uuid)}).json()
    editor = client_for(owner).get("/scenarios/new/", {"battlefield": drawn.uuid})
    written = scenario_check(editor.context["form"].initial["text"]).scenario
    for scenario in (Battle.objects.get(uuid=made["battle"]).setup.scenario, written):
        assert [(f.name, f.points[2]) for f in scenario.battlefield.features] == [
            (WOOD["name"], (10, 12))
        ]
        assert [(each.name, each.value) for each in scenario.objectives] == [("Mill", 3)]
        assert [role.baseline for role in scenario.roles] == [Edge.NORTH, Edge.SOUTH]


def test_the_api_keeps_battlefields_private_and_loses_no_edit(owner, stranger, api_for, client_for):
    api, wanted = api_for(owner), {"name": "Club table", "drawing": drawing(WOOD)}
    uuid = api.post("/api/v1/battlefields/", wanted).json()["uuid"]
    url = f"/api/v1/battlefields/{uuid}/"
    bad = api.put(url, wanted | {"drawing": drawing(WOOD, BOW_TIE)}).json()
    assert (bad["code"], bad["field"]) == ("faulty_drawing", "drawing.terrain.1")
    assert api.put(url, wanted | {"name": "!!"}).json()["field"] == "name"
    assert api.put(url, wanted | {"name": "Mine", "revision": 1}).json()["revision"] == 2
    assert api.put(url, wanted | {"revision": 1}).status_code == 409
    assert 'title = "Mine"' in api.get(f"{url}file/").text
    assert api_for(stranger).get(url).status_code == 404
    assert api_for(stranger).get("/api/v1/battlefields/").json()["count"] == 0
    for page in (f"/scenarios/battlefields/{uuid}/", f"/battles/new/{uuid}/"):
        assert [client_for(each).get(page).status_code for each in (owner, stranger)] == [200, 404]
    assert api.delete(url).status_code == 204


ODD = {
    **{
        f"nothing but {kind}": drawing(box(kind, 0, 0, 36, 24))
        for kind in Terrain
        if kind not in LINEAR
    },
    "a bare table": drawing(objectives=(), width=24),
    "a corridor": drawing(objectives=(), width=24, depth=144),
    "a moat": drawing(box("open water", 15, 0, 21, 24), objectives=[MILL | {"at": [18, 12]}]),
    "cliffs": drawing(*(box("mountain", n, n, 36 - n, 24 - n, level=9) for n in range(9))),
    "slivers": drawing(*(box("dense woods", n, 0, n + 0.01, 24) for n in range(36))),
    "objectives in the corners": drawing(
        objectives=[{"name": f"Post {n}", "at": [36 * (n % 2), 24 * (n > 6)]} for n in range(14)]
    ),
    "ways along the edges and over each other": drawing(
        *(shape(kind, [(0, 0), (36, 0), (36, 24), (0, 24), (0, 0), (36, 0)]) for kind in LINEAR),
        shape("river", [(9, 0), (9, 0), (9, 0.001)]),
    ),
    "one wood two hundred times": drawing(*[WOOD] * 200),
    "two hundred huts": drawing(
        *(
            box("building", x * 3.5, y * 4.5, x * 3.5 + 2, y * 4.5 + 2)
            for x in range(20)
            for y in range(10)
        ),
        width=72,
        depth=48,
    ),
    "three thousand corners": drawing(
        *(
            star(("hill", "light woods", "swamp")[n % 3], 8 + n % 5 * 14, 8 + n // 5 * 16, 7, 200)
            for n in range(15)
        ),
        width=72,
        depth=48,
    ),
    "a net of roads and rivers": drawing(
        *(shape("road", [(0, n * 0.9), (72, n * 0.9)]) for n in range(54)),
        *(shape("river", [(n * 1.3, 0), (n * 1.3, 48)]) for n in range(54)),
        width=72,
        depth=48,
    ),
}


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=() if n == "a moat" else pytest.mark.full) for n in sorted(ODD)]
)
def test_an_odd_battlefield_is_fought_to_its_end(name):
    setup = scenario_check(scenario_on(name, drawing_check(ODD[name]))).setup
    battle, _ = trial(setup, "odd ground", strict=True)
    assert battle.over
    assert report_faults(setup, battle.report()) == []
