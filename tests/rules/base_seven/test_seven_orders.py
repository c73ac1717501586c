"""Orders, initiative, movement and passengers."""

import pytest

from rules.engine.aide import Sketch
from rules.engine.battlefield import Terrain
from rules.engine.setup import Posting
from rules.engine.troops import Confidence
from tests.rules.base_seven.field import (
    APC,
    MBT,
    RIFLES,
    RULES,
    Field,
    abreast,
    duel,
    line,
    patch,
    routes,
    unit,
)

FAR = [unit("x", (APC, 290, 5))]
RED = frozenset({"red"})


def alone(*elements, fields=None, **terms):
    return Field([unit("a", *elements, **fields or {})], FAR, **terms)


def goes_no_farther(field, x):
    assert (
        field.refuses("move", routes=routes(a1=x + 0.2 * (1 if x > field.x("a1") else -1)))
        == "too_far"
    )
    return field.move(a1=x).x("a1") == x


@pytest.mark.rule("B7-4")
def test_ties_are_rolled_again_and_three_players_take_turns_until_no_order_remains():
    blue = [unit("a", (MBT, 10)), unit("b", (MBT, 10, 70))]
    field = Field(blue, FAR, [unit("g", (MBT, 150, 5))])
    field.orders(6, 6, 7, 2, 9, a="Reform", b="Reform", x="Reform", g="Reform")
    sides = []
    for key in "gxab":
        sides.append(field.due.side)
        assert field.refuses("waive") == "no_passing"
        field.do("discard", unit=key)
    assert (sides, field.state.turn) == (["green", "red", "blue", "blue"], 2)


@pytest.mark.rule("B7-4")
def test_an_assault_order_cannot_be_discarded():
    assert alone((RIFLES, 20)).orders(a="Assault").refuses("discard", unit="a") == "assault_stands"


@pytest.mark.rule("B7-5")
def test_orders_are_placed_together_one_a_formation_and_stay_hidden():
    field = Field([unit("a", (MBT, 10)), unit("b", (MBT, 10, 70))], FAR)
    assert [due.side for due in field.battle.pending()] == ["blue", "red"]
    twice = [{"unit": "a", "order": "Advance"}, {"unit": "a", "order": "Engage"}]
    assert field.refuses("place_orders", orders=twice) == "two_orders"
    assert field.refuses("place_orders", orders=[{"unit": "x", "order": "Engage"}]) == "not_yours"
    field.orders(a="Engage")
    assert field.battle.view(RED).orders == {"a": None}
    shown = (event.shown_to(RED) for event in field.events)
    assert "Engage" not in repr([event for event in shown if event])
    assert field.refuses("reveal", unit="b") == "no_order"


def test_the_spare_advance_is_one_a_turn():
    blue = [unit("a", (MBT, 10)), unit("b", (MBT, 10, 70))]
    field = Field(blue, FAR, spare_advance=True).orders().do("reveal", 5, unit="a")
    field.move(a1=30).do("end").do("waive")
    assert (field.x("a1"), field.state.turn) == (30, 2)


@pytest.mark.rule("B7-6")
def test_advance_moves_then_fires_and_both_are_optional():
    assert duel().go("a", "Advance", 5).do("end").state.turn == 2
    field = duel().go("a", "Advance", 5).move(a1=30).do("fire", 1, 1, 1, target="x")
    assert field.last("fired").distance == 40
    field = duel().go("a", "Advance", 5, x="Reform").do("fire", 1, 1, 1, target="x")
    assert field.refuses("move", routes=routes(a1=25)) == "out_of_turn"


@pytest.mark.rule("B7-7")
def test_fall_back_must_go_home_with_ten_more_and_fires_reduced():
    field = Field([unit("a", (MBT, 50))], [unit("x", (APC, 70))]).go("a", "Fall-Back", 3)
    assert field.refuses("end") == field.refuses("fire", target="x") == "must_move"
    assert field.refuses("move", routes=routes(a1=(50, 60))) == "not_homeward"
    assert goes_no_farther(field, 50 - 15 - 3 - 10)
    assert len(field.do("fire", 1, target="x").last("fired").rolls) == 1


