"""Moving together, meeting, and falling back."""

from random import Random

import pytest
from msgspec.structs import replace

from rules.campaign.theatre.contact import Fight, Party, Repulse, lost_when_overrun, overrun
from rules.campaign.theatre.movement import Upshot
from rules.campaign.theatre.orders import Order, OrderKind, destinations
from rules.campaign.theatre.retreats import Retreat, Way, retreats
from rules.engine.dice import Die
from rules.engine.troops import Quality
from tests.support.boards import board, group, move, resolve, unit, withdraw

LINE = "a-b b-c c-d d-e"
STAR = "x-a x-b x-c x-d"


def sides(fight):
    return [(party.side, party.defends) for party in fight.queue]


@pytest.mark.rule("CA-8")
def test_a_move_stops_at_contact_and_the_group_that_stayed_defends_dug_in():
    start = board(LINE, group("blue", "a"), group("red", "b"))
    made, (fight,) = resolve(start, blue=move("bc"))
    assert (made["blue"].trail, made["blue"].upshot) == (["a", "b"], Upshot.STOPPED)
    assert (fight.sector, sides(fight)) == ("b", [("blue", False), ("red", True)])
    assert list(fight.queue[1].dug_in) == ["red"]


@pytest.mark.rule("CA-8")
def test_only_a_group_on_hold_is_dug_in():
    start = board(
        LINE, group("blue", "a"), group("red1", "b"), group("red2", "b"), group("red3", "c")
    )
    _, (fight,) = resolve(start, blue=move("b"), red2=Order(OrderKind.REFIT), red3=move("b"))
    assert fight.queue[1].groups == ("red1", "red2", "red3")
    assert list(fight.queue[1].dug_in) == ["red1"]


@pytest.mark.rule("CA-8", "CA-9")
def test_whoever_got_there_a_step_earlier_does_not_defend():
    start = board(LINE, group("blue", "a", 900), group("red", "d"))
    made, (fight,) = resolve(start, blue=move("bc"), red=move("c"))
    assert made["blue"].trail == ["a", "b", "c"]
    assert sides(fight) == [("red", False), ("blue", False)]


@pytest.mark.rule("CA-8")
def test_a_group_that_leaves_as_the_enemy_comes_is_not_caught():
    made, found = resolve(
        board(LINE, group("blue", "a"), group("red", "b")), blue=move("bc"), red=move("cd")
    )
    assert (made["blue"].sector, made["red"].sector, found) == ("c", "d", [])


@pytest.mark.rule("CA-9")
@pytest.mark.parametrize(("blue", "where"), [(1200, "b"), (800, "a")])
def test_two_that_swap_places_meet_where_the_weaker_was(blue, where):
    start = board(LINE, group("blue", "a", blue), group("red", "b"))
    _, (fight,) = resolve(start, blue=move("b"), red=move("a"))
    assert fight.sector == where
    assert not any(party.defends or party.dug_in for party in fight.queue)


@pytest.mark.rule("CA-9")
def test_allies_pass_each_other_and_fight_as_one_side():
    start = board(LINE, group("blue", "a"), group("ally", "b"))
    made, found = resolve(start, blue=move("b"), ally=move("a"))
    assert (made["blue"].sector, made["ally"].sector, found) == ("b", "a", [])

    start = board(STAR, group("blue", "a"), group("ally", "b"), group("red", "x"))
    _, (fight,) = resolve(start, blue=move("x"), ally=move("x"))
    assert [party.groups for party in fight.queue] == [("ally", "blue"), ("red",)]


@pytest.mark.rule("CA-8")
@pytest.mark.parametrize(("score", "sector"), [(4, "c"), (3, "b")])
def test_a_withdrawal_needs_its_commander_to_beat_his_leadership(score, sector):
    units = unit(leadership=1), unit(leadership=3, quality=Quality.GREEN, command=True)
    start = board(LINE, group("blue", "a"), group("red", "b", units=units))
    made, found = resolve(start, score, blue=move("b"), red=withdraw("c"))
    (check,) = made["red"].checks
    assert (made["red"].sector, check.die, check.needs) == (sector, Die.D6, 4)
    assert [(f.queue[1].defends, f.queue[1].dug_in) for f in found] == [(True, {})] * (score == 3)


@pytest.mark.rule("CA-8")
def test_a_withdrawal_waits_for_an_attack_and_needs_a_clear_way():
    start = board(LINE, group("blue1", "a"), group("red", "b"), group("blue2", "d"))
    assert resolve(start, 8, red=withdraw("c"))[0]["red"].upshot is Upshot.STAYED
    for barred in ({"red": withdraw("a")}, {"red": withdraw("c"), "blue2": move("c")}):
        assert resolve(start, 8, blue1=move("b"), **barred)[0]["red"].upshot is Upshot.CUT_OFF


@pytest.mark.rule("CA-9")
def test_the_largest_arrivals_fight_first_and_the_holder_last():
    groups = group("blue", "a", 700), group("red", "b", 900), group("green", "c", 800)
    start = board(STAR, *groups, group("gold", "x", 2000))
    _, (fight,) = resolve(start, blue=move("x"), red=move("x"), green=move("x"))
    assert [party.side for party in fight.queue] == ["red", "green", "blue", "gold"]
    second = fight.after("green")
    assert sides(second) == [("green", False), ("blue", False), ("gold", True)]
    last = second.after("blue")
    assert sides(last) == [("blue", False), ("gold", True)]
    over = last.after("blue")
    assert over.is_over
    assert [(r.party.side, r.barred) for r in over.repulsed] == [
        ("red", ("c",)),
        ("green", ("a",)),
        ("gold", ("a",)),
    ]


