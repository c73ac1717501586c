"""Every stylesheet loads on every page, so two features must not coin the same class."""

import re
from collections import defaultdict
from pathlib import Path

SHEETS = Path(__file__).parents[2] / "static" / "css"


def classes_styled_everywhere(css):
    """Those with a rule whose whole selector is the class."""
    for selectors in re.findall(r"([^{}]+)\{", re.sub(r"/\*.*?\*/", "", css, flags=re.DOTALL)):
        for selector in re.split(r",(?![^(]*\))", selectors):
            if re.fullmatch(r"\.[\w-]+", selector.strip()):
                yield selector.strip()


def test_no_class_is_coined_by_two_stylesheets():
    sheets = defaultdict(set)
    for sheet in SHEETS.glob("*.css"):
        if sheet.stem != "print":
            for name in classes_styled_everywhere(sheet.read_text()):
                sheets[name].add(sheet.name)
    assert ".card" in sheets
    assert {name: found for name, found in sheets.items() if len(found) > 1} == {}


def test_only_the_campaigns_stylesheet_lays_out_its_list_of_rules():
    styling = [s.name for s in SHEETS.glob("*.css") if re.search(r"\.settings\b", s.read_text())]
    assert styling == ["campaign.css"]
