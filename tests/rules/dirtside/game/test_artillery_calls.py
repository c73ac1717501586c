"""Calling for fire, the delay before it comes, and cancelling it."""

import msgspec
import pytest

from rules.dirtside import orders
from rules.dirtside.equipment import Artillery, Mobility, Munition
from rules.engine.battlefield import Terrain
from rules.engine.dice import Die
from rules.engine.picture import MarkerKind
from rules.engine.setup import Posting
from rules.engine.troops import Confidence
from tests.rules.dirtside.drill import (
    APC,
    HULL,
    KILL,
    OBSERVERS,
    SYSTEMS_DOWN,
    TANK,
    abreast,
    fire,
    to,
    vehicle,
)
from tests.rules.dirtside.game.gunnery import (
    ACROSS,
    AIM,
    ALONG,
    CONVERGED,
    HEF,
    MAK,
    OBSERVER,
    RESOLVE,
    STEADY,
    Shoot,
    battery,
    blank,
    call,
    gun,
)
from tests.support.skirmish import BLUE, RED, box, unit

TARGET = unit("x", (HULL, AIM))
ON_TABLE = (4, 20)
AGREED = {"mass_destruction": True}


def impacts(game, viewer=RED):
    markers = game.ruleset.picture(game.view(viewer)).markers
    return sorted(
        (round(m.at[0], 2), round(m.at[1], 2)) for m in markers if m.kind is MarkerKind.IMPACT
    )


@pytest.mark.rule("DS-9.1")
@pytest.mark.parametrize("calibre", Artillery)
def test_every_calibre_reaches_the_far_corner(calibre):
    blue = [unit("eye", (OBSERVERS, (60, 2))), battery(calibre=calibre, at=(1, 46))]
    game = Shoot(blue, [unit("x", (HULL, (72, 0)))]).lay(call(at=(72, 0)))
    game.activate("g", blank({Artillery.LIGHT: 1, Artillery.MEDIUM: 2}.get(calibre, 3)))
    assert game.struck == ["x1"]


@pytest.mark.rule("DS-9.1")
def test_a_battery_on_the_table_fires_and_then_moves():
    game = Shoot([OBSERVER, battery(at=ON_TABLE)]).lay()
    game.activate("g")
    game.do(to("g1", (16, 20)))
    assert game.elements["g1"].at == (16, 20)


@pytest.mark.rule("DS-9.1", "DS-9.6")
def test_a_battery_that_has_moved_cannot_be_called():
    game = Shoot([OBSERVER, battery(at=ON_TABLE)]).begin("g")
    game.do(to("g1", (5, 20)))
    game.end()
    game.idle("east").begin("eye")
    assert game.refuses(call()) == ("activated", "DS-9.6")


@pytest.mark.rule("DS-9.1")
def test_a_battery_off_the_table_fires_or_moves():
    game = Shoot([OBSERVER, battery()]).shell()
    assert game.refuses(orders.Relocate())[0] == "not_now"
    game.next_turn()
    game.begin("g").do(orders.Relocate())
    assert game.told()[-1] == "G takes up new firing positions."
    game.idle("east").begin("eye")
    assert game.refuses(call())[0] == "activated"


@pytest.mark.rule("DS-9.1")
@pytest.mark.parametrize(
    ("guns", "code"),
    [
        (battery(at=ON_TABLE), "on_table"),
        (battery(posting=Posting.ORBIT), "on_table"),
        (battery(damage=("immobilised",)), "immobile"),
        (battery(design=gun(mobility=Mobility.STATIC)), "immobile"),
    ],
)
def test_only_mobile_guns_off_the_table_take_up_new_positions(guns, code):
    assert Shoot([guns]).begin("g").refuses(orders.Relocate())[0] == code


@pytest.mark.rule("DS-9.1")
def test_direct_fire_cannot_reach_a_battery_off_the_table():
    game = Shoot([OBSERVER, battery()], [unit("x", (TANK, (30, 30)))]).shell()
    game.next_turn(RED)
    assert game.begin("x").refuses(fire("x1", "g1"))[0] == "no_such_target"


