"""Evasion, VTOLs, walkers, boats and towed guns."""

import pytest

from rules.dirtside.design.chassis import towed_gun
from rules.dirtside.equipment import Artillery, Duty, Mobility
from rules.dirtside.orders import CallFire, ChangeMode, ChooseFirst, Deploy, Load, Resolve, Unload
from rules.dirtside.pieces import Mode
from rules.engine.battlefield import Terrain
from rules.engine.dice import Die
from tests.rules.dirtside.drill import (
    HULL,
    MISS,
    RIFLES,
    TANK,
    VTOL,
    Drill,
    abreast,
    armed,
    fire,
    over,
    to,
    together,
    vehicle,
)
from tests.support.skirmish import BLUE, RED, box, unit

TOO_FAR = ("too_far", "DS-6.1")
LAKE = box(Terrain.OPEN_WATER, 0, 10, 20, 30)
TARGET = unit("x", (HULL, (50, 20)))


def active(*placed, terrain=(), red=TARGET, declared=False):
    return Drill([unit("a", *placed)], [red], terrain=terrain, declared=declared).begin("a")


@pytest.mark.rule("DS-6.4")
class TestEvading:
    GRAV = armed(Mobility.GRAV)
    CANNOT = ("cannot_evade", "DS-6.4")

    @pytest.mark.parametrize("mobility", [Mobility.FAST_GEV, Mobility.GRAV])
    @pytest.mark.parametrize(("travel", "inches"), [(False, 11.25), (True, 22.5)])
    def test_it_takes_three_quarters_of_the_move(self, mobility, travel, inches):
        game = active((vehicle(mobility), (10, 20)))
        assert game.refuses(to("a1", (9.9 + inches, 20), evade=True, travel=travel)) == self.CANNOT
        game.do(to("a1", (10 + inches, 20), evade=True, travel=travel))
        assert game.view(RED).units["a"].evading

    @pytest.mark.parametrize("mobility", [Mobility.SLOW_GEV, Mobility.FAST_TRACKED])
    def test_nothing_but_fast_gevs_and_grav_can(self, mobility):
        game = active((self.GRAV, (10, 20)), (vehicle(mobility), (10, 22)))
        assert game.refuses(together(a1=(22, 20), a2=(22, 22), evade=True)) == self.CANNOT

    def test_the_whole_unit_evades_or_none_of_it(self):
        game = active(*abreast(self.GRAV, 2, 10))
        assert game.refuses(to("a1", (22, 20), evade=True)) == self.CANNOT
        assert game.refuses(together(a1=(22, 20), a2=(20, 22), evade=True)) == self.CANNOT
        game.do(together(a1=(22, 20), a2=(22, 22), evade=True))
        assert "A is evading." in game.overheard()

    def test_it_needs_easy_or_normal_going_all_the_way(self):
        terrain = [box(Terrain.ROUGH, 12, 19, 20, 21), box(Terrain.HILL, 9, 22, 11, 23)]
        game = active((self.GRAV, (10, 20)), terrain=terrain)
        assert game.refuses(to("a1", (10, 32), evade=True)) == self.CANNOT
        game.do(to("a1", (22, 20), evade=True))

    def test_a_unit_that_has_fired_cannot(self):
        game = active((self.GRAV, (10, 20)))
        game.do(fire("a1", "x1", then_move=True), *MISS)
        assert game.refuses(to("a1", (22, 20), evade=True)) == self.CANNOT

    def test_it_cannot_fire_even_by_opportunity_until_its_next_activation(self):
        game = active((self.GRAV, (10, 20)))
        game.do(to("a1", (22, 20), evade=True))
        assert game.refuses(fire("a1", "x1")) == ("evading", "DS-6.4")
        game.next_turn(RED)
        game.begin("x").do(to("x1", (48, 20)))
        assert game.asking == (RED, "orders")
        game.end()
        game.begin("a").do(fire("a1", "x1"), *MISS)
        assert not game.units["a"].evading

    def test_the_secondary_die_lasts_into_the_next_turn(self):
        game = Drill([unit("a", (self.GRAV, (10, 20)))], [unit("x", (TANK, (50, 20)))])
        game.begin("west").end()
        game.begin("x").end()
        game.begin("a").do(to("a1", (22, 20), evade=True))
        game.next_turn(RED)
        game.begin("x").do(fire("x1", "a1"), *MISS, 1)
        assert game.rolled == [Die.D8] * 3

    def test_a_declared_table_goes_by_the_stretches(self):
        game = active((self.GRAV, (0, 0)), declared=True)
        assert game.refuses(over("a1", (Terrain.HILL, 7), evade=True)) == self.CANNOT
        game.do(over("a1", (Terrain.SCRUB, 12), evade=True))
        assert game.units["a"].evading


