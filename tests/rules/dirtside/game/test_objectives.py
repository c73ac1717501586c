"""Objective markers: drawing, placing and taking them, and how they decide the battle."""

from collections import Counter

import pytest

from rules.dirtside.equipment import Mobility
from rules.dirtside.orders import (
    Concede,
    DeclareEnd,
    PlaceObjective,
    Resolve,
    StopForTurn,
    Unload,
)
from rules.engine.battlefield import Terrain
from rules.engine.setup import ObjectiveSetup, Posting, SetupError
from rules.engine.troops import Confidence
from tests.rules.dirtside.drill import (
    DEFENCE,
    HULL,
    KILL,
    RIFLES,
    TANK,
    VTOL,
    Drill,
    fire,
    over,
    to,
    vehicle,
)
from tests.support.skirmish import BLUE, RED, unit

ONLOOKER = "spectator"


def opening(blue, red, *, defends=False):
    roles = {BLUE: {"objectives": blue}, RED: {"objectives": red, "defends": defends}}
    game = Drill([], roles=roles, deploy=False)
    game.do(Resolve())
    return game


def place(game, *spots):
    for spot in spots:
        game.do(PlaceObjective(spot))
    return game


def marked(*markers):
    """Each marker is (position, value); a value of none is drawn in secret."""
    return tuple(ObjectiveSetup(name=f"O{n}", at=at, value=v) for n, (at, v) in enumerate(markers))


def holders(game):
    return [each.holder for each in game.state.objectives]


def values(game, *viewers):
    return [each.value for each in game.view(*viewers).objectives]


@pytest.mark.rule("DS-4.1")
class TestMarkers:
    def test_the_sheet_has_seven_ones_four_twos_and_three_threes(self):
        assert Counter(values(opening(7, 7), BLUE, RED)) == {1: 7, 2: 4, 3: 3}

    def test_a_scenario_cannot_draw_more_than_the_sheet_has(self):
        with pytest.raises(SetupError, match="15 objective markers"):
            opening(8, 7)

    def test_only_the_drawer_sees_a_value(self):
        game = place(opening(1, 1), (30, 10), (40, 30))
        assert values(game, BLUE) == [1, None]
        assert values(game, RED) == [None, 1]
        assert values(game, ONLOOKER) == [None, None]
        assert not any("worth" in text for text in game.overheard())

    def test_the_drawer_chooses_which_value_goes_where_and_the_enemy_cannot_tell(self):
        games = [opening(8, 0), opening(8, 0)]
        for game, value in zip(games, (1, 2), strict=True):
            game.do(PlaceObjective((5, 5), value))
            assert [o.value for o in game.view(BLUE).objectives if o.at] == [value]
        assert games[0].view(RED) == games[1].view(RED)
        assert games[0].refuses(PlaceObjective((5, 15), 3)) == ("no_such_marker", "DS-4.1")

    def test_the_taker_reads_the_value_and_nobody_else_does(self):
        game = Drill([unit("a", (HULL, (10, 20)))], objectives=marked(((15, 20), None)))
        game.begin("a").do(to("a1", (15, 20)))
        assert [values(game, who) for who in (BLUE, RED, ONLOOKER)] == [[1], [None], [None]]
        assert "O0 is worth 1, as only Blue can see." in game.told(BLUE)
        for told in (game.told(RED), game.overheard()):
            assert "A takes O0." in told
            assert not any("worth" in text for text in told)

    @pytest.mark.parametrize(("y", "holder"), [(20, BLUE), (21, BLUE), (21.1, None)])
    def test_passing_within_an_inch_takes_it_and_it_stays_taken(self, y, holder):
        game = Drill([unit("a", (HULL, (10, 20)))], objectives=marked(((15.5, y), 2)))
        game.begin("a").do(to("a1", (22, 20)))
        game.next_turn()
        assert holders(game) == [holder]

    @pytest.mark.parametrize(("x", "holder"), [(16, None), (16.1, BLUE)])
    def test_an_enemy_within_an_inch_denies_it(self, x, holder):
        blue, red = [unit("a", (HULL, (10, 20)))], [unit("x", (HULL, (x, 20)))]
        game = Drill(blue, red, objectives=marked(((15, 20), 2)))
        game.begin("a").do(to("a1", (14.5, 20)))
        game.end()
        assert holders(game) == [holder]

    def test_killing_the_occupant_frees_it(self):
        blue, red = [unit("a", (TANK, (10, 20)))], [unit("x", (HULL, (16, 20)))]
        game = Drill(blue, red, objectives=marked(((15, 20), 2)))
        game.begin("a").do(to("a1", (14.5, 20)))
        game.do(fire("a1", "x1"), *KILL)
        game.end()
        assert holders(game) == [BLUE]

    def test_it_can_be_retaken(self):
        blue, red = [unit("a", (HULL, (10, 20)))], [unit("x", (HULL, (15, 30)))]
        game = Drill(blue, red, objectives=marked(((15, 20), None)))
        game.begin("a").do(to("a1", (20, 20)))
        game.end()
        game.begin("x").do(to("x1", (15, 20)))
        assert holders(game) == [RED]
        assert values(game, BLUE) == values(game, RED) == [1]

    def test_an_aircraft_takes_none(self):
        game = Drill([unit("a", (VTOL, (10, 20)))], objectives=marked(((15, 20), 2)))
        game.begin("a").do(to("a1", (15, 20)))
        game.end()
        assert holders(game) == [None]

    def test_troops_dropped_on_it_take_it(self):
        lift = unit("a", (vehicle(Mobility.VTOL, armour=1, infantry=1), (10, 20)), (RIFLES, None))
        game = Drill([lift], objectives=marked(((15, 20), 2)))
        game.begin("a").do(to("a1", (15.5, 20)))
        assert holders(game) == [None]
        game.do(Unload(("a2",)))
        assert holders(game) == [BLUE]

    def test_a_declared_table_asks_which_were_reached(self):
        markers = marked(((15, 20), 2), ((30, 20), 1))
        game = Drill([unit("a", (HULL, (0, 0)))], objectives=markers, declared=True).begin("a")
        move = over("a1", (Terrain.OPEN, 5))
        question = game.asks(move)
        assert [option.label for option in question.field.options] == ["O0", "O1"]
        game.do(move, answers={question.key: ["O1"]})
        game.end()
        assert holders(game) == [None, BLUE]