@pytest.mark.rule("DS-9.1")
@pytest.mark.parametrize("guns", [unit("g", (HULL, (2, 2))), battery(posting=Posting.RESERVE)])
def test_a_call_needs_guns_that_are_in_the_battle(guns):
    assert Shoot([OBSERVER, guns]).begin("eye").refuses(call()) == ("no_guns", "DS-9.1")


FIRES = {
    Artillery.LIGHT: {"HEF", "MAK", "smoke"},
    Artillery.MEDIUM: {"HEF", "MAK", "smoke", "mines"},
    Artillery.HEAVY: {"HEF", "MAK", "smoke", "mines", "nuke", "biochem"},
    Artillery.HEAVY_ROCKET: {"HEF", "MAK", "mines", "nuke", "biochem"},
}


@pytest.mark.rule("DS-9.2")
@pytest.mark.parametrize("calibre", Artillery)
@pytest.mark.parametrize("munition", Munition)
def test_which_calibre_fires_which_munition(calibre, munition):
    guns = battery(calibre=calibre, munitions={munition.value: 1})
    game = Shoot([OBSERVER, guns], options=AGREED)
    order = call(munition, ALONG if munition is Munition.BIOCHEM else CONVERGED)
    if munition in FIRES[calibre]:
        assert game.lay(order).state.missions[BLUE].munition is munition
    else:
        assert game.begin("eye").refuses(order) == ("wrong_munition", "DS-9.2")


@pytest.mark.rule("DS-9.2")
@pytest.mark.parametrize("order", [call(Munition.NUKE), call(Munition.BIOCHEM, ALONG)])
def test_terror_weapons_need_everyones_agreement(order):
    guns = battery(calibre=Artillery.HEAVY, munitions={"nuke": 1, "biochem": 1})
    assert Shoot([OBSERVER, guns]).begin("eye").refuses(order) == ("not_agreed", "DS-9.2")


@pytest.mark.rule("DS-9.2")
def test_one_nuke_is_the_whole_batterys_action():
    heavy = abreast(gun(Artillery.HEAVY), 2, *ON_TABLE)
    guns = unit("g", *heavy, (HULL, (4, 24)), munitions={"nuke": 2})
    game = Shoot([OBSERVER, guns], options=AGREED).lay(call(Munition.NUKE))
    game.activate("g", *[STEADY] * 4)
    assert (game.ready(), len(game.state.scars.craters)) == ({"nuke": 1}, 1)
    assert "G fires a nuke." in game.told()
    assert {game.refuses(orders.MakeSmoke((f"g{n}",)))[0] for n in (1, 2, 3)} == {"has_acted"}


@pytest.mark.rule("DS-9.3")
@pytest.mark.parametrize(
    ("calibre", "sheaf"), [(Artillery.LIGHT, CONVERGED), (Artillery.HEAVY_ROCKET, ACROSS)]
)
def test_harassing_fire_takes_an_open_sheaf_and_no_heavy_rockets(calibre, sheaf):
    game = Shoot([OBSERVER, battery(calibre=calibre)]).begin("eye")
    assert game.refuses(call(None, sheaf)) == ("cannot_harass", "DS-9.3")


@pytest.mark.rule("DS-9.3")
def test_harassing_fire_draws_nothing_and_needs_no_ammunition():
    game = Shoot([OBSERVER, battery(guns=2, munitions={})], [TARGET]).shell(call(None, ACROSS))
    assert game.struck == []
    assert "G fires to harass, in an open sheaf of 2 guns." in game.told(RED)
    report = game.reported("g")
    assert (report.munitions_spent, report.used_ammunition, report.fought) == ({}, False, True)


@pytest.mark.rule("DS-9.3")
@pytest.mark.parametrize("sheaf", [CONVERGED, ALONG, ACROSS])
def test_effective_fire_spends_one_marker_for_the_whole_battery(sheaf):
    game = Shoot([OBSERVER, battery(guns=3)]).shell(call(HEF, sheaf))
    assert game.ready() == {"MAK": 2}
    game.next_turn()
    assert game.begin("eye").refuses(call(HEF, sheaf)) == ("no_marker", "DS-9.3")
    assert game.reported("g").munitions_spent == {"HEF": 1}


