"""Objectives, beaten zones, markers and terrain features, on a declared table."""

from collections.abc import Sequence

from rules.dirtside.pieces import Element, HiddenMarker, Objective
from rules.dirtside.procedures import Zone
from rules.dirtside.table.declared.base import Asking
from rules.dirtside.table.landmarks import feature_name, stand_in
from rules.dirtside.table.protocol import Elements, Paths
from rules.engine.battlefield import Edge, Terrain
from rules.engine.decisions import Option
from rules.engine.geometry import Point

# With more things than this to ask about, one question first rules them all out.
A_FEW = 2


class DeclaredMarkers(Asking):
    def objectives_reached(
        self, elements: Elements, paths: Paths, objectives: Sequence[Objective], enemies: Elements
    ) -> list[Objective]:
        if not paths:
            return []
        label = (
            f'Which objectives did {self._unit(elements)} pass within 1", with no enemy as close?'
        )
        options = {Option(objective.name, objective.name): objective for objective in objectives}
        return self._which("objectives", elements, label, options)

    def nearest(self, elements: Elements, objectives: Sequence[Objective]) -> Objective:
        label = f"Which objective is nearest to {self._unit(elements)}?"
        return self._choice("nearest", elements, label, {o.name: o for o in objectives})

    def centre(self, elements: Elements) -> Point | None:
        return None

    def line_of_fire(self, guns: Elements, aim: Point | None) -> float | None:
        label = f"Is the aim in the front 180° of {self._unit(guns)}?"
        return 0 if self._whether("laid", guns, label) else None

    def beaten(self, zone: Zone, elements: Elements) -> list[Element]:
        line = f'the {zone.length:g}" line of the sheaf' if zone.length else "the point of impact"
        label = f'Which elements are in the beaten zone, within {zone.radius:g}" of {line}?'
        return self._which_elements("beaten", (), label, elements)

    def markers_beaten(self, zone: Zone, markers: Sequence[HiddenMarker]) -> list[HiddenMarker]:
        label = "Which hidden markers are in the beaten zone?"
        return self._which_markers("markers beaten", (), label, markers)

    def around(
        self,
        name: str,
        at: Point | None,
        elements: Elements,
        inches: float,
        paths: Paths | None = None,
        *,
        usually: bool = False,
    ) -> list[Element]:
        if paths and len(self._state.hazards) > A_FEW and not self._near_hazard(elements, inches):
            return []
        label = f'Which of these {"come" if paths else "are"} within {inches:.3g}" of {name}?'
        fact = f"around {name} {inches:g}"
        if usually:
            ask = 'Is {} within {:.0f}" of {}?'.format
            return [
                e for e in elements if self._whether(f"is {fact}", (e,), ask(e.name, inches, name))
            ]
        return self._which_elements(fact, elements, label, elements)

    def _near_hazard(self, elements: Elements, inches: float) -> bool:
        label = f'Does {self._unit(elements)} come within {inches:g}" of any mine or hazard marker?'
        return self._whether("hazards", self._state.members(elements[0].unit), label, usually=False)

    def aim_near(self, name: str, aim: Point | None, at: Point | None, inches: float) -> bool:
        label = f'Is the battery aiming within {inches:g}" of {name}?'
        return self._whether(f"aim near {name}", (), label, usually=False)

    def near_edge(self, element: Element, edge: Edge, inches: float) -> bool:
        label = f'Is {element.name} within {inches:g}" of its baseline, where its line reaches?'
        return self._whether("line reaches", (element,), label)

    def line_beaten(self, zone: Zone, layer: Element, edge: Edge) -> bool:
        label = f"Does the phone line of {layer.name} run through the beaten zone?"
        return self._whether("line beaten", (layer,), label, usually=False)

    def zone_covers(self, zone: Zone, name: str, at: Point | None) -> bool:
        features = self._state.scenario.battlefield.features
        buildings = sum(feature.terrain is Terrain.BUILDING for feature in features)
        if buildings + len(self._state.hazards) > A_FEW:
            label = f'Is any building, terrain or marker within {zone.radius:g}" of the impact?'
            if not self._whether(f"covers anything {zone.radius:g}", (), label, usually=False):
                return False
        label = f'Is {name} in the beaten zone, within {zone.radius:g}" of the impact?'
        return self._whether(f"covers {name} {zone.radius:g}", (), label, usually=False)

    def terrain_at(self, name: str, at: Point | None, among: Sequence[Terrain]) -> Terrain | None:
        kinds: dict[str, Terrain | None] = {"none of these": None, **{t.value: t for t in among}}
        return self._choice(f"terrain {name} {'/'.join(among)}", (), f"What is {name} in?", kinds)

    def feature_at(self, name: str, at: Point | None, terrain: Terrain) -> int | None:
        field = self._state.scenario.battlefield
        kind = [index for index, each in enumerate(field.features) if each.terrain is terrain]
        named = {feature_name(field, index): index for index in kind}
        choices: dict[str, int | None] = {"none of these": None, **named}
        return (
            self._choice(f"feature {name}", (), f"Which is {name} in?", choices) if kind else None
        )

    def landmark(self, feature: int, seen_from: Element) -> Element:
        return stand_in(self._state.scenario.battlefield, feature, None)

    def road_bridge_by(self, element: Element) -> tuple[Point | None] | None:
        label = f"Is {element.name} in contact with a road bridge?"
        return (None,) if self._whether("bridge", (element,), label) else None

    def shifted(self, at: Point | None, heading: float, inches: float) -> Point | None:
        return None

    def holds(self, name: str, at: Point | None) -> bool:
        return self._whether(f"on table {name}", (), f"Is {name} on the table?")

    def under_flight_path(self, craft: Element, guns: Elements, inches: float) -> list[Element]:
        label = f'Which of these can see the flight path, within {inches:g}"?'
        return self._which_elements("flight path", (craft,), label, guns)

    def near_track(
        self, craft: Element, track: Sequence[Point], guns: Elements, inches: float
    ) -> list[Element]:
        label = f'Which of these can see the course of {self._unit([craft])}, within {inches:g}"?'
        return self._which_elements(f"course {inches:g}", (craft,), label, guns)
