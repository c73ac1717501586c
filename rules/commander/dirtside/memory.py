"""What a commander keeps from one decision to the next. It saves work, and changes no choice."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from operator import attrgetter
from typing import Any, TypeVar, cast

from rules.commander.dirtside.body import Body
from rules.dirtside.pieces import Element, Place, Unit
from rules.dirtside.state import State

PlanT = TypeVar("PlanT")

# All that a plan of battle may read, beside the elements. It must not read who has been activated.
_OF_A_UNIT = attrgetter("place", "elements", "confidence", "known")
_OF_A_VIEW = attrgetter(
    "scenario", "house_rules", "turn", "sides", "objectives", "markers", "hazards", "works",
    "scars", "clouds", "secrets",
)  # fmt: skip


class Memory:
    def __init__(self) -> None:
        self._units: dict[str, Unit] = {}
        self._elements: dict[str, Element] = {}
        self._bodies: dict[str, Body | None] = {}
        self._grounds: Any = None
        self._plan: Any = None
        # The odds of each kind of shot, which hold for the whole battle.
        self.kinds: dict[Hashable, int] = {}
        self.effects: defaultdict[Hashable, dict[Hashable, float]] = defaultdict(dict)

    def bodies_in(self, view: State) -> list[Body]:
        """A view shares with the last one every unit and element that has not changed."""
        was, bodies = self._elements.get, self._bodies
        changed: set[str] = set()
        if view.elements != self._elements:
            changed = {each.unit for key, each in view.elements.items() if was(key) is not each}
            self._elements, self._grounds = view.elements.copy(), None
        stood = self._units.get
        touched = changed.union([key for key, unit in view.units.items() if stood(key) is not unit])
        for key in touched:
            unit, old = view.units[key], stood(key)
            if key in changed or not old or _OF_A_UNIT(old) != _OF_A_UNIT(unit):
                bodies[key], self._grounds = _body(view, unit), None
            elif body := bodies[key]:
                body.unit = unit
        self._units = view.units.copy()
        return list(filter(None, map(bodies.__getitem__, view.units)))

    def plan(self, view: State, sector: object, make: Callable[[], PlanT]) -> PlanT:
        """The last plan of battle, unless something that it rests on has changed."""
        grounds = sector, _OF_A_VIEW(view)
        if grounds != self._grounds:
            self._plan, self._grounds = make(), grounds
        return cast("PlanT", self._plan)


def _body(view: State, unit: Unit) -> Body | None:
    members = view.members(unit.key) if unit.place is Place.TABLE else []
    standing = [element for element in members if element.exposed]
    return Body(unit, members, standing) if standing else None
