import re

import pytest

from tests.support.war import War


@pytest.mark.parametrize(
    ("path", "section"),
    [("/", "Home"), ("/forces/", "Forces"), ("/campaigns/{slug}/factions/blue/", "Campaigns")],
)
def test_the_masthead_marks_the_section_that_the_page_is_in(client_for, umpire, path, section):
    page = client_for(umpire).get(path.format(slug=War(umpire).campaign.slug))
    masthead = page.text.partition("</header>")[0]
    assert re.findall(r'aria-current="true">(\w+)', masthead) == [section]
