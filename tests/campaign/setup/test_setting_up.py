import datetime as dt
import re
from io import BytesIO
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from msgspec.structs import replace
from PIL import Image

from campaign.atlas.models import WarMap
from campaign.history.models import Bulletin
from campaign.setup.services import map_war_create
from campaign.war.founding import FactionPlan, campaign_set_rules
from campaign.war.members import campaign_join, invitations_to
from campaign.war.models import Campaign
from campaign.war.schedules import schedule_of
from tests.support.theatre import MapWar

NEW = {"name": "Winter", "factions": "North\n\n South \nEast", "preset": "light"}


@pytest.fixture
def war(umpire):
    factions = [FactionPlan(name) for name in ("North", "South", "East")]
    return map_war_create(umpire=umpire, name="Winter", factions=factions)


@pytest.fixture
def post(war, umpire, client_for):
    def send(page, data=None, *arguments):
        url = reverse(page, args=[war.slug, *arguments])
        return (
            client_for(umpire)
            .post(url, data or {}, follow=True, HTTP_REFERER=war.get_absolute_url())
            .text
        )

    return send


def atlas():
    return WarMap.objects.get().atlas


def rows(**changes):
    data = {}
    for key in ("north", "south", "east"):
        row = {"name": key.title(), "command": "player", "alliance": ""} | changes.get(key, {})
        data |= {f"{key}-{name}": value for name, value in row.items()}
    return data


def picture(width, height):
    file = BytesIO()
    Image.new("RGB", (width, height), "tan").save(file, "PNG")
    return SimpleUploadedFile("map.png", file.getvalue())


def test_the_form_makes_one_war_with_a_playable_map(umpire, client_for):
    data = NEW | {"uuid": uuid4(), "points_limit": 3000}
    for _ in range(2):
        client_for(umpire).post(reverse("setup:create"), data)
    war = Campaign.objects.get()
    assert [faction.name for faction in war.factions.all()] == ["North", "South", "East"]
    assert (war.has_map, war.rules.fuel, len(atlas().sectors)) == (True, False, 5 * 3 + 4)
    page = client_for(umpire).get(reverse("setup:map", args=[war.slug]))
    assert "ready to be fought over" in page.text


@pytest.mark.parametrize(
    ("factions", "said"),
    [("North", "at least two"), ("North, north", "both be called"), ("N\n" + "s" * 61, "longer")],
)
def test_a_refused_war_keeps_what_was_typed(umpire, client_for, factions, said):
    data = NEW | {"factions": factions, "points_limit": 3000}
    page = client_for(umpire).post(reverse("setup:create"), data).text
    assert said in page
    assert factions in page
    assert not Campaign.objects.exists()


def test_factions_are_allied_whatever_the_letter_case(war, post, umpire):
    north = {"alliance": "The Pact", "command": "umpire", "name": "Boreal"}
    post("setup:factions", rows(north=north, east={"alliance": "the pact", "command": "computer"}))
    north, south, east = war.factions.all()
    assert (north.name, east.is_computer) == ("Boreal", True)
    assert (north.is_friend_of(east), north.is_friend_of(south)) == (True, False)
    assert war.memberships.get(user=umpire).faction == north


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"alliance": "All"}, "nobody to fight"),
        ({"name": "Same"}, "both be called"),
        ({"command": "umpire"}, "only one faction"),
    ],
)
def test_factions_that_could_not_fight_are_refused(war, post, change, said):
    assert said in post("setup:factions", rows(north=change, south=change, east=change))
    assert war.factions.values_list("name", "alliance").first() == ("North", "")
    assert war.memberships.get().faction is None


def test_a_removed_faction_leaves_the_others_their_ground(war, post):
    homes = {number: atlas().homes(number)[0].key for number in (1, 2, 3)}
    for _ in range(2):
        post("setup:remove_faction", {}, "south")
    assert [(f.number, f.key) for f in war.factions.all()] == [(1, "north"), (2, "east")]
    assert atlas().homes(2)[0].key == homes[3]
    assert atlas().by_key[homes[2]].held_by is None


