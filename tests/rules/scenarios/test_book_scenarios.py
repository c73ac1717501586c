"""The rulebook's scenarios: their terms clause by clause, and their endings through real orders."""

from collections import Counter

import pytest
import shapely

from rules.dirtside import orders
from rules.dirtside.design.spec import Team, Vehicle
from rules.dirtside.equipment import Grade, Mobility, Speciality, Troops
from rules.dirtside.events.preparation import ReinforcementRolled
from rules.dirtside.pieces import Place
from rules.engine.battlefield import Edge, Terrain
from rules.engine.report import Fate
from rules.engine.setup import ObjectiveSetup, Posting
from rules.engine.troops import Confidence
from rules.scenarios import scenario_named
from tests.rules.dirtside.drill import (
    HULL,
    IMMOBILISE,
    KILL,
    RIFLES,
    TANK,
    abreast,
    to,
    together,
)
from tests.rules.scenarios.book import (
    RESERVE,
    Book,
    designs,
    drive_off,
    on_the_terms_of,
    points,
    shapes,
    split,
    wait_until,
)
from tests.support.skirmish import BLUE, RED, ScriptedDice, unit


@pytest.mark.rule("DS-12.1", "DS-12.2", "DS-12.3", "DS-12.4", "DS-12.5")
@pytest.mark.parametrize(
    "key",
    [
        "border-raid",
        "spaceport-defence",
        "hold-the-bridge",
        "hold-the-bridge-retreat",
        "hill-301",
        "convoy",
    ],
)
def test_the_books_scenarios_end_after_turn_12(key):
    assert scenario_named(key).scenario.turn_limit == 12


@pytest.mark.rule("DS-12.1")
class TestBorderRaid:
    def raid(self):
        raiders = [unit(key, (HULL, (6, y))) for key, y in (("a", 10), ("b", 20), ("c", 30))]
        post = ObjectiveSetup(name="Post", at=(12, 10), value=3)
        garrison = [unit("g", (RIFLES, (70, 40)))]
        return on_the_terms_of("border-raid", raiders, garrison, objectives=(post,), idlers=False)

    def take_the_post(self, game):
        game.begin("a").do(to("a1", (12, 10)))
        game.end()
        game.do(orders.StopForTurn())

    def test_the_ground_is_broken(self):
        kinds = Counter(
            f.terrain for f in scenario_named("border-raid").scenario.battlefield.features
        )
        assert min(kinds[Terrain.HILL], kinds[Terrain.LIGHT_WOODS]) >= 3
        assert kinds[Terrain.ROUGH]

    def test_half_the_raiders_rounded_up_must_be_home_before_they_declare_the_end(self):
        game = self.raid()
        self.take_the_post(game)
        drive_off(game, "b", 0)
        assert game.refuses(orders.DeclareEnd()) == ("not_withdrawn", "DS-12.1")
        game.next_turn()
        drive_off(game, "c", 0)
        game.do(orders.StopForTurn())
        game.do(orders.DeclareEnd())
        assert game.report().winner == BLUE

    def test_raiders_still_there_after_turn_12_lose_whatever_they_hold(self):
        game = self.raid()
        self.take_the_post(game)
        wait_until(game, 13)
        assert (game.state.objectives[0].holder, game.report().winner) == (BLUE, RED)


