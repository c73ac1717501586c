"""Explaining the game's words on a record card, and only those that the card uses."""

import re
from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from rules.engine.workshop import RecordCard, Term


def explained(card: RecordCard, meanings: Mapping[str, str]) -> RecordCard:
    """A term counts as a whole word, in any case, and may be plural."""
    text = "\n".join(_words_of(card))
    used = (name for name in meanings if re.search(rf"(?i)\b{re.escape(name)}s?\b", text))
    return replace(card, terms=tuple(Term(name, meanings[name]) for name in used))


def terms_on(cards: Iterable[RecordCard]) -> list[Term]:
    """Each once, in alphabetical order."""
    terms = {term for card in cards for term in card.terms}
    return sorted(terms, key=lambda term: (term.name.casefold(), term.meaning))


def _words_of(card: RecordCard) -> Iterator[str]:
    for stat in card.stats:
        yield from (stat.label, stat.value)
    for table in card.tables:
        yield from table.headings
        for row in table.rows:
            yield from (words for cell in row for words in (cell.text, cell.note))
    yield from card.notes
