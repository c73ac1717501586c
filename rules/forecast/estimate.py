"""An enemy made up from public facts, afresh for each run."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import islice
from random import Random

from msgspec.structs import replace

from rules.engine.setup import DesignSetup, ElementSetup, Posting, Setup, SideSetup, UnitSetup
from rules.engine.troops import Quality
from rules.engine.workshop import Kind
from rules.forecast.premise import Assumption, MakeUp, Premise, points_of, symbol_of, usual_load
from rules.registry import ruleset_named
from rules.scenarios.stock_forces import stock_patterns

MOST_UNITS = 80
_MIXED = (Quality.GREEN, Quality.REGULAR, Quality.REGULAR, Quality.VETERAN)
_LEADERS = (1, 2, 2, 3)


@cache
def library_designs(ruleset: str) -> dict[str, DesignSetup]:
    """Under keys that no set-up uses."""
    workshop = ruleset_named(ruleset).workshop
    return {
        _library_key(name): DesignSetup(name=name, points=workshop.profile(spec).points, spec=spec)
        for name, spec in workshop.library().items()
    }


def library_unit(ruleset: str, key: str, name: str, counts: Mapping[str, int]) -> UnitSetup | None:
    """Of so many of each design, by name. None if the library lacks one."""
    library = library_designs(ruleset)
    designs = [_library_key(design) for design, count in counts.items() for _ in range(count)]
    if not library.keys() >= set(designs):
        return None
    elements = tuple(
        ElementSetup(key=f"{key}/{number}", name=f"{name} {number}", design=design)
        for number, design in enumerate(designs, 1)
    )
    load = usual_load((library[each] for each in designs), ruleset_named(ruleset).workshop)
    return UnitSetup(key=key, name=name, elements=elements, munitions=load)


@cache
def stock_of(ruleset: str) -> list[UnitSetup]:
    return [
        replace(
            unit,
            command=pattern.get("command", False),
            posting=Posting(pattern.get("posting", Posting.TABLE)),
            munitions=pattern.get("munitions", {}),
        )
        for pattern in stock_patterns(ruleset)
        if (unit := library_unit(ruleset, "stock", pattern["name"], pattern["elements"]))
    ]


class Estimator:
    def __init__(self, premise: Premise) -> None:
        self._premise, self._ruleset = premise, premise.setup.ruleset
        self._designs = premise.setup.designs | library_designs(self._ruleset)
        self._workshop = ruleset_named(self._ruleset).workshop
        self._profile = cache(lambda key: self._workshop.profile(self._designs[key].spec))

    def setup(self, seed: str) -> Setup:
        """The premise's set-up, with each side that is not known made up to strength."""
        premise, chance = self._premise, Random(f"estimate/{seed}")
        if premise.assumption is None:
            return premise.setup
        sides = tuple(
            side if side.key in premise.known else self._filled(side, premise.assumption, chance)
            for side in premise.setup.sides
        )
        used = (e.design for side in sides for unit in side.units for e in unit.elements)
        return replace(premise.setup, sides=sides, designs={k: self._designs[k] for k in used})

    @cached_property
    def _own(self) -> list[UnitSetup]:
        premise = self._premise
        return [u for side in premise.setup.sides if side.key in premise.known for u in side.units]

    def _filled(self, side: SideSetup, assumption: Assumption, chance: Random) -> SideSetup:
        strength = assumption.points * (1 + chance.uniform(-1, 1) * assumption.spread / 100)
        purse = strength - points_of(side.units, self._designs)
        stock = stock_of(self._ruleset) if assumption.make_up is MakeUp.STOCK else []
        units = list(side.units)
        for pattern in islice(self._recruits(stock or self._own, units, chance), MOST_UNITS):
            if pattern.command and any(unit.command for unit in units):
                continue
            size = self._affordable(pattern, purse) or int(not any(map(self._holds_ground, units)))
            if size:
                key = f"supposed/{side.key}/{len(units) + 1}"
                units.append(_raised(pattern, key, size, assumption, chance))
                purse -= points_of(units[-1:], self._designs)
            if size < len(pattern.elements):
                break
        return replace(side, units=tuple(units))

    def _recruits(
        self, patterns: Sequence[UnitSetup], seen: Sequence[UnitSetup], chance: Random
    ) -> Iterator[UnitSetup]:
        """Something to hold the ground, then the types that were sighted, then any."""
        types = self._premise.types
        symbols = [symbol_of(each, self._designs, self._workshop) for each in patterns if types]
        sighted = [
            chance.choice(like)
            for symbol in types
            if (like := [p for p, its in zip(patterns, symbols, strict=True) if its is symbol])
        ]
        sighted.sort(key=lambda each: not self._holds_ground(each))
        if not any(map(self._holds_ground, [*seen, *sighted])):
            line = [each for each in patterns if self._holds_ground(each) and not each.command]
            yield replace(chance.choice(line or patterns), posting=Posting.TABLE)
        yield from sighted
        while True:
            yield from chance.sample(patterns, len(patterns))

    def _affordable(self, pattern: UnitSetup, purse: float) -> int:
        """How many of its elements, to the nearest."""
        for size, element in enumerate(pattern.elements):
            price = self._designs[element.design].points
            if purse < price / 2:
                return size
            purse -= price
        return len(pattern.elements)

    def _holds_ground(self, unit: UnitSetup) -> bool:
        flies = any(self._profile(each.design).kind is Kind.AIRCRAFT for each in unit.elements)
        return unit.posting is Posting.TABLE and not flies


def _raised(
    pattern: UnitSetup, key: str, size: int, assumption: Assumption, chance: Random
) -> UnitSetup:
    """Rested and whole, whatever the state of the unit that it is modelled on."""
    elements = tuple(
        ElementSetup(key=f"{key}/{number}", name=element.name, design=element.design)
        for number, element in enumerate(pattern.elements[:size], 1)
    )
    return UnitSetup(
        key=key,
        name=pattern.name,
        elements=elements,
        quality=assumption.quality or chance.choice(_MIXED),
        leadership=chance.choice(_LEADERS),
        command=pattern.command,
        posting=pattern.posting,
        munitions=pattern.munitions,
    )


def _library_key(name: str) -> str:
    return f"library/{name}"