@pytest.mark.rule("DS-9.4")
@pytest.mark.parametrize(("guns", "apart"), [(2, 4), (3, 8), (4, 12)])
def test_an_open_sheafs_markers_lie_four_inches_apart_for_each_extra_gun(guns, apart):
    def laid(sheaf):
        return Shoot([OBSERVER, battery(guns=guns)]).lay(call(MAK, sheaf))

    half, across = apart / 2, laid(ACROSS)
    assert impacts(laid(CONVERGED)) == [AIM]
    assert impacts(laid(ALONG)) == [(40 - half, 20), (40 + half, 20)]
    assert impacts(across) == [(40, 20 - half), (40, 20 + half)]
    (line,) = across.lines("DS-9.5")
    assert line.text == f'EYE calls for artillery: two impact markers go down, {apart}" apart.'
    assert "The sheaf is open, across the line of fire" in line.reasons


@pytest.mark.rule("DS-9.4")
def test_the_line_of_fire_runs_from_the_middle_of_a_battery_on_the_table():
    game = Shoot([OBSERVER, battery(guns=2, at=(16, 1))]).lay(call(MAK, ALONG))
    assert impacts(game) == [(38.4, 18.8), (41.6, 21.2)]  # from (16, 2): a 3-4-5 triangle


@pytest.mark.rule("DS-9.4", "DS-3.8")
def test_a_battery_on_the_table_fires_only_to_its_front():
    game = Shoot([OBSERVER, battery(at=(40, 4))]).begin("eye")
    assert game.refuses(call(at=(39, 20))) == ("out_of_arc", "DS-3.8")
    game.do(call(at=(40, 20)), 4)
    assert impacts(game) == [AIM]


@pytest.mark.rule("DS-9.4")
@pytest.mark.parametrize(
    "order",
    [call(Munition.SMOKE, ALONG), call(Munition.MINES, ACROSS), call(Munition.BIOCHEM, CONVERGED)],
)
def test_some_munitions_have_only_one_sheaf(order):
    guns = battery(calibre=Artillery.HEAVY, munitions={order.munition.value: 1})
    game = Shoot([OBSERVER, guns], options=AGREED).begin("eye")
    assert game.refuses(order) == ("wrong_sheaf", "DS-9.4")


@pytest.mark.rule("DS-9.5")
@pytest.mark.parametrize(
    ("design", "leadership", "die"),
    [
        (OBSERVERS, 3, Die.D12),
        (vehicle(observer=True), 3, Die.D12),
        (HULL, 1, Die.D10),
        (HULL, 2, Die.D8),
        (HULL, 3, Die.D6),
    ],
)
def test_the_callers_die(design, leadership, die):
    game = Shoot([unit("eye", (design, (10, 20)), leadership=leadership), battery()])
    game.begin("eye").do(call(), 6)
    assert game.rolled == [die]


@pytest.mark.rule("DS-9.5", "DS-9.13")
@pytest.mark.parametrize(
    ("guns", "needs"),
    [(battery(at=ON_TABLE), 4), (battery(), 6), (battery(posting=Posting.ORBIT), 6)],
)
def test_the_score_needed_and_that_another_may_try_after_a_failure(guns, needs):
    game = Shoot([unit("eye", *abreast(OBSERVERS, 2, 10)), guns]).begin("eye")
    game.do(call(), needs - 1)
    assert (impacts(game), game.state.missions) == ([], {})
    assert game.told()[-1] == "EYE calls for artillery: the call does not get through."
    assert game.refuses(call()) == ("has_acted", "DS-4.6")
    game.do(call(observer="eye2"), needs)
    assert impacts(game) == [AIM]


@pytest.mark.rule("DS-9.5")
def test_only_the_leader_calls_and_the_others_still_fire():
    game = Shoot([unit("eye", *abreast(TANK, 2, 10)), battery()], [TARGET]).begin("eye")
    assert game.refuses(call(observer="eye2")) == ("not_observer", "DS-9.5")
    game.do(call(), 8)
    assert "EYE1" not in " ".join(game.told(RED))  # who leads is a secret
    assert game.refuses(fire("eye1", "x1"))[0] == "has_acted"
    game.do(fire("eye2", "x1"), *KILL)


