"""A player's week on the war map, by links and forms alone."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaign.theatre.boards import board_of
from campaign.theatre.clock import awaited_players
from campaign.theatre.orders import orders_in_force
from campaign.war.members import campaign_join
from campaign.war.rollback import campaign_roll_back
from campaign.war.schedules import SchedulePlan
from campaign.war.selectors import scores_of
from rules.campaign.theatre.orders import Order, OrderKind
from rules.engine.setup import Posting
from tests.support.jobs import run_jobs
from tests.support.toy import toy_unit
from tests.support.war_map import MapPage

pytestmark = pytest.mark.django_db
GUNS = toy_unit("g", "Thunder", "gun", 3, posting=Posting.OFF_TABLE, munitions={"shell": 3})
FRONT = {
    "Lancers": ("blue", "mill", [toy_unit("u", "Tanks", size=4), GUNS]),
    "Hussars": ("red", "ford", 4),
}


@pytest.fixture
def blue(client_for, owner):
    return client_for(owner)


def order_of(war, name="Lancers"):
    return war.known_by("blue").orders.get(war.group(name).key)


@pytest.mark.rule("CA-8")
def test_each_order_is_given_from_the_map(make_war, blue):
    war = make_war(FRONT)
    group = MapPage.of(blue, war).follow("Lancers, in Mill")
    scoot = {"munition": "shell", "shoot_and_scoot": True}
    for kind, sector, typed, expected in (
        ("Move", "Wood", {}, Order(OrderKind.MOVE, ("wood",))),
        ("Hold", "", {"march_to_guns": "on"}, Order(march_to_guns=True)),
        ("Refit", "", {}, Order(OrderKind.REFIT)),
        ("Recon", "Ford", {}, Order(OrderKind.RECON, target="ford")),
        ("Support", "Ford", scoot, Order(OrderKind.SUPPORT, target="ford", **scoot)),
        ("Raid", "Town", {}, Order(OrderKind.RAID, route=("ford", "town"))),
        ("Withdraw", "West", {}, Order(OrderKind.WITHDRAW, ("west",))),
    ):
        page = group.follow(kind)
        page = (page.follow(f"{sector}:") if sector else page).press("Give the order", **typed)
        assert order_of(war) == expected
    assert "Lancers: Withdraw to West." in page.text
    page = page.follow("Lancers").press("Cancel the order")
    assert order_of(war) is None
    page.follow("Lancers").follow("Refit").press("Do this every turn")
    war.publish()
    assert "No order yet: Refit" in MapPage.of(blue, war).text


def test_a_standing_order_replaces_the_last_and_this_turns_in_few_queries(make_war, blue):
    war = make_war(FRONT)
    url = reverse("theatre:order", args=[war.slug, war.group("Lancers").key])
    blue.post(url, {"kind": "hold", "standing": ""})
    war.order("Lancers", "move", "west")
    with CaptureQueriesContext(connection) as taken:
        assert blue.post(url, {"kind": "refit", "standing": ""}).status_code == 302
    assert sum("SAVEPOINT" not in query["sql"] for query in taken) <= 20
    assert order_of(war) is None
    assert orders_in_force(war.turn, war.blue) == {war.group("Lancers").key: Order(OrderKind.REFIT)}


@pytest.mark.rule("CA-22")
def test_the_cost_is_shown_first_and_the_impossible_is_refused_with_its_reason(make_war, blue):
    groups = {"Lancers": ("blue", "west", 4), "Hussars": ("red", "east", 4)}
    war = make_war(groups, fuel_carried=2)
    group = MapPage.of(blue, war).follow("Lancers")
    assert "Burns 1 fuel, leaving enough for 1 more route." in group.follow("Mill:").text
    far = group.follow("Ford:")
    assert "Move to Ford by way of Mill Burns 2 fuel." in far.text
    assert "Lancers will have no fuel to go further." in far.text
    wood = group.follow("Wood:")
    assert "Two routes take a road through a friendly sector" in wood.text
    assert not wood.offers("Give the order")
    assert "Lancers has no artillery or aircraft." in group.follow("Support").text
    assert "No route joins West to East." in far.press("Give the order", path="east").text
    assert order_of(war) is None
    war.publish()
    assert "The war has moved on to turn 2." in far.press("Give the order").text
    assert order_of(war) is None


def test_a_move_warns_of_lost_supply_and_of_the_enemy(make_war, blue):
    war = make_war({"Lancers": ("blue", "ford", 4), "Hussars": ("red", "town", 4)})
    page = MapPage.of(blue, war, sector="town").follow("Lancers, in Ford").follow("Town:")
    assert "Town is out of supply." in page.text
    assert "The enemy has been seen in Town." in page.text
    assert "Town" in page.follow("Forecast the attack").text


@pytest.mark.full
def test_engineers_are_offered_their_works(make_war, blue):
    sappers = [toy_unit("u", "Sappers", "Minelayer", 2, munitions={"mines": 2})]
    tanks = [toy_unit("u", "Tanks", "Medium Battle Tank")]
    groups = {"Sappers": ("blue", "mill", sappers), "Tanks": ("red", "east", tanks)}
    war = make_war(groups, ruleset="dirtside")
    page = MapPage.of(blue, war).follow("Sappers").follow("Hold")
    refused = page.press("Give the order", mines=5, fortifications=2)
    assert "A group can prepare from 0 to 6 minefields and strongpoints." in refused.text
    refused.press("Give the order", mines=1)
    assert order_of(war, "Sappers") == Order(mines=1, fortifications=2)


@pytest.mark.rule("CA-2")
def test_the_deadline_is_in_the_readers_zone_and_a_late_order_is_a_request(
    clock, make_war, blue, owner
):
    owner.time_zone = "Asia/Tokyo"
    owner.save()
    war = make_war(FRONT, schedule=SchedulePlan(time_zone="Europe/London", waits_for_umpire=True))
    assert "Orders close Thu 25 Mar, 05:00 JST" in MapPage.of(blue, war).text
    home = MapPage(blue, blue.get("/")).text
    assert "Turn 1 is waiting for your orders, by Thursday 25 March, 05:00 JST." in home
    assert "Turn 1 · Player" in home
    clock.run_to(clock.now + timedelta(days=2))
    page = MapPage.of(blue, war).follow("Lancers").follow("Wood:").press("Ask the umpire")
    assert "Late, and waiting for the umpire: Move to Wood" in page.text
    assert order_of(war) is None
    page.follow("Lancers").press("Cancel the request")
    assert not war.known_by("blue").requests


@pytest.mark.rule("CA-1")
@pytest.mark.full
def test_each_player_of_a_faction_is_ready_for_themselves(
    war, blue, client_for, opponent, make_user
):
    campaign_join(war.campaign, mate := make_user("mate"), war.blue)
    page = MapPage.of(blue, war).follow("Lancers").follow("Mill:").press("Give the order")
    page = page.press("I am ready")
    assert [each.user for each in awaited_players(war.turn)] == [opponent, mate]
    assert "Owner ✓ ready" in page.text
    assert "Mate · not ready" in page.text
    page.press("I am not ready after all").press("I am ready")
    MapPage.of(client_for(opponent), war).press("I am ready")
    last = MapPage.of(client_for(mate), war)
    assert "Move to Mill from Owner" in last.text
    assert "You are the last" in last.text
    last.press("I am ready")
    run_jobs()
    assert (war.turn.number, war.places()["Lancers"]) == (2, "mill")


@pytest.mark.rule("CA-8")
@pytest.mark.full
def test_groups_are_split_renamed_traded_and_merged(make_war, blue):
    war = make_war(FRONT)

    def regroup(name):
        return MapPage.of(blue, war).follow(name).follow("Split, merge or rename")

    guns, tanks = (str(war.unit(name).uuid) for name in ("Thunder", "Tanks"))
    page = regroup("Lancers")
    refused = page.press("Move the units", units=[guns, tanks], name="Rear")
    assert "Leave at least one unit in Lancers." in refused.text
    refused.press("Move the units", units=[guns])
    assert "already" in regroup("Rear").press("Rename", name="Lancers").text
    regroup("Rear").press("Rename", name="Battery")
    assert war.unit("Thunder").group.name == "Battery"
    regroup("Battery").press("Merge into Lancers")
    assert war.places() == {"Lancers": "mill", "Hussars": "ford"}
    regroup("Lancers").press("Move the units", units=[guns], name="Guns")
    regroup("Lancers").press("Move the units", units=[tanks], to=war.group("Guns").key)
    assert war.places() == {"Guns": "mill", "Hussars": "ford"}


@pytest.mark.rule("CA-4")
def test_a_battle_waits_for_its_players_who_may_leave_it_to_the_computer(
    make_attack, blue, client_for, opponent
):
    war = make_attack()
    assert "The Battle of Ford is yours to fight." in blue.get("/").text
    page = MapPage.of(blue, war)
    assert page.offers("Choose how to fight it")
    late = page.follow("Lancers").follow("Send a late order").follow("Move").follow("Wood:")
    late.press("Ask the umpire")
    assert list(war.known_by("blue").requests.values()) == [Order(OrderKind.MOVE, ("wood",))]
    assert not page.press("Leave it to the computer").offers("Choose how to fight it")
    assert "yours to fight" not in blue.get("/").text
    MapPage.of(client_for(opponent), war).press("Leave it to the computer")
    run_jobs()
    assert war.turn.number == 2


@pytest.mark.rule("CA-35")
@pytest.mark.full
def test_past_turns_stay_readable_when_they_are_rolled_back(make_attack, blue, umpire):
    war = make_attack()
    first = war.turn
    war.play("blue")
    now = blue.get(war.campaign.get_absolute_url()).context["standings"]
    # Blue has a won battle (2), the Mill (1) and the Ford (3), and Red has the Town.
    assert [(row.faction.key, row.victory_points) for row in now] == [("blue", 6), ("red", 1)]
    assert [score.victory_points for score in scores_of(war.campaign)] == [6, 1]
    past = MapPage.of(blue, war).follow("The turn before")
    assert "Blue won the Battle of Ford." in past.text
    assert past.follow("The turn before").offers("Lancers, in Mill")
    campaign_roll_back(first, reason="Wrong orders", by=umpire)
    run_jobs()
    page = MapPage.of(blue, war)
    assert "“Wrong orders”" in page.text
    assert page.offers("Lancers, in Mill")
    links = page.follow("All turns and battles").links
    abandoned = [blue.get(link["href"]).text for link in links if "line=1" in link["href"]]
    assert ["This turn was rolled back." in text for text in abandoned] == [True, True]
    undone = MapPage.of(blue, war, turn=1, line=1)
    assert undone.offers("Lancers, in Ford")
    assert not undone.follow("Lancers").offers("Give the order")
    for query in ({"turn": 9}, {"turn": "x"}, {"turn": 1, "line": 7}, {"sector": "moon"}):
        assert blue.get(war.campaign.get_absolute_url(), query).status_code == 404


def test_the_poll_is_quiet_until_there_is_news_for_the_reader(
    war, blue, django_assert_max_num_queries
):
    url = reverse("theatre:pulse", args=[war.slug])
    cursor = blue.get(war.campaign.get_absolute_url()).context["viewing"].cursor
    war.order("Hussars", "move", "town")
    with django_assert_max_num_queries(4):
        assert blue.get(url, {"cursor": cursor}).status_code == 204
    war.order("Lancers", "move", "mill")
    ordered = blue.get(url, {"cursor": cursor}).text
    war.publish()
    moved = blue.get(url, {"cursor": ordered}).text
    assert cursor != ordered
    assert cursor.split(".")[0] == ordered.split(".")[0] != moved.split(".")[0]


@pytest.mark.rule("CA-36")
def test_the_umpire_invites_a_player_while_the_war_goes_on(war, client_for, umpire, blue):
    page = MapPage.of(client_for(umpire), war).follow("Invitations")
    page = page.press("Make a link", faction="red")
    assert "One player for Red" in page.text
    assert "One player for Red" not in page.press("Withdraw").text
    assert blue.get(page.url).status_code == 403


def test_the_board_is_the_same_however_it_is_read(make_war):
    war = make_war(FRONT, fuel=False)
    factions = list(war.factions.values())
    assert board_of(war.turn, factions, fuel=True) == board_of(war.turn, factions)


def test_pages_take_the_same_few_queries_in_a_war_ten_times_the_size(
    make_war, client_for, owner, umpire
):
    def queries(size):
        groups = {f"Blue {n}": ("blue", "mill", 2) for n in range(size)}
        groups |= {f"Red {n}": ("red", "town", 2) for n in range(size)}
        war = make_war(groups | {"Reserve": ("blue", "west", 2)}, most_groups=40)
        war.order("Reserve", "move", "mill")
        war.publish()
        war.order("Blue 0", "move", "ford")
        war.order("Red 0", "move", "ford")
        war.publish()
        home, key = war.campaign.get_absolute_url(), war.group("Reserve").key
        pages = [home + query for query in ("", "?turn=1", "?sector=mill", f"?group={key}")]
        pages += ["/", reverse("theatre:turns", args=[war.slug])]
        pages += [reverse("api:theatre:map", args=[war.slug])]
        visits = [(user, page) for user in (owner, umpire) for page in pages]
        visits += [(owner, reverse("theatre:group", args=[war.slug, key]))]
        counts = []
        for user, page in [*visits, (umpire, f"{home}?as=blue")]:
            client = client_for(user)
            with CaptureQueriesContext(connection) as taken:
                assert client.get(page).status_code == 200
            counts.append(len(taken))
        return counts

    small = queries(1)
    assert max(small) <= 20, small
    assert queries(10) == small


def test_a_rollback_is_told_once_and_a_history_names_the_battle(make_attack, blue, umpire):
    war = make_attack()
    first = war.turn
    war.play("blue")
    told = [entry.text for entry in war.unit("Lancers").history.all()]
    assert "Fought at the Battle of Ford, a victory." in told
    campaign_roll_back(first, reason="Wrong orders", by=umpire)
    assert blue.get(war.campaign.get_absolute_url()).text.count("Wrong orders") == 1
