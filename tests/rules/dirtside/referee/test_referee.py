import pytest

from rules.dirtside import orders
from rules.dirtside.equipment import Grade
from rules.dirtside.game.dispatch import read_order
from rules.engine.decisions import Refused
from rules.engine.dice import Throw
from rules.engine.referee import Orders
from rules.engine.report import Fate
from rules.engine.setup import ObjectiveSetup, Posting
from tests.rules.dirtside.game.field_works import HOWITZER
from tests.rules.dirtside.game.firing_range import (
    APC,
    RIFLES,
    TANK,
    Battle,
    at,
    cover,
    go,
    launcher,
    rank,
    shot,
    tank,
)
from tests.support.skirmish import BLUE, RED, ScriptedDice, unit

BOTH = (BLUE, RED)


def answer(battle, policy, **units):
    due = battle.pending
    found = battle.ruleset.referee.answer(battle.view(due.side), due, Orders(policy, units))
    return found and read_order(found.order)


def rule(battle, subject, **values):
    referee = battle.ruleset.referee
    ruling = next(r for r in referee.rulings(battle.view(*BOTH)) if r.subject == subject)
    changes = ruling.changes({name.replace("__", " "): value for name, value in values.items()})
    battle.last = list(referee.rule(battle.state, ruling, changes, ScriptedDice(())))
    battle._apply(battle.last)


def told(battle, *viewer):
    shown = (event.shown_to(frozenset(viewer)) for event in battle.last)
    return [line.text for each in shown if each and (line := each.tell(battle.setup.names()))]


def advancing(*red):
    """An HKP/3 is at Close range to 18", and reaches 42"."""
    battle = Battle([rank("a", 0, TANK, TANK)], red)
    routes = tuple(orders.Route(f"a{n + 1}", (at(12, n),)) for n in range(2))
    battle.do(orders.Move(routes))
    return battle


class TestStandingOrders:
    def test_opportunity_fire_spreads_over_the_movers(self):
        battle = advancing(rank("x", 25, TANK, TANK))

        shots = answer(battle, "act").shots

        assert [(each.element, each.target) for each in shots] == [("x1", "a1"), ("x2", "a2")]

    def test_a_unit_can_wait_for_close_range(self):
        battle, inches = advancing(rank("x", 25, TANK)), 1
        while (order := answer(battle, "close")) == orders.HoldFire(whole_move=False):
            battle.do(order)
            inches += 1

        assert (type(order), 25 - inches) == (orders.Fire, 18)

    def test_the_player_is_asked_only_for_a_unit_that_has_a_shot(self):
        battle = advancing(rank("x", 25, TANK), rank("y", 55, TANK))

        assert answer(battle, "hold") == orders.HoldFire()
        assert answer(battle, "hold", x="ask") is None
        assert answer(battle, "hold", y="ask") == orders.HoldFire(whole_move=False)
        assert answer(battle, "ask", x="act").shots[0].element == "x1"

    def test_area_defence_engages_or_not(self):
        battle = Battle([rank("a", 0, launcher())], [rank("x", 20, tank(ads=Grade.BASIC))])
        rule(battle, "element:x1", sensors=True)
        battle.do(shot("GMS/L"))

        assert [answer(battle, policy) for policy in ("act", "hold", "ask")] == [
            orders.Intercept((0,)),
            orders.Intercept(),
            None,
        ]

    def test_a_real_table_offers_nothing_that_needs_measuring(self):
        battle = Battle([rank("a", 0, TANK)], [rank("x", 20, TANK)], declared=True)

        interrupts = battle.ruleset.referee.interrupts(battle.view(RED), RED)

        assert {each.kind: [p.value for p in each.policies] for each in interrupts} == {
            "opportunity fire": ["hold"],
            "close assault": ["act", "hold"],
            "initiative": ["act", "hold"],
        }


class TestTakingBack:
    def test_a_quiet_move_is_harmless_and_a_roll_is_not(self):
        battle = Battle([rank("a", 0, TANK)], [rank("x", 60, RIFLES)])
        harmless, events = battle.ruleset.referee.is_harmless, battle.do(go("a1", at(5)))

        assert harmless(events, ())
        assert harmless(events, [Throw("0/a/leaders/1", 1, (1,))])
        assert not harmless(events, [Throw("1/a/reaction test/1", 8, (3,))])

    def test_turning_over_a_marker_is_not(self):
        roles = {RED: {"defends": True}}
        battle = Battle(
            [rank("a", 0, TANK)],
            [rank("x", 50, TANK)],
            roles=roles,
            deploy=False,
            first=None,
            terrain=[cover(48)],
        )
        battle.do(orders.Resolve())
        battle.do(orders.Deploy("x", at(50), hidden=True))
        while battle.pending.side == RED:
            battle.do(orders.Ready())
        (letter,) = battle.state.markers

        rule(battle, f"marker:{letter}", at=[61, 30])
        assert battle["x1"].at == (61, 30)
        assert told(battle, BLUE) == [
            f'Marker {letter}. Position: 61" from the west edge, 30" from the north.'
        ]
        rule(battle, f"marker:{letter}", turned=True)

        assert battle["x"].known
        assert not battle.ruleset.referee.is_harmless(battle.last[1:], ())


