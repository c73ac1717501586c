"""Casualty evacuation."""

import pytest

from rules.dirtside import orders
from rules.dirtside.equipment import Mobility
from rules.dirtside.events.casevac import WoundedCollected
from rules.engine.battlefield import Terrain
from rules.engine.report import Fate
from rules.engine.troops import Confidence
from tests.rules.dirtside.drill import (
    DAMAGE,
    HULL,
    KILL_TEAM,
    RIFLES,
    TANK,
    fire,
    over,
    to,
    vehicle,
)
from tests.rules.dirtside.game.field_works import NO_FIRES, STEADY, Field
from tests.support.skirmish import BLUE, RED, unit

AMBULANCE = vehicle(size=2, armour=1, ambulance=True)
AID_POST = vehicle(Mobility.STATIC, armour=0, medical_post=True)
SHAKEN = Confidence.SHAKEN


class Ward(Field):
    """Red has just shot A2. The casevac C1 waits 4" behind A, which stands 6" from the baseline."""

    def __init__(self, *others, troops=RIFLES, casevacs=1, confidence=SHAKEN, **terms):
        platoon = unit(
            "a", *[(troops, (6, y)) for y in (20, 21.5, 23, 24.5)], confidence=confidence
        )
        casevac = unit("c", *[(AMBULANCE, (2, 20 + n)) for n in range(casevacs)])
        # Red has the more units, so that the sides never roll off for the initiative.
        red = [unit("x", (TANK, (30, 20))), unit("y", (HULL, (70, 2))), unit("z", (HULL, (70, 9)))]
        super().__init__([platoon, casevac, *others], red, options=NO_FIRES, **terms)
        self.do(orders.StopForTurn())
        self.hit("a2", *(KILL_TEAM if troops is RIFLES else DAMAGE))

    def hit(self, target, *dice):
        self.activate("x")
        self.answer(fire("x1", target), *dice, STEADY)
        self.end()

    def turn_end(self):
        """Plays on until the casevac moves, or the next turn is to begin."""
        while self.pending.kind == "activation":
            self.do(orders.StopForTurn())
        return self

    def drive(self, *points, dice=(), leaves=False):
        self.turn_end()
        if points:
            self.go(to("c1", *points, leaves=leaves))
        if self.pending.kind == "orders":
            self.end(*dice)
        done = self.last
        self.do(orders.ChooseFirst(BLUE))
        self.last = done


@pytest.mark.rule("DS-11.22")
def test_a_casevac_moves_as_the_turn_ends_and_does_not_fight():
    field = Ward().turn_end()
    assert (field.asking, field.state.turn) == ((BLUE, "orders"), 1)
    assert field.overheard()[-1] == "C goes for the wounded"
    assert field.refuses(orders.MakeSmoke(("c1",))) == ("noncombatant", "DS-11.22")
    field.drive()
    assert field.refuses(orders.Activate("c")) == ("noncombatant", "DS-11.22")


@pytest.mark.rule("DS-11.22")
def test_casevacs_go_their_own_ways():
    field = Ward(casevacs=2)
    field.drive((2, 10))
    field.drive((2, 2))
    assert [field.elements[key].at for key in ("c1", "c2")] == [(2, 2), (2, 21)]


@pytest.mark.rule("DS-11.22")
@pytest.mark.parametrize(("score", "level"), [(3, Confidence.STEADY), (2, SHAKEN)])
def test_a_pickup_restores_a_level_on_a_plain_reaction_test(score, level):
    field = Ward()
    field.drive((5, 20), dice=[score])
    assert field.units["a"].confidence is level
    assert "C1 collects the wounded of A." in field.overheard()
    assert "carrying wounded" in field.badges("c1")


@pytest.mark.rule("DS-11.22")
def test_there_is_no_pickup_short_of_contact_or_from_a_unit_with_no_losses():
    field = Ward(unit("b", (RIFLES, (4.9, 19.5)), confidence=SHAKEN))
    field.drive((4.9, 20))
    assert not field.happened(WoundedCollected)


@pytest.mark.rule("DS-11.22")
def test_a_confident_unit_gives_up_its_wounded_untested():
    field = Ward(confidence=Confidence.CONFIDENT)
    field.drive((5, 20))
    assert field.happened(WoundedCollected)


@pytest.mark.rule("DS-11.22")
def test_one_load_goes_to_the_aid_post_and_the_next_pickup_needs_a_new_loss():
    field = Ward(unit("p", (AID_POST, (1, 20))))
    field.drive((5, 20), dice=[1])
    field.drive((2, 20))
    assert "C1 takes its wounded to the aid post." in field.overheard()
    field.drive((5, 20))
    assert not field.happened(WoundedCollected)
    field.do(orders.StopForTurn())
    field.hit("a3", *KILL_TEAM)
    field.drive(dice=[1])
    assert [each.evacuated for each in field.final("a").elements] == [False, True, False, False]


@pytest.mark.rule("DS-11.22")
def test_a_loaded_casevac_takes_no_more():
    field = Ward()
    field.drive((5, 20), dice=[1])
    field.do(orders.StopForTurn())
    field.hit("a3", *KILL_TEAM)
    field.drive()
    assert not field.happened(WoundedCollected)


@pytest.mark.rule("DS-11.22")
@pytest.mark.parametrize(("troops", "evacuated"), [(RIFLES, True), (HULL, False)])
def test_with_no_aid_post_it_spends_one_whole_turn_off_the_table(troops, evacuated):
    field = Ward(troops=troops)
    field.drive((5, 20), dice=[1])
    field.drive((0, 20), leaves=True)
    assert (field.state.turn, field.elements["c1"].at) == (3, None)
    field.drive()
    assert (field.state.turn, field.elements["c1"].at) == (4, (0, 20))
    assert field.final("a").elements[1].evacuated is evacuated


@pytest.mark.rule("DS-11.22")
def test_a_casevac_can_be_shot_and_its_wounded_are_then_not_evacuated():
    field = Ward()
    field.drive((5, 20), dice=[1])
    field.do(orders.StopForTurn())
    field.begin("x").do(fire("x1", "c1"), 8, 1, ("red 2", "red 0", "red 0"))
    assert field.elements["c1"].fate is Fate.KNOCKED_OUT
    assert field.pending.side == RED
    assert not field.final("a").elements[1].evacuated


@pytest.mark.rule("DS-11.22")
def test_a_real_table_asks_once_whom_the_casevac_has_reached():
    field = Ward(declared=True).turn_end()
    field.answer(over("c1", (Terrain.OPEN, 3)))
    assert field.answer(orders.End(), 3, near=["a4"]) == ['Which of these are within 1" of C1?']
    assert field.units["a"].confidence is Confidence.STEADY