@pytest.mark.rule("DS-6.5")
class TestVtols:
    @pytest.mark.parametrize(("duty", "half"), [(None, 12), (Duty.GUNSHIP, 15)])
    def test_a_change_of_mode_takes_half_the_move(self, duty, half):
        game = active((vehicle(Mobility.VTOL, duty=duty), (10, 20)))
        game.do(ChangeMode(("a1",), Mode.HIGH))
        assert game.refuses(to("a1", (10.1 + half, 20))) == TOO_FAR
        game.do(to("a1", (10 + half, 20)))

    def test_after_more_than_half_a_move_it_cannot_land(self):
        game = active((VTOL, (10, 20)))
        game.do(to("a1", (22.1, 20)))
        assert game.refuses(ChangeMode(("a1",), Mode.GROUNDED)) == ("too_far", "DS-6.5")

    def test_from_high_to_the_ground_takes_the_whole_move(self):
        game = active(*abreast(VTOL, 2, 10))
        game.do(ChangeMode(("a1", "a2"), Mode.HIGH))
        game.next_turn()
        game.begin("a").do(to("a2", (10.5, 22)))
        assert game.refuses(ChangeMode(("a2",), Mode.GROUNDED)) == ("too_far", "DS-6.5")
        game.do(ChangeMode(("a1",), Mode.GROUNDED))
        assert [game.view(RED).elements[k].mode for k in ("a1", "a2")] == [Mode.GROUNDED, Mode.HIGH]

    def test_on_the_ground_it_must_take_off_to_move(self):
        game = active((VTOL, (10, 20)))
        game.do(ChangeMode(("a1",), Mode.GROUNDED))
        game.next_turn()
        assert game.begin("a").refuses(to("a1", (11, 20))) == ("grounded", "DS-6.5")
        game.do(ChangeMode(("a1",), Mode.LOW))
        game.do(to("a1", (22, 20)))

    def test_high_up_even_close_terrain_is_easy(self):
        game = active((VTOL, (10, 20)), terrain=[box(Terrain.MOUNTAIN, 0, 0, 72, 40)])
        game.do(ChangeMode(("a1",), Mode.HIGH))
        game.next_turn()
        assert game.begin("a").refuses(to("a1", (58.1, 20), travel=True)) == TOO_FAR
        game.do(to("a1", (58, 20), travel=True))

    def test_it_may_hover(self):
        game = active((VTOL, (10, 20)))
        game.end()
        assert (game.elements["a1"].at, game.elements["a1"].mode) == ((10, 20), Mode.LOW)

    def test_only_a_vtol_has_modes(self):
        game = active((vehicle(Mobility.GRAV), (10, 20)))
        assert game.refuses(ChangeMode(("a1",), Mode.LOW)) == ("bad_mode", "DS-6.5")

    def test_it_lands_only_on_clear_ground(self):
        land, refusal = ChangeMode(("a1",), Mode.GROUNDED), ("cannot_land", "DS-6.5")
        assert active((VTOL, (10, 20)), terrain=[LAKE]).refuses(land) == refusal
        declared = active((VTOL, (0, 0)), declared=True)
        assert declared.refuses(land, answers={"land:a": False}) == refusal


