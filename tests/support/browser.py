"""Chromium, through Playwright. Any error on a page's console fails the test."""

import os

import pytest

from tests.support.programs import chromium

DESKTOP = {"width": 1280, "height": 900}
PHONE = {"width": 390, "height": 844}
PATIENCE = 60_000  # milliseconds, only to stop a hung test


def sign_in(page, username, password):
    page.goto("/sign-in/")
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("button", name="Sign out").wait_for()


def sign_up(page, username):
    page.get_by_label("Username").fill(username)
    for box in page.locator("input[type=password]").all():
        box.fill("grav-tank-7")
    page.locator("main form button").first.click()
    page.get_by_role("button", name="Sign out").wait_for()


def scrolls_sideways(page):
    # The report form saves its draft before it is sent.
    page.locator("form[data-draft][aria-busy]").wait_for(state="detached")
    return page.evaluate("document.documentElement.scrollWidth > window.innerWidth")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE)

    # Playwright runs an event loop in this thread, which Django mistakes for async code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setitem(os.environ, "DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=chromium())


@pytest.fixture
def open_page(browser):
    """`open_page(site.url, PHONE)`: a tab with its own cookies, that takes paths on that site."""
    contexts, errors = [], []

    def on_console(message):
        if message.type == "error":
            errors.append(f"{message.text} ({message.location['url']})")

    def open_(url, viewport=DESKTOP, **options):
        context = browser.new_context(base_url=url, viewport=viewport, **options)
        context.set_default_timeout(PATIENCE)
        contexts.append(context)
        page = context.new_page()
        page.on("console", on_console)
        page.on("pageerror", lambda error: errors.append(str(error)))
        return page

    yield open_
    for context in contexts:
        context.close()
    assert errors == []
