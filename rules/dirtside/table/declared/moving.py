"""Moves, and those that the rules make for a player, on a declared table."""

from collections.abc import Sequence

from rules.dirtside.orders import Route, Stretch
from rules.dirtside.pieces import Element, Works
from rules.dirtside.table.declared.base import Asking
from rules.dirtside.table.ground import Patch, Span
from rules.dirtside.table.pricing import Course
from rules.dirtside.table.protocol import Elements
from rules.engine.battlefield import Edge, Terrain
from rules.engine.decisions import Refused
from rules.engine.geometry import Point


class DeclaredMoving(Asking):
    def course(self, element: Element, route: Route, *, travel: bool = False) -> Course:
        if route.points:
            message = "This table is a real one: give the terrain and length of each stretch."
            raise Refused("not_mapped", "DS-6.1", message)
        spans = [Span(self._patch(stretch), stretch.inches) for stretch in route.stretches]
        return Course(element, spans, travel=travel)

    def _patch(self, stretch: Stretch) -> Patch:
        bears = max((bridge.bears for bridge in self._state.scars.bridges), default=0)
        return Patch(
            frozenset({stretch.terrain} - {Terrain.OPEN}),
            inside=not stretch.fringe,
            shore=stretch.fringe,
            weather=self._state.house_rules.weather,
            bridge=bears if stretch.over == "bridge" else 0,
            rubble=stretch.over == "rubble",
            fallout=stretch.over == "fallout",
            closed=stretch.over == "crater",
        )

    def at_edge(self, element: Element, edge: Edge) -> bool:
        return True  # the route that says it leaves has declared as much

    def in_water(self, element: Element) -> bool:
        return False  # it is too rare to ask of every walker that deploys

    def can_land(self, element: Element) -> bool:
        label, whole = self._worded("Is there clear ground under {0}?", element)
        return self._whether("land", (element,), label, whole=whole)

    def advances(self, before: Elements, after: Elements, enemies: Elements) -> bool:
        label = f"Does {self._unit(before)} end nearer to the nearest enemy?"
        return bool(enemies) and self._whether("advance", before, label, usually=False)

    def was_advancing(self, elements: Elements, *, recorded: bool) -> bool:
        label = f"Did {self._unit(elements)} advance when it was last activated?"
        return self._whether("advanced", elements, label)

    def leaves_cover(self, before: Elements, after: Elements) -> bool:
        return self._whether(
            "leave", before, f"Does {self._unit(before)} leave cover?", usually=False
        )

    def nears(self, before: Elements, after: Elements, objective: Point) -> bool:
        label = f"Does {self._unit(before)} move toward the nearest objective?"
        return self._whether("toward", before, label)

    def in_formation(self, elements: Elements) -> bool:
        if len(elements) <= 1:
            return True
        label = f"Is {self._unit(elements)} within its integrity distances?"
        return self._whether("integrity", elements, label)

    def closes_up(self, before: Elements, after: Elements) -> bool:
        return self._whether("closing", before, f"Does this move close {self._unit(before)} up?")

    def in_contact(self, attackers: Elements, defenders: Elements) -> bool:
        near = f'within 2" of {self._unit(defenders)}'
        label = f"Is {self._unit(attackers)} {near}, and in any wood or town that it is inside?"
        return self._whether("contact", (*attackers, *defenders), label)

    def way_home(self, element: Element, baseline: Edge) -> Route | None:
        ways = {
            "it is still on the table": Route(element.key),
            "it leaves by its baseline": Route(element.key, leaves=True),
            "it has no way home": None,
        }
        wording = "Move {0} toward its baseline, as far as it can. What happens?"
        label, whole = self._worded(wording, element)
        return self._choice("home", (element,), label, ways, whole)

    def ways_to_cover(
        self, elements: Elements, works: Sequence[Works], enemies: Elements
    ) -> list[Route]:
        return [Route(element.key) for element in elements]

    def ways_back(self, elements: Elements, enemies: Elements) -> list[Route]:
        return [Route(element.key) for element in elements]

    def nearest_of(self, elements: Elements, enemies: Elements) -> Element:
        label = f"Which enemy is nearest to {self._unit(elements)}?"
        return self._choice("nearest enemy", elements, label, {e.name: e for e in enemies})

    def ways_in(self, elements: Elements, vacated: Elements) -> list[Route]:
        return [Route(element.key) for element in elements]