@pytest.mark.rule("DS-6.6")
class TestWalkers:
    MECH = armed(Mobility.COMBAT_WALKER, size=4)

    def test_a_combat_walker_walks_twelve_inches_and_fires(self):
        game = active((self.MECH, (10, 20)))
        assert game.refuses(to("a1", (22.1, 20))) == TOO_FAR
        game.do(to("a1", (22, 20)))
        game.do(fire("a1", "x1"), *MISS)

    def test_or_runs_twice_as_far_and_cannot(self):
        game = active((self.MECH, (10, 20)))
        game.do(to("a1", (34, 20), travel=True))
        assert game.refuses(fire("a1", "x1"))[0] == "travel_mode"

    def test_it_cannot_fire_until_the_turn_after_it_wades_ashore(self):
        game = active((self.MECH, (21, 20)), terrain=[LAKE])
        game.do(to("a1", (18, 20), facing=90))
        game.next_turn()
        assert game.begin("a").refuses(fire("a1", "x1")) == ("wading", "DS-6.6")
        game.do(to("a1", (21, 20)))
        assert game.refuses(fire("a1", "x1"))[0] == "travel_mode"
        game.next_turn()
        game.begin("a").do(fire("a1", "x1"), *MISS)

    def test_having_fired_it_cannot_wade(self):
        game = active((self.MECH, (21, 20)), terrain=[LAKE])
        game.do(fire("a1", "x1"), *MISS)
        assert game.refuses(to("a1", (19, 20))) == ("wading", "DS-6.6")

    def test_one_deployed_in_the_water_is_wading(self):
        blue = [unit("a", (self.MECH, None))]
        game = Drill(
            blue, [TARGET, unit("y", (HULL, None))], terrain=[LAKE], idlers=False, deploy=False
        )
        game.do(Resolve())
        for key, at in (("a", (6, 20)), ("x", (66, 20)), ("y", (66, 30))):
            game.do(Deploy(key, at))
        game.do(ChooseFirst(BLUE))
        assert game.begin("a").refuses(fire("a1", "x1")) == ("wading", "DS-6.6")

    def test_wading_on_a_declared_table(self):
        game = active((self.MECH, (0, 0)), declared=True)
        game.do(over("a1", (Terrain.OPEN_WATER, 6)))
        assert game.refuses(fire("a1", "x1")) == ("wading", "DS-6.6")


@pytest.mark.rule("DS-6.7")
class TestBoats:
    def afloat(self, duty, passenger=RIFLES):
        boat = vehicle(Mobility.BOAT, 4, 1, duty=duty, infantry=1)
        return active((boat, (17, 20)), (passenger, None), terrain=[LAKE])

    @pytest.mark.parametrize("duty", [Duty.LANDING_CRAFT, Duty.ASSAULT_BOAT])
    def test_landing_craft_and_assault_boats_beach_to_unload_and_back_off(self, duty):
        game = self.afloat(duty)
        assert game.refuses(to("a1", (21.5, 20)))[1] in ("DS-6.2", "DS-6.7")
        game.do(to("a1", (21, 20)))
        game.do(Unload(("a2",)))
        assert game.elements["a2"].at[0] > 20
        game.next_turn()
        game.begin("a").do(to("a1", (15, 20)))

    @pytest.mark.parametrize("duty", [Duty.GUNBOAT, Duty.MONITOR])
    def test_other_boats_do_not_beach_but_may_tie_up_at_the_bank(self, duty):
        game = self.afloat(duty)
        assert game.refuses(to("a1", (20.5, 20)))[0] == "impassable"
        assert game.refuses(Unload(("a2",)))[0] == "no_footing"
        game.do(to("a1", (19.9, 20)))
        game.do(Unload(("a2",)))
        assert game.elements["a2"].at[0] > 20

    @pytest.mark.parametrize("duty", [Duty.LANDING_CRAFT, Duty.MONITOR])
    def test_only_a_boat_that_can_beach_puts_a_vehicle_ashore(self, duty):
        boat = vehicle(Mobility.BOAT, 4, 1, duty=duty, carried_vehicles=(1,))
        game = active((boat, (19.9, 20)), (vehicle(size=1, armour=1), (20.5, 20)), terrain=[LAKE])
        game.do(Load("a1", ("a2",)))
        if duty is Duty.MONITOR:
            assert game.refuses(Unload(("a2",))) == ("cannot_beach", "DS-6.7")
        else:
            game.do(Unload(("a2",)))
            assert game.elements["a2"].at[0] > 20

    def test_a_hydrofoil_that_means_to_fight_goes_at_the_normal_rate(self):
        game = active((vehicle(Mobility.HYDROFOIL), (1, 20)), terrain=[LAKE])
        assert game.refuses(to("a1", (13.1, 20))) == TOO_FAR

    @pytest.mark.parametrize("duty", [Duty.LANDING_CRAFT, Duty.MONITOR])
    def test_a_declared_table_takes_the_beach_as_a_stretch(self, duty):
        game = active((vehicle(Mobility.BOAT, duty=duty), (0, 0)), declared=True)
        beach = over("a1", (Terrain.OPEN_WATER, 4), (Terrain.OPEN, 1, True))
        if duty is Duty.MONITOR:
            assert game.refuses(beach)[0] == "impassable"
        else:
            game.do(beach)