@pytest.mark.rule("DS-9.5")
def test_the_caller_must_see_the_aim_within_sixty_inches():
    wood = box(Terrain.DENSE_WOODS, 8, 25, 12, 30)
    game = Shoot([OBSERVER, battery()], terrain=[wood]).begin("eye")
    assert game.refuses(call(at=(70.1, 20))) == ("no_sight", "DS-9.5")
    assert game.refuses(call(at=(10, 40))) == ("no_sight", "DS-9.5")
    assert game.refuses(call(at=(10, -1))) == ("off_the_table", "DS-9.5")
    assert game.refuses(call(at=None)) == ("off_the_table", "DS-9.5")
    game.do(call(at=(70, 20)), 6)
    assert impacts(game) == [(70, 20)]


@pytest.mark.rule("DS-9.5")
def test_an_observer_calls_from_its_carrier_but_not_when_routed():
    riding = unit("eye", (APC, (10, 20)), (OBSERVERS, None))
    assert impacts(Shoot([riding, battery()]).lay(call(observer="eye2"))) == [AIM]
    routed = unit("eye", (OBSERVERS, (10, 20)), confidence=Confidence.ROUTED)
    assert Shoot([routed, battery()]).begin("eye").refuses(call())[0] == "not_observer"


@pytest.mark.rule("DS-9.6")
def test_the_enemy_learns_the_aim_but_neither_the_munition_nor_the_battery():
    seen = set()
    for munition in (HEF, MAK, None):
        game = Shoot([OBSERVER, battery(guns=2)]).lay(call(munition, ACROSS))
        events = [event.shown_to(frozenset({RED})) for event in game.log]
        seen.add(msgspec.json.encode((game.view(RED), events)))
        assert "g" not in game.view(RED).units
        assert len(impacts(game)) == 2
    assert len(seen) == 1
    assert "G stands by to fire to harass." in game.told(BLUE)


@pytest.mark.rule("DS-9.6")
def test_the_enemy_has_one_activation_and_may_drive_out_from_under():
    game = Shoot([OBSERVER, battery()], [TARGET]).begin("eye")
    game.do(call(), 6)
    game.end()
    game.begin("x").do(to("x1", (42.1, 20)))
    game.end()
    game.activate("g")
    assert (game.pending.kind, game.pending.staff) == ("fall of shot", True)
    game.do(RESOLVE)
    assert game.told(RED)[-3:] == [
        "G activates",
        "G fires MAK.",
        "The fire of G lands: nothing is in the beaten zone.",
    ]
    assert (impacts(game), game.asking) == ([], (RED, "activation"))


@pytest.mark.rule("DS-9.6")
@pytest.mark.parametrize(
    "order",
    [orders.Activate("west"), orders.Rally("west"), orders.Pass(), orders.StopForTurn()],
)
def test_the_callers_next_activation_must_be_the_battery(order):
    assert Shoot([OBSERVER, battery()]).lay().refuses(order) == ("mission_due", "DS-9.6")


@pytest.mark.rule("DS-9.6")
def test_a_side_has_one_call_pending_and_a_battery_never_calls_itself():
    game = Shoot([unit("eye", *abreast(OBSERVERS, 2, 10)), battery(), battery("h")]).begin("eye")
    game.do(call(), 6)
    assert game.refuses(call(observer="eye2", guns="h")) == ("mission_pending", "DS-9.6")
    alone = Shoot([battery(at=ON_TABLE)]).begin("g")
    assert alone.refuses(call(observer="g1")) == ("activated", "DS-9.6")


def shot_at_while_waiting(guns, *dice):
    red = [unit("x", (TANK, (30, 20))), unit("y", (HULL, (40, 23.9)), (HULL, (40, 24.1)))]
    game = Shoot([OBSERVER, battery(guns=guns, at=(4, 18))], red).begin("eye")
    game.do(call(MAK, ACROSS), 12)
    game.end()
    game.shoot("x1", f"g{guns}", *dice)
    return game


