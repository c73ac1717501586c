import pytest

from rules.dirtside.offers import offers_in
from rules.engine.troops import Confidence, Quality
from tests.rules.dirtside.drill import RIFLES, Drill
from tests.support.skirmish import unit


@pytest.mark.parametrize(
    ("ours", "theirs", "charges", "gives_way"),
    [
        # A D8 must beat 2, and then one must beat 2 + 2.
        ({}, {}, "75%", "50%"),
        # A D10 must beat 2 + 3, and Broken infantry rout untested.
        (
            {"quality": Quality.VETERAN, "confidence": Confidence.SHAKEN},
            {"confidence": Confidence.BROKEN},
            "50%",
            "100%",
        ),
        ({}, {"quality": Quality.VETERAN}, "75%", "40%"),
    ],
)
def test_an_assault_is_offered_with_the_odds_of_its_tests(ours, theirs, charges, gives_way):
    blue, red = unit("b", (RIFLES, (10, 20)), **ours), unit("r", (RIFLES, (13, 20)), **theirs)
    offers = offers_in(Drill([blue], [red]).begin("b").state)
    (note,) = (each.note for each in offers if each.label == "Assault R")
    assert note.startswith(f"{charges} that B charges. On contact, {gives_way} that R gives way")
