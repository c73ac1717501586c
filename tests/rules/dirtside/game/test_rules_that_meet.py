"""Ways round one rule by means of another, and what the enemy reads of an unseen activation."""

import pytest

from rules.dirtside import orders
from rules.dirtside.design.spec import Delivery, Gun, Team
from rules.dirtside.equipment import Grade, GunType, Mobility, Speciality, Troops
from rules.dirtside.pieces import Place
from rules.dirtside.scars import Danger, Hazard
from rules.engine.picture import Tone
from rules.engine.report import Fate
from rules.engine.troops import Confidence
from tests.rules.dirtside.drill import (
    APC,
    HULL,
    MISS,
    OBSERVERS,
    RIFLES,
    TANK,
    Drill,
    armed,
    fire,
    to,
    vehicle,
)
from tests.rules.dirtside.game.gunnery import (
    ACROSS,
    CONVERGED,
    MAK,
    OBSERVER,
    RESOLVE,
    Shoot,
    battery,
    call,
    flight,
    gun,
    run,
)
from tests.support.skirmish import BLUE, RED, unit

ROUTED = {"confidence": Confidence.ROUTED}


def heading_over(game, words, viewer):
    """The heading under which the viewer reads the last line with these words."""
    lines = game.account(viewer)
    last = max(number for number, line in enumerate(lines) if words in line.text)
    return next(line.text for line in reversed(lines[:last]) if line.tone is Tone.HEADING)


class TestAnUnseenActivation:
    def test_called_fire_is_told_under_its_battery(self):
        game = Shoot([OBSERVER, battery()]).shell()
        assert heading_over(game, "G fires", RED) == "G activates"
        for viewers in ([BLUE], [RED], [BLUE, RED], ["spectator"]):
            assert game.told(*viewers).count("G activates") == 1

    def test_counter_battery_fire_is_told_under_its_battery(self):
        game = Shoot([OBSERVER, battery()], [battery("r", radar=Grade.BASIC)])
        game.begin("eye").do(call(None, ACROSS), 12)
        game.end()
        game.idle("east").activate("g")
        game.do(RESOLVE)
        game.begin("r").do(orders.CounterBattery("g", MAK, CONVERGED))
        assert "R activates" not in game.told(BLUE)
        game.do(RESOLVE, 6)
        assert heading_over(game, "Counter-battery", BLUE) == "R activates"

    @pytest.mark.parametrize(
        ("score", "heading"), [(6, "An unseen battery of Blue activates"), (5, "G activates")]
    )
    def test_a_cancellation_names_the_battery_only_if_it_fires(self, score, heading):
        game = Shoot([OBSERVER, battery()]).lay()
        game.do(orders.CancelFire(), score)
        assert heading_over(game, "to cancel", RED) == heading
        assert ("g" in game.view(RED).units) is (score < 6)

    def test_a_first_pass_is_told_under_its_flight(self):
        game = Shoot([flight()]).fly(run())
        assert heading_over(game, "arrives over the field", RED) == "F activates"


@pytest.mark.rule("DS-8.4")
class TestTheDoubleMove:
    """Line infantry move 2", so a charge goes 4" and reaches an enemy 6" away."""

    def facing(self, x):
        return Drill([unit("a", (RIFLES, (20, 20)))], [unit("z", (RIFLES, (x, 20)))]).begin("a")

    def test_an_enemy_beyond_a_charge_cannot_be_assaulted(self):
        assert self.facing(26.1).refuses(orders.Assault("z")) == ("out_of_reach", "DS-8.4")

    def test_it_cannot_be_used_to_run_away(self):
        game = self.facing(26)
        game.do(orders.Assault("z"), 8)
        assert game.refuses(to("a1", (16, 20))) == ("bad_charge", "DS-8.4")
        game.do(to("a1", (18, 20)))
        assert game.elements["a1"].at == (18, 20)


@pytest.mark.rule("DS-5.8")
class TestNoSecondTryBySplitting:
    def platoon(self):
        mixed = unit("a", (APC, (19, 20)), (RIFLES, (20, 20)))
        return Drill([mixed], [unit("z", (RIFLES, (24, 20)))])

    def test_after_failing_to_assault(self):
        game = self.platoon().begin("a")
        game.do(orders.Assault("z"), 1)
        assert game.refuses(orders.Split()) == ("cannot_split", "DS-5.8")

    def test_after_refusing_to_move(self):
        game = self.platoon()
        game.state.amend_unit("a", under_fire=True)
        game.begin("a").do(to("a2", (20, 21)), 1)
        assert game.refuses(orders.Split()) == ("cannot_split", "DS-5.8")


