import msgspec
import pytest
from django.urls import reverse

from battles.house_rules import in_force
from campaign.war.house_rules import campaign_set_house_rules
from campaign.war.services import campaign_end
from rules.dirtside.options import HouseRules, read_house_rules
from rules.registry import ruleset_named
from tests.support.scripted import DirtsideWar

TANKS = "unit,design,count\n{},Medium Battle Tank,2\n"
DIRTSIDE = ruleset_named("dirtside")


@pytest.fixture
def war(umpire, owner, opponent):
    rosters = {"blue": TANKS.format("Sabres"), "red": TANKS.format("Lancers")}
    options = {"weather": "night", "orbit_windows": True}
    return DirtsideWar(umpire, owner, opponent, options=options, **rosters)


def page_url(war):
    return reverse("war:house_rules", args=[war.slug])


def api_url(war):
    return reverse("api:war:house_rules", args=[war.slug])


def chosen(war):
    war.campaign.refresh_from_db()
    return war.campaign.house_rules


def test_every_option_is_described_with_all_its_choices_and_the_usual_one_first():
    described = {rule.name: rule for rule in DIRTSIDE.house_rules}
    assert set(described) == set(HouseRules.__struct_fields__)
    for field in msgspec.structs.fields(HouseRules):
        values = [choice.value for choice in described[field.name].choices]
        if field.name != "pot":
            assert values[0] == field.default
            assert set(values) == ({True, False} if field.type is bool else set(field.type))


def test_a_briefing_gives_the_weather_and_whatever_is_unusual():
    options = {"fires": False, "follow_through": False, "pot": {"red 3": 4}}
    read_house_rules(options)

    stated = [(rule.label, rule.setting) for rule in in_force(DIRTSIDE, options)]

    assert stated == [("Weather", "Clear"), ("Fires", "Off"), ("The pot", "4 × red 3")]


def test_the_page_and_the_api_set_the_same_rules(war, umpire, owner, client_for, api_for):
    typed = {"weather": "heavy rain", "fires": "False", "abandoned_vehicles": "True", "world": ""}
    wanted = {"weather": "heavy rain", "fires": False, "abandoned_vehicles": True}
    client_for(umpire).post(page_url(war), typed)
    assert chosen(war) == wanted
    assert "Weather: Heavy rain. " in owner.notices.first().body
    assert '<option value="False" selected>' in client_for(umpire).get(page_url(war)).text
    assert "Woods and towns do not burn." in client_for(owner).get(page_url(war)).text

    api_for(umpire).patch(api_url(war), {"chosen": dict.fromkeys(wanted)})
    assert chosen(war) == {}
    assert "No house rules" in client_for(owner).get(page_url(war)).text

    api_for(umpire).patch(api_url(war), {"chosen": {**wanted, "weather": "Heavy Rain"}})
    answer = api_for(owner).get(api_url(war)).json()
    assert answer["chosen"] == wanted
    assert all(rule["help"] and rule["choices"] for rule in answer["offered"])


def test_the_umpire_overrides_the_scenario_and_a_battle_keeps_its_own(
    war, owner, client_for, api_for
):
    campaign_set_house_rules(war.campaign, {"orbit_windows": False, "abandoned_vehicles": True})
    first = war.play(apply=False).battle
    campaign_set_house_rules(war.campaign, {"weather": "fog", "abandoned_vehicles": None})

    page = client_for(owner).get(first.get_absolute_url()).text
    assert all(words in page for words in ("Weather: night", "Sight is 30", "Abandoned vehicles"))
    assert "Orbit windows" not in page
    view = api_for(owner).get(reverse("api:battles:detail", args=[first.uuid])).json()["view"]
    assert [rule["setting"] for rule in view["house_rules"]] == ["Night", "On"]
    assert war.next_setup().options == {"weather": "fog", "orbit_windows": False}


@pytest.mark.parametrize(
    ("name", "value"), [("weather", "hail"), ("fires", 1), ("fires", []), ("pot", {}), ("x", True)]
)
def test_a_bad_choice_is_named_and_nothing_changes(war, umpire, api_for, name, value):
    answer = api_for(umpire).patch(api_url(war), {"chosen": {"world": "vacuum", name: value}})

    assert (answer.status_code, answer.json()["field"], chosen(war)) == (400, name, {})


def test_only_the_umpire_of_an_unfinished_war_sets_them(
    war, umpire, owner, stranger, client_for, api_for
):
    change = {"weather": "fog"}
    for user, status in ((owner, 403), (stranger, 404)):
        assert client_for(user).post(page_url(war), change).status_code == status
        assert api_for(user).patch(api_url(war), {"chosen": change}).status_code == status
    campaign_end(war.campaign)
    assert api_for(umpire).patch(api_url(war), {"chosen": change}).status_code == 409
    assert chosen(war) == {}


def test_each_game_is_listed_with_the_rules_that_a_war_of_it_offers(war, owner, api_for):
    api = api_for(owner)
    games = {each["key"]: each for each in api.get(reverse("api:war:rulesets")).json()}
    assert {"dirtside", "base-seven"} <= games.keys()
    assert games["dirtside"]["house_rules"] == api.get(api_url(war)).json()["offered"]