@pytest.mark.rule("DS-12.2")
class TestSpaceportDefence:
    setup = scenario_named("spaceport-defence")

    def test_the_five_objectives_are_two_pads_administration_control_and_the_gate(self):
        names = [each.name for each in self.setup.scenario.objectives]
        assert names == ["Pad One", "Pad Two", "Flight control", "Administration", "Main gate"]
        assert {"Terminal", "Cargo sheds", "Startown"} <= set(shapes(self.setup))

    def test_the_guards_are_three_thinly_armed_platoons_air_defence_and_a_command(self):
        guards, _ = split(self.setup.sides[1])
        command, *platoons, air_defence = (designs(self.setup, each) for each in guards)
        assert (len(platoons), guards[0].command, command[0].command_centre) == (3, True, True)
        assert all(each.ads is not Grade.NONE for each in air_defence)
        for teams in platoons:
            assert {team.troops for team in teams} == {Troops.MILITIA}
            assert sum(team.speciality is Speciality.GMS for team in teams) == 1
            with_iavrs = [t for t in teams if t.speciality is Speciality.RIFLE and t.iavrs]
            assert 0 < len(with_iavrs) <= len(teams) / 2

    def test_the_relief_is_two_tank_troops_two_mechanised_platoons_and_missiles(self):
        _, relief = split(self.setup.sides[1])
        leaders = [self.setup.designs[each.elements[0].design].name for each in relief]
        assert Counter(leaders) == {
            "Medium Battle Tank": 2,
            "Infantry Carrier": 2,
            "Missile Carrier": 1,
        }

    def test_the_assault_is_powered_troops_light_armour_line_troops_and_fighters(self):
        units = [designs(self.setup, each) for each in self.setup.sides[0].units]
        assert [{team.troops for team in teams} for teams in units[:4]] == [{Troops.POWERED}] * 4
        assert {(v.size, v.mobility) for troop in units[4:6] for v in troop} == {
            (2, Mobility.FAST_GEV)
        }
        for platoon in units[6:8]:
            assert {each.infantry for each in platoon if isinstance(each, Vehicle)} == {1}
            assert {each.troops for each in platoon if isinstance(each, Team)} == {Troops.LINE}
        assert [{v.mobility for v in flight} for flight in units[8:]] == [{Mobility.AEROSPACE}]

    def opened(self):
        """The guards are spread down the middle, and the attackers all wait overhead."""
        game = Book("spaceport-defence")
        for key, y in zip(game.waiting(), (4, 12, 17, 25, 35), strict=True):
            game.do(orders.Deploy(key, (33, y)))
        for key in game.waiting():
            game.do(orders.KeepAloft(key))
        return game

    def test_the_guards_may_deploy_anywhere_as_there_is_no_rear_area(self):
        game = Book("spaceport-defence")
        game.do(orders.Deploy(game.key("Apron Platoon"), (10, 20)))
        assert all(each.at[0] < 24 for each in game.state.members(game.key("Apron Platoon")))

    def test_on_turn_1_the_attackers_land_and_drop(self):
        game = self.opened()
        game.do(orders.Resolve(), 1)
        game.do(orders.ChooseFirst("assault-group"))
        swift, meteor = game.key("Swift Troop"), game.key("Meteor Platoon")
        game.do(orders.Land((orders.Landing((swift,), (10, 33)),)))
        game.do(orders.StopForTurn())
        game.do(orders.Drop(meteor, (66, 16)), 6, 1, 1)
        assert game.state.turn == 1
        assert [len(game.state.exposed(key)) for key in (swift, meteor)] == [3, 4]

    @pytest.mark.parametrize(("score", "arrives"), [(5, False), (6, True)])
    def test_turn_1_adds_nothing_to_the_relief_roll(self, score, arrives):
        game = self.opened()
        game.do(orders.Resolve(), score)
        (rolled,) = game.happened(ReinforcementRolled)
        assert (game.state.turn, rolled.arrives) == (1, arrives)

    def test_the_relief_enters_by_the_edge_nearest_the_gate(self):
        field, gate = self.setup.scenario.battlefield, self.setup.scenario.objectives[-1].at
        assert min(Edge, key=lambda edge: field.from_edge(gate, edge)) is Edge.SOUTH
        game = self.opened()
        game.do(orders.Resolve(), 6)
        assert game.refuses(orders.Deploy(game.key("Ram Troop"), (69, 20)))[1] == "DS-4.4"
        game.do(orders.Deploy(game.key("Ram Troop"), (33, 45)))
        assert len(game.state.exposed(game.key("Ram Troop"))) == 3

    @pytest.mark.parametrize(
        ("gate_taken", "turn", "score", "arrives"),
        [(False, 2, 4, False), (False, 2, 5, True), (True, 2, 6, False), (True, 3, 6, True)],
    )
    def test_each_turn_elapsed_adds_1_and_losing_the_gate_takes_off_2(
        self, gate_taken, turn, score, arrives
    ):
        gate = ObjectiveSetup(name="Main gate", at=(20, 20))
        red = [unit("r", (TANK, None), **RESERVE)]
        game = on_the_terms_of(
            "spaceport-defence", [unit("a", (HULL, (15, 20)))], red, objectives=(gate,)
        )
        if gate_taken:
            game.begin("a").do(to("a1", (20, 20)))
        wait_until(game, turn)
        game.do(orders.Resolve(), score)
        assert game.happened(ReinforcementRolled)[0].arrives is arrives