@pytest.mark.rule("CA-9")
@pytest.mark.parametrize(("points", "stronger"), [(1000, "blue"), (999, None), (40, "red")])
def test_five_to_one_overruns_whichever_side_has_it(points, stronger):
    start = board(LINE, group("blue", "a", points), group("red", "b", 200))
    odds = overrun(resolve(start, blue=move("b"))[1][0], start)
    assert (odds and odds[0].side) == stronger


@pytest.mark.rule("CA-9")
@pytest.mark.parametrize(("size", "lost"), [(8, [3, 7]), (4, [3]), (5, [1, 4]), (1, [0])])
def test_an_overrun_costs_a_quarter(size, lost):
    assert lost_when_overrun(range(size), 25) == lost


def beaten(key, sector, *, came_from="", barred="", drawn=False):
    party = Party(side=key, groups=(key,), came_from={key: came_from} if came_from else {})
    repulse = Repulse(party=party, barred=tuple(barred), drawn=drawn)
    return Fight(sector=sector, queue=(), repulsed=(repulse,))


@pytest.mark.rule("CA-10")
def test_a_loser_falls_back_toward_its_supply_but_never_toward_the_attacker():
    start = board(STAR, group("red", "x"), group("blue", "x"), control={"red": "abcd"})
    supply = {"red": {"a": 0, "b": 3, "c": 2}}
    assert retreats(start, [beaten("red", "x")], supply)[0].to == "a"
    assert retreats(start, [beaten("red", "x", barred="a")], supply) == [
        Retreat("red", Way.FELL_BACK, "c")
    ]


@pytest.mark.rule("CA-9", "CA-10")
@pytest.mark.parametrize(("points", "way"), [(299, Way.FELL_BACK), (300, Way.BROKE_OUT)])
def test_only_a_group_of_300_points_blocks_a_retreat(points, way):
    groups = group("red", "b"), group("blue1", "b"), group("blue2", "c", points)
    start = board(LINE, *groups, control={"red": "de"})
    (made,) = retreats(start, [beaten("red", "b", barred="a")], {})
    assert (made.way, made.to) == (way, "c" if way is Way.FELL_BACK else "d")


@pytest.mark.rule("CA-10")
def test_with_no_friendly_sector_to_break_out_to_it_surrenders():
    start = board(LINE, group("red", "a"), group("blue", "a"), control={"red": "a"})
    assert retreats(start, [beaten("red", "a", barred="b")], {})[0].way is Way.SURRENDERED


@pytest.mark.rule("CA-10")
def test_after_a_draw_whoever_moved_in_goes_back():
    start = board(STAR, group("blue", "a"), group("red", "x"))
    _, (fight,) = resolve(start, blue=move("x"))
    after = replace(start, groups={"blue": group("blue", "x"), "red": group("red", "x")})
    assert retreats(after, [fight.after(None)], {"blue": {"b": 0}}) == [
        Retreat("blue", Way.WENT_BACK, "a")
    ]


@pytest.mark.rule("CA-10")
def test_retreats_resolve_together_so_that_enemies_never_share_a_refuge():
    groups = group("red", "b", 900), group("green", "d", 1000)
    start = board(LINE + " a-f", *groups, control={"red": "f", "green": "e"})
    lost = [beaten("red", "b", barred="a"), beaten("green", "d", barred="e")]
    expected = [Retreat("green", Way.FELL_BACK, "c"), Retreat("red", Way.BROKE_OUT, "f")]
    assert retreats(start, lost, {}) == retreats(start, lost[::-1], {}) == expected


@pytest.mark.rule("CA-2")
@pytest.mark.parametrize("seed", range(20))
def test_the_order_of_entry_never_matters_and_no_enemies_pass_through_each_other(seed):
    chance, routes = Random(seed), "a-b b-c c-d d-e e-a a-c b-e"
    keys = [f"{faction}{n}" for faction in ("blue", "red", "green", "ally") for n in (1, 2)]
    groups = [
        group(key, chance.choice("abcde"), chance.choice((200, 500, 500)), swift=True)
        for key in keys
    ]
    start, orders = board(routes, *groups), {}
    for each in groups:
        path = chance.choice(list(destinations(each, start).values()))
        orders[each.key] = chance.choice((move(path), move(path), withdraw(path[0]), Order()))
    made, found = resolve(start, 3, **orders)

    chance.shuffle(groups)
    shuffled = {each.key: orders[each.key] for each in groups}
    assert resolve(board(routes, *groups), 3, **shuffled) == (made, found)
    movers = [each for each in groups if orders[each.key].kind is OrderKind.MOVE]
    for one in movers:
        for other in start.enemies(movers, start.side_of(one)):
            for step in (0, 1):
                leg, back = (made[g.key].trail[step : step + 2] for g in (one, other))
                assert len(leg) < 2 or leg != back[::-1]
