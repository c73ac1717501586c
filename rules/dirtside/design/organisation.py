"""What the rules say about putting designs together in a unit."""

from collections.abc import Sequence

from rules.dirtside.design.spec import Design, Vehicle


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


def unit_problems(designs: Sequence[Design]) -> tuple[str, ...]:
    if len(designs) > 1 and any(isinstance(each, Vehicle) and each.cybertank for each in designs):
        return ("A cybertank must be a unit by itself (DS-4.7).",)
    return ()
