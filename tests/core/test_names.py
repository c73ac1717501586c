"""A name that would show as nothing is refused, whatever it names."""

from io import BytesIO

import pytest
from django.urls import reverse

from accounts.services import token_create, user_create
from campaign.atlas.services import sector_add, sector_change
from campaign.designs.services import design_create
from campaign.desk.latecomers import faction_admit
from campaign.desk.units import unit_correct
from campaign.forces.chronicle import unit_describe
from campaign.forces.services import force_create, force_rename, group_rename
from campaign.one_offs.services import one_off_create
from campaign.scenarios.battlefields.services import battlefield_create
from campaign.scenarios.selectors import built_in_entries
from campaign.setup.services import factions_arrange
from campaign.war.founding import FactionPlan, campaign_create, faction_add
from core.errors import RefusedError
from core.names import is_invisible
from leagues.entries import entry_add
from leagues.past_seasons.plans import plan_of
from leagues.past_seasons.services import import_start
from leagues.seasons import league_create, season_create
from rules.campaign.ladder import RungPlan
from rules.forces.roster import Roster, RosterUnit
from tests.support.league import league_of
from tests.support.theatre import MapWar

BLANK = "\u3164"  # a letter to Unicode, so it passes for a word


def refuses(service, *args, **kwargs):
    with pytest.raises(RefusedError, match="only invisible characters"):
        service(*args, **kwargs)


@pytest.mark.parametrize(
    "name", ["\u200b", "\u200c \u200d", "\ufeff", "\xad", BLANK, "\u2800", "\ufe0f", "\U000e0000"]
)
def test_these_show_as_nothing(name):
    assert is_invisible(name)


@pytest.mark.parametrize("name", ["", " ", "7", "?", "赤軍", "می\u200cرود", "e\u0301", "🐺"])
def test_these_show_or_are_plainly_empty(name):
    assert not is_invisible(name)


def test_people(owner, client_for):
    refuses(user_create, username=BLANK, password=None)
    refuses(user_create, username="ivy", display_name=BLANK, password=None)
    refuses(token_create, owner, name=BLANK)
    said = {"display_name": "\u200b", "time_zone": "UTC"}
    form = client_for(owner).post(reverse("accounts:profile"), said).context["form"]
    assert "only invisible characters" in form.errors["display_name"][0]


def test_a_war_being_set_up(umpire):
    two = [FactionPlan("North"), FactionPlan("South")]
    refuses(campaign_create, umpire=umpire, name=BLANK, factions=two, ladder=None)
    ladder = [RungPlan(scenario="convoy", attacker=1, defender=2, title=BLANK)]
    refuses(campaign_create, umpire=umpire, name="Winter", factions=two, ladder=ladder)
    campaign = MapWar(umpire, start=False).campaign
    for plan in (FactionPlan(BLANK), FactionPlan("Green", alliance=BLANK)):
        refuses(faction_add, campaign, plan)
        refuses(factions_arrange, campaign, {"red": plan}, by=umpire)
    refuses(sector_add, campaign, (50, 50), BLANK)
    refuses(sector_change, campaign, "mill", region=BLANK)


def test_a_war_under_way(umpire):
    war = MapWar(umpire)
    unit = war.unit("Lancers")
    refuses(faction_admit, war.campaign, "\u200b", "wood", reason="Ivy is back", by=umpire)
    refuses(force_rename, unit.force, BLANK)
    refuses(group_rename, unit.group, BLANK)
    refuses(unit_describe, unit, name=BLANK)
    refuses(unit_describe, unit, leader=BLANK)
    refuses(unit_correct, unit, {"leader": BLANK}, {}, reason="Misspelt", by=umpire)


def test_the_library(owner):
    refuses(design_create, owner=owner, ruleset="dirtside", name=BLANK, spec={})
    refuses(battlefield_create, owner=owner, name=BLANK, drawing={})
    refuses(one_off_create, built_in_entries()[0], umpire=owner, sides={}, title=BLANK)
    unnamed = Roster(groups=["First"], units=[RosterUnit(group="First", name=BLANK)])
    for roster in (Roster(groups=[BLANK]), unnamed):
        refuses(force_create, owner=owner, name="Guard", roster=roster)


def test_leagues(umpire):
    division = league_of(umpire, ["Ann"])
    league = division.season.league
    refuses(league_create, by=umpire, name=BLANK)
    refuses(season_create, league, by=umpire, name="\u200c")
    refuses(entry_add, division, by=umpire, name=BLANK)
    sheet = BytesIO(f"date,player,opponent,result\n2025-03-04,Bob,{BLANK},win\n".encode())
    (fault,) = plan_of(import_start(league, name="Last year", file=sheet)).faults
    assert "only invisible characters" in fault.message