@pytest.mark.rule("DS-3.8")
class TestTowing:
    LIMBER, UNLIMBER = Load("a1", ("a2",)), Unload(("a2",))

    def battery(self, artillery=Artillery.MEDIUM, tractor=3, gap=1, **terms):
        placed = (vehicle(size=tractor), (10, 20)), (towed_gun(artillery), (10 - gap, 20))
        return active(*placed, **terms)

    def test_a_towed_gun_does_not_move_by_itself(self):
        assert self.battery().refuses(to("a2", (9, 21)))[0] == "immobile"

    @pytest.mark.parametrize(("artillery", "size"), [(Artillery.MEDIUM, 3), (Artillery.HEAVY, 5)])
    def test_the_tractor_is_at_least_as_big_as_the_gun(self, artillery, size):
        refusal = self.battery(artillery, size - 1).refused(self.LIMBER)
        assert refusal.rule == "DS-3.8"
        assert f"size {size}" in refusal.message
        game = self.battery(artillery, size)
        game.do(self.LIMBER)
        assert game.elements["a2"].carrier == "a1"

    def test_it_must_be_in_contact(self):
        assert self.battery(gap=1.1).refuses(self.LIMBER)[0] == "not_in_contact"

    def test_limbering_towing_and_unlimbering_take_an_activation_each(self):
        game = self.battery()
        game.do(self.LIMBER)
        assert game.refuses(to("a1", (11, 20)))[0] == "has_moved"
        assert game.refuses(self.UNLIMBER) == ("limbering", "DS-3.8")
        game.next_turn()
        game.begin("a").do(to("a1", (22, 20)))
        assert game.refuses(self.UNLIMBER) == ("limbering", "DS-3.8")
        game.next_turn()
        game.begin("a").do(self.UNLIMBER)
        assert game.elements["a2"].at == pytest.approx((22, 20), abs=1)
        assert game.refuses(CallFire("a1", "a", (50, 20)))[0] == "has_acted"

    def test_the_account_speaks_of_limbering(self):
        game = self.battery()
        game.do(self.LIMBER)
        assert "limbered" in game.told()[-1]
        game.next_turn()
        game.begin("a").do(self.UNLIMBER)
        assert "unlimbered" in game.told()[-1]

    def test_a_limbered_gun_cannot_fire(self):
        gun = unit("a", (vehicle(), (10, 20)), (towed_gun(Artillery.MEDIUM), (9, 20)))
        game = Drill([gun]).begin("a")
        game.do(self.LIMBER)
        game.next_turn()
        assert game.begin("west").refuses(CallFire("west1", "a", (30, 40)))[0] == "no_guns"

    def test_a_declared_table_asks_only_for_contact(self):
        game = self.battery(declared=True)
        game.do(self.LIMBER, answers={"within 1:a": True})
        assert game.elements["a2"].carrier == "a1"