@pytest.mark.rule("DS-9.6", "DS-9.4")
def test_an_open_sheaf_shrinks_about_its_middle_when_a_gun_is_lost():
    game = shot_at_while_waiting(3, *KILL, STEADY)
    game.activate("g", blank(1))
    assert game.struck == ["y1"]


@pytest.mark.rule("DS-9.6")
@pytest.mark.parametrize("dice", [KILL, SYSTEMS_DOWN])
def test_a_mission_lapses_with_its_last_gun_and_the_marker_is_kept(dice):
    game = shot_at_while_waiting(1, *dice)
    assert (impacts(game), game.ready()) == ([], {"HEF": 1, "MAK": 2})
    assert "The mission called by Blue lapses: its guns can no longer fire it." in game.told(RED)
    game.activate("west")


@pytest.mark.rule("DS-9.6", "DS-9.4")
def test_a_gun_repaired_in_time_fires_but_the_markers_stay_where_they_were_laid():
    red = [unit("x", (TANK, (30, 20))), unit("y", (HULL, (40, 23)))]
    game = Shoot([OBSERVER, battery(guns=2, at=ON_TABLE)], red).idle("west")
    game.shoot("x1", "g2", *SYSTEMS_DOWN)
    game.lay(call(MAK, ACROSS)).activate("g", 6)
    assert game.told(RED)[-2:] == [
        "G fires MAK, in an open sheaf of 2 guns.",
        "The fire of G lands: nothing is in the beaten zone.",
    ]


@pytest.mark.rule("DS-9.7")
@pytest.mark.parametrize(("guns", "needs"), [(battery(at=ON_TABLE), 4), (battery(), 6)])
def test_cancelling_takes_the_same_roll_and_spends_the_activation(guns, needs):
    game = Shoot([unit("eye", (HULL, (10, 20)), leadership=3), guns], [TARGET]).begin("eye")
    game.do(call(), 6)
    game.end()
    game.idle("x").do(orders.CancelFire(), needs)
    assert game.rolled == [Die.D6]
    assert (impacts(game), game.ready()) == ([], {"HEF": 1, "MAK": 2})
    assert game.units["g"].activated
    assert game.asking == (RED, "activation")
    assert ("g" in game.view(RED).units) == (needs == 4)


@pytest.mark.rule("DS-9.7")
def test_a_failed_cancellation_fires_as_planned():
    game = Shoot([OBSERVER, battery()], [TARGET]).lay()
    game.do(orders.CancelFire(), 5)
    game.do(RESOLVE, blank(1))
    assert (game.struck, game.ready()) == (["x1"], {"HEF": 1, "MAK": 1})
    assert game.refuses(orders.CancelFire()) == ("no_mission", "DS-9.7")


@pytest.mark.rule("DS-9.7")
def test_a_battery_on_the_table_may_still_scoot_after_a_failed_cancellation():
    game = Shoot([OBSERVER, battery(at=ON_TABLE)], [TARGET]).lay()
    game.do(orders.CancelFire(), 3, blank(1))
    game.do(to("g1", (8, 20)))
    assert game.elements["g1"].at == (8, 20)


@pytest.mark.rule("DS-9.5")
def test_a_declared_call_asks_for_sight_and_for_the_arc_of_guns_on_the_table():
    game = Shoot([OBSERVER, battery(), battery("h", at=ON_TABLE)], declared=True).begin("eye")
    assert game.asks(call(at=None)).field.label.endswith('Can EYE1 see it, within 60"?')
    assert game.refuses(call(at=None), answers={"aim:eye": False})[0] == "no_sight"
    seen, mortars = {"aim:eye": True}, call(at=None, guns="h")
    assert game.asks(mortars, answers=seen).field.label == "Is the aim in the front 180° of H?"
    assert game.refuses(mortars, answers=seen | {"laid:h": False})[0] == "out_of_arc"
    game.do(call(), 6, answers=seen)
    assert impacts(game) == []  # a real table has no coordinates, whatever the order gave