@pytest.mark.rule("B7-9")
@pytest.mark.parametrize(("roll", "move"), [(1, 6), (2, 6), (9, 10), (10, 10)])
def test_reform_moves_five_and_a_d5_and_cannot_fire(roll, move):
    field = duel().go("a", "Reform", roll)
    assert goes_no_farther(field, 20 + move)
    assert field.refuses("fire", target="x") == "no_fire"


@pytest.mark.rule("B7-9", "B7-19")
def test_reform_repairs_only_by_the_house_rule():
    tanks, fields = abreast(MBT, 3, 20), {"damaged": ("a1", "a2", "a3")}
    assert alone(*tanks, fields=fields).go("a", "Reform", 1).health("a1") == "damaged"
    field = alone(*tanks, fields=fields, field_repairs=True).go("a", "Reform", 1, 7, 6)
    assert [field.health(key) for key in ("a1", "a2", "a3")] == [0, 0, "damaged"]


@pytest.mark.rule("B7-10")
@pytest.mark.parametrize(
    ("terrain", "reaches"),
    [
        ([], 40),
        ([patch(Terrain.ROUGH, 30, 60)], 35),
        ([line(Terrain.RIVER, (30, 0), (30, 100))], 37),
        ([line(Terrain.RIVER, (30, 0), (30, 100)), patch(Terrain.FORD, 27, 33)], 39),
        ([patch(Terrain.SWAMP, 30, 60), line(Terrain.ROAD, (0, 50), (99, 50))], 50),
        ([line(Terrain.ROAD, (25, 50), (99, 50))], 40),
    ],
)
def test_a_move_is_movement_and_a_d10_less_the_terrain(terrain, reaches):
    assert goes_no_farther(alone((MBT, 20), terrain=terrain).go("a", "Advance", 5), reaches)


@pytest.mark.rule("B7-10")
def test_a_lake_is_impassable():
    field = alone((MBT, 20), terrain=[patch(Terrain.OPEN_WATER, 25, 26)]).go("a", "Advance", 5)
    assert field.refuses("move", routes=routes(a1=30)) == "impassable"


@pytest.mark.rule("B7-10")
def test_on_a_real_table_the_move_is_declared():
    field = alone((MBT, 20), declared=True).go("a", "Advance", 5)
    hard = {"rough": 4, "simple_obstacles": 1, "complex_obstacles": 1}
    assert field.refuses("move", distance=12.5, **hard) == "too_far"
    assert field.do("move", distance=12, **hard).state.efforts["a1"].spent == 20


@pytest.mark.parametrize(
    ("fields", "move"), [({"damaged": ["a1"]}, 15), ({"out_of_fuel": True}, 10)]
)
def test_damage_and_want_of_fuel_slow_a_vehicle(fields, move):
    assert goes_no_farther(alone((MBT, 20), fields=fields).go("a", "Advance", 5), 20 + move)


@pytest.mark.parametrize(("road", "move"), [(False, 15 + 5), (True, 15 + 9 + 10)])
def test_rain_halves_the_roll_off_the_road(road, move):
    terrain = [line(Terrain.ROAD, (0, 50), (99, 50))] * road
    field = alone((MBT, 20), terrain=terrain, weather="rain").go("a", "Advance", 9)
    assert goes_no_farther(field, 20 + move)


@pytest.mark.rule("B7-11")
def test_go_go_go_adds_a_die_for_armour_and_fire_until_the_next_order():
    assert duel().orders(a="Advance").refuses("reveal", unit="a", go_go_go=True) == "no_hurry"
    field = duel(80, go_go_go=True).orders(a="Advance", x="Advance")
    field.do("reveal", 4, 6, unit="a", go_go_go=True)
    assert field.refuses("end") == "must_move"
    assert goes_no_farther(field, 45)
    field.do("fire", 1, target="x").do("reveal", 1, unit="x").do("fire", 7, 8, target="a")
    assert field.last("struck").number.needs == 8
    field.go("a", "Advance", 1, x="Advance").do("end")
    field.do("reveal", 1, unit="x").do("fire", 7, 8, target="a")
    assert field.last("struck").number.needs == 7


