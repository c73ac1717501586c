"""Reads the units of a scenario's sides."""

from rules.engine.setup import ElementSetup, Posting, UnitSetup
from rules.engine.troops import BEST_LEADERSHIP, WORST_LEADERSHIP, Confidence, Quality
from rules.scenarios.designs import DesignBook
from rules.scenarios.section import Section, slug, suggestion

MOST_ELEMENTS = 2_000
MOST_MARKERS = 99


class Muster:
    """Reads units, and counts the elements of all sides against the limit."""

    def __init__(self, book: DesignBook) -> None:
        self._book = book
        self._mustered = 0

    def read_units(self, side: Section, side_key: str) -> tuple[UnitSetup, ...]:
        entries = side.sections("units", MOST_ELEMENTS, least=1)
        units = [self._read_unit(e, f"{side_key}.{n}") for n, e in enumerate(entries, 1)]
        commands = [entry for entry, unit in zip(entries, units, strict=True) if unit.command]
        for entry in commands[1:]:
            entry.fault("command", f"{commands[0].path} is already this side's command unit.")
        return tuple(units)

    def _read_unit(self, unit: Section, key: str) -> UnitSetup:
        name = unit.text("name")
        call_sign = unit.text("call_sign", "") or name
        designs, munitions = self._read_elements(unit)
        setup = UnitSetup(
            key=key,
            name=name,
            elements=tuple(
                ElementSetup(key=f"{key}.{number}", name=f"{call_sign} {number}", design=design)
                for number, design in enumerate(designs, 1)
            ),
            quality=unit.choice("quality", tuple(Quality)) or Quality.REGULAR,
            leadership=unit.whole("leadership", 2, BEST_LEADERSHIP, WORST_LEADERSHIP),
            confidence=unit.choice("confidence", tuple(Confidence)) or Confidence.CONFIDENT,
            command=unit.flag("command"),
            posting=unit.choice("posting", tuple(Posting)) or Posting.TABLE,
            munitions=_read_munitions(unit.section("munitions"), munitions),
        )
        unit.finish()
        return setup

    def _read_elements(self, unit: Section) -> tuple[list[str], list[str] | None]:
        """Each element's design, and what they can fire, if that is known."""
        faults = len(unit.faults)
        counts = unit.section("elements", required=True)
        if not counts.data and len(unit.faults) == faults:
            unit.fault("elements", 'needs a design and a count, as in { "Scout Car" = 3 }.')
        designs: list[str] = []
        munitions: list[str] = []
        known = True
        for name in counts:
            count = counts.whole(name, 0, 1, MOST_ELEMENTS)
            if slug(name) not in self._book.names:
                hint = suggestion(name, self._book.names.values())
                counts.fault(name, f"there is no such design. {hint}")
            elif self._has_room(counts, name, count) and (profile := self._book.use(slug(name))):
                designs += [slug(name)] * count
                munitions += profile.munitions
            else:
                known = False
        return designs, munitions if known and len(unit.faults) == faults else None

    def _has_room(self, counts: Section, name: str, count: int) -> bool:
        if self._mustered <= MOST_ELEMENTS < self._mustered + count:
            counts.fault(name, f"takes the scenario past its limit of {MOST_ELEMENTS:,} elements.")
        self._mustered += count
        return self._mustered <= MOST_ELEMENTS


def _read_munitions(markers: Section, usable: list[str] | None) -> dict[str, int]:
    if usable is None:
        return {}
    spellings = {slug(munition): munition for munition in usable}
    munitions = {}
    for name in markers:
        count = markers.whole(name, 0, 0, MOST_MARKERS)
        if slug(name) in spellings:
            munitions[spellings[slug(name)]] = count
        else:
            hint = suggestion(name, usable) if usable else "It has no artillery."
            markers.fault(name, f"this unit cannot fire that. {hint}")
    return munitions
