"""Blue's groups, units, orders and stocks have names that appear nowhere else."""

import pytest
from django.urls import reverse

from campaign.logistics.selectors import holders_of
from campaign.logistics.services import store_set
from campaign.war.members import campaign_join
from campaign.war.models import Membership
from campaign.war.services import campaign_end
from rules.campaign.stores import SPARES
from tests.support.noise import without_noise
from tests.support.toy import toy_unit

pytestmark = [pytest.mark.django_db, pytest.mark.rule("CA-11")]
SECRETS = ("Zanzibar", "Quokka", "Withdraw to West", "Raid the route", "73,219", "73219")


@pytest.fixture
def war(make_war, umpire, spectator):
    groups = {
        "Zanzibar": ("blue", "mill", [toy_unit("u", "Quokka", size=4)]),
        "Hussars": ("red", "ford", 4),
    }
    war = make_war(groups)
    campaign_join(war.campaign, spectator, None)
    depot = next(account for account in holders_of(war.blue) if account.sector == "west")
    store_set(depot, SPARES, 73_219, reason="Planted", by=umpire)
    war.order("Zanzibar", "raid", route=("ford", "town"))
    war.publish()
    war.order("Zanzibar", "withdraw", "west")
    return war


def everything(war, client, key):
    """Every answer that someone can get by asking about the war, or about this group."""
    home, api = war.campaign.get_absolute_url(), reverse("api:theatre:map", args=[war.slug])
    queries = ("", "sector=mill", "sector=west", "turn=1", "turn=1&sector=west", "as=blue")
    reads = [f"{page}?{query}" for page in (home, api) for query in (*queries, f"group={key}")]
    reads += ["/", *(reverse(f"theatre:{name}", args=[war.slug]) for name in ("turns", "pulse"))]
    own = [reverse(name, args=[war.slug, key]) for name in ("theatre:group", "api:theatre:group")]
    return [client.get(url) for url in reads + own]


def attempts(war, client, key):
    unit, body = str(war.unit("Quokka").uuid), {"kind": "move", "path": ["east"]}
    for name in ("group", "order", "cancel"):
        yield client.post(reverse(f"theatre:{name}", args=[war.slug, key]), body)
    for method, name, data in (
        ("put", "order", body),
        ("delete", "order", {}),
        ("post", "cost", body),
        ("put", "standing_order", body),
        ("patch", "group", {"name": "Mine"}),
        ("post", "split", {"name": "Mine", "units": [unit]}),
        ("post", "merge", {"into": key}),
        ("post", "transfer", {"units": [unit]}),
    ):
        url = reverse(f"api:theatre:{name}", args=[war.slug, key])
        yield getattr(client, method)(url, data, content_type="application/json")


def found_in(responses):
    text = without_noise("".join(response.text for response in responses))
    return [secret for secret in SECRETS if secret in text]


def test_the_secrets_reach_their_owner_and_an_umpire_who_does_not_play(
    war, client_for, owner, umpire
):
    key = war.group("Zanzibar").key
    for user in (owner, umpire):
        assert found_in(everything(war, client_for(user), key)) == list(SECRETS)
    home = war.campaign.get_absolute_url()
    assert found_in([client_for(umpire).get(home, {"as": "red"})]) == []
    assert {each.status_code for each in attempts(war, client_for(umpire), key)} == {404}


def test_they_reach_no_enemy_spectator_or_playing_umpire(
    war, client_for, opponent, spectator, umpire, stranger
):
    Membership.objects.filter(user=umpire).update(faction=war.red)
    key, before = war.group("Zanzibar").key, war.known_by("blue").orders
    for user in (opponent, spectator, umpire):
        client = client_for(user)
        answers, refusals = everything(war, client, key), list(attempts(war, client, key))
        assert found_in(answers + refusals) == []
        assert {each.status_code for each in refusals} == {404}
        assert ("Something is here" in answers[0].text) == (user != spectator)
        seen = client.get(reverse("api:theatre:map", args=[war.slug])).json()
        assert key not in str(seen)
    own = war.group("Hussars").key
    assert found_in(attempts(war, client_for(opponent), own)) == []
    assert war.unit("Quokka").group.name == "Zanzibar"
    assert war.known_by("blue").orders == before
    assert [a.status_code for a in everything(war, client_for(stranger), key)].count(200) == 1


def test_the_fog_lifts_when_the_war_is_over(war, client_for, spectator):
    campaign_end(war.campaign)
    client, home = client_for(spectator), war.campaign.get_absolute_url()
    assert "Zanzibar" in client.get(home, {"turn": 1}).text
    assert "The war is over." in client.get(home).text
    assert found_in([client.get(home, {"turn": 1, "as": "red"})]) == []
    assert client.get(home, {"as": "nobody"}).status_code == 404
