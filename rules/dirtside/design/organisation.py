"""What the rules say about putting designs together in a unit."""

from collections.abc import Sequence

from rules.dirtside.design.spec import Design, Vehicle
from rules.dirtside.equipment import Mobility


def can_carry(carrier: Design, passengers: Sequence[Design]) -> bool:
    # Imported late, so that costing a design does not wait for the geometry libraries.
    from rules.dirtside.game.transport import has_room

    return isinstance(carrier, Vehicle) and has_room(carrier, passengers)


def damages(design: Design) -> tuple[str, ...]:
    if not isinstance(design, Vehicle):
        return ()
    modules = range(1, len(design.modules) + 1)
    harms = (f"module {number} {harm}" for number in modules for harm in ("damaged", "destroyed"))
    return ("damaged", "immobilised", *harms)


def unit_problems(designs: Sequence[Design], riders: Sequence[Design]) -> list[str]:
    problems, everyone = [], [*designs, *riders]
    if len(everyone) > 1 and any(isinstance(e, Vehicle) and e.cybertank for e in everyone):
        problems.append("A cybertank must be a unit by itself (DS-4.7).")
    in_flight = {isinstance(e, Vehicle) and e.mobility is Mobility.AEROSPACE for e in designs}
    if len(in_flight) > 1:
        problems.append("Aerospace craft share a unit only with what rides in them.")
    if in_flight == {True} and len({each.period is None for each in designs}) > 1:
        problems.append("Aircraft of WWII or Korea cannot keep formation with aerospace craft.")
    return problems
