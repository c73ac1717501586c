"""Commands and polls, on the toy ruleset."""

import pytest
from django.urls import path

from battles.models import Mode
from battles.play.page import CURSOR_HEADER, PlayPage
from rules.engine.setup import TableKind
from tests.battles.playing import everything_stored
from tests.support.tab import Tab, fill
from tests.support.toy import toy_setup
from warroom.urls import urlpatterns as site_urls


class PlainPage(PlayPage):
    template = live_template = "play/orders.html"


urlpatterns = [path("plain/<uuid:uuid>/", PlainPage.as_view()), *site_urls]
pytestmark = pytest.mark.urls(__name__)


class Plain(Tab):
    def tap(self, words):
        super().tap(words, self.page)

    def poll(self):
        return self.client.get(self.url, headers={CURSOR_HEADER: self.response[CURSOR_HEADER]})


@pytest.fixture
def battle(make_battle):
    return make_battle(toy_setup(table=TableKind.DECLARED), mode=Mode.TABLE_SIDE)


@pytest.fixture
def tab_for(battle, client_for):
    return lambda user: Plain(client_for(user), f"/plain/{battle.uuid}/")


def test_a_question_comes_back_as_its_control(battle, tab_for, owner):
    tab = tab_for(owner)
    tab.tap("Hussars")
    assert "How far is it?" in tab.page.text
    fill(tab.page, "number.range", "10")
    tab.tap("Answer")
    assert "Waiting for Red Army" in tab.page.text
    assert battle.log.count() == 1


def test_a_refusal_names_its_rule_and_keeps_what_was_typed(battle, tab_for, owner):
    tab = tab_for(owner)
    tab.tap("Hussars")
    fill(tab.page, "number.range", "999")
    tab.tap("Answer")
    assert tab.page.all(role="alert")[0].text.endswith("TOY-1")
    assert tab.page.all(name="number.range")[0].attrs["value"] == "999"
    assert battle.log.count() == 0


def test_a_begun_command_can_be_given_up(battle, tab_for, owner):
    tab = tab_for(owner)
    tab.tap("Hussars")
    tab.tap("Do something else")
    assert tab.buttons == ["Hussars", "Hold"]


def test_repeated_stale_and_out_of_turn_commands_change_nothing(tab_for, owner, opponent):
    tab, old = tab_for(owner), tab_for(owner)
    tab.tap("Hold")
    stored = everything_stored()
    tab.post(tab.sent)
    assert not tab.page.all(role="alert")
    old.tap("Hold")
    assert "not yours to make now" in old.page.text
    assert "Waiting for Red Army" in old.page.text
    enemy = tab_for(opponent)
    enemy.post(tab.sent)
    assert "You do not command that side" in enemy.page.text
    assert everything_stored() == stored


def test_a_poll_is_empty_until_this_viewer_has_news(
    battle, tab_for, owner, opponent, django_assert_max_num_queries
):
    tab, enemy = tab_for(owner), tab_for(opponent)
    tab.tap("Hussars")
    with django_assert_max_num_queries(6):
        assert enemy.poll().status_code == 204
    fill(tab.page, "number.range", "10")
    tab.tap("Answer")
    assert "Lancers" in enemy.poll().content.decode()


def test_a_stranger_finds_nothing(battle, client_for, stranger):
    client, url = client_for(stranger), f"/plain/{battle.uuid}/"
    assert [client.get(url).status_code, client.post(url).status_code] == [404, 404]
