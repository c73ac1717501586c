"""The short ways in which army lists are written: `4 x Scout Car`, `x4`, `Veteran 1`."""

import re
from collections.abc import Container

from rules.forces.cells import QUALITIES, one_line
from rules.sheets.table import Row

_TIMES = re.compile(r"(?i)^[x×] ?(?=\d)|(?<=\d) ?[x×]$")
_COUNTED_DESIGNS = (
    re.compile(r"(?i)(?P<count>\d{1,3}) ?[x×] (?P<design>.+)"),
    re.compile(r"(?i)(?P<design>.+) [x×] ?(?P<count>\d{1,3})"),
)
_COMMAND_MARKER = re.compile(r"(?i)(?P<quality>[a-z]+)[ /.,-]{0,3}(?P<leadership>\d)")
_AMERICAN = {"defence": "defense", "armour": "armor", "centre": "center"}


def spell_out(row: Row, designs: Container[str]) -> None:
    """Give each value its own cell. `designs` are the casefolded names that stand as they are."""
    cells, design = dict(row.cells), one_line(row.text("design"))
    if "count" in cells:
        cells["count"] = _TIMES.sub("", cells["count"])
    elif design.casefold() not in designs:
        counted = filter(None, (pattern.fullmatch(design) for pattern in _COUNTED_DESIGNS))
        cells |= next((found.groupdict() for found in counted), {})
    marker = _COMMAND_MARKER.fullmatch(row.text("quality"))
    agrees = marker and row.text("leadership") in ("", marker["leadership"])
    if marker and agrees and QUALITIES.find(marker["quality"]):
        cells |= marker.groupdict()
    row.cells = cells


def spellings_of(name: str) -> list[str]:
    """A design's name, also in the plural and as it is spelt on either side of the Atlantic."""
    british = american = name.casefold()
    for ours, theirs in _AMERICAN.items():
        british, american = british.replace(theirs, ours), american.replace(ours, theirs)
    return [f"{each}{plural}" for each in (name, british, american) for plural in ("", "s")]
