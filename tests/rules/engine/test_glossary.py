import re

import msgspec
import pytest

from rules.engine.glossary import explained, terms_on
from rules.engine.workshop import CardCell, CardTable, RecordCard, Stat
from rules.registry import ruleset_named

MEANINGS = {"PDS": "p", "Chit": "c", "HE": "h", "ECM": "e", "LAD": "l"}


def names(terms):
    return [term.name for term in terms]


def test_a_card_explains_only_the_whole_words_that_it_uses():
    table = CardTable(("Weapon",), ((CardCell("HEL/2", note="2 chits"),),))
    card = explained(RecordCard((Stat("PDS", "Basic"),), (table,), ("A ladder",)), MEANINGS)
    other = explained(RecordCard((Stat("ECM", "None"),), (), ("PDS",)), MEANINGS)
    assert names(card.terms) == ["PDS", "Chit"]
    assert names(terms_on([card, other])) == ["Chit", "ECM", "PDS"]


@pytest.mark.parametrize("ruleset", ["dirtside", "ww2", "base-seven"])
def test_no_shipped_card_leaves_an_abbreviation_unexplained(ruleset):
    workshop = ruleset_named(ruleset).workshop
    for name, spec in workshop.library().items():
        card = workshop.record_card(spec)
        text = msgspec.json.encode((card.stats, card.tables, card.notes)).decode()
        assert card.terms, name
        assert set(re.findall(r"\b[A-Z]{2,}", text)) - {"HQ", "II"} <= set(names(card.terms)), name