def test_a_faction_with_a_player_stays(war, post, owner):
    campaign_join(war, owner, war.factions.get(key="south"))
    assert "has a player" in post("setup:remove_faction", {}, "south")
    assert "has a player" in post("setup:factions", rows(south={"command": "computer"}))


def test_links_are_made_once_for_the_factions_that_wait(war, post, owner):
    campaign_join(war, owner, war.factions.get(key="south"))
    for _ in range(2):
        post("setup:invite")
    assert sorted(each.details["faction"] for each in invitations_to(war)) == ["east", "north"]


@pytest.mark.rule("CA-7")
def test_a_map_is_drawn_by_hand_and_its_faults_are_pointed_out(war, post):
    post("setup:map", {"action": "clear"})
    for number, name in enumerate(("Ayr", "Bute", "Coll"), 1):
        place = {"x": 200 * number, "y": 300}
        post("setup:map", {"action": "add", "name": name, **place})
        sector = {"name": name, "landscape": "hills", "held_by": number, "home": "on", **place}
        depot = {"depot": "on"} if name != "Bute" else {"income": 80, "victory_value": 5}
        post("setup:map", {"action": "save", "sector": name.lower(), **sector, **depot})
    for kind in ("road", "air corridor"):
        post("setup:map", {"action": "join", "sector": "bute", "to": "coll", "kind": kind})
    page = post("setup:map", {"action": "join", "sector": "ayr", "to": "bute", "kind": "river"})
    assert [route.kind for route in atlas().routes] == ["air corridor", "river"]
    assert (atlas().by_key["bute"].income, atlas().by_key["bute"].victory_value) == (80, 5)
    for text in (page, post("war:start")):
        assert "Coll cannot be reached" in text
        assert "South has no depot" in text
    post("setup:map", {"action": "remove", "sector": "bute"})
    assert (list(atlas().by_key), atlas().routes) == (["ayr", "coll"], ())


def test_a_bad_change_to_the_map_is_named_and_keeps_what_was_typed(war, post):
    before = atlas()
    one, other = before.sectors[:2]
    typed = {"name": other.name, "landscape": "marsh", "x": 5, "y": 5, "region": "<b>Fens"}
    page = post("setup:map", {"action": "save", "sector": one.key, **typed})
    assert "cannot both be called" in page
    assert 'value="&lt;b&gt;Fens"' in page
    assert "off the map" in post("setup:map", {"action": "add", "x": -1, "y": 5})
    assert "no longer on the map" in post("setup:map", {"action": "move", "sector": "gone"})
    assert atlas() == before


def test_a_ready_made_map_must_seat_every_faction(war, post):
    post("setup:map", {"action": "ready_made", "ready_made": "kestrin-valley"})
    assert "westhaven" not in atlas().by_key
    assert "ready to be" in post(
        "setup:map", {"action": "ready_made", "ready_made": "four-marches"}
    )
    assert atlas().by_key["westmoor"].held_by is None


def test_the_map_takes_the_shape_of_its_picture(war, post, umpire, stranger, client_for):
    down = atlas().sectors[0].at[1]
    assert "too long and thin" in post(
        "setup:map", {"action": "picture", "picture": picture(90, 9)}
    )
    text = SimpleUploadedFile("map.png", b"<svg/>")
    assert "not a picture" in post("setup:map", {"action": "picture", "picture": text})
    post("setup:map", {"action": "picture", "picture": picture(100, 140)})
    assert (atlas().height, atlas().sectors[0].at[1]) == (1400, 2 * down)
    url = reverse("atlas:backdrop", args=[war.slug])
    assert Image.open(BytesIO(client_for(umpire).get(url).content)).size == (100, 140)
    assert client_for(stranger).get(url).status_code == 404


