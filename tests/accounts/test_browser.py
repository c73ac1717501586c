import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, scrolls_sideways, sign_in

DOUBLE_CLICK = """button => {
  const sent = [];
  window.addEventListener("submit", (event) => sent.push(!event.defaultPrevented));
  button.click();
  button.click();
  return sent;
}"""


@pytest.mark.browser
def test_the_first_user_signs_up_on_a_phone_and_reads_the_api_docs(serve, open_page):
    page = open_page(serve().url, PHONE, timezone_id="Australia/Sydney")
    page.goto("/")
    page.get_by_label("Username").fill("ann")
    page.get_by_label("Name", exact=True).fill("Ann of the Seventh Armoured Division")
    page.get_by_label("Password", exact=True).fill("hover-scout-3")
    page.get_by_label("Password again").fill("hover-scout-3")
    page.get_by_role("button", name="Make my account").click()
    page.get_by_role("button", name="Sign out").click()
    page.get_by_role("heading", name="Sign in").wait_for()

    sign_in(page, "Ann", "hover-scout-3")
    page.goto("/profile/")
    expect(page.get_by_label("Time zone")).to_have_value("Australia/Sydney")
    assert not scrolls_sideways(page)
    for control in page.locator("button, select, .tabs a, .masthead a:visible").all():
        assert control.bounding_box()["height"] >= 44

    page.get_by_role("link", name="API tokens").click()
    page.get_by_label("Token name").fill("Club laptop")
    with page.expect_navigation():
        sent = page.get_by_role("button", name="Make a token").evaluate(DOUBLE_CLICK)
    assert sent == [True, False]
    assert "wr_" in page.content()

    page.get_by_role("link", name="API reference").click()
    page.get_by_role("heading", name="Warroom API").wait_for()
