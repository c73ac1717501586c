import pytest

from rules.engine.dice import Die
from rules.engine.gunnery import Hit, Salvo, Search, Troop
from rules.engine.setup import DesignSetup, ElementSetup, UnitSetup
from rules.registry import ruleset_named
from tests.support.loaded import LoadedDice

DIRTSIDE = ruleset_named("dirtside")
GUNNERY = DIRTSIDE.gunnery
GUN, RADAR = "Medium Artillery Vehicle", "Counter-Battery Radar"  # armour 3 and 2
BLANK = ("green 0", "green 0")


def troop(key, *designs, dug_in=False, **munitions):
    library = DIRTSIDE.workshop.library()
    elements = tuple(
        ElementSetup(key=f"{key}{n}", name=f"{key} {n}", design=name)
        for n, name in enumerate(designs, 1)
    )
    unit = UnitSetup(key=key, name=key, elements=elements, munitions=munitions)
    used = {name: DesignSetup(name=name, points=100, spec=library[name]) for name in designs}
    return Troop(unit, used, dug_in)


def test_a_battery_offers_the_shells_it_holds_with_the_best_first():
    battery = troop("a", GUN, HEF=1, MAK=1, smoke=1)
    assert GUNNERY.shells(battery, at_infantry=True) == ["HEF", "MAK"]
    assert GUNNERY.shells(battery, at_infantry=False) == ["MAK", "HEF"]
    assert GUNNERY.shells(troop("a", GUN, HEF=0, smoke=3), at_infantry=True) == []
    assert GUNNERY.shells(troop("a", RADAR, HEF=1), at_infantry=True) == []


@pytest.mark.rule("CA-13")
def test_the_search_is_the_books_radar_roll():
    assert GUNNERY.search(troop("a", GUN), 1) is None
    assert GUNNERY.search(troop("a", GUN, RADAR), 1) == Search(Die.D8, 6)
    assert GUNNERY.search(troop("a", GUN, RADAR), 2) == Search(Die.D10, 6)


@pytest.mark.rule("CA-12")
def test_an_open_sheaf_draws_once_for_each_element_against_its_top():
    salvo = Salvo(troop("a", GUN, GUN, GUN, MAK=1), troop("b", GUN, GUN, GUN), "MAK")
    dice = LoadedDice({"damage": [("red 2", "yellow 1"), ("yellow 2", "green 3")]})
    assert GUNNERY.bombard(salvo, ["b3", "b1"], dice) == [
        Hit("b3", lost=True, draws=("red 2, yellow 1",)),
        Hit("b1", damage=("damaged",), draws=("yellow 2, green 3",)),
    ]


@pytest.mark.rule("CA-12")
def test_digging_in_leaves_only_red_for_mak_and_nothing_for_hef():
    battery, target = troop("a", GUN, MAK=1, HEF=1), troop("b", GUN, dug_in=True)
    dice = LoadedDice({"damage": [("red 1", "yellow 3")]})
    assert GUNNERY.bombard(Salvo(battery, target, "MAK"), ["b1"], dice) == [
        Hit("b1", draws=("red 1, yellow 3",))
    ]
    assert GUNNERY.bombard(Salvo(battery, target, "HEF"), ["b1"], dice) == [Hit("b1")]


@pytest.mark.rule("CA-13")
def test_counter_battery_converges_every_gun_on_the_middle_of_the_row():
    salvo = Salvo(troop("a", GUN, GUN, RADAR, MAK=1), troop("b", *[GUN] * 5), "MAK")
    script = {"damage": [BLANK, ("mobility", "red 0"), ("boom", "red 0"), BLANK, BLANK]}
    hits = GUNNERY.counter_battery(salvo, LoadedDice(script))
    assert [(hit.element, hit.lost, hit.damage, len(hit.draws)) for hit in hits] == [
        ("b2", False, ("immobilised",), 2),
        ("b3", True, (), 1),
        ("b4", False, (), 2),
    ]