def test_victory_terms_leave_the_other_rules_alone(war, post, umpire, client_for):
    form = client_for(umpire).get(reverse("setup:victory", args=[war.slug])).context["form"]
    post("setup:victory", {field.name: field.initial for field in form} | {"objectives_to_win": 3})
    war.refresh_from_db()
    assert (war.rules.objectives_to_win, war.rules.fuel) == (3, True)


def test_the_schedule_shows_twelve_weeks_of_dates(war, post):
    plan = {"has_deadlines": "on", "time_zone": "Europe/London", "weekday": 2, "time": "20:00"}
    plan |= {"orders_day": 2, "reports_day": 7, "unplayed": "carry", "stay": ""}
    assert "Orders must close" in post("setup:schedule", plan | {"orders_day": 7})
    page = post("setup:schedule", plan)
    assert (page.count("<td>Fri "), page.count("<td>Wed ")) == (12, 12)
    assert schedule_of(war).time == dt.time(20)


@pytest.mark.parametrize("page", ["factions", "map", "victory", "schedule", "invite"])
def test_only_the_umpire_sets_up(war, owner, stranger, client_for, page):
    campaign_join(war, owner, war.factions.first())
    url = reverse(f"setup:{page}", args=[war.slug])
    assert client_for(owner).post(url, {"action": "clear"}).status_code in (403, 404)
    assert client_for(stranger).post(url, {"action": "clear"}).status_code == 404
    assert atlas().sectors


def test_once_the_war_starts_the_map_is_fixed_and_a_change_of_rule_is_announced(umpire, api_for):
    war = MapWar(umpire, {"Lancers": ("blue", "west", 4), "Hussars": ("red", "east", 4)}).campaign
    answer = api_for(umpire).post(reverse("api:setup:atlas", args=[war.slug]))
    assert answer.status_code == 409
    for _ in range(2):
        campaign_set_rules(war, replace(war.rules, munitions_percent=200))
    told = Bulletin.objects.get(text__contains="rules change")
    assert told.faction is None
    assert "from turn 2" in told.text
    assert "200, where it was 100" in told.text
    assert war.turns.get(number=1).rules.munitions_percent == 100


def test_a_war_is_set_up_through_the_api(umpire, api_for):
    api = api_for(umpire)
    factions = [{"name": "North", "alliance": "Pact"}, {"name": "South"}, {"name": "East"}]
    made = api.post(reverse("api:setup:create"), {"name": "Winter", "factions": factions})
    assert made.status_code == 201
    assert api.delete(reverse("api:setup:faction", args=["winter", "east"])).status_code == 204
    url = reverse("api:setup:atlas", args=["winter"])
    drawn = api.post(url, {"ready_made": "kestrin-valley"}).json()["atlas"]
    assert api.put(url, {"atlas": drawn}).json() == {"atlas": drawn, "faults": []}
    assert len(api.put(url, {"atlas": drawn | {"routes": []}}).json()["faults"]) == 14
    assert "sectors[0]" in api.put(url, {"atlas": {"sectors": [{}]}}).json()["message"]
    plan = {"has_deadlines": True, "time_zone": "australia/sydney"}
    kept = api.put(reverse("api:setup:schedule", args=["winter"]), plan).json()
    assert kept["time_zone"] == "Australia/Sydney"


def test_the_link_on_offer_is_never_to_a_faction_that_has_its_player(war, umpire, post, client_for):
    def offered():
        pages = (reverse(name, args=[war.slug]) for name in ("war:campaign", "desk:players"))
        menus = (client_for(umpire).get(page).text.split("invite-faction")[2] for page in pages)
        return {re.search(r" selected>([^<]+)", menu)[1] for menu in menus}

    campaign_join(war, umpire, war.factions.get(key="north"))
    assert offered() == {"A player for South"}
    post("war:invite", {"faction": "south"})
    assert offered() == {"A player for East"}
    post("war:invite", {"faction": "east"})
    assert offered() == {"Spectators"}
