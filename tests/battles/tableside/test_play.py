"""A phone each, without JavaScript."""

import pytest
import segno
from django.urls import reverse

from battles.log import steps_of
from battles.models import Mode
from battles.play.page import CURSOR_HEADER
from battles.verify import battle_faults
from rules.engine.setup import Posting
from tests.battles.playing import reloaded
from tests.battles.tableside.tabletop import (
    MISSILES,
    RIFLES,
    TANK,
    battery,
    table_url,
    tabletop,
    unit,
)
from tests.support.jobs import run_jobs
from tests.support.tab import tick

TANKS, PLATOON = [TANK] * 4, [RIFLES] * 3 + ["Line APSW Team"]
MOUNTED = ["Light MICV"] * 2 + [RIFLES] * 4


def shots_in(battle):
    events = steps_of(reloaded(battle))[-1].events
    return [event for event in events if event.type == "shot_rolled"]


@pytest.fixture
def duel(make_table, phones_for):
    battle = make_table([unit("Anvil", *TANKS)], [unit("Lancer", *TANKS)])
    blue, red = phones_for(battle)
    return battle, blue, red


@pytest.mark.parametrize(
    ("firers", "targets"),
    [
        (TANKS, TANKS),
        (PLATOON, PLATOON),
        pytest.param(
            ["Tank Destroyer", TANK, "Laser Tank", MISSILES], TANKS, marks=pytest.mark.full
        ),
        pytest.param(["SLAM Carrier"] * 3, MOUNTED, marks=pytest.mark.full),
        pytest.param(TANKS, PLATOON, marks=pytest.mark.full),
        pytest.param(TANKS, MOUNTED, marks=pytest.mark.full),
        pytest.param(PLATOON, TANKS, marks=pytest.mark.full),
        pytest.param([MISSILES] * 3, MOUNTED, marks=pytest.mark.full),
    ],
)
def test_a_platoons_volley_takes_six_taps_at_most(make_table, phones_for, firers, targets):
    others = [unit("Spare", TANK)], [unit("Other", RIFLES)]
    battle = make_table(
        [unit("Anvil", *firers), *others[0]], [unit("Lancer", *targets), *others[1]]
    )
    blue, _ = phones_for(battle)

    blue.tap("Anvil")
    blue.tap("Lancer")
    while "Do something else" in blue.buttons:
        medium = [label for label in blue.buttons if label.startswith(("Medium", "None"))]
        blue.tap([*medium, *blue.buttons][0])

    assert blue.taps <= 6
    assert steps_of(reloaded(battle))[-1].command.order["action"] == "fire"
    assert blue.part("latest").all(role="img"), "the dice or chits are on the screen"


@pytest.mark.rule("DS-7.2")
def test_one_range_serves_the_platoon_unless_they_differ(duel):
    """Superior fire control rolls a D12 at Close range and a D8 at Long."""
    battle, blue, _ = duel
    blue.tap("Anvil")
    blue.tap("Lancer")
    assert blue.asks.startswith("How far is Lancer from Anvil?")
    tick(blue.page, "They differ")
    blue.tap("Close")
    blue.tap("Front, in the open")
    tick(blue.page, "They differ")
    blue.tap("Out of sight")
    tick(blue.page, "They differ")
    blue.tap("Long")
    dice = {shot.firer: shot.rolls[0].die for shot in shots_in(battle)}
    assert dice == {"anvil-1": 12, "anvil-3": 8, "anvil-4": 8}


@pytest.mark.full
def test_back_takes_back_the_last_answer(duel):
    _, blue, _ = duel
    for words in ("Anvil", "Lancer", "Long", "Back"):
        blue.tap(words)
    assert blue.asks.startswith("How far")
    blue.post(blue.sent)
    assert blue.asks.startswith("How far")


def test_a_volley_that_nobody_can_fire_is_refused_by_its_rule(duel):
    _, blue, _ = duel
    for words in ("Anvil", "Lancer", "Out of range"):
        blue.tap(words)
    assert blue.part("orders").all(role="alert")[0].text.endswith("DS-7.2")
    assert blue.asks.startswith("How far")


def test_own_dice_decide_the_shot_and_the_page_names_the_markers(make_table, phones_for):
    """A 7 beats a 2, and three chits worth 3 equal the front armour: damage. Then a 1 fails."""
    battle = make_table([unit("Anvil", TANK)], [unit("Lancer", TANK)])
    blue, red = phones_for(battle)
    blue.tap("Use our own dice")
    for words in ("Anvil", "Lancer", "Close", "Front, in the open", "7", "2"):
        blue.tap(words)
    for words in ("boom", "Start again", "red 1", "green 2", "yellow 0"):
        blue.tap(words)
    assert "confidence test" in blue.asks
    blue.tap("1")

    red.reload()
    for phone in (blue, red):
        markers = [each.text for each in phone.part("latest").all("ul")[0].all("li")]
        assert "Put on Damaged Lancer 1" in markers
        assert "Take off Confident Lancer" in markers
    assert battle_faults(reloaded(battle)) == []
    blue.tap("Let Warroom roll")
    assert not reloaded(battle).typed_dice


