"""What opens to the enemy when a war ends, and what does not."""

import pytest
from django.urls import reverse

from campaign.war.models import Campaign


def records_of(war):
    names = ("forces:roster", "logistics:ledger", "history:rolls")
    pages = [reverse(name, args=[war.slug, "red"]) for name in names]
    return [*pages, war.unit("Hussars").get_absolute_url()]


@pytest.mark.full
@pytest.mark.rule("CA-33")
def test_an_enemys_records_open_when_the_war_ends_to_members_and_only_to_read(
    make_war, client_for, owner, django_user_model
):
    war, enemy = make_war(turn_limit=1), client_for(owner)
    pages = records_of(war)
    assert {enemy.get(page).status_code for page in pages} == {404}

    assert war.publish().turn.campaign.status == Campaign.Status.FINISHED
    assert {enemy.get(page).status_code for page in pages} == {200}
    assert pages[0] in enemy.get(war.campaign.get_absolute_url()).text
    assert "Make it yours" not in enemy.get(pages[-1]).text
    renaming = {"action": "describe", "describe-name": "Cowards"}
    assert enemy.post(pages[-1], renaming).status_code == 404
    outsider = client_for(django_user_model.objects.create(username="passer-by"))
    assert {outsider.get(page).status_code for page in pages} == {404}
