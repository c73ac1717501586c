"""Each setting of a doctrine changes what the commander does."""

from statistics import mean

import msgspec
import pytest

from benchmarks._mirrors import equals
from rules.commander.autoplay import computer_commanders
from rules.commander.trials import trial
from rules.dirtside import orders as o
from rules.engine.battlefield import Terrain
from rules.engine.doctrine import (
    SETTINGS,
    TO_THE_LAST,
    USUAL_DOCTRINE,
    Boldness,
    Doctrine,
    Spending,
)
from rules.engine.report import Fate
from rules.engine.troops import Confidence
from rules.registry import ruleset_named
from rules.scenarios import scenario_named
from tests.rules.commander.dirtside.positions import (
    DESIGNS,
    GUN,
    MILITIA,
    OBSERVER,
    POWERED,
    RIFLES,
    TANK,
    battery,
    battle,
    holder,
    of_kind,
    play,
    troop,
)
from tests.support.skirmish import BLUE, box, unit


def lose(game, *keys):
    for key in keys:
        game.state.amend_element(key, fate=Fate.KNOCKED_OUT)


def test_a_form_can_offer_every_setting_and_every_choice_can_be_stored():
    assert set(SETTINGS) == set(Doctrine.__struct_fields__)
    for name, setting in SETTINGS.items():
        values = [value for value, _ in setting.choices]
        assert not values or getattr(USUAL_DOCTRINE, name) in values
        for doctrine in (Doctrine(**{name: value}) for value in values):
            assert msgspec.json.decode(msgspec.json.encode(doctrine), type=Doctrine) == doctrine


@pytest.mark.parametrize("percent", [0, 101])
def test_losses_are_a_percentage(percent):
    with pytest.raises(msgspec.ValidationError, match="break_off_at"):
        msgspec.convert({"break_off_at": percent}, Doctrine)


def test_each_commander_is_told_only_its_own_sides_doctrine():
    setup, bold = scenario_named("border-raid"), Doctrine(boldness=Boldness.BOLD)
    commanders = computer_commanders(ruleset_named("dirtside"), setup, "1", {"garrison": bold})
    assert commanders["garrison"].doctrine == bold
    assert commanders["raiding-force"].doctrine == USUAL_DOCTRINE


class TestBoldness:
    def ground_gained(self, boldness):
        red = [troop("x", TANK, 50, 24, dug_in=True)]
        game = battle([troop("a", TANK, 6, 24)], red, goal=(44, 24))
        play(game, turns=2, boldness=boldness)
        return game.state.elements["a2"].at[0]

    def test_the_bolder_it_is_the_further_it_goes_into_the_enemys_fire(self):
        cautious, balanced, bold = map(self.ground_gained, Boldness)
        assert cautious < balanced < bold

    @pytest.mark.parametrize(
        ("boldness", "attackers", "assaults"),
        [("cautious", 3, False), ("balanced", 3, True), ("balanced", 2, False), ("bold", 2, True)],
    )
    def test_the_bolder_it_is_the_worse_the_odds_at_which_it_assaults(
        self, boldness, attackers, assaults
    ):
        blue, red = troop("a", RIFLES, 20, 23, attackers), troop("x", RIFLES, 23, 22, 4)
        orders = play(battle([blue], [red], goal=(23, 24)), boldness=Boldness(boldness))
        assert bool(of_kind(orders, o.Assault)) == assaults