@pytest.mark.rule("DS-7.2")
@pytest.mark.parametrize(("move", "die"), [("Up to half a move", 12), ("Over half a move", 10)])
def test_a_move_of_over_half_lowers_the_die(duel, move, die):
    battle, blue, red = duel
    blue.tap("Anvil")
    assert 'At most 12" open.' in blue.part("orders").text
    blue.tap(move)
    blue.tap("Yes")
    red.reload()
    red.tap("Hold fire")
    blue.reload()
    for words in ("Lancer", "Close", "Front, in the open"):
        blue.tap(words)
    assert {shot.rolls[0].die for shot in shots_in(battle)} == {die}


@pytest.mark.full
def test_the_staff_answer_by_themselves_even_with_typed_dice(make_table, phones_for):
    reserve = unit("Latecomer", TANK, posting=Posting.RESERVE)
    battle = make_table(
        [unit("Eyes", "Line Observer Team"), battery("Thunder")],
        [unit("Lancer", TANK), battery("Echo"), reserve],
    )
    blue, red = phones_for(battle)
    blue.tap("Use our own dice")
    for words in ("Eyes", "Eyes 1 calls Thunder", "Yes", "12", "End the activation"):
        blue.tap(words)
    red.reload()
    red.tap("Lancer")
    red.tap("End the activation")
    blue.reload()
    blue.tap("Thunder")
    assert blue.asks == "With the staff"
    run_jobs()
    blue.reload()
    blue.tap("Measure")
    while "Do something else" in blue.buttons:
        blue.tap(next(label for label in blue.buttons if label.startswith("No")))
    assert "HEF × 1" in blue.part("records").text
    red.reload()
    red.tap("Echo")
    red.tap("Counter-battery")
    assert red.asks == "With the staff"
    run_jobs()
    red.reload()
    assert "radar" in red.part("latest").text.lower()
    assert "HEF ×" not in red.part("roster-1").text
    assert not reloaded(battle).pending_commands.exists()


def test_a_hidden_unit_reaches_neither_the_enemy_nor_a_spectator(
    make_table, phones_for, phone_for, spectator
):
    red_units = [unit("Lancer", TANK), unit("Zanzibar", RIFLES, RIFLES)]
    battle = make_table([unit("Anvil", TANK)], red_units, hidden=["zanzibar"])
    (blue, red), watcher = phones_for(battle), phone_for(spectator, battle)
    for words in ("Anvil", "Lancer", "Long", "Front, in cover", "End the activation"):
        blue.tap(words)
    red.reload()
    watcher.reload()

    assert "Zanzibar" in red.buttons
    for phone in (blue, watcher):
        poll = phone.client.get(phone.url, headers={CURSOR_HEADER: "stale"})
        assert "Lancer" in poll.text
        assert "zanzibar" not in " ".join([*phone.received, poll.text]).lower()


def test_no_secret_is_to_be_marked_on_the_real_table(make_battle, phone_for, owner):
    setup = tabletop([unit("Anvil", *TANKS)], [unit("Lancer", TANK)])
    battle = make_battle(setup, mode=Mode.TABLE_SIDE)
    run_jobs()
    blue = phone_for(owner, battle)
    blue.tap("Deploy Anvil")
    markers = [each.text for each in blue.part("latest").all("ul")[0].all("li")]
    assert markers == ["Put on Regular 2 Anvil", "Put on Confident Anvil"]
    assert ": leader" in blue.part("records").text


@pytest.mark.full
def test_the_page_takes_the_same_few_queries_however_big_the_battle(
    make_table, phones_for, django_assert_max_num_queries
):
    counts = []
    for size in (1, 4):
        sides = [[unit(f"{name}{n}", *TANKS) for n in range(size)] for name in ("Blue", "Red")]
        blue, _ = phones_for(make_table(*sides))
        blue.tap("Blue0")
        with django_assert_max_num_queries(20) as queries:
            blue.reload()
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_only_those_who_take_part_choose_the_dice(duel, client_for, spectator, stranger):
    url = reverse("tableside:dice", args=[duel[0].uuid])
    statuses = [
        client_for(u).post(url, {"dice": "ours"}).status_code for u in (spectator, stranger)
    ]
    assert statuses == [403, 404]


def test_a_battle_fought_another_way_is_sent_to_its_own_page(make_battle, client_for, owner):
    battle = make_battle(mode=Mode.ONLINE)
    assert client_for(owner).get(table_url(battle)).url == battle.get_absolute_url()


@pytest.mark.parametrize(
    ("host", "lan", "opens"),
    [
        ("localhost:8000", "http://192.168.7.20:8000/", "http://192.168.7.20:8000"),
        ("club.example", "", "http://club.example"),
        ("localhost:8000", "", None),
    ],
)
def test_the_code_holds_an_address_that_a_phone_can_reach(
    make_battle, client_for, umpire, settings, host, lan, opens
):
    settings.ALLOWED_HOSTS, settings.LAN_URL = ["localhost", "club.example"], lan
    battle = make_battle(mode=Mode.TABLE_SIDE)
    page = client_for(umpire).get(battle.get_absolute_url(), headers={"Host": host}).text
    if opens:
        squares = (
            segno.make_qr(opens + table_url(battle), error="m").svg_inline().partition(" d=")[2]
        )
        assert squares in page
    else:
        assert "qr-code" not in page
        assert "warroom serve --lan" in page