def fight_for(key, prize):
    """Blue's hull is a move from the prize, and Red has a hull in reserve."""
    objective = ObjectiveSetup(name=prize, at=(62, 20), value=3)
    red = [unit("r", (HULL, None), **RESERVE)]
    return on_the_terms_of(key, [unit("a", (HULL, (56, 20)))], red, objectives=(objective,))


def pass_over_the_prize(game):
    game.begin("a").do(to("a1", (62, 20), (62, 14)))
    game.end()
    game.do(orders.StopForTurn())


@pytest.mark.rule("DS-12.3")
class TestHoldTheBridge:
    setup = scenario_named("hold-the-bridge")

    def test_the_one_objective_is_the_only_crossing(self):
        named, (bridge,) = shapes(self.setup), self.setup.scenario.objectives
        river, road = (shapely.LineString(named[n].points) for n in ("River Varne", "Coast Road"))
        assert river.intersection(road) == shapely.Point(bridge.at)
        kinds = Counter(f.terrain for f in self.setup.scenario.battlefield.features)
        assert (kinds[Terrain.FORD], kinds[Terrain.ROAD], kinds[Terrain.HIGHWAY]) == (0, 0, 1)

    def test_the_attackers_have_twice_the_points_and_the_relief_equals_the_defence(self):
        guard, relief = (points(self.setup, units) for units in split(self.setup.sides[1]))
        assert points(self.setup, self.setup.sides[0].units) == pytest.approx(2 * guard, rel=0.02)
        assert relief == pytest.approx(guard, rel=0.02)

    def test_the_attackers_may_drop(self):
        game = Book("hold-the-bridge")
        for key in game.waiting():
            game.do(orders.HoldBack(key))
        game.do(orders.KeepAloft(game.key("Hawk Platoon")))
        assert game.units[game.key("Hawk Platoon")].place is Place.ALOFT

    def test_the_relief_comes_on_turn_6_with_no_roll(self):
        game = fight_for("hold-the-bridge", "The bridge")
        wait_until(game, 5)
        assert game.units["r"].place is Place.RESERVE
        wait_until(game, 6)
        assert game.units["r"].place is Place.WAITING

    @pytest.mark.parametrize(("retaken", "winner"), [(False, BLUE), (True, RED)])
    def test_the_last_holder_wins_so_the_attacker_cannot_stop_while_ahead(self, retaken, winner):
        game = fight_for("hold-the-bridge", "The bridge")
        pass_over_the_prize(game)
        assert game.refuses(orders.DeclareEnd()) == ("last_holder", "DS-12.3")
        game.next_turn()
        game.begin("a").do(to("a1", (62, 3)))
        wait_until(game, 6)
        game.do(orders.Deploy("r", (68, 20)), 6, 1)
        game.do(orders.ChooseFirst(RED))
        if retaken:
            game.begin("r").do(to("r1", (62, 20)))
        wait_until(game, 13)
        assert (game.report().winner, game.report().turns) == (winner, 12)

    def test_in_the_variant_the_retreating_unit_enters_beyond_the_river(self):
        setup = scenario_named("hold-the-bridge-retreat")
        role = setup.scenario.roles[1]
        assert [each.posting for each in setup.units if each.escorted] == [Posting.RESERVE]
        assert (role.reinforcements.edge, role.escort.edge) == (Edge.WEST, Edge.EAST)
        assert setup.scenario.battlefield == self.setup.scenario.battlefield

    @pytest.mark.parametrize(("across", "winner"), [(1, BLUE), (2, RED)])
    def test_in_the_variant_the_defender_wins_by_getting_half_across(self, across, winner):
        red = [unit("r", *abreast(HULL, 4, 66), escorted=True), unit("g", (HULL, (66, 40)))]
        game = on_the_terms_of("hold-the-bridge-retreat", [], red)
        game.do(orders.StopForTurn())
        drive_off(game, "g", 72)
        game.activate("r")
        routes = (
            orders.Route(f"r{n + 1}", ((72, 20 + 2 * n),), leaves=True) for n in range(across)
        )
        game.do(orders.Move(tuple(routes)))
        wait_until(game, 13)
        assert game.report().winner == winner
        assert game.report().turns == (1 if winner == RED else 12)


