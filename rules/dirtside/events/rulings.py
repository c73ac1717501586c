"""What the umpire sets. Each event carries the thing as it now stands, and the change in words."""

from typing import Self

from msgspec import structs

from rules.dirtside.events.base import Confided, DirtsideEvent, Public, UnitEvent
from rules.dirtside.pieces import Element, HiddenMarker, Objective, Unit, UnitSecrets
from rules.dirtside.scars import Cloud
from rules.dirtside.state import State
from rules.engine.events import Names, Viewer
from rules.engine.geometry import Point
from rules.engine.picture import Line


def _line(words: str, side: str | None = None) -> Line | None:
    return Line(words, side=side) if words else None


class ElementRuled(UnitEvent, frozen=True, tag="element_ruled"):
    element: Element
    words: str = ""

    def apply(self, state: State) -> None:
        restored = self.element.present and not state.elements[self.element.key].present
        if restored and self.element.command:
            state.amend_side(self.element.side, command_lost_in=None)
        state.elements[self.element.key] = self.element

    def tell(self, names: Names) -> Line | None:
        return _line(self.words, self.side)


class UnitRuled(UnitEvent, frozen=True, tag="unit_ruled"):
    now: Unit
    words: str

    def apply(self, state: State) -> None:
        state.units[self.unit] = self.now

    def tell(self, names: Names) -> Line | None:
        return _line(self.words, self.side)


class StoresRuled(Confided, frozen=True, tag="stores_ruled"):
    unit: str
    secrets: UnitSecrets
    words: str

    def apply(self, state: State) -> None:
        state.secrets[self.unit] = self.secrets

    def tell(self, names: Names) -> Line | None:
        return _line(self.words, self.side)


class MarkerRuled(DirtsideEvent, frozen=True, tag="marker_ruled"):
    marker: HiddenMarker
    words: str

    def shown_to(self, viewer: Viewer) -> Self | None:
        return self if self.marker.shown or self.marker.side in viewer else None

    def apply(self, state: State) -> None:
        state.markers[self.marker.letter] = self.marker

    def tell(self, names: Names) -> Line | None:
        return _line(self.words, self.marker.side)


class ObjectiveRuled(DirtsideEvent, frozen=True, tag="objective_ruled"):
    """Its words never give the value."""

    index: int
    objective: Objective
    words: str

    def shown_to(self, viewer: Viewer) -> Self:
        if viewer.isdisjoint(self.objective.known_to):
            return structs.replace(self, objective=structs.replace(self.objective, value=None))
        return self

    def apply(self, state: State) -> None:
        state.amend_objective(self.index, **structs.asdict(self.objective))

    def tell(self, names: Names) -> Line | None:
        return _line(self.words)


class SmokeRuled(Public, frozen=True, tag="smoke_ruled"):
    clouds: tuple[Cloud, ...]
    words: str

    def apply(self, state: State) -> None:
        state.clouds = self.clouds

    def tell(self, names: Names) -> Line | None:
        return _line(self.words)


class HazardRuled(Public, frozen=True, tag="hazard_ruled"):
    name: str
    at: Point | None
    removed: bool
    words: str

    def apply(self, state: State) -> None:
        if self.removed:
            del state.hazards[self.name]
        else:
            state.hazards[self.name] = structs.replace(state.hazards[self.name], at=self.at)

    def tell(self, names: Names) -> Line | None:
        return _line(self.words)
