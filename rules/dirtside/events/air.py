"""Air attacks and air defence, landings and drops."""

from rules.dirtside.equipment import Munition
from rules.dirtside.events.base import Public, UnitEvent, shown
from rules.dirtside.events.movement import ElementsEvent
from rules.dirtside.pieces import Mode, Place
from rules.dirtside.scars import Dropship
from rules.dirtside.state import State
from rules.engine.dice import Roll
from rules.engine.events import Names
from rules.engine.geometry import Point
from rules.engine.picture import Line, Tone


def place_with_passengers(state: State, key: str, *, placed: bool) -> None:
    state.amend_element(key, placed=placed)
    for passenger in state.passengers(key):
        place_with_passengers(state, passenger.key, placed=placed)


class FlewIn(ElementsEvent, frozen=True, tag="flew_in"):
    at: Point | None
    heading: float

    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, known=True)
        for key in self.elements:
            moves = state.elements[key].moves + 1
            state.amend_element(key, at=self.at, facing=self.heading, mode=Mode.HIGH, moves=moves)
            place_with_passengers(state, key, placed=True)

    def tell(self, names: Names) -> Line:
        text = f"{self.who(names)} arrives over the field, on a bearing of {self.heading:03.0f}."
        return Line(text, Tone.OFF_TABLE, self.side, "DS-10.2")


class FlewOff(ElementsEvent, frozen=True, tag="flew_off"):
    how: str
    rule: str = "DS-10.2"

    def apply(self, state: State) -> None:
        for key in self.elements:
            state.amend_element(key, at=None, mode=Mode.GROUNDED, height=0)
            place_with_passengers(state, key, placed=False)
        if not state.exposed(self.unit):
            state.amend_unit(self.unit, place=Place.AIRFIELD)

    def tell(self, names: Names) -> Line:
        return self.line(names, self.how, self.rule)


class TouchedDown(ElementsEvent, frozen=True, tag="touched_down"):
    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, place=Place.TABLE)
        for key in self.elements:
            state.amend_element(key, mode=Mode.GROUNDED)

    def tell(self, names: Names) -> Line:
        return self.line(names, "now on the ground", "DS-10.2")


class OrdnanceDropped(UnitEvent, frozen=True, tag="ordnance_dropped"):
    element: str
    munition: Munition
    loads: int

    def apply(self, state: State) -> None:
        state.spend_markers(self.unit, self.munition, self.loads)
        dropped = state.elements[self.element].loads_used + self.loads
        state.amend_element(self.element, loads_used=dropped)

    def tell(self, names: Names) -> Line:
        loads = f"{self.loads} load{'s' * (self.loads > 1)} of {self.munition}"
        text = (
            f"{names[self.element]} drops {'a nuke' if self.munition is Munition.NUKE else loads}."
        )
        return Line(text, side=self.side, rule="DS-10.4")


class AirDefenceRolled(UnitEvent, frozen=True, tag="air_defence_rolled"):
    firer: str
    craft: str
    roll: Roll
    opposing: tuple[Roll, ...]
    outcome: str
    reasons: tuple[str, ...]
    rule: str

    def tell(self, names: Names) -> Line:
        return Line(
            f"{names[self.firer]} engages {names[self.craft]}: {self.outcome}.",
            side=self.side,
            rule=self.rule,
            dice=shown("Air defence", self.roll) + shown("Pilot", *self.opposing),
            reasons=self.reasons,
        )


class ForcedLow(ElementsEvent, frozen=True, tag="forced_low"):
    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, kept_low=True)
        for key in self.elements:
            state.amend_element(key, mode=Mode.LOW)

    def tell(self, names: Names) -> Line:
        return self.line(names, "driven down to low mode", "DS-10.10")


class KeptAloft(UnitEvent, frozen=True, tag="kept_aloft"):
    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, place=Place.ALOFT)

    def tell(self, names: Names) -> Line:
        return Line(f"{self.who(names)} waits to come down from above.", side=self.side)


class LandingRolled(Public, frozen=True, tag="landing_rolled"):
    side: str
    roll: Roll
    lost_on: int
    lost: bool

    def tell(self, names: Names) -> Line:
        outcome = "is shot down with all aboard" if self.lost else "gets through the defences"
        return Line(
            f"A landing craft of {names[self.side]} {outcome}.",
            Tone.HARM if self.lost else Tone.PLAIN,
            self.side,
            "DS-10.11",
            shown("Landing", self.roll),
            reasons=(f"Lost on {self.lost_on} or more",),
        )


class DropshipLanded(Public, frozen=True, tag="dropship_landed"):
    dropship: Dropship

    def apply(self, state: State) -> None:
        state.dropships[self.dropship.name] = self.dropship

    def tell(self, names: Names) -> Line:
        side = self.dropship.side
        return Line(f"{self.dropship.name} of {names[side]} lands.", side=side, rule="DS-10.11")


class CameDownAboard(UnitEvent, frozen=True, tag="came_down_aboard"):
    dropship: str

    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, place=Place.ABOARD, dropship=self.dropship)


class DropScattered(UnitEvent, frozen=True, tag="drop_scattered"):
    bearing: Roll
    inches: tuple[Roll, ...]

    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, known=True, scattered=True)

    def tell(self, names: Names) -> Line:
        far = sum(roll.score for roll in self.inches)
        text = f"{self.who(names)} drops, and drifts {far}\" toward {self.bearing.score} o'clock."
        dice = shown("Bearing", self.bearing) + shown("Distance", *self.inches)
        return Line(text, side=self.side, rule="DS-10.12", dice=dice)


class FormedUp(UnitEvent, frozen=True, tag="formed_up"):
    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, scattered=False)

    def tell(self, names: Names) -> Line:
        return Line(f"{self.who(names)} has closed up.", side=self.side, rule="DS-10.12")
