"""The command unit: rallying, and what its loss does."""

import pytest

from rules.dirtside.orders import Activate, Assault, Rally, StopForTurn
from rules.engine.battlefield import Terrain
from rules.engine.dice import Die
from rules.engine.setup import Posting
from rules.engine.troops import Confidence, Quality
from tests.rules.dirtside.drill import (
    DAMAGE,
    HULL,
    IMMOBILISE,
    KILL,
    MISS,
    RIFLES,
    TANK,
    Drill,
    abreast,
    fire,
    over,
    to,
)
from tests.support.skirmish import BLUE, RED, unit

CO, ST, SH, BR, RO = reversed(Confidence)


def headquarters(*others, declared=False, **details):
    marker = {"quality": Quality.VETERAN, "leadership": 1, **details}
    return Drill([unit("hq", (HULL, (1, 1)), command=True, **marker), *others], declared=declared)


def shaky(key="a", confidence=BR, **details):
    return unit(key, (HULL, (70, 5)), confidence=confidence, **details)


def in_the_sights(*others, size=1):
    """Blue's tank faces Red's command unit, whose command element is HQ1."""
    red = [unit("hq", *abreast(HULL, size, 40), command=True), *others]
    return Drill([unit("a", (TANK, (10, 20)))], red)


@pytest.mark.rule("DS-5.12")
class TestRallying:
    @pytest.mark.parametrize("declared", [False, True])
    @pytest.mark.parametrize(("score", "after"), [(8, SH), (4, SH), (3, BR), (1, BR)])
    def test_a_broken_regular_2_under_a_grade_1_commander(self, score, after, declared):
        game = headquarters(shaky(), declared=declared)
        game.do(Rally("a"), score)
        assert (game.rolled, game.units["a"].confidence) == ([Die.D8], after)

    @pytest.mark.parametrize(("score", "after"), [(7, BR), (6, RO)])
    def test_both_leaderships_count_and_even_a_routed_unit_may_rally(self, score, after):
        game = headquarters(
            shaky(confidence=RO, quality=Quality.VETERAN, leadership=3), leadership=3
        )
        game.do(Rally("a"), score)
        assert (game.rolled, game.units["a"].confidence) == ([Die.D10], after)

    def test_it_spends_the_rallied_units_activation_and_not_the_commanders(self):
        game = headquarters(shaky("a"), shaky("b"))
        game.do(Rally("a"), 1)
        assert game.asking == (RED, "activation")
        game.do(StopForTurn())
        assert game.refuses(Activate("a")) == game.refuses(Rally("a")) == ("activated", "DS-4.5")
        game.do(Rally("b"), 4)
        assert game.begin("hq").asking == (BLUE, "orders")

    def test_a_commander_that_has_been_activated_can_still_rally(self):
        game = headquarters(shaky())
        game.begin("hq").end()
        game.do(StopForTurn())
        game.do(Rally("a"), 4)
        assert "A rallies to Shaken." in game.overheard()

    def test_a_failed_attempt_is_not_headed_as_a_success(self):
        game = headquarters(shaky())
        game.do(Rally("a"), 1)
        assert "A is rallied" not in game.told()
        assert "A fails to rally, and stays Broken." in game.told()

    def test_nothing_rises_above_confident(self):
        assert headquarters(shaky(confidence=CO)).refuses(Rally("a")) == ("confident", "DS-5.12")

    def test_it_needs_a_command_unit_on_the_table(self):
        for game in (Drill([shaky()]), headquarters(shaky(), posting=Posting.RESERVE)):
            assert game.refuses(Rally("a")) == ("no_command", "DS-5.12")


