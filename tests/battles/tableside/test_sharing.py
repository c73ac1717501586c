"""One phone between both sides."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from accounts.models import Tally
from battles.models import Sender
from battles.play.page import CURSOR_HEADER
from battles.tableside.models import PasswordTry
from battles.tableside.services import shared_phone
from tests.battles.playing import reloaded
from tests.battles.tableside.tabletop import RIFLES, TANK, unit
from tests.conftest import PASSWORD
from tests.support.tab import fill


@pytest.fixture
def table(make_table, phones_for):
    """Red has a hidden unit. Blue has had its go, and has offered its phone."""
    red_units = [unit("Lancer", TANK), unit("Zanzibar", RIFLES)]
    battle = make_table([unit("Anvil", TANK), unit("Hammer", TANK)], red_units, hidden=["zanzibar"])
    blue, red = phones_for(battle)
    for words in ("Anvil", "End the activation", "Share this phone"):
        blue.tap(words)
    return battle, blue, red


def agree(phone, username, password=PASSWORD):
    fill(phone.page, "username", username)
    fill(phone.page, "password", password)
    phone.tap("I agree")


def test_the_other_sides_secrets_show_only_between_two_passes_of_the_phone(table, opponent):
    battle, phone, _ = table
    agree(phone, "opponent")
    assert phone.asks == "Pass the phone to Red Army"
    assert "Zanzibar" not in "".join(phone.received)

    phone.tap("Red Army has the phone")
    assert "Zanzibar" in phone.buttons
    assert "Hand over" not in phone.page.text, "the guest cannot concede for the owner"
    phone.tap("Lancer")
    phone.received.clear()
    phone.tap("End the activation")
    ending = phone.sent
    assert phone.asks == "Pass the phone to Blue Army"
    phone.post(ending)
    phone.tap("Blue Army has the phone")
    assert "Hammer" in phone.buttons
    assert "Zanzibar" not in "".join(phone.received)
    assert reloaded(battle).log.filter(sender=Sender.PLAYER).latest("sequence").user == opponent
    assert "Zanzibar" not in phone.client.get(battle.get_absolute_url()).text


@pytest.mark.full
def test_nobody_takes_the_phone_out_of_turn(table):
    _, phone, _ = table
    agree(phone, "opponent")
    for words in ("Red Army has", "Lancer", "End the activation"):
        phone.tap(words)
    assert "Zanzibar" not in phone.client.post(phone.url, {"take": "red"}, follow=True).text


def test_only_the_opponent_can_agree(table):
    battle, phone, _ = table
    agree(phone, "opponent", "a guess")
    for username in ("owner", "umpire", "spectator"):
        agree(phone, username)
    assert shared_phone(battle).guest is None
    page = phone.client.post(phone.url, {"take": "red"}, follow=True).text
    assert "Waiting for Red Army" in page
    assert "Zanzibar" not in page


@pytest.mark.full
def test_the_opponent_agrees_on_their_own_phone_and_can_end_it(table):
    _, blue, red = table
    blue.reload()
    red.reload()
    red.tap("Agree")
    poll = blue.client.get(blue.url, headers={CURSOR_HEADER: blue.response[CURSOR_HEADER]})
    assert "Pass the phone to Red Army" in poll.text
    blue.reload()
    blue.tap("Red Army has the phone")
    red.tap("Go back to a phone each")
    blue.tap("Lancer")
    assert "You do not command that side" in blue.page.text
    assert "Zanzibar" not in blue.received[-1]


@pytest.mark.full
def test_a_spectator_cannot_offer_or_end_sharing(table, client_for, spectator):
    url = reverse("tableside:sharing", args=[table[0].uuid])
    for button in ("offer", "accept", "part"):
        assert client_for(spectator).post(url, {button: "owner"}).status_code == 403


def test_passwords_cannot_be_guessed_on_the_shared_phone(table):
    battle, phone, _ = table
    for number in range(5):
        agree(phone, "opponent", f"guess {number}")
    agree(phone, "opponent")
    assert "Wait 15 minutes" in phone.page.text
    assert shared_phone(battle).guest is None

    PasswordTry.objects.update(at=timezone.now() - timedelta(minutes=16))
    Tally.objects.update(lapses_at=timezone.now())
    agree(phone, "opponent")
    assert shared_phone(battle).guest.username == "opponent"


def test_the_guest_undoes_and_concedes_only_while_holding_the_phone(table, opponent):
    battle, phone, _ = table
    agree(phone, "opponent")
    url = reverse("tableside:guest_deed", args=[battle.uuid])
    phone.client.post(url, {"side": "red", "deed": "concede"})
    assert reloaded(battle).is_live

    for words in ("Red Army has", "Lancer", "Undo"):
        phone.tap(words)
    assert phone.asks == "Choose a unit to activate"
    phone.tap("Concede")
    assert reloaded(battle).winner == "blue"
    assert battle.log.latest("sequence").user == opponent


@pytest.mark.full
def test_a_request_is_answered_on_the_shared_phone_whoever_has_the_go(table):
    battle, phone, _ = table
    agree(phone, "opponent")
    for words in ("Red Army has", "Offer a draw", "Blue Army declines", "Offer a draw"):
        phone.tap(words)
    assert reloaded(battle).is_live
    assert "Red Army agrees" not in phone.page.text
    phone.tap("Blue Army agrees")
    assert (reloaded(battle).is_live, reloaded(battle).winner) == (False, "")


def test_a_phone_is_offered_accepted_and_parted_through_the_api(
    make_table, api_for, owner, opponent, stranger
):
    battle = make_table([unit("Anvil", TANK)], [unit("Lancer", TANK)])
    url = reverse("api:tableside:phone", args=[battle.uuid])
    assert api_for(stranger).put(url).status_code == 404
    assert api_for(owner).put(url).json() == {"owner": "owner", "guest": None}
    assert api_for(owner).post(f"{url}accept/", {"owner": "owner"}).json()["code"] == "same_side"
    api_for(opponent).post(f"{url}accept/", {"owner": "owner"})
    assert shared_phone(battle).guest == opponent
    api_for(opponent).delete(url)
    assert api_for(owner).get(url).json() == {"owner": None, "guest": None}
