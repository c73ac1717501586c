from random import Random

import pytest

from rules.commander.autoplay import (
    AutoplayError,
    commander_seed,
    computer_commanders,
    fight,
    next_step,
    play_turn,
)
from rules.commander.random import RandomCommander, filled_in
from rules.engine.battle import Battle
from rules.engine.decisions import Control, Field, Offer, Option
from rules.engine.setup import TableKind
from tests.support.toy import TOY, toy_setup


class Mutineer:
    def choose(self, view, decision):
        return {"action": "desert"}


def random_commanders(seed):
    return {side: RandomCommander(TOY, seed) for side in ("blue", "red")}


def orders(steps):
    return [step.command.order for step in steps]


def test_a_turn_is_played_up_to_the_start_of_the_next():
    battle = Battle(TOY, toy_setup())
    steps = play_turn(battle, "1", computer_commanders(TOY, battle.setup, "1"))
    assert {step.turn for step in steps} == {1}
    assert battle.turn == 2


def test_a_side_that_people_play_is_left_alone():
    battle = Battle(TOY, toy_setup())
    steps = play_turn(battle, "1", {"blue": TOY.commander("")})
    assert [step.command.side for step in steps] == ["blue"]
    assert [decision.side for decision in battle.pending()] == ["red"]


def test_the_staff_can_be_left_to_someone_else():
    battle = Battle(TOY, toy_setup())
    commanders = computer_commanders(TOY, battle.setup, "1")
    play_turn(battle, "1", commanders, staff=False)
    assert battle.pending()[0].kind == "counter-battery"
    assert next_step(battle, "1", {}).command.order == {"action": "resolve"}


def test_a_commander_is_shown_only_its_own_side():
    seen = set()

    class Nosy:
        def choose(self, view, decision):
            seen.update(view.troops)
            return {"action": "hold"}

    fight(Battle(TOY, toy_setup()), "1", {"red": Nosy()})
    assert "lancers" in seen
    assert "guns" not in seen


def test_a_refused_order_gives_way_to_a_legal_one():
    battle = Battle(TOY, toy_setup())
    steps = fight(battle, "1", {"red": Mutineer()})
    assert battle.over
    assert {"action": "desert"} not in orders(steps)


def test_strict_play_raises_on_a_refused_order():
    with pytest.raises(AutoplayError, match=r"Turn 1, Red Army: .* was refused"):
        fight(Battle(TOY, toy_setup()), "1", {"red": Mutineer()}, strict=True)


def test_the_computer_cannot_measure_a_real_table():
    with pytest.raises(AutoplayError, match="How far is it"):
        fight(Battle(TOY, toy_setup(table=TableKind.DECLARED)), "1", strict=True)


def test_each_commander_has_a_seed_of_its_own():
    assert len({"1", commander_seed("1", "blue"), commander_seed("1", "red")}) == 3


def test_the_random_commander_plays_the_same_after_a_restart():
    whole = fight(Battle(TOY, toy_setup(turns=6)), "1", random_commanders("a"), strict=True)
    resumed = Battle.replayed(TOY, toy_setup(turns=6), whole[:5])
    assert fight(resumed, "1", random_commanders("a"), strict=True) == whole[5:]
    other = fight(Battle(TOY, toy_setup(turns=6)), "1", random_commanders("b"), strict=True)
    assert orders(other) != orders(whole)


def test_random_picks_cover_every_legal_subset_and_no_other():
    options = (Option("a1", "", "a"), Option("a2", "", "a"), Option("b", ""))
    offer = Offer("Fire", {}, (Field(Control.CHOICE, "shots", "", options, many=True),))
    picked = {tuple(filled_in(offer, Random(seed))["shots"]) for seed in range(100)}
    assert picked == {("a1",), ("a2",), ("b",), ("a1", "b"), ("a2", "b")}


def test_random_numbers_stay_within_their_limits():
    offer = Offer("Turn", {}, (Field(Control.NUMBER, "by", "", low=0.5, high=3),))
    assert {filled_in(offer, Random(seed))["by"] for seed in range(50)} == {1, 2, 3}