class TestBreakingOff:
    def mauled(self, lost, *, enemies=8, turn=3, **terms):
        red = [troop("x", TANK, 60, 20, enemies)]
        game = battle([troop("a", TANK, 20, 20, 5)], red, goal=(50, 40), **terms)
        lose(game, *(f"a{5 - n}" for n in range(lost)))
        game.state.turn = turn
        return game

    @pytest.mark.parametrize(
        ("limit", "lost", "gives_up"),
        [(20, 0, False), (20, 1, True), (50, 2, False), (50, 3, True), (TO_THE_LAST, 4, False)],
    )
    def test_it_gives_up_the_field_at_the_losses_that_it_was_told(self, limit, lost, gives_up):
        assert bool(of_kind(play(self.mauled(lost), break_off_at=limit), o.Concede)) == gives_up

    def test_it_fights_on_while_it_is_the_stronger(self):
        assert not of_kind(play(self.mauled(3, enemies=1)), o.Concede)

    def test_it_holds_out_for_a_win_that_is_two_turns_off(self):
        game = self.mauled(3, turn_limit=4)
        game.state.amend_objective(0, holder=BLUE)
        play(game, turns=2)
        assert game.report().winner == BLUE

    def test_until_giving_up_is_no_forfeit_it_falls_back(self):
        game = self.mauled(3, turn=1)
        assert not of_kind(play(game), o.Concede)
        assert game.state.elements["a1"].at[0] < 20

    @pytest.mark.full
    def test_the_sooner_a_side_breaks_off_the_more_of_it_survives(self):
        def losses(limit):
            doctrines = dict.fromkeys(("west", "east"), Doctrine(break_off_at=limit))
            reports = (trial(equals(n), str(n), doctrines=doctrines)[0].report() for n in range(12))
            return mean(e.fate is not Fate.SURVIVED for each in reports for e in each.elements)

        assert losses(20) < losses(50) < losses(TO_THE_LAST)


class TestAmmunition:
    TARGETS = (
        unit("x", (DESIGNS["Twin-Gun Heavy Tank"], (40, 24)), dug_in=True),
        unit("x", (MILITIA, (40, 24))),
        troop("x", RIFLES, 40, 23, 3),
    )

    def shelled(self, spending, target):
        blue = [unit("o", (OBSERVER, (10, 24))), battery("b", GUN, GUN, GUN, HEF=1, MAK=1)]
        game = battle(blue, [target])
        game.state.amend_unit("x", activated=True)
        play(game, ammunition=spending)
        return sum(game.state.secrets["b"].munitions.values()) < 2

    @pytest.mark.parametrize(("spending", "count"), list(zip(Spending, range(4), strict=True)))
    def test_the_freer_its_hand_the_poorer_the_target_that_it_shells(self, spending, count):
        shelled = [self.shelled(spending, target) for target in self.TARGETS]
        assert shelled == [False] * (3 - count) + [True] * count

    @pytest.mark.full
    def test_told_to_spend_none_it_keeps_every_shell_bomb_and_mine(self):
        setup = scenario_named("battalion-clash")
        doctrines = {"blue-battalion": Doctrine(ammunition=Spending.NONE)}
        thrifty, other = trial(setup, "1", doctrines=doctrines, strict=True)[0].report().sides
        assert not any(each.munitions_spent for each in thrifty.units)
        assert any(each.munitions_spent for each in other.units)


class TestSparing:
    def test_a_spared_unit_follows_behind_while_another_takes_the_objective(self):
        def advance(*spared):
            game = battle([troop("a", TANK, 16, 24), troop("b", TANK, 8, 14)], goal=(38, 24))
            play(game, turns=4, spared=spared)
            assert holder(game) == BLUE
            return game.state.objectives[0].taken_by

        assert (advance(), advance("a")) == (("a",), ("b",))

    @pytest.mark.parametrize(("lost", "leaves"), [((), False), (("a3",), True)])
    def test_it_leaves_the_table_once_it_has_lost_a_third(self, lost, leaves):
        game = battle([troop("a", TANK, 16, 24), troop("b", TANK, 20, 14)], goal=(60, 24))
        lose(game, *lost)
        play(game, turns=2, spared=("a",))
        assert game.state.elements["a1"].departed == leaves

    @pytest.mark.parametrize("spared", [(), ("a",)])
    def test_it_makes_no_assault(self, spared):
        red = [unit("x", (MILITIA, (23, 24)))]
        game = battle([troop("a", RIFLES, 20, 22, 4)], red, goal=(23, 24))
        assert bool(of_kind(play(game, spared=spared), o.Assault)) == (not spared)


@pytest.mark.parametrize("leaderless", [False, True])
def test_a_broken_unit_that_nobody_can_rally_leaves_the_field(leaderless):
    wood = box(Terrain.LIGHT_WOODS, 2, 20, 10, 30)
    blue = [troop("a", POWERED, 4, 24, confidence=Confidence.BROKEN), troop("b", TANK, 20, 14)]
    game = battle(blue, terrain=[wood])
    game.state.amend_side(BLUE, command_lost_in=0 if leaderless else None)
    play(game, turns=2)
    assert game.state.elements["a1"].departed == leaderless