@pytest.mark.rule("B7-2")
@pytest.mark.parametrize(("design", "limit"), [(MBT, 4), (RIFLES, 2)])
def test_coherency_is_never_broken_by_choice(design, limit):
    field = alone((design, 20), (design, 22)).go("a", "Advance", 5)
    assert field.refuses("move", routes=routes(a2=21.2 + limit)) == "incoherent"
    assert field.move(a2=21 + limit).x("a2") == 21 + limit


def broken_chain(**terms):
    """A2, between the others, is destroyed, and A's order is then revealed."""
    blue = unit("a", *abreast(MBT, 4, 20, apart=5), damaged=["a2"])
    field = Field([blue], [unit("x", (APC, 70, 55))], **terms).orders(1, 10, a="Reform", x="Engage")
    return field.do("reveal", unit="x").do("fire", 10, target="a").do("allocate", 1, element="a2")


@pytest.mark.rule("B7-2")
def test_the_next_order_restores_coherency_or_suppresses():
    field = broken_chain().do("reveal", 1, unit="a").do("end")
    assert field.state.units["a"].suppressed
    field = broken_chain().do("reveal", 1, unit="a").move(a1=(20, 55)).do("end")
    assert not field.state.units["a"].suppressed


@pytest.mark.rule("B7-2")
@pytest.mark.parametrize(
    ("end", "suppressed"), [((20, 53), False), ((20, 51), True), ((17, 50), True)]
)
def test_terrain_excuses_those_that_close_by_the_shortest_way(end, suppressed):
    field = broken_chain(terrain=[patch(Terrain.ROUGH, 10, 30)]).do("reveal", 1, unit="a")
    assert field.move(a1=end).do("end").state.units["a"].suppressed is suppressed


@pytest.mark.rule("B7-22")
def test_a_formation_cannot_rally_out_of_coherency():
    field = broken_chain().do("reveal", 1, unit="a").do("end")
    field.go("a", "Reform", 1).do("end")
    assert (field.count("morale_checked"), field.state.units["a"].suppressed) == (0, True)


def lorry_and_squad(**terms):
    return Field([unit("a", (RIFLES, 13)), unit("b", (APC, 20))], FAR, **terms)


@pytest.mark.rule("B7-12")
def test_worked_example_1_mounting_costs_both_half_their_move():
    field = lorry_and_squad().go("a", "Advance", 5, b="Advance")
    assert field.refuses("mount", carriers="b") == "no_seat"
    field.move(a1=17).do("mount", carriers="b")
    assert field.refuses("dismount") == "too_late"
    field.do("end").do("reveal", 5, unit="b")
    assert "12.5 cm to move" in field.due.prompt
    assert field.refuses("move", routes=routes(b1=32.7)) == "too_far"
    assert field.move(b1=32.5).state.elements["a1"].carrier == "b1"


@pytest.mark.rule("B7-12")
def test_mounting_needs_half_a_move_and_doing_both_takes_it_all():
    field = lorry_and_squad().go("a", "Advance", 5, b="Advance").move(a1=20.7)
    assert field.refuses("mount", carriers="b") == "too_late"
    field = alone((APC, 20), RIFLES).go("a", "Advance", 5).do("dismount").do("mount", carriers="a")
    assert field.refuses("move", routes=routes(a1=21)) == "too_far"


@pytest.mark.rule("B7-12")
@pytest.mark.parametrize(("driven", "mounts"), [(12.5, True), (12.7, False)])
def test_a_vehicle_that_has_gone_over_half_its_move_takes_nobody_aboard(driven, mounts):
    field = Field([unit("a", (RIFLES, 35)), unit("b", (APC, 20))], FAR)
    field.go("b", "Advance", 5, a="Advance").move(b1=20 + driven).do("end")
    offers = field.do("reveal", 5, unit="a").battle.offers(field.due)
    assert any(offer.order["action"] == "mount" for offer in offers) is mounts


