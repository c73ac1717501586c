"""Unit integrity, splitting a unit, and regrouping."""

import pytest

from rules.dirtside.orders import Activate, Assault, Regroup, Split, StopForTurn
from rules.engine.battlefield import Terrain
from rules.engine.troops import Confidence, Quality
from tests.rules.dirtside.drill import (
    APC,
    HULL,
    IMMOBILISE,
    KILL,
    MISS,
    OBSERVERS,
    RIFLES,
    SPARE_TEAM,
    TANK,
    VTOL,
    Drill,
    abreast,
    fire,
    over,
    to,
    together,
    vehicle,
)
from tests.support.skirmish import BLUE, RED, unit

CO, ST, SH, BR, RO = reversed(Confidence)
GREEN, REGULAR, VETERAN = Quality
DISORGANISED = ("disorganised", "DS-5.8")


def marker(game, key):
    found = game.units[key]
    return found.confidence, found.quality, found.leadership


@pytest.mark.rule("DS-5.8")
class TestIntegrity:
    @pytest.mark.parametrize(
        ("first", "second", "limit"),
        [(HULL, HULL, 3), (VTOL, VTOL, 3), (RIFLES, RIFLES, 2), (APC, RIFLES, 10)],
        ids=["vehicles", "VTOLs", "infantry", "a carrier and its troops"],
    )
    def test_past_the_limit_a_unit_cannot_move_off(self, first, second, limit):
        def spaced(gap):
            return Drill([unit("a", (first, (10, 20)), (second, (10, 20 + gap)))]).begin("a")

        game = spaced(limit)
        game.do(together(a1=(12, 20), a2=(12, 20 + limit)))
        assert game.elements["a1"].at == (12, 20)
        assert spaced(limit + 0.1).refuses(together(a1=(12, 20), a2=(12, 20.1 + limit))) == (
            DISORGANISED
        )

    def test_a_chain_is_enough_but_two_pairs_are_not(self):
        chain = Drill([unit("a", *abreast(HULL, 4, 10, gap=3))]).begin("a")
        chain.do(to("a1", (11, 20)))
        pairs = Drill([unit("a", *abreast(HULL, 2, 10), *abreast(HULL, 2, 10, y=30))]).begin("a")
        assert pairs.refuses(to("a1", (11, 20))) == DISORGANISED

    def test_a_carrier_does_not_link_teams_that_are_apart(self):
        game = Drill([unit("a", (APC, (10, 22)), *abreast(RIFLES, 2, 10, gap=4))]).begin("a")
        assert game.refuses(to("a1", (11, 22))) == DISORGANISED

    def test_elements_may_move_one_at_a_time(self):
        game = Drill([unit("a", *abreast(HULL, 2, 10))]).begin("a")
        game.do(to("a1", (22, 20)))
        game.do(to("a2", (22, 22)))
        assert game.elements["a2"].at == (22, 22)

    def test_a_disorganised_unit_may_make_any_move_that_restores_it(self):
        game = Drill([unit("a", *abreast(HULL, 2, 10, gap=6))]).begin("a")
        game.do(together(a1=(20, 21), a2=(20, 24)))
        assert game.elements["a1"].at == (20, 21)

    def test_it_may_not_drive_on_while_closing_by_a_token_amount(self):
        game = Drill([unit("a", *abreast(HULL, 2, 10, gap=6))]).begin("a")
        assert game.refuses(together(a1=(21, 20), a2=(21, 25.9))) == DISORGANISED

    def test_if_it_cannot_close_up_in_one_move_it_goes_as_far_as_it_can(self):
        game = Drill([unit("a", *abreast(HULL, 2, 10, y=2, gap=40))]).begin("a")
        game.do(together(a1=(10, 14), a2=(10, 30)))
        assert game.elements["a1"].at == (10, 14)

    def test_it_may_still_fire(self):
        game = Drill([unit("a", *abreast(TANK, 2, 10, gap=6))], [unit("x", (HULL, (40, 20)))])
        game.shoot("a1", "x1", *MISS)
        assert game.units["a"].activated

    def test_a_charge_is_a_move_too(self):
        blue, red = [unit("a", *abreast(RIFLES, 2, 10, gap=9))], [unit("x", (OBSERVERS, (15, 20)))]
        game = Drill(blue, red).begin("a")
        game.do(Assault("x"), 8)
        assert game.refuses(to("a1", (14, 20)), 8) == DISORGANISED

    @pytest.mark.parametrize("dice", [(*KILL, 8), IMMOBILISE], ids=["wreck", "immobilised"])
    def test_the_fallen_are_left_behind(self, dice):
        game = Drill([unit("a", (TANK, (10, 20)))], [unit("x", *abreast(HULL, 3, 40))])
        game.shoot("a1", "x3", *dice)
        game.begin("x").do(together(x1=(50, 20), x2=(50, 22)), *dice[3:])
        game.next_turn()
        game.begin("a").end()
        game.begin("x").do(together(x1=(60, 20), x2=(60, 22)))
        assert game.elements["x1"].at == (60, 20)

    def test_but_the_rest_must_close_the_gap(self):
        game = Drill([unit("a", (TANK, (10, 20)))], [unit("x", *abreast(HULL, 3, 40, gap=3))])
        game.shoot("a1", "x2", *IMMOBILISE)
        assert game.begin("x").refuses(together(x1=(45, 20), x3=(45, 26))) == DISORGANISED

    def test_a_declared_table_asks_once_an_activation(self):
        game = Drill([unit("a", *abreast(HULL, 2, 0))], declared=True).begin("a")
        move = over("a1", (Terrain.OPEN, 5))
        apart = {"integrity:a": False, "closing:a": False}
        assert game.refuses(move, answers=apart) == DISORGANISED
        game.do(move, answers={"integrity:a": True})
        game.do(over("a2", (Terrain.OPEN, 5)))
        assert game.elements["a2"].moves == 1


