import pytest
from msgspec.structs import replace

from rules.campaign.atlas import Atlas, Route, Sector
from rules.campaign.maps.checks import MOST_SECTORS, faults, flaws
from rules.campaign.maps.generator import generate_atlas, sectors_for
from rules.campaign.maps.ready_made import ready_made_maps

NAMES = {1: "Blue", 2: "Red"}
WEST = Sector(key="west", name="West", at=(100, 100), held_by=1, home=True, depot=True)
FORD = Sector(key="ford", name="Ford", at=(300, 100))
EAST = Sector(key="east", name="East", at=(500, 100), held_by=2, home=True, depot=True)
ROADS = (Route(("west", "ford")), Route(("ford", "east")))


def line(*, west=WEST, ford=FORD, east=EAST, routes=ROADS):
    return Atlas(sectors=(west, ford, east), routes=routes)


def numbered(count):
    return {number: f"Faction {number}" for number in range(1, count + 1)}


def test_a_sound_map_has_neither_flaws_nor_faults():
    assert list(flaws(line())) == faults(line(), NAMES) == []


@pytest.mark.rule("CA-7")
def test_routes_lead_both_ways():
    assert list(line().exits("ford")) == ["east", "west"]
    assert line().distances(["east"]) == {"east": 0, "ford": 1, "west": 2}


@pytest.mark.parametrize(
    ("atlas", "said"),
    [
        (line(routes=ROADS[:1]), "East cannot be reached"),
        (line(east=replace(EAST, depot=False)), "Red has no depot"),
        (line(west=replace(WEST, home=False)), "Blue has no home"),
        (line(ford=replace(FORD, held_by=3)), "Ford is held by a faction that is not in this war"),
        (line(ford=replace(FORD, home=True)), "Ford is marked as a home"),
        (Atlas(), "no sectors"),
    ],
)
def test_what_would_stop_a_war_is_named(atlas, said):
    [fault] = faults(atlas, NAMES)
    assert said in fault


@pytest.mark.parametrize(
    ("atlas", "said"),
    [
        (line(ford=replace(FORD, name="WEST")), "both be called WEST"),
        (line(ford=replace(FORD, name=" ")), "will not do"),
        (line(ford=replace(FORD, name="a\x00b")), "will not do"),
        (line(ford=replace(FORD, at=(105, 100))), "Ford is on top of West"),
        (line(ford=replace(FORD, at=(300, 701))), "Ford is off the map"),
        (line(ford=replace(FORD, income=-1)), "income and victory value of Ford"),
        (line(routes=(Route(("west", "moon")),)), '"moon", which is not on the map'),
        (line(routes=(Route(("west", "west")),)), "from West to itself"),
        (line(routes=(*ROADS, Route(("ford", "west")))), "Ford and West are joined twice"),
        (Atlas(sectors=(FORD,) * (MOST_SECTORS + 1)), "at most 400 sectors"),
        (Atlas(format=2), "newer Warroom"),
    ],
)
def test_a_flaw_is_named(atlas, said):
    [flaw] = flaws(atlas)
    assert said in flaw


@pytest.mark.parametrize("size", ["small", "large"])
@pytest.mark.parametrize("factions", range(2, 9))
def test_a_generated_map_can_be_fought_over(factions, size):
    atlas = generate_atlas(f"{size}{factions}", factions, sectors_for(factions, size))
    assert list(flaws(atlas)) == faults(atlas, numbered(factions)) == []
    assert sum(sector.objective for sector in atlas.sectors) == factions + 1
    homes = [atlas.homes(number)[0].key for number in numbered(factions)]
    assert not any(other in atlas.exits(home) for home in homes for other in homes)
    assert all(len(atlas.exits(sector.key)) >= 2 for sector in atlas.sectors)


def test_the_seed_alone_decides_a_generated_map():
    assert generate_atlas("oak", 3) == generate_atlas("oak", 3) != generate_atlas("ash", 3)


@pytest.mark.parametrize("key", ready_made_maps())
def test_a_ready_made_map_is_as_far_from_its_objectives_for_every_seat(key):
    made = ready_made_maps()[key]
    objectives = [sector.key for sector in made.atlas.sectors if sector.objective]
    marches = set()
    for number in numbered(made.seats):
        apart = made.atlas.distances([made.atlas.homes(number)[0].key])
        marches.add(tuple(sorted(apart[objective] for objective in objectives)))
    assert len(marches) == 1
    for factions in range(2, made.seats + 1):
        atlas = made.for_factions(factions)
        assert list(flaws(atlas)) == faults(atlas, numbered(factions)) == []
