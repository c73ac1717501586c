"""The words in which damage goes into a report, and comes back in the next set-up."""

import re
from collections.abc import Iterable

from msgspec import structs

from rules.dirtside.pieces import Element
from rules.engine.setup import SetupError

DAMAGED = "damaged"
IMMOBILISED = "immobilised"
_MODULE = re.compile(r"module (\d{1,3}) (damaged|destroyed)")


def lasting_damage(element: Element) -> tuple[str, ...]:
    """Systems that are down come back by themselves."""
    return (
        *[DAMAGED] * element.damaged,
        *[IMMOBILISED] * element.immobilised,
        *(f"module {index + 1} damaged" for index in element.modules_damaged),
        *(f"module {index + 1} destroyed" for index in element.modules_lost),
    )


def with_damage(element: Element, damage: Iterable[str]) -> Element:
    words = {word.lower() for word in damage}
    vehicle = element.vehicle
    modules: dict[str, list[int]] = {"damaged": [], "destroyed": []}
    for word in sorted(words - {DAMAGED, IMMOBILISED} if vehicle else words):
        found = _MODULE.fullmatch(word)
        if not (found and vehicle and 1 <= int(found[1]) <= len(vehicle.modules)):
            raise SetupError(
                f'{element.name} cannot be "{word}". A vehicle is damaged or immobilised.'
            )
        modules[found[2]].append(int(found[1]) - 1)
    return structs.replace(
        element,
        damaged=DAMAGED in words,
        immobilised=IMMOBILISED in words,
        modules_damaged=tuple(modules["damaged"]),
        modules_lost=tuple(modules["destroyed"]),
    )