@pytest.mark.rule("CA-33")
class TestRulings:
    def test_markers_are_set_and_told_in_words(self):
        battle = Battle([rank("a", 0, TANK)], [rank("x", 20, TANK)])

        rule(battle, "unit:x", confidence="shaken", under_fire=True)
        assert (battle["x"].confidence, battle["x"].under_fire) == ("shaken", True)
        assert told(battle) == ["X. Confidence: Shaken. Under fire: Yes."]

        rule(battle, "element:x1", damaged=True, dug_in=True, at=[40, 5.5], facing=45)
        piece = battle["x1"]
        assert (piece.damaged, piece.dug_in, piece.at, piece.facing) == (True, True, (40, 5.5), 45)

    def test_a_wreck_lets_its_passengers_out_and_can_be_restored(self):
        riders = unit("x", (APC, at(20)), (RIFLES, None))
        battle = Battle([rank("a", 0, TANK)], [riders])

        rule(battle, "element:x1", fate="knocked out")
        assert (battle["x1"].fate, battle["x2"].exposed) == (Fate.KNOCKED_OUT, True)
        rule(battle, "element:x1", fate="survived")

        assert (battle["x1"].mobile, battle["x1"].casualty) == (True, False)

    def test_knocking_out_the_mover_ends_its_move_and_its_activation(self):
        battle = Battle([rank("a", 0, TANK), rank("b", -2, TANK)], [rank("x", 25, TANK)])
        battle.do(go("a1", at(12)))
        assert battle.pending.kind == "opportunity fire"

        rule(battle, "element:a1", fate="destroyed")

        assert (battle.pending.side, battle.pending.kind) == (RED, "activation")

    def test_stores_are_told_to_their_own_side_and_reach_the_report(self):
        guns = unit("g", (HOWITZER, None), posting=Posting.OFF_TABLE, munitions={"HEF": 3})
        battle = Battle([rank("a", 0, TANK)], [rank("x", 20, TANK), guns])

        rule(battle, "stores:g", held__HEF=1)

        assert (told(battle, RED), told(battle, BLUE)) == (["Stores of G. HEF markers: 1."], [])
        battle._apply(battle.ruleset.referee.concede(battle.state, RED))
        assert (battle.report().winner, battle.report().units[-1].munitions_spent) == (
            BLUE,
            {"HEF": 2},
        )

    def test_an_objective_changes_hands_without_showing_its_value_to_others(self):
        mast = ObjectiveSetup(name="The mast", at=(36, 5))
        battle = Battle([rank("a", 0, TANK)], [rank("x", 20, TANK)], objectives=(mast,))

        rule(battle, "objective:0", holder=RED, value=77)

        assert [battle.view(side).objectives[0].value for side in BOTH] == [None, 77]
        assert "77" not in repr([battle.last[0].shown_to(frozenset({BLUE})), told(battle, BLUE)])

    def test_smoke_is_laid_and_lifted(self):
        battle = Battle([rank("a", 0, TANK)], [rank("x", 20, TANK)])

        rule(battle, "smoke:new", inches=6, at=[20, 21])
        assert [(cloud.at, cloud.inches) for cloud in battle.state.clouds] == [((20, 21), 6)]
        rule(battle, "smoke:0", inches=0)

        assert battle.state.clouds == ()

    @pytest.mark.parametrize(
        ("subject", "values", "message"),
        [
            ("element:x1", {"at": [73, 5]}, 'off the table, which is 72"'),
            ("element:x1", {"at": [float("nan"), 5]}, "two distances in inches"),
            ("element:x1", {"facing": 1.5}, "a whole number from 0 to 360"),
            ("element:x1", {"damaged": 1}, "one of these: No, Yes"),
            ("unit:a", {"activated": False}, "in the middle of its activation"),
        ],
    )
    def test_what_cannot_be_is_refused(self, subject, values, message):
        battle = Battle([rank("a", 0, TANK)], [rank("x", 20, TANK)])

        with pytest.raises(Refused) as stop:
            rule(battle, subject, **values)

        assert message in stop.value.refusal.message