@pytest.mark.rule("DS-4.2")
class TestAnEncounter:
    def test_each_side_places_its_own_and_all_start_unheld(self):
        game = place(opening(2, 2), (10, 10), (30, 10))
        assert game.asking == (RED, "objectives")
        place(game, (60, 10), (40, 10))
        assert holders(game) == [None] * 4
        assert game.pending.kind == "deployment"

    def test_markers_are_six_inches_apart(self):
        game = place(opening(3, 0), (10, 10))
        for spot in ((10, 15.9), (10, 10)):
            assert game.refuses(PlaceObjective(spot)) == ("too_close", "DS-4.2")
        assert place(game, (10, 16)).state.objectives[1].at == (10, 16)

    def test_rivals_may_stack_one_each(self):
        game = place(opening(1, 3), (36, 10))
        assert game.refuses(PlaceObjective((37, 10))) == ("too_close", "DS-4.2")
        place(game, (36, 10))
        assert game.refuses(PlaceObjective((36, 10))) == ("too_close", "DS-4.2")

    @pytest.mark.rule("DS-4.1")
    @pytest.mark.parametrize(("markers", "forward"), [(3, 2), (4, 2), (5, 3), (6, 3)])
    def test_half_rounded_down_go_in_the_rear_third(self, markers, forward):
        game = place(opening(markers, 0), *[(24.1, 6 * n) for n in range(forward)])
        assert game.refuses(PlaceObjective((24.1, 40))) == ("wrong_third", "DS-4.2")
        place(game, (23.9, 40))

    def test_none_goes_in_the_enemys_rear_or_off_the_table(self):
        game = opening(3, 0)
        assert game.refuses(PlaceObjective((48.1, 10))) == ("wrong_third", "DS-4.2")
        assert game.refuses(PlaceObjective((10, 49))) == ("off_the_table", "DS-4.1")

    def sweep(self, start, *markers):
        """Blue drives 12" east along y = 20, and is next to choose."""
        game = Drill([unit("a", (HULL, (start, 20)))], objectives=marked(*markers))
        game.begin("a").do(to("a1", (start + 12, 20)))
        game.next_turn()
        return game

    def test_more_than_half_with_one_in_the_enemy_rear_may_end_it(self):
        game = self.sweep(40, ((42, 20), 1), ((50, 20), 2), ((10, 10), None))
        game.do(DeclareEnd())
        assert (game.state.ending.winner, game.pending) == (BLUE, None)
        assert values(game, ONLOOKER) == [1, 2, 1]
        assert "worth 3 against 0" in game.overheard()[-1]

    def test_exactly_half_is_not_enough(self):
        game = self.sweep(40, ((50, 20), 3), ((10, 10), 1))
        assert game.refuses(DeclareEnd()) == ("too_few_objectives", "DS-4.2")

    def test_all_of_them_are_not_enough_with_none_in_the_enemy_rear(self):
        game = self.sweep(36, ((40, 20), 1), ((47.9, 20), 1))
        assert game.refuses(DeclareEnd()) == ("too_few_objectives", "DS-4.2")

    def test_a_marker_that_its_placer_counts_as_rear_is_rear_to_the_enemy_too(self):
        place(opening(0, 2), (36, 10), (48, 20))  # the second must be in Red's rear
        game = self.sweep(40, ((48, 20), 1))
        game.do(DeclareEnd())
        assert game.state.ending.winner == BLUE

    @pytest.mark.parametrize(("reds", "winner"), [(1, BLUE), (2, None), (3, RED)])
    def test_values_decide_whoever_declares(self, reds, winner):
        markers = marked(((42, 20), 1), ((50, 20), 1), ((60, 5), reds))
        blue, red = [unit("a", (HULL, (40, 20)))], [unit("x", (HULL, (65, 5)))]
        game = Drill(blue, red, objectives=markers)
        game.begin("a").do(to("a1", (52, 20)))
        assert game.refuses(DeclareEnd())[0] == "not_now"
        game.end()
        game.begin("x").do(to("x1", (60, 5)))
        game.end()
        game.do(DeclareEnd())
        assert game.state.ending.winner == winner

    def test_the_turn_limit_ends_it_on_values(self):
        game = Drill([unit("a", (HULL, (10, 20)))], objectives=marked(((12, 20), 1)), turn_limit=1)
        game.begin("a").do(to("a1", (12, 20)))
        game.end()
        game.do(StopForTurn())
        game.do(StopForTurn())
        assert (game.state.ending.winner, game.state.turn) == (BLUE, 1)

    def test_conceding_loses_whatever_is_held(self):
        game = self.sweep(40, ((50, 20), 3))
        game.do(Concede())
        assert game.overheard()[-1] == "Victory for Red. Blue conceded."

    @pytest.mark.parametrize(
        ("other", "winner"),
        [({"confidence": Confidence.ROUTED}, BLUE), ({"posting": Posting.RESERVE}, None)],
    )
    def test_a_side_with_no_unrouted_unit_left_or_due_loses(self, other, winner):
        blue = [unit("a", (TANK, (10, 20))), unit("b", (HULL, (5, 5)))]
        red = [unit("x", (HULL, (40, 20))), unit("y", (HULL, (60, 5)), **other)]
        game = Drill(blue, red, idlers=False)
        game.shoot("a1", "x1", *KILL)
        assert (game.state.ending and game.state.ending.winner) == winner