@pytest.mark.rule("DS-6.1")
class TestPassengersInTravelMode:
    def after_travelling(self, team):
        riders = unit("a", (APC, (20, 20)), (team, None))
        game = Drill([riders, battery()], [unit("z", (RIFLES, (26, 20)))]).begin("a")
        game.state.amend_unit("z", activated=True)
        game.do(to("a1", (22, 20), travel=True))
        return game

    def test_cannot_observe(self):
        game = self.after_travelling(OBSERVERS)
        assert game.refuses(call(observer="a2")) == ("travel_mode", "DS-6.1")

    def test_cannot_get_out_and_fire(self):
        game = self.after_travelling(RIFLES)
        game.do(orders.Unload(("a2",)))
        volley = orders.Fire((orders.Shot("a2", "Rifles", "z1"),))
        assert game.refuses(volley) == ("travel_mode", "DS-6.1")


@pytest.mark.rule("DS-5.2")
class TestNoWayOutOfARout:
    def test_by_popping_up(self):
        game = Drill([unit("a", (armed(Mobility.VTOL, armour=2), (30, 20)), **ROUTED)])
        assert game.begin("a").refuses(orders.PopUp()) == ("must_withdraw", "DS-5.2")

    @pytest.mark.parametrize("level", [Confidence.BROKEN, Confidence.ROUTED])
    def test_by_digging(self, level):
        game = Drill([unit("a", (vehicle(engineering=True), (30, 20)), confidence=level)])
        assert game.begin("a").refuses(orders.DigIn()) == ("must_withdraw", "DS-5.2")

    def test_routed_engineers_lay_no_charges(self):
        sappers = unit("a", (Team(Troops.LINE, Speciality.ENGINEER), (30, 20)), **ROUTED)
        game = Drill([sappers], [unit("z", (HULL, (31, 20)))]).begin("a")
        assert game.refuses(orders.Demolish("a1", target="z1")) == ("routed", "DS-5.2")

    def test_by_taking_opportunity_fire(self):
        watching = [unit("y", (TANK, (40, 30))), unit("z", (TANK, (40, 20)), **ROUTED)]
        game = Drill([unit("a", (HULL, (20, 20)))], watching)
        game.state.amend_unit("z", attacked_by={"a": 1})
        game.begin("a").do(to("a1", (22, 20)))
        assert game.refuses(fire("z1", "a1")) == ("not_watching", "DS-4.10")


@pytest.mark.rule("DS-9.7")
def test_a_called_battery_cannot_cancel_by_taking_opportunity_fire():
    design = gun(guns=(Gun(GunType.HEL, 3),), fire_control=Grade.BASIC)
    game = Shoot([OBSERVER, battery(at=(4, 20), design=design)], [unit("z", (HULL, (40, 20)))])
    game.begin("eye").do(call(), 12)
    game.end()
    game.begin("z").do(to("z1", (40, 24)))
    # It is asked all the same, or the enemy would learn which battery has been called.
    assert game.pending.side == BLUE
    assert game.refuses(fire("g1", "z1")) == ("not_watching", "DS-4.10")


def test_a_drop_is_told_under_a_heading_of_its_own():
    jumpers = unit("p", (Team(Troops.POWERED, delivery=Delivery.DROP), None))
    game = Drill([jumpers])
    game.state.amend_unit("p", place=Place.ALOFT)
    game.do(orders.Drop("p", (30, 20)), 12, 1, 1)
    assert heading_over(game, "P drops", RED) == "A drop by Blue"


def test_a_move_that_goes_on_after_opportunity_fire_keeps_its_heading():
    game = Drill([unit("a", (HULL, (20, 20)))], [unit("z", (TANK, (40, 20)))])
    game.begin("a").do(to("a1", (24, 20)))
    game.do(fire("z1", "a1"), *MISS, 1)
    assert "Z takes opportunity fire." in game.told()
    assert heading_over(game, 'A1 moves 3"', RED) == "A activates"


@pytest.mark.rule("DS-11.6")
def test_defenders_who_fall_back_into_a_minefield_are_attacked():
    game = Drill([unit("a", (RIFLES, (20, 20)))], [unit("z", (RIFLES, (22, 20)))])
    game.state.hazards["Mines"] = Hazard("Mines", (25.5, 20), Danger.MINES, BLUE)
    game.begin("a").do(orders.Assault("z"), 8)
    game.do(orders.Move(()), 8)
    game.do(orders.FallBack(), ("red 3", "red 3"))
    assert game.elements["z1"].fate is Fate.LOST