@pytest.mark.rule("B7-7")
def test_on_fall_back_the_map_offers_the_way_home():
    field = alone((MBT, 50), objectives=[("Mill", 90)]).go("a", "Fall-Back", 3)
    plan = RULES.aide.plan(field.state, field.due, Sketch("move"))
    assert [place.label for place in plan.places] == ["Toward the west edge"]
    (offer,) = plan.alternatives
    assert field.do(**offer.order).x("a1") == pytest.approx(50 - 15 - 3 - 10, abs=0.2)


@pytest.mark.rule("B7-13")
@pytest.mark.parametrize(
    ("squads", "vehicles", "mounts", "dismounts"),
    [
        ("Advance", "Fall-Back", True, True),
        ("Assault", "Advance", False, True),
        ("Assault", "Fall-Back", False, False),
        ("Advance", "Engage", False, False),
        ("Reform", "Advance", False, False),
    ],
)
def test_separate_formations_need_orders_that_agree(squads, vehicles, mounts, dismounts):
    def allows(field, action, **fields):
        field.go("a", squads, 5, b=vehicles)
        offered = {offer.order["action"] for offer in field.battle.offers(field.due)}
        assert action in offered or field.refuses(action, **fields) == "orders_differ"
        return action in offered

    blue = [unit("a", (RIFLES, 18)), unit("b", (APC, 20))]
    assert allows(Field(blue, FAR), "mount", carriers="b") is mounts
    field = Field(blue, FAR).go("a", "Advance", 5, b="Advance").do("mount", carriers="b")
    assert allows(field.do("end").do("discard", unit="b"), "dismount") is dismounts


@pytest.mark.rule("B7-22")
def test_a_suppressed_formation_only_goes_home_until_it_rallies_on_reform():
    field = alone((MBT, 20), fields={"confidence": Confidence.BROKEN})
    assert field.refuses("place_orders", orders=[{"unit": "a", "order": "Advance"}]) == "suppressed"
    field.go("a", "Reform", 5)
    assert field.refuses("move", routes=routes(a1=22)) == "not_homeward"
    assert field.move(a1=15).do("end", 5).state.units["a"].suppressed  # Broken needs 6
    assert not field.go("a", "Reform", 5).do("end", 6).state.units["a"].suppressed


def test_leaving_the_table_suppressed_is_a_rout():
    field = alone((MBT, 20), fields={"confidence": Confidence.BROKEN}).go("a", "Fall-Back", 1)
    report = field.do("leave").reported("a")
    assert (report.confidence, report.routed) == (Confidence.ROUTED, True)
    assert field.battle.report().winner == "red"


def test_the_staff_roll_for_reserves_and_the_enemy_learns_of_them_when_they_are_on_the_table():
    field = Field([unit("a", (MBT, 20)), unit("b", MBT, posting=Posting.RESERVE)], FAR).orders()
    assert (field.due.staff, field.due.kind) == (True, "reinforcement roll")
    field.do("resolve", 4).orders().do("resolve", 4)  # 4 + 1 fails, and 4 + 2 makes 6
    assert "b" not in field.battle.view(RED).units
    assert field.do("deploy_all").x("b1") <= 10
    assert "b" in field.battle.view(RED).units


def test_objectives_decide_and_stay_with_the_last_side_that_stood_alone_by_them():
    field = alone((MBT, 20), objectives=[("Mill", 40)], turns=2)
    field.go("a", "Advance", 1).move(a1=34.5).do("end").go("a", "Advance", 1).move(a1=20).do("end")
    assert (field.battle.report().winner, field.reported("a").objectives_taken) == ("blue", 1)
    field = alone((MBT, 20), objectives=[("Mill", 40)], turns=1)
    assert field.go("a", "Advance", 1).move(a1=34.3).do("end").battle.report().winner is None