@pytest.mark.rule("DS-12.4")
class TestHill301:
    setup = scenario_named("hill-301")

    def test_the_defenders_are_shaken_with_one_marker_for_their_battery(self):
        defenders, _ = split(self.setup.sides[1])
        assert {each.confidence for each in defenders} == {Confidence.SHAKEN}
        assert [sum(each.munitions.values()) for each in defenders if each.munitions] == [1]

    def test_they_dig_in_on_the_summit(self):
        game, (summit,) = Book("hill-301"), self.setup.scenario.objectives
        assert shapely.Polygon(shapes(self.setup)["Hill 301"].points).contains(
            shapely.Point(summit.at)
        )
        game.do(orders.Deploy(game.key("North Platoon"), summit.at, dug_in=True))
        assert {each.dug_in for each in game.state.members(game.key("North Platoon"))} == {True}

    def test_the_attackers_have_triple_the_points_three_quarters_of_them_infantry(self):
        attackers, (defenders, _) = self.setup.sides[0].units, split(self.setup.sides[1])
        total = points(self.setup, attackers)
        assert total == pytest.approx(3 * points(self.setup, defenders), rel=0.02)
        assert points(self.setup, attackers, Team) / total == pytest.approx(0.75, abs=0.01)

    @pytest.mark.parametrize(
        ("turn", "score", "arrives"), [(7, 5, False), (7, 6, True), (10, 3, True), (12, 1, True)]
    )
    def test_relief_needs_12_from_a_d6_and_the_turns_elapsed(self, turn, score, arrives):
        game = fight_for("hill-301", "The summit")
        wait_until(game, turn)
        game.do(orders.Resolve(), score)
        assert game.happened(ReinforcementRolled)[0].arrives is arrives

    @pytest.mark.parametrize(("taken", "winner"), [(False, RED), (True, BLUE)])
    def test_the_hills_last_holder_wins(self, taken, winner):
        game = fight_for("hill-301", "The summit")
        if taken:
            pass_over_the_prize(game)
        assert game.refuses(orders.DeclareEnd())[0] == "last_holder"
        wait_until(game, 12)
        game.do(orders.Resolve(), 1)
        game.do(orders.Deploy("r", (68, 40)), 6, 1)
        wait_until(game, 13)
        assert game.report().winner == winner


