"""A linked battle that is set up and left to its players."""

import pytest
from django.urls import reverse

from battles.models import Battle, Status
from rules.campaign.settings import SETTINGS, Settings, settings_for
from tests.support.jobs import run_jobs
from tests.support.war import War

pytestmark = pytest.mark.django_db


@pytest.mark.rule("CA-5")
def test_a_player_sets_the_battle_up_and_nobody_fights_it(client, umpire, owner, spectator):
    war = War(umpire, owner, spectator=spectator)
    url = reverse("war:engage", args=[war.slug, war.turn.uuid])
    client.force_login(spectator)
    assert client.post(url).status_code == 403

    client.force_login(owner)
    first, again = client.post(url), client.post(url)
    run_jobs()
    battle = Battle.objects.get()
    assert first.url == again.url == battle.get_absolute_url()
    assert battle.status == Status.READY
    assert list(battle.seats.values_list("side", "user")) == [("red", None)]
    assert "Go to the battle" in client.get(war.campaign.get_absolute_url()).text


def test_every_setting_has_words_and_belongs_to_a_kind_of_war():
    assert all(setting.title and setting.help.endswith(".") for setting in SETTINGS)
    on_map, linked = ({s.name for s in settings_for(has_map=kind)} for kind in (True, False))
    assert "overrun_odds" in on_map - linked
    assert "income_after_loss" in linked - on_map
    assert "turn_limit" in linked & on_map


def test_no_topic_takes_the_name_of_anothers_setting():
    names = [name for topic in Settings.__mro__ for name in vars(topic).get("__annotations__", ())]
    assert len(names) == len(set(names)) == len(SETTINGS)