@pytest.mark.rule("DS-5.8")
class TestSplitting:
    def mechanised(self, **details):
        platoon = unit("x", (APC, (40, 24)), *abreast(RIFLES, 2, 40), **details)
        return Drill([unit("a", (TANK, (10, 20)))], [platoon])

    def split(self, game):
        game.begin("x").do(Split())
        return game.elements["x2"].unit

    def test_the_infantry_become_a_unit_with_copies_of_the_markers(self):
        game = self.mechanised(confidence=ST, quality=VETERAN, leadership=3)
        game.shoot("a1", "x2", *SPARE_TEAM)
        infantry = self.split(game)
        assert infantry != "x"
        assert marker(game, infantry) == marker(game, "x") == (ST, VETERAN, 3)
        assert game.view(BLUE).units[infantry].under_fire

    def test_each_part_then_goes_its_own_way_in_its_own_activation(self):
        game = self.mechanised()
        game.begin("a").end()
        infantry = self.split(game)
        assert game.refuses(to("x2", (38, 20))) == ("not_in_unit", "DS-4.6")
        game.do(to("x1", (52, 24)))
        game.end()
        game.do(StopForTurn())
        game.begin(infantry).do(together(x2=(38, 20), x3=(38, 22)))
        assert game.overheard()[-1] == 'X (infantry) moves 2" (200 m).'

    def test_mounted_troops_cannot_split(self):
        game = Drill([unit("a", (APC, (10, 20)), (RIFLES, None))]).begin("a")
        assert game.refuses(Split()) == ("cannot_split", "DS-5.8")

    @pytest.mark.parametrize("infantry_joins", [True, False])
    def test_they_rejoin_at_the_lower_confidence(self, infantry_joins):
        game = self.mechanised()
        game.begin("a").end()
        infantry = self.split(game)
        game.next_turn()
        game.shoot("a1", "x3", ("yellow 3", "yellow 3"), 1)
        assert (marker(game, "x")[0], marker(game, infantry)[0]) == (CO, SH)
        mover, joined = (infantry, "x") if infantry_joins else ("x", infantry)
        game.begin(mover).do(Regroup(joined))
        assert marker(game, "x") == (SH, REGULAR, 2)
        assert [element.key for element in game.state.members("x")] == ["x1", "x2"]