@pytest.mark.rule("DS-4.3")
class TestAttackAndDefence:
    def test_the_defender_places_holds_and_knows_them_all(self):
        game = opening(0, 3, defends=True)
        assert game.asking == (RED, "objectives")
        place(game, (60, 10), (36, 10), (10, 10))
        assert holders(game) == [RED] * 3
        assert (values(game, RED), values(game, BLUE)) == ([1] * 3, [None] * 3)

    def test_one_goes_in_the_defenders_rear(self):
        game = place(opening(0, 3, defends=True), (36, 10), (36, 20))
        assert game.refuses(PlaceObjective((36, 30))) == ("wrong_third", "DS-4.3")

    def test_half_rounded_down_go_in_the_middle(self):
        game = place(opening(0, 5, defends=True), (60, 10), (60, 20), (60, 30))
        assert game.refuses(PlaceObjective((60, 40))) == ("wrong_third", "DS-4.3")
        assert place(game, (36, 10), (36, 20)).pending.kind == "deployment"

    def test_the_attacker_may_end_it_at_any_time_even_to_lose(self):
        game = Drill([], roles=DEFENCE, objectives=marked(((60, 10), 2)))
        game.do(DeclareEnd())
        assert game.state.ending.winner == RED

    def test_the_attacker_wins_by_value_and_needs_nothing_in_the_rear(self):
        markers = marked(((30, 20), 3), ((60, 10), 1), ((60, 30), 1))
        game = Drill([unit("a", (HULL, (25, 20)))], roles=DEFENCE, objectives=markers)
        game.begin("a").do(to("a1", (30, 20)))
        game.next_turn()
        game.do(DeclareEnd())
        assert game.state.ending.winner == BLUE

    def test_the_defender_may_not_end_it(self):
        game = Drill([], roles=DEFENCE, objectives=marked(((10, 10), 2)))
        game.do(StopForTurn())
        assert game.refuses(DeclareEnd()) == ("defender", "DS-4.3")
