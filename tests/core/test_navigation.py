import re

import pytest
from django.urls import reverse

from tests.support.war import War


@pytest.mark.parametrize(
    ("path", "section"),
    [("/", "Home"), ("/forces/", "Forces"), ("/campaigns/{slug}/factions/blue/", "Campaigns")],
)
def test_the_masthead_marks_the_section_that_the_page_is_in(client_for, umpire, path, section):
    page = client_for(umpire).get(path.format(slug=War(umpire).campaign.slug))
    masthead = page.text.partition("</header>")[0]
    assert re.findall(r'aria-current="true">(\w+)', masthead) == [section]


def test_the_masthead_marks_the_inbox_and_ones_own_account(client_for, umpire):
    client = client_for(umpire)
    assert 'aria-current="true">Inbox' in client.get(reverse("notices:inbox")).text
    assert 'aria-current="true"><span>Umpire' in client.get(reverse("accounts:password")).text


def test_a_page_with_no_tab_of_its_own_marks_the_one_that_it_is_under(client_for, umpire):
    page = client_for(umpire).get(reverse("war:house_rules", args=[War(umpire).campaign.slug]))
    assert re.findall(r'aria-current="page">(\w+)', page.text) == ["Rules"]


@pytest.mark.parametrize(
    ("referer", "ways_back"),
    [("http://testserver/forces/", ["http://testserver/forces/"]), ("http://example.org/", [])],
)
def test_an_error_page_leads_back_only_to_this_site(client_for, umpire, referer, ways_back):
    page = client_for(umpire).get("/nowhere/", headers={"Referer": referer, "Host": "testserver"})
    assert re.findall(r'href="([^"]*)">Go back', page.text) == ways_back
