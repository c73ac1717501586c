"""Firing on the move with Poor and Very Basic sights."""

from collections.abc import Iterable

from rules.dirtside.arms import Arms, armoury
from rules.dirtside.design.spec import Design
from rules.ww2.spec import Sights

FREE_SHARE = 0.25
HASTY_SHARE = 0.5


def is_primitive(arms: Arms) -> bool:
    return arms.sights is not None and arms.sights is not Sights.BASIC


def must_halt(arms: Arms) -> bool:
    """It may not move at all in an activation in which it fires."""
    return arms.sights is Sights.POOR or (arms.sights is Sights.VERY_BASIC and arms.casemate)


def has_free_share(design: Design) -> bool:
    """Some weapon of it can follow a quarter move at no cost to its aim, but no more."""
    return any(is_primitive(arms) and not must_halt(arms) for arms in armoury(design).values())


def hasty_share(designs: Iterable[Design]) -> str:
    """In words, how much of a move these can make after firing, at no cost to their aim."""
    carried = (arms for design in designs if design.period for arms in armoury(design).values())
    return "1/4" if any(map(is_primitive, carried)) else "half"


def warnings(design: Design, share: float) -> list[str]:
    """What a move of this share of its factors would do to its fire."""
    found = []
    for arms in (each for each in armoury(design).values() if each.sights):
        if must_halt(arms) or (is_primitive(arms) and share > HASTY_SHARE):
            found.append(f"After this move its {arms.name} cannot fire.")
        elif is_primitive(arms) and share > FREE_SHARE:
            found.append(f"Over a quarter move: its {arms.name} would fire a band worse.")
        elif share > HASTY_SHARE:
            found.append(f"Over half a move: its {arms.name} would fire a die lower.")
    return found


def share_after(arms: Arms, *, then_move: bool) -> float:
    """Of its move, the most that may follow a shot with primitive sights."""
    return 0 if must_halt(arms) else HASTY_SHARE if then_move else FREE_SHARE