@pytest.mark.rule("DS-12.5")
class TestConvoy:
    setup = scenario_named("convoy")

    def convoy(self, *, escort_at=(30, 40)):
        trucks = [
            unit(key, (HULL, (64, 4 + 8 * n)), escorted=True) for n, key in enumerate("abcdef")
        ]
        blue = [*trucks, unit("guard", (TANK, escort_at))]
        return on_the_terms_of("convoy", blue, [unit("x", (HULL, (58, 4)))])

    def test_six_trucks_run_the_tables_length_past_a_hidden_ambush_of_equal_points(self):
        column, ambush = self.setup.sides
        trucks = [each for each in column.units if each.escorted]
        assert [each.cargo > 0 for each in designs(self.setup, *trucks)] == [True] * 6
        escort = points(self.setup, [each for each in column.units if not each.escorted])
        assert points(self.setup, ambush.units) == pytest.approx(escort, rel=0.03)
        role, field = self.setup.scenario.roles[0], self.setup.scenario.battlefield
        assert (role.baseline, role.escort.edge) == (Edge.WEST, Edge.EAST)
        assert field.width > field.depth
        game = Book("convoy")
        game.do(orders.Deploy(game.key("Viper Band"), (46, 23), hidden=True, dug_in=True))
        seen = game.ruleset.picture(game.view(column.key))
        assert [piece for piece in seen.pieces if piece.at] == []

    @pytest.mark.parametrize(
        ("through", "winner", "turns"), [(2, RED, 12), (3, None, 12), (4, BLUE, 1)]
    )
    def test_four_off_the_far_edge_win_and_three_draw(self, through, winner, turns):
        game = self.convoy()
        for key in "abcd"[:through]:
            drive_off(game, key, 72)
            if game.pending and game.pending.side == RED:
                game.do(orders.StopForTurn())
        wait_until(game, 13)
        report = game.report()
        assert (report.winner, report.turns) == (winner, turns)
        assert report.reason == f"Blue got {through} of 6 through."

    def test_a_truck_cannot_get_through_by_going_home_and_nobody_may_declare_the_end(self):
        game = on_the_terms_of("convoy", [unit("a", (HULL, (4, 20)), escorted=True)], [])
        assert game.refuses(orders.DeclareEnd()) == ("escort", "DS-12.5")
        game.activate("a")
        assert game.refuses(to("a1", (0, 20), leaves=True))[0] == "not_at_baseline"

    @pytest.mark.parametrize("harm", [KILL, IMMOBILISE])
    def test_the_ambush_wins_as_soon_as_too_few_can_get_through(self, harm):
        game = on_the_terms_of(
            "convoy",
            [unit("a", (HULL, (50, 20)), escorted=True, facing=90)],
            [unit("x", (TANK, (58, 20)))],
        )
        game.do(orders.StopForTurn())
        game.activate("x")
        order = orders.Fire((orders.Shot("x1", "HEL/3", "a1"),))
        game._apply(list(game._decide(order, ScriptedDice((*harm, 8, 8)), None)))
        if game.pending:
            game.end()
        assert (game.report().winner, game.report().turns) == (RED, 1)

    @pytest.mark.parametrize(
        ("escort_at", "ends_at", "fate"),
        [
            ((64, 10.5), (63, 4), Fate.SURRENDERED),
            ((64, 10), (63, 4), Fate.SURVIVED),
            ((30, 40), (61, 4), Fate.SURVIVED),
        ],
    )
    def test_contact_with_no_escort_within_6_inches_captures_a_truck(
        self, escort_at, ends_at, fate
    ):
        game = self.convoy(escort_at=escort_at)
        game.do(orders.StopForTurn())
        game.begin("x").do(together(x1=ends_at))
        while game.pending.side == BLUE:
            game.do(orders.HoldFire())
        game.end()
        assert game.elements["a1"].fate is fate

    def test_where_a_whole_force_is_escorted_its_tanks_are_not_captured(self):
        blue = [unit("a", (TANK, (64, 4)))]
        game = on_the_terms_of("convoy", blue, [unit("x", (HULL, (58, 4)))])
        game.do(orders.StopForTurn())
        game.begin("x").do(together(x1=(63, 4)))
        while game.pending.side == BLUE:
            game.do(orders.HoldFire())
        game.end()
        assert (game.elements["a1"].escorted, game.elements["a1"].fate) == (True, Fate.SURVIVED)
