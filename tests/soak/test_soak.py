"""The soak itself, and proof that it notices faults that are planted in the engine."""

import pytest
from msgspec import structs

from rules.dirtside import ruleset
from rules.dirtside.events.base import UnitEvent
from rules.dirtside.events.bookkeeping import Noted
from rules.dirtside.events.sequence import TurnBegan
from rules.dirtside.game import dispatch
from rules.dirtside.pieces import Element
from rules.engine.decisions import Offer
from tests.soak import __main__ as command
from tests.soak import runner
from tests.soak.forces import ARMS
from tests.soak.runner import Tally, soak


@pytest.mark.parametrize("seed", range(1, len(ARMS) + 1))
def test_a_random_battle_of_each_arm_holds_every_invariant(seed):
    tally = soak(seed)
    assert not tally.faults, tally.faults[seed]
    assert tally.events["battle_ended"] == 1


@pytest.mark.full
@pytest.mark.parametrize("first", range(100, 260, 20))
def test_many_random_battles_hold_every_invariant(first):
    faults = [fault for seed in range(first, first + 20) for fault in soak(seed).faults.items()]
    assert faults == []


def offer_a_pass_always(patch):
    offers = ruleset.offers_in
    patch.setattr(ruleset, "offers_in", lambda v: [*offers(v), Offer("Pass", {"action": "pass"})])


def show_all_secrets(patch):
    view = ruleset.view_of
    patch.setattr(ruleset, "view_of", lambda s, v: structs.replace(view(s, v), secrets=s.secrets))


def tell_everyone(patch):
    patch.setattr(UnitEvent, "shown_to", lambda self, viewer: self)


def decide_on_the_state_itself(patch):
    decide = ruleset.Dirtside.decide

    def scribble(self, state, order, dice):
        state.downwind += 1
        return decide(self, state, order, dice)

    patch.setattr(ruleset.Dirtside, "decide", scribble)


def raise_the_dead(patch):
    patch.setattr(Element, "present", property(lambda self: not self.departed))
    patch.setattr(Element, "exposed", property(lambda self: self.placed and not self.carrier))


def keep_a_fact_out_of_the_log(patch):
    apply = Noted.apply

    def remember(self, state):
        apply(self, state)
        state.numbered["battle"] = id(state) % 10**9

    patch.setattr(Noted, "apply", remember)


def never_count_turns(patch):
    apply = TurnBegan.apply
    patch.setattr(TurnBegan, "apply", lambda self, state: apply(TurnBegan(1), state))
    patch.setattr(runner, "MOST_STEPS", 60)


def trust_any_order(patch):
    read = dispatch.read_order
    patch.setattr(dispatch, "read_order", lambda data: data["action"] and read(data))


@pytest.mark.parametrize(
    ("plant", "complaint"),
    [
        (offer_a_pass_always, "An offer was refused"),
        (show_all_secrets, "secrets changed a view"),
        (tell_everyone, "A secret unit was named"),
        (decide_on_the_state_itself, "Deciding changed the state"),
        (never_count_turns, "does not end"),
        (trust_any_order, "KeyError"),
        pytest.param(raise_the_dead, "The dead", marks=pytest.mark.full),
        pytest.param(keep_a_fact_out_of_the_log, "do not lead to the end", marks=pytest.mark.full),
    ],
)
def test_a_planted_fault_is_found(monkeypatch, plant, complaint):
    plant(monkeypatch)
    faults = (fault for seed in range(1, 20) for fault in soak(seed).faults.values())
    assert any(complaint in fault.splitlines()[-1] for fault in faults)


def test_the_command_names_failing_seeds_and_missing_events(monkeypatch, capsys):
    monkeypatch.setattr(
        command, "soak", lambda seed: Tally(1, faults={8: "Oops"} if seed == 8 else {})
    )
    assert command.main(["--first", "7", "--battles", "3", "--jobs", "1"]) == 1
    printed = capsys.readouterr().out
    assert "scripts/soak --first 8 --battles 1\n  Oops" in printed
    assert "turn_began" in printed.partition("never occurred:")[2]
    assert command.main(["--first", "9", "--battles", "2", "--jobs", "1"]) == 1
    assert command.main(["--first", "9", "--battles", "1"]) == 0
