from accounts.leaving import account_leave
from accounts.services import token_create, user_create
from battles.models import Mode
from battles.services import battle_create
from campaign.desk.models import Departure
from campaign.war.access import campaign_standing
from tests.conftest import PASSWORD
from tests.support.league import league_of
from tests.support.theatre import MapWar
from tests.support.toy import toy_setup

LEAVE = {"password": PASSWORD, "keep_name": "on"}


def test_a_leavers_orders_wait_for_the_umpire(umpire, owner, opponent, client_for):
    war, client = MapWar(umpire, players={"blue": owner, "red": opponent}), client_for(owner)
    war.order("Lancers", "move", "mill")
    token_create(owner, name="Bot")
    assert "not your password" in client.post("/profile/leave/", LEAVE | {"password": "x"}).text
    client.post("/profile/leave/", LEAVE)

    owner.refresh_from_db()
    assert (str(owner), owner.is_active, owner.has_usable_password()) == ("Owner", False, False)
    assert not (owner.api_tokens.exists())
    assert not (owner.notices.exists())
    assert not (owner.memberships.exists())
    assert "Owner has left Blue" in umpire.notices.first().body
    assert Departure.objects.get().user == owner
    assert (war.publish().places()["Lancers"], war.faults()) == ("mill", [])
    assert user_create(username="owner", password=PASSWORD) != owner


def test_a_sole_umpire_and_secretary_names_heirs(umpire, owner, opponent, api_for, client_for):
    war = MapWar(umpire, players={"blue": owner, "red": opponent})
    league = league_of(umpire, ["Ann", opponent]).season.league
    api = api_for(umpire)
    assert "takes over as umpire of Map War" in client_for(umpire).get("/profile/leave/").text
    assert api.post("/api/v1/me/leave/", {"password": PASSWORD}).json()["code"] == "no_successor"
    offices = api.get("/api/v1/me/leave/").json()
    heirs = {office["key"]: office["candidates"][0]["uuid"] for office in offices}
    asked = {"password": PASSWORD, "keep_name": False, "successors": heirs}
    assert api.post("/api/v1/me/leave/", asked).status_code == 204

    standing = campaign_standing(owner, war.campaign)
    assert (standing.is_umpire, standing.sides) == (True, {"blue"})
    assert league.secretaries.get().user == opponent
    umpire.refresh_from_db()
    assert str(umpire) == "A former player"


def test_a_leaver_concedes_a_battle_outside_any_war(owner, opponent):
    seats = {"blue": [owner], "red": [opponent]}
    battle = battle_create(toy_setup(), mode=Mode.ONLINE, seats=seats)
    account_leave(owner, password=PASSWORD, keep_name=True, successors={})
    battle.refresh_from_db()
    assert (battle.winner, battle.seats.count()) == ("red", 2)
    assert opponent.notices.first().title == "Owner concedes for Blue Army."
