"""Objectives, deployment, hidden units and reinforcements."""

from msgspec import Struct, structs

from rules.dirtside.events.base import Confided, DirtsideEvent, Public, UnitEvent, listed, shown
from rules.dirtside.pieces import HiddenMarker, Mode, Objective, Place, Works
from rules.dirtside.state import State
from rules.engine.dice import Roll
from rules.engine.events import Names
from rules.engine.geometry import Point
from rules.engine.picture import Line, Tone


class ObjectivesDrawn(DirtsideEvent, frozen=True, tag="objectives_drawn"):
    objectives: tuple[Objective, ...]

    def apply(self, state: State) -> None:
        state.objectives = self.objectives


class ObjectivePlaced(Public, frozen=True, tag="objective_placed"):
    side: str
    index: int
    name: str
    at: Point

    def apply(self, state: State) -> None:
        state.amend_objective(self.index, at=self.at)

    def tell(self, names: Names) -> Line:
        return Line(f"{self.name} is placed by {names[self.side]}.", side=self.side, rule="DS-4.1")


class ObjectiveTaken(UnitEvent, frozen=True, tag="objective_taken"):
    index: int
    name: str

    def apply(self, state: State) -> None:
        objective = state.objectives[self.index]
        state.amend_objective(
            self.index,
            holder=self.side,
            known_to=tuple(sorted({*objective.known_to, self.side})),
            taken_by=(*objective.taken_by, self.unit),
        )

    def tell(self, names: Names) -> Line:
        return Line(f"{self.who(names)} takes {self.name}.", Tone.OUTCOME, self.side, "DS-4.1")


class ObjectiveRead(Confided, frozen=True, tag="objective_read"):
    name: str
    value: int

    def tell(self, names: Names) -> Line:
        text = f"{self.name} is worth {self.value}, as only {names[self.side]} can see."
        return Line(text, side=self.side, rule="DS-4.1")


class LeadersNamed(Confided, frozen=True, tag="leaders_named"):
    unit: str
    leaders: tuple[str, ...]

    def apply(self, state: State) -> None:
        state.amend_secrets(self.unit, leaders=self.leaders)


class Stand(Struct, frozen=True, array_like=True):
    element: str
    at: Point | None
    mode: Mode = Mode.GROUNDED
    wading: bool = False


class Deployed(UnitEvent, frozen=True, tag="deployed"):
    """Elements with no stand are riding in those that have one."""

    stands: tuple[Stand, ...]
    facing: float
    dug_in: bool = False
    marker: HiddenMarker | None = None

    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, place=Place.TABLE, known=self.marker is None)
        for key in state.units[self.unit].elements:
            state.amend_element(key, placed=True, facing=self.facing)
        for stand in self.stands:
            state.amend_element(
                stand.element,
                at=stand.at,
                carrier=None,
                mode=stand.mode,
                wading=stand.wading,
                dug_in=self.dug_in,
            )
        if self.dug_in:
            state.works += tuple(Works(stand.at, self.unit) for stand in self.stands)
        if self.marker:
            state.markers[self.marker.letter] = self.marker
            state.amend_secrets(self.unit, marker=self.marker.letter)

    def tell(self, names: Names) -> Line:
        how = " dug in" * self.dug_in + (f", hidden as {self.marker.letter}" if self.marker else "")
        return Line(f"{self.who(names)} deploys{how}.", side=self.side, rule="DS-4.4")


class HeldBack(UnitEvent, frozen=True, tag="held_back"):
    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, place=Place.HELD_BACK)

    def tell(self, names: Names) -> Line:
        return Line(f"{self.who(names)} is kept out of the battle.", side=self.side)


class DummyPlaced(Confided, frozen=True, tag="dummy_placed"):
    marker: HiddenMarker

    def apply(self, state: State) -> None:
        state.markers[self.marker.letter] = self.marker

    def tell(self, names: Names) -> Line:
        text = f"Marker {self.marker.letter} is a dummy of {names[self.side]}."
        return Line(text, side=self.side, rule="DS-4.11")


class MarkersShown(Public, frozen=True, tag="markers_shown"):
    side: str
    letters: tuple[str, ...]

    def apply(self, state: State) -> None:
        for letter in self.letters:
            state.markers[letter] = structs.replace(state.markers[letter], shown=True)

    def tell(self, names: Names) -> Line:
        text = f"Hidden markers go down for {names[self.side]}: {listed(list(self.letters))}."
        return Line(text, side=self.side, rule="DS-4.11")


class Revealed(UnitEvent, frozen=True, tag="revealed"):
    letter: str | None = None

    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, known=True)
        state.amend_secrets(self.unit, marker=None)
        if self.letter:
            del state.markers[self.letter]

    def tell(self, names: Names) -> Line | None:
        if self.letter is None:
            return None
        text = f"Marker {self.letter} is revealed as {self.who(names)}."
        return Line(text, side=self.side, rule="DS-4.11")


class DummyRemoved(Public, frozen=True, tag="dummy_removed"):
    side: str
    letter: str

    def apply(self, state: State) -> None:
        del state.markers[self.letter]

    def tell(self, names: Names) -> Line:
        return Line(f"Marker {self.letter} was a dummy.", side=self.side, rule="DS-4.11")


class ReinforcementRolled(Confided, frozen=True, tag="reinforcement_rolled"):
    milestone = "reinforcement roll"
    roll: Roll
    elapsed: int
    needs: int
    arrives: bool

    def tell(self, names: Names) -> Line:
        outcome = "they arrive" if self.arrives else "they are still on the way"
        return Line(
            f"The roll for the reinforcements of {names[self.side]}: {outcome}.",
            Tone.OFF_TABLE,
            self.side,
            "DS-12.2",
            shown("Arrival", self.roll),
            reasons=(
                f"{self.roll.score} + {self.elapsed} for turns elapsed, needing {self.needs}",
            ),
        )


class Arrived(UnitEvent, frozen=True, tag="arrived"):
    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, place=Place.WAITING)

    def tell(self, names: Names) -> Line:
        return Line(f"{self.who(names)} reaches the baseline.", Tone.OFF_TABLE, self.side)
