"""Reads the units of a scenario's sides."""

from rules.engine.setup import ElementSetup, Posting, UnitSetup
from rules.engine.troops import BEST_LEADERSHIP, WORST_LEADERSHIP, Confidence, Quality
from rules.engine.workshop import SpecError
from rules.scenarios.designs import DesignBook
from rules.scenarios.section import Section, slug
from rules.scenarios.stock_forces import stock_units

MOST_ELEMENTS = 2_000
MOST_MARKERS = 99
DELIVERIES = ("ground", "interface", "drop")


class Muster:
    """Reads units, and counts the elements of all sides against the limit."""

    def __init__(self, book: DesignBook, ruleset: str) -> None:
        self._book = book
        self._ruleset = ruleset
        self._mustered = 0

    def read_units(self, side: Section, name: str, limit: int | None) -> tuple[UnitSetup, ...]:
        """A side with a points limit and no units is given a stock force."""
        entries = side.sections("units", MOST_ELEMENTS, least=int("points" not in side))
        if limit and not entries:
            entries = self._stock(side, name, limit)
        units = [self._read_unit(e, f"{slug(name)}.{n}") for n, e in enumerate(entries, 1)]
        commands = [entry for entry, unit in zip(entries, units, strict=True) if unit.command]
        for entry in commands[1:]:
            entry.fault("command", f"{commands[0].path} is already this side's command unit.")
        for entry, unit in zip(entries, units, strict=True):
            if unit.escorted and "escort" not in side:
                entry.fault("escorted", f"needs {side.place('escort')}, to say where it must go.")
        points = sum(self._book.used[e.design].points for unit in units for e in unit.elements)
        if limit and points > limit:
            side.fault("points", f"is {limit:,}, but this side's units cost {points:,}.")
        return tuple(units)

    def _stock(self, side: Section, name: str, limit: int) -> list[Section]:
        try:
            units = stock_units(
                self._ruleset, name, limit, lambda each: self._book.points(slug(each))
            )
        except SpecError:  # the file has spoiled a library design, which is already noted
            return []
        if not units:
            side.fault("points", "buys no stock unit. Raise it, or list this side's units.")
        return [Section(unit, side.place("points"), side.faults) for unit in units]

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
            out_of_ammunition=unit.flag("out_of_ammunition"),
            out_of_fuel=unit.flag("out_of_fuel"),
            escorted=unit.flag("escorted"),
        )
        for problem in self._book.unit_problems(designs) if munitions is not None else ():
            unit.fault("elements", problem)
        unit.finish()
        return setup

    def _read_elements(self, unit: Section) -> tuple[list[str], list[str] | None]:
        """Each element's design, and what they can fire, if that is known."""
        delivery = unit.choice("delivery", DELIVERIES)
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
                hint = counts.hint(name, self._book.names.values())
                counts.fault(name, f"there is no such design. {hint}")
                continue
            key = self._equipped(unit, slug(name), delivery)
            if self._has_room(counts, name, count) and (profile := self._book.use(key)):
                designs += [key] * count
                munitions += profile.munitions
            else:
                known = False
        return designs, munitions if known and len(unit.faults) == faults else None

    def _equipped(self, unit: Section, key: str, delivery: str | None) -> str:
        try:
            return self._book.delivered(key, delivery) if delivery else key
        except SpecError:
            unit.fault("delivery", f"{self._book.names[key]} cannot arrive that way.")
            return key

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
            hint = markers.hint(name, usable) if usable else "It has no artillery."
            markers.fault(name, f"this unit cannot fire that. {hint}")
    return munitions
