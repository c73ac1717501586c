"""How a roster's values are spelt, in spreadsheets and in forms."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from rules.engine.setup import Posting
from rules.engine.troops import Confidence, Quality
from rules.forces.roster import (
    MOST_COUNT,
    MOST_MARKERS,
    MOST_PAST,
    PAST_LENGTH,
    Condition,
    Deed,
    PastLine,
)
from rules.sheets.cells import CellError, Vocabulary, cleaned, means_nothing, quoted

QUALITIES = Vocabulary(
    "a quality",
    {
        Quality.GREEN: ("green", "grn", "G", "D6"),
        Quality.REGULAR: ("regular", "reg", "R", "blue", "D8"),
        Quality.VETERAN: ("veteran", "vet", "V", "orange", "D10"),
    },
)
CONFIDENCES = Vocabulary(
    "a confidence level", {level: (level.value, level.value[:2]) for level in reversed(Confidence)}
)
POSTINGS = Vocabulary(
    "a posting",
    {
        Posting.TABLE: ("on table", "table", "on", "on board"),
        Posting.OFF_TABLE: ("off table", "off", "off board"),
        Posting.RESERVE: ("reserve", "in reserve", "reserves"),
        Posting.ORBIT: ("in orbit", "orbit", "orbital"),
    },
)
YES_OR_NO = Vocabulary(
    "yes or no", {True: ("yes", "y", "x", "true", "1", "HQ"), False: ("no", "n", "false", "0")}
)
_CONDITIONS = {
    Condition.FIT: ("fit", "OK", "undamaged"),
    Condition.WRECK: ("wreck", "wrecked", "knocked out"),
    Condition.LOST: ("lost", "destroyed", "dead"),
}
_DEEDS = Vocabulary(
    "a deed",
    {deed: (deed.value, f"{deed}s", f"{deed}es", deed.replace("our", "or")) for deed in Deed},
)

_AND = re.compile(r"[+,;&/\n]|\band\b", re.IGNORECASE)
_COUNTED = re.compile(r"(?:(\d{1,9}) ?[x×]? ?)?(\D+?)(?: ?[x×:=]? ?(\d{1,9}))?", re.IGNORECASE)
_LABELLED = re.compile(r"(?:(\d{1,9}) ?)?([a-z]{1,12}) ?: ?(.+)", re.IGNORECASE)
_TICKS = frozenset("✓✔☑")


def one_line(text: str) -> str:
    return " ".join(cleaned(text).split())


def read_name(text: str, longest: int) -> str:
    if len(name := one_line(text)) > longest:
        raise CellError(f"{quoted(name)} is longer than {longest} characters.")
    return name


def read_tick(text: str) -> bool:
    return text in _TICKS or (not means_nothing(text) and YES_OR_NO.read(text))


def read_markers(text: str, usable: Sequence[str]) -> dict[str, int]:
    """Such as "2 HEF + MAK" or "HEF x2, MAK x1"."""
    if means_nothing(text) or text == "0":
        return {}
    if not usable:
        raise CellError("This unit has nothing that fires ammunition markers.")
    kinds = Vocabulary("a marker that this unit can fire", {kind: (kind,) for kind in usable})
    markers: Counter[str] = Counter()
    for part in _parts(text):
        found = _COUNTED.fullmatch(part[:100])
        if found is None or (found[1] and found[3]):
            raise CellError(f'{quoted(part)} is not a number of markers, such as "2 {usable[0]}".')
        markers[kinds.read(found[2])] += int(found[1] or found[3] or 1)
    if max(markers.values(), default=0) > MOST_MARKERS:
        raise CellError(f"A unit has at most {MOST_MARKERS} markers of a kind.")
    return dict(+markers)


def read_condition(text: str, damages: Sequence[str]) -> tuple[Condition, tuple[str, ...]]:
    """`damages` are those that the design can suffer. What suffers none leaves no wreck."""
    words: dict[str, Iterable[str]] = {
        condition: names
        for condition, names in _CONDITIONS.items()
        if damages or condition is not Condition.WRECK
    }
    words |= {damage: (damage, damage.replace("ised", "ized")) for damage in damages}
    vocabulary = Vocabulary("a condition of this element", words)
    found = {vocabulary.read(part) for part in _parts(text)}
    gone = [condition for condition in (Condition.LOST, Condition.WRECK) if condition in found]
    return (gone[0], ()) if gone else (Condition.FIT, tuple(d for d in damages if d in found))


def read_past(text: str) -> tuple[PastLine, ...]:
    """A line for each event, such as "3 kills: at the ford". One with no label is a note."""
    lines = [line for each in text.splitlines() if (line := one_line(each))]
    if len(lines) > MOST_PAST:
        raise CellError(f"A unit's past has {MOST_PAST:,} lines at most.")
    return tuple(map(_past_line, lines))


def write_past(past: Iterable[PastLine]) -> str:
    return "\n".join(f"{_label(line)}: {line.text}" for line in past)


def _past_line(text: str) -> PastLine:
    found = _LABELLED.fullmatch(text)
    if found and (deed := _DEEDS.find(found[2])):
        line = PastLine(deed, read_name(found[3], PAST_LENGTH), int(found[1] or 1))
        if line.count > MOST_COUNT:
            raise CellError(f"{quoted(text)} counts more than {MOST_COUNT}.")
        return line
    return PastLine(Deed.NOTE, read_name(text, PAST_LENGTH))


def _label(line: PastLine) -> str:
    if line.count == 1:
        return line.kind.value
    return f"{line.count} {line.kind}{'es' if line.kind is Deed.LOSS else 's'}"


def _parts(text: str) -> list[str]:
    return [part for each in _AND.split(text) if (part := one_line(each))]
