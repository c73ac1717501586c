"""Counter-battery fire, and keeping a battery supplied."""

import pytest

from rules.dirtside import orders
from rules.dirtside.equipment import Artillery, Grade, Mobility, Munition
from rules.engine.dice import Die
from rules.engine.report import Fate
from rules.engine.setup import Posting
from tests.rules.dirtside.drill import HULL, abreast, to, together, vehicle
from tests.rules.dirtside.game.gunnery import (
    ACROSS,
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
from tests.support.skirmish import BLUE, RED, unit

ANSWER = orders.CounterBattery("g", MAK, CONVERGED)
HARASS = call(None, ACROSS)
ON_TABLE = (4, 20)
RELOAD = orders.Reload()


def duel(guns=None, radar=Grade.BASIC, hunter=None, **terms):
    return Shoot([OBSERVER, guns or battery()], [hunter or battery("r", radar=radar)], **terms)


def give_itself_away(game, *dice, then=None, answers=None):
    """Blue's battery harasses open ground, and Red is to activate."""
    game.begin("eye").do(HARASS, 12, answers=answers)
    game.end()
    game.idle("east").activate("g")
    while game.pending.kind in ("fall of shot", "beaten zone"):
        game.do(RESOLVE, *dice * game.pending.staff, answers=answers)
    if then:
        game.do(then)
    if game.pending.kind == "orders":
        game.end()
    return game


def answered(game, *dice, order=ANSWER):
    game.begin("r").do(order)
    assert (game.pending.kind, game.pending.staff) == ("counter-battery mission", True)
    game.do(RESOLVE, *dice)
    return game


@pytest.mark.rule("DS-9.12")
@pytest.mark.parametrize(
    ("radar", "die"), [(Grade.BASIC, Die.D6), (Grade.ENHANCED, Die.D8), (Grade.SUPERIOR, Die.D10)]
)
def test_radar_locates_on_six_and_the_fire_comes_at_once(radar, die):
    game = answered(give_itself_away(duel(radar=radar)), 6)
    assert game.rolled == [die]
    assert (game.pending.kind, game.ready("r")) == ("fall of shot", {"HEF": 1, "MAK": 1})
    game.do(RESOLVE, blank(1))
    assert (game.struck, game.asking) == (["g1"], (BLUE, "activation"))
    assert "Counter-battery: the radar of R locates G." in game.told(BLUE)


@pytest.mark.rule("DS-9.12")
def test_a_failure_spends_the_activation_but_no_marker_and_betrays_nothing():
    game = answered(give_itself_away(duel()), 5)
    assert (game.units["r"].activated, game.ready("r")) == (True, {"HEF": 1, "MAK": 2})
    assert game.asking == (BLUE, "activation")
    assert "r" not in game.view(BLUE).units
    assert not any("R " in line for line in game.told(BLUE))


@pytest.mark.rule("DS-9.12", "DS-9.1")
def test_guns_on_the_table_answer_before_moving_and_move_only_if_they_fired():
    def hunt():
        return give_itself_away(duel(hunter=battery("r", at=(68, 20), radar=Grade.BASIC)))

    moved, scoot = hunt().begin("r"), to("r1", (67, 20))
    moved.do(scoot)
    assert moved.refuses(ANSWER) == ("has_moved", "DS-9.1")
    assert answered(hunt(), 5).refuses(scoot)[0] == "has_moved"
    answered(hunt(), 6, blank(1)).do(scoot)


@pytest.mark.rule("DS-9.12")
def test_the_radar_must_be_the_batterys_own():
    red = [battery("r"), unit("s", (vehicle(cbr=Grade.SUPERIOR), (70, 20)))]
    game = give_itself_away(Shoot([OBSERVER, battery()], red)).begin("r")
    assert game.refuses(ANSWER) == ("no_radar", "DS-9.12")


@pytest.mark.rule("DS-9.12")
@pytest.mark.fault("The computer knows too much")
def test_a_silent_battery_is_in_nobodys_view_and_is_refused_like_one_that_does_not_exist():
    game = duel().begin("g")
    game.do(orders.Relocate())
    game.begin("r")
    for view in (game.view(RED), game.view()):
        assert not {"g", "g1"} & {*view.units, *view.elements, *view.secrets}
    assert not any(line.startswith("G ") for line in game.told(RED))
    assert game.refused(ANSWER) == game.refused(orders.CounterBattery("nobody", MAK, CONVERGED))
    offers = game.ruleset.offers(game.view(RED), game.pending)
    assert "counter_battery" not in {each.order["action"] for each in offers}


@pytest.mark.rule("DS-9.12")
def test_the_target_must_have_fired_in_this_turn():
    game = give_itself_away(duel())
    game.next_turn(RED)
    assert game.begin("r").refuses(ANSWER) == ("not_located", "DS-9.12")


@pytest.mark.rule("DS-9.12")
def test_shoot_and_scoot_works_only_if_every_gun_moves():
    def after(move):
        return give_itself_away(duel(battery(guns=2, at=ON_TABLE)), then=move)

    gone = after(together(g1=(8, 20), g2=(8, 22))).begin("r")
    assert gone.refuses(ANSWER) == ("not_located", "DS-9.12")
    game = answered(after(to("g1", (5, 20))), 6)
    game.do(RESOLVE, blank(1), blank(1))
    assert game.struck == ["g1", "g2"]


@pytest.mark.rule("DS-9.12")
@pytest.mark.parametrize(
    ("radar", "between", "die"),
    [
        (Grade.BASIC, orders.End(), Die.D8),
        (Grade.SUPERIOR, orders.End(), Die.D12),
        (Grade.BASIC, orders.Relocate(), Die.D6),
    ],
)
def test_the_die_goes_up_for_firing_twice_from_one_spot(radar, between, die):
    game = give_itself_away(duel(radar=radar))
    game.next_turn()
    game.begin("g").do(between)
    game.next_turn()
    assert answered(give_itself_away(game), 1).rolled == [die]


@pytest.mark.rule("DS-9.12")
def test_limbering_up_gives_up_the_spot():
    towed = vehicle(Mobility.STATIC, 1, 0, artillery=Artillery.LIGHT, towed=True)
    game = give_itself_away(duel(unit("g", (towed, ON_TABLE), (HULL, (4, 21)))))
    game.next_turn()
    game.begin("g").do(orders.Load("g2", ("g1",)))
    game.end()
    assert game.units["g"].missions_from_spot == 0


@pytest.mark.rule("DS-9.12")
@pytest.mark.parametrize(
    ("sheaf", "caught", "draws"), [(CONVERGED, 3, 2), (ALONG, 3, 1), (ACROSS, 5, 1)]
)
def test_off_the_table_the_guns_stand_in_a_row_two_inches_apart(sheaf, caught, draws):
    game = duel(battery(guns=7), hunter=battery("r", 2, radar=Grade.BASIC))
    answered(give_itself_away(game), 6, order=orders.CounterBattery("g", MAK, sheaf))
    game.do(RESOLVE, *[blank(1)] * caught * draws)
    assert len(set(game.struck)) == caught


@pytest.mark.rule("DS-9.12", "DS-9.1")
def test_guns_lost_off_the_table_are_reported_and_fire_no_more():
    game = answered(give_itself_away(duel(battery(guns=3))), 6)
    game.do(RESOLVE, blank(1), ("red 3",), ("red 2",), STEADY)
    game.next_turn()
    game.shell(call())
    assert "G fires MAK, in a converged sheaf of 2 guns." in game.told()
    guns, hunter = game.reported("g"), game.reported("r")
    assert [each.fate for each in guns.elements] == [Fate.SURVIVED, Fate.KNOCKED_OUT, Fate.SURVIVED]
    assert guns.elements[2].damage == ("damaged",)
    assert guns.munitions_spent == hunter.munitions_spent == {"MAK": 1}
    assert hunter.elements[0].kills == ("g2",)


@pytest.mark.rule("DS-9.12", "DS-5.10")
@pytest.mark.parametrize(("score", "missions"), [(2, 1), (3, 0)])
def test_harassed_guns_must_pass_a_test_to_change_position(score, missions):
    game = answered(give_itself_away(duel()), 6, order=orders.CounterBattery("g"))
    game.do(RESOLVE)
    game.next_turn()
    game.begin("g").do(orders.Relocate(), score)
    assert game.units["g"].missions_from_spot == missions


@pytest.mark.rule("DS-9.12")
def test_smoke_is_not_fired_at_a_battery_off_the_table():
    game = give_itself_away(duel(hunter=battery("r", radar=Grade.BASIC, munitions={"smoke": 1})))
    smoke = orders.CounterBattery("g", Munition.SMOKE, CONVERGED)
    assert game.begin("r").refuses(smoke) == ("wrong_munition", "DS-9.12")


@pytest.mark.rule("DS-9.13")
def test_nothing_answers_fire_from_orbit():
    game = give_itself_away(duel(battery(posting=Posting.ORBIT)), 1, 1, 1)
    assert game.begin("r").refuses(ANSWER) == ("in_orbit", "DS-9.13")


DECLARED = {"declared": True, "options": {"fires": False}}
FACTS = {"aim:eye": True, "laid:g": True, "beaten": []}


@pytest.mark.rule("DS-9.12")
def test_a_declared_duel_off_the_table_asks_nothing_and_a_player_ends_it():
    game = answered(give_itself_away(duel(**DECLARED), answers=FACTS), 6)
    game.do(RESOLVE, blank(1))
    assert game.struck == ["g1"]
    assert game.asking == (RED, "orders")  # so that the staff never meet the turn's end
    assert game.refuses(orders.Relocate())[0] == "whole_activation"


@pytest.mark.rule("DS-9.12")
def test_a_declared_answer_to_guns_on_the_table_is_measured_by_a_player():
    game = answered(give_itself_away(duel(battery(at=ON_TABLE), **DECLARED), answers=FACTS), 6)
    game.do(RESOLVE)
    assert game.asking == (RED, "beaten zone")
    game.do(RESOLVE, blank(1), answers={game.asks(RESOLVE).key: ["g1"]})
    assert game.struck == ["g1"]


@pytest.mark.rule("DS-9.11")
def test_three_markers_are_ready_and_reloading_off_the_table_takes_the_turn():
    game = Shoot([OBSERVER, battery(munitions={"HEF": 2, "MAK": 4})])
    assert game.ready() == {"HEF": 2, "MAK": 1}
    game.shell().next_turn()
    assert game.begin("eye").refuses(call())[0] == "no_marker"
    game.next_turn()
    game.begin("g").do(orders.Reload((MAK, MAK, MAK)))
    assert game.told(BLUE)[-1] == "G reloads, and has ready: 3 MAK."
    assert not any("reloads" in line for line in game.told(RED))
    assert game.refuses(orders.Relocate())[0] == "whole_activation"
    game.end()
    assert game.idle("east").begin("eye").refuses(call())[0] == "activated"
    assert game.reported("g").munitions_spent == {"MAK": 1}


@pytest.mark.rule("DS-9.11")
@pytest.mark.parametrize(
    ("stock", "markers", "why"),
    [
        ({"MAK": 3}, (), "no spare markers"),
        ({"MAK": 5}, (), "can have 3 ready"),
        ({"MAK": 5}, (MAK,) * 4, "can have 3 ready"),
        ({"MAK": 5}, (HEF,), "markers that it holds"),
    ],
)
def test_a_reload_is_of_spare_markers_and_no_more_than_three(stock, markers, why):
    refusal = Shoot([battery(munitions=stock)]).begin("g").refused(orders.Reload(markers))
    assert (refusal.code, refusal.rule) == ("cannot_reload", "DS-9.11")
    assert why in refusal.message


def supplied(loads, x=2, **terms):
    """Three guns have an empty rack and spare markers. Each truck carries so many loads."""
    trucks = [(vehicle(cargo=each), (x, 20 + 2 * n)) for n, each in enumerate(loads)]
    guns = battery(guns=3, at=ON_TABLE, munitions={"MAK": 6})
    game = Shoot([OBSERVER, guns, unit("t", *trucks)], **terms)
    game.lay(answers=FACTS).activate("g")
    if terms:
        game.do(RESOLVE, answers=FACTS)
    game.next_turn()
    return game


@pytest.mark.rule("DS-9.11")
def test_on_the_table_a_marker_takes_a_load_for_each_gun_and_the_transports_action():
    game = supplied([2, 2, 2]).begin("g")
    game.do(RELOAD)
    assert game.ready() == {"MAK": 3}
    assert [game.elements[f"t{n}"].loads_used for n in (1, 2, 3)] == [2, 1, 0]
    assert game.refuses(to("g1", (5, 20)))[0] == "has_moved"
    assert game.refuses(orders.MakeSmoke(("g1",)))[0] == "has_acted"
    game.end()
    game.idle("east").begin("t")
    assert game.refuses(orders.MakeSmoke(("t2",)))[0] == "has_acted"
    game.do(orders.MakeSmoke(("t3",)))
    game.do(to("t1", (1, 20)))


@pytest.mark.rule("DS-9.11")
@pytest.mark.parametrize(("loads", "x"), [([2], 2), ([3], 0.9)])
def test_too_few_loads_or_too_far_off(loads, x):
    refusal = supplied(loads, x).begin("g").refused(RELOAD)
    assert (refusal.code, "takes 3 of the cargo loads" in refusal.message) == (
        "cannot_reload",
        True,
    )


@pytest.mark.rule("DS-9.11")
def test_guns_that_have_moved_do_not_reload_nor_do_transports_that_have_been_activated():
    game = supplied([3]).begin("g")
    game.do(to("g1", (4.5, 20)))
    assert game.refuses(RELOAD) == ("whole_activation", "DS-9.11")
    assert supplied([3]).idle("t").idle("east").begin("g").refuses(RELOAD)[0] == "cannot_reload"


@pytest.mark.rule("DS-9.11")
def test_a_transport_has_one_action_so_serves_one_battery_a_turn():
    stock, wanted = {"HEF": 3, "MAK": 3}, orders.Reload((MAK, MAK, HEF))
    guns = [battery(key, at=(4, y), munitions=stock) for key, y in (("g", 19), ("h", 21))]
    game = Shoot([*guns, unit("t", (vehicle(cargo=3), (2, 20)))]).begin("g")
    game.do(wanted)
    game.end()
    assert game.idle("east").begin("h").refuses(wanted)[0] == "cannot_reload"
    game.next_turn()
    game.begin("h").do(wanted)
    assert game.ready("h") == {"MAK": 2, "HEF": 1}


@pytest.mark.rule("DS-9.11")
def test_the_transports_must_be_a_separate_unit():
    guns = unit(
        "g", *abreast(gun(), 1, 4), (vehicle(cargo=3), (4, 21)), munitions={"HEF": 3, "MAK": 3}
    )
    assert Shoot([guns]).begin("g").refuses(orders.Reload((MAK,) * 3))[0] == "cannot_reload"


@pytest.mark.rule("DS-9.11")
def test_a_declared_reload_asks_whether_the_transport_is_near():
    game = supplied([3], **DECLARED).begin("g")
    question = game.asks(RELOAD)
    assert question.field.label == 'Is T1 within 3" of G1?'
    assert game.refuses(RELOAD, answers={question.topic: False})[0] == "cannot_reload"
    game.do(RELOAD, answers={question.key: True})
    assert game.ready() == {"MAK": 3}
