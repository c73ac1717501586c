"""Events of movement."""

from msgspec.structs import replace

from rules.base_seven.events.base import Public, change, listed
from rules.base_seven.state import Effort, Plain, State
from rules.engine.events import Names
from rules.engine.geometry import Point
from rules.engine.picture import Line


class Stride(Plain, frozen=True):
    at: Point | None
    facing: float
    effort: Effort


class Moved(Public, frozen=True, tag="moved"):
    side: str
    unit: str
    strides: dict[str, Stride]
    distance: float  # of the farthest
    retires: bool = False

    def apply(self, state: State) -> None:
        for key, stride in self.strides.items():
            change(state.elements, key, at=stride.at, facing=stride.facing, cover=0)
            state.efforts[key] = stride.effort

    def tell(self, names: Names) -> Line:
        verb = "retires" if self.retires else "moves"
        return Line(f"{names[self.unit]} {verb} {self.distance:g} cm.", side=self.side)


class Departed(Public, frozen=True, tag="departed"):
    side: str
    unit: str
    elements: tuple[str, ...]

    def apply(self, state: State) -> None:
        for key in self.elements:
            change(state.elements, key, at=None, departed=True)

    def tell(self, names: Names) -> Line:
        return Line(f"{names[self.unit]} leaves the table.", side=self.side)


class Mounted(Public, frozen=True, tag="mounted"):
    side: str
    seats: dict[str, str]  # each squad's carrier

    def apply(self, state: State) -> None:
        for squad, carrier in self.seats.items():
            change(state.elements, squad, at=None, carrier=carrier, cover=0)
            for key in (squad, carrier):
                state.efforts[key] = replace(state.effort(key), mounted=True)

    def tell(self, names: Names) -> Line:
        verb = "mounts" if len(self.seats) == 1 else "mount"
        return Line(f"{listed(names, self.seats)} {verb}.", side=self.side, rule="B7-12")


class Dismounted(Public, frozen=True, tag="dismounted"):
    side: str
    positions: dict[str, Point | None]
    bails_out: bool = False

    def apply(self, state: State) -> None:
        for squad, at in self.positions.items():
            carrier = state.elements[state.elements[squad].carrier or ""]
            change(state.elements, squad, at=at, carrier=None, facing=carrier.facing)
            for key in () if self.bails_out else (squad, carrier.key):
                state.efforts[key] = replace(state.effort(key), dismounted=True)

    def tell(self, names: Names) -> Line:
        verb, rest = ("scramble", " out of the wreck") if self.bails_out else ("dismount", "")
        text = f"{listed(names, self.positions)} {verb}{'s' * (len(self.positions) == 1)}{rest}."
        return Line(text, side=self.side, rule="B7-12")
