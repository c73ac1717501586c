"""What is wrong with the page in a browser's tab: on a desk and a phone, by day and by night."""

import os
import re
from pathlib import Path

from axe_playwright_python.base import AXE_SCRIPT

from tests.support.browser import DESKTOP, PHONE, scrolls_sideways

GRAVE = {"serious", "critical"}
# To preload, axe would copy the stylesheets into the page, which the security policy forbids.
AXE = """async (rules) => {
  document.body.style.backgroundImage = "none"; // axe cannot judge contrast against the grid
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  const options = { resultTypes: ["violations"], preload: false, selectors: false, ...rules };
  return (await axe.run(options)).violations;
}"""
EVERY_RULE = {"rules": {"region": {"enabled": False}}}  # slow, and never more than moderate
AGAIN = {"runOnly": ["color-contrast", "scrollable-region-focusable"]}
RAW = {
    "a UUID": re.compile(r"\b[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-\S+"),
    "an identifier": re.compile(r"(?<![\w/@.-])[A-Za-z]+(?:_[A-Za-z0-9]+)+\b"),
    "a Python value": re.compile(r"\b(?:True|False)\b|(?<=[\w,:] )None\b|<\w+[ :.][^>\n]*>"),
    "JSON": re.compile(r"""[{\[]\s*["'].{0,30}|{{.{0,30}|{%.{0,30}"""),
}
# What is to be copied or typed is set in <code>, and may look as raw as it likes.
FACTS = """() => {
  const shown = (selector) =>
    [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const code = shown("code, pre, kbd");
  code.forEach((each) => (each.hidden = true));
  const text = document.body.innerText;
  code.forEach((each) => (each.hidden = false));
  const isError = document.querySelector(".empty > .stamp + h1");
  const bars = isError ? [] : [".masthead:has(.main-nav)", "nav.tabs:has(a)", "nav.subnav"];
  const lost = bars.filter((bar) =>
    shown(bar).some((each) => !each.querySelector("[aria-current]")));
  const primary = shown(":is(button, .button).primary").map((each) => each.textContent.trim());
  return { text, lost, primary, headings: shown("h1").length, title: document.title };
}"""


def faults_of(page, name):
    """Set WARROOM_SCREENSHOTS to a folder to keep two pictures of each page."""
    page.set_viewport_size(DESKTOP)
    page.emulate_media(color_scheme="light")
    page.evaluate(AXE_SCRIPT)
    faults = [*_in_words(page), *_by_axe(page, EVERY_RULE, "light")]
    _photograph(page, f"{name}-desk")
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    faults += _by_axe(page, AGAIN, "dark")
    if scrolls_sideways(page):
        faults.append("scrolls sideways on a phone")
    _photograph(page, f"{name}-phone")
    return faults


def _in_words(page):
    facts = page.evaluate(FACTS)
    if facts["headings"] != 1:
        yield f"has {facts['headings']} main headings"
    if not re.fullmatch(r"\w.* · Warroom", facts["title"]):
        yield f"has the title {facts['title']!r}"
    if len(facts["primary"]) > 1:
        yield f"has several primary actions: {facts['primary']}"
    for bar in facts["lost"]:
        yield f"marks no current item in {bar}"
    for kind, pattern in RAW.items():
        if found := pattern.findall(facts["text"]):
            yield f"shows {kind}: {found[:3]}"


def _by_axe(page, options, scheme):
    for rule in page.evaluate(AXE, options):
        if rule["impact"] in GRAVE:
            node = rule["nodes"][0]
            why = node["failureSummary"].splitlines()[1].strip()
            yield f"fails {rule['id']} ({scheme}, {len(rule['nodes'])}): {node['html'][:120]} {why}"


def _photograph(page, name):
    if folder := os.environ.get("WARROOM_SCREENSHOTS"):
        path = Path(folder, f"{name.replace(':', '-')}.jpg")
        page.screenshot(path=path, full_page=True)