@pytest.mark.rule("DS-5.9")
class TestRegrouping:
    def remnants(self, mover=(2, CO, REGULAR, 2), joined=(2, CO, REGULAR, 2), gap=3, **terms):
        """Each is (elements, confidence, quality, leadership). A is active, `gap` from B."""
        units = [
            unit(key, *abreast(TANK, size, x), confidence=level, quality=quality, leadership=grade)
            for key, x, (size, level, quality, grade) in (("a", 10, mover), ("b", 10 + gap, joined))
        ]
        return Drill(units, **terms).begin("a")

    def regrouped(self, mover, joined):
        game = self.remnants(mover, joined)
        game.do(Regroup("b"))
        return marker(game, game.elements["a1"].unit)

    def test_three_steady_regulars_join_two_broken_veterans(self):
        game = self.remnants((3, ST, REGULAR, 3), (2, BR, VETERAN, 2), gap=8)
        game.do(together(a1=(15, 20), a2=(15, 22), a3=(15, 24)))
        game.do(Regroup("b"))
        assert (marker(game, "b"), len(game.state.members("b"))) == ((SH, REGULAR, 2), 5)
        assert "A joins B, which is now Shaken regular 2." in game.overheard()

    @pytest.mark.parametrize(
        ("first", "second", "mean"), [(CO, ST, CO), (CO, BR, ST), (CO, RO, SH), (SH, BR, SH)]
    )
    def test_the_mean_confidence_rounds_up(self, first, second, mean):
        assert self.regrouped((2, first, REGULAR, 2), (2, second, REGULAR, 2))[0] is mean

    @pytest.mark.parametrize(("size", "quality"), [(1, GREEN), (2, GREEN), (3, VETERAN)])
    def test_the_larger_gives_the_quality_and_at_equal_size_the_joined_unit(self, size, quality):
        assert self.regrouped((size, CO, VETERAN, 1), (2, CO, GREEN, 3)) == (CO, quality, 1)

    @pytest.mark.rule("DS-5.7")
    def test_the_better_leader_leads(self):
        game = self.remnants((2, CO, REGULAR, 1))
        game.do(Regroup("b"))
        assert game.view(BLUE).leader("b") == "a1"

    def test_it_spends_both_activations_and_next_turn_they_act_as_one(self):
        game = self.remnants()
        game.do(Regroup("b"))
        assert game.asking == (RED, "activation")
        game.do(StopForTurn())
        assert game.refuses(Activate("b")) == ("activated", "DS-4.5")
        game.next_turn()
        assert game.refuses(Activate("a"))[0] == "no_such_unit"
        game.begin("b").do(together(a1=(11, 20), b1=(14, 20)))

    def test_it_needs_integrity_distance(self):
        assert self.remnants(gap=3.1).refuses(Regroup("b")) == ("too_far", "DS-5.9")

    def test_the_joined_unit_must_not_have_been_activated(self):
        game = self.remnants()
        assert game.refuses(Regroup("a"))[1] == "DS-5.9"
        game.end()
        game.do(StopForTurn())
        assert game.begin("b").refuses(Regroup("a")) == ("activated", "DS-5.9")

    def test_the_mover_takes_no_combat_action(self):
        game = self.remnants(red=[unit("x", (HULL, (40, 20)))])
        game.do(fire("a1", "x1"), *MISS)
        assert game.refuses(Regroup("b")) == ("has_acted", "DS-5.9")

    @pytest.mark.rule("DS-4.7")
    def test_a_cybertank_stays_a_unit_by_itself(self):
        blue = [unit("a", (HULL, (10, 20))), unit("b", (vehicle(cybertank=True), (12, 20)))]
        assert Drill(blue).begin("a").refuses(Regroup("b")) == ("cannot_regroup", "DS-5.9")

    def test_a_declared_table_asks_for_the_distance(self):
        game = self.remnants(declared=True)
        assert game.refuses(Regroup("b"), answers={"within 3:a:b": False}) == ("too_far", "DS-5.9")
        game.do(Regroup("b"), answers={"within 3:a:b": True})
        assert len(game.state.members("b")) == 4