@pytest.mark.rule("DS-5.11")
class TestLossOfCommand:
    def test_every_unit_of_that_side_drops_a_level_without_a_test(self):
        levels = dict(zip("vwxyz", (CO, ST, SH, BR, RO), strict=True))
        game = in_the_sights(*(shaky(key, level) for key, level in levels.items()))
        game.shoot("a1", "hq1", *KILL)
        assert [game.units[key].confidence for key in "vwxyza"] == [ST, SH, BR, RO, RO, CO]
        assert "V drops to Steady: command is lost." in game.overheard()

    def test_the_command_element_alone_is_enough(self):
        game = in_the_sights(size=3)
        game.shoot("a1", "hq1", *KILL, 8, 4)
        assert [game.units[key].confidence for key in ("hq", "east")] == [ST, ST]

    @pytest.mark.parametrize(
        ("target", "dice"), [("hq2", (*KILL, 8)), ("hq1", (*DAMAGE, 8)), ("hq1", IMMOBILISE)]
    )
    def test_losing_an_escort_or_taking_damage_is_not(self, target, dice):
        game = in_the_sights(size=3)
        game.shoot("a1", target, *dice)
        assert game.units["east"].confidence is CO

    def test_a_command_element_that_surrenders_is_lost(self):
        game = headquarters(confidence=RO, damage=("immobilised",))
        game.begin("hq").end()
        assert game.units["west"].confidence is ST

    def test_a_unit_in_reserve_drops_too_unseen_by_the_enemy(self):
        game = in_the_sights(shaky("x", CO, posting=Posting.RESERVE))
        game.shoot("a1", "hq1", *KILL)
        assert game.units["x"].confidence is ST
        assert not any(text.startswith("X ") for text in game.told(BLUE))

    def test_no_unit_starts_to_advance_that_turn_though_it_may_fire_or_retire(self):
        game = in_the_sights(unit("x", (TANK, (50, 30))))
        game.shoot("a1", "hq1", *KILL)
        assert game.begin("x").refuses(to("x1", (45, 30))) == ("command_lost", "DS-5.11")
        game.do(fire("x1", "a1"), *MISS)
        game.do(to("x1", (55, 30)))
        assert game.elements["x1"].at == (55, 30)

    def test_nor_does_it_assault(self):
        game = in_the_sights(unit("x", (RIFLES, (12, 24))))
        game.shoot("a1", "hq1", *KILL)
        assert game.begin("x").refuses(Assault("a")) == ("command_lost", "DS-5.11")

    def test_a_unit_that_advanced_when_last_activated_may_go_on(self):
        game = in_the_sights(unit("x", (HULL, (50, 30))))
        game.begin("a").end()
        game.begin("x").do(to("x1", (45, 30)))
        game.next_turn()
        game.shoot("a1", "hq1", *KILL)
        game.begin("x").do(to("x1", (40, 30)))
        assert game.elements["x1"].at == (40, 30)

    def test_next_turn_units_advance_again_but_none_is_ever_rallied(self):
        game = in_the_sights(unit("x", (HULL, (50, 30))))
        game.shoot("a1", "hq1", *KILL)
        game.next_turn()
        game.begin("a").end()
        assert game.refuses(Rally("x")) == ("no_command", "DS-5.12")
        game.begin("x").do(to("x1", (45, 30)))
        assert (game.elements["x1"].at, game.units["x"].confidence) == ((45, 30), ST)

    def test_a_declared_table_asks_whether_the_unit_was_advancing(self):
        red = [unit("hq", (HULL, (0, 0)), command=True), unit("x", (HULL, (0, 0)))]
        game = Drill(
            [unit("a", (TANK, (0, 0)))], red, declared=True, options={"fires": False}
        ).begin("a")
        facts = {"range:a:hq": 60, "aspect:hq:a": "front, in the open"}
        game.do(fire("a1", "hq1"), *KILL, answers=facts)
        game.end()
        move = over("x1", (Terrain.OPEN, 5))
        standing = {"advanced:x": False, "advance:x": True}
        assert game.begin("x").refuses(move, answers=standing) == ("command_lost", "DS-5.11")
        game.do(move, answers={"advanced:x": True})
        assert game.elements["x1"].moves == 1
