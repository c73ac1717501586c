"""The aircraft and the aimed HE of WWII and Korea."""

from rules.dirtside.equipment import Munition
from rules.dirtside.events.air import place_with_passengers
from rules.dirtside.events.base import UnitEvent, shown
from rules.dirtside.events.movement import ElementsEvent
from rules.dirtside.events.signals import accuracy_dice, astray
from rules.dirtside.pieces import Mode
from rules.dirtside.state import State
from rules.engine.dice import Roll
from rules.engine.events import Names
from rules.engine.geometry import Point
from rules.engine.picture import Line, Tone
from rules.ww2.tables import Height


class Flew(ElementsEvent, frozen=True, tag="flew"):
    at: Point | None
    heading: float
    height: int
    how: str  # empty for the rest of a move that has been told of

    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, known=True, flew_in=state.turn)
        for key in self.elements:
            moves = state.elements[key].moves + 1
            state.amend_element(
                key,
                at=self.at,
                facing=self.heading,
                mode=Mode.HIGH,
                height=self.height,
                moves=moves,
            )
            place_with_passengers(state, key, placed=True)

    def tell(self, names: Names) -> Line | None:
        course = f", on a bearing of {self.heading:03.0f}" if self.at else ""
        text = f"{self.who(names)} {self.how} at {Height(self.height).name.lower()} height{course}."
        return Line(text, side=self.side, rule="WW-15") if self.how else None


class ComingAbout(UnitEvent, frozen=True, tag="coming_about"):
    """It follows the event in which the flight leaves the table."""

    back_in: int

    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, back_in=self.back_in)


class StrikeCalled(UnitEvent, frozen=True, tag="strike_called"):
    """It does not say who called, since that may be a hidden unit."""

    roll: Roll
    needs: int
    seen: bool  # the pilots can see the target for themselves

    def tell(self, names: Names) -> Line:
        outcome = "is talked onto its target"
        if self.roll.score > self.needs:
            unaided = "bombs by eye" if self.seen else "keeps its bombs"
            outcome = f"hears nothing from the ground, and {unaided}"
        return Line(
            f"{self.who(names)} {outcome}.",
            side=self.side,
            rule="WW-17",
            dice=shown("Contact", self.roll),
            reasons=(f"Needs {self.needs} or less",),
        )


class BombsReleased(UnitEvent, frozen=True, tag="bombs_released"):
    element: str
    count: int

    def apply(self, state: State) -> None:
        dropped = state.elements[self.element].bombs_dropped
        if not dropped:
            state.spend_markers(self.unit, Munition.HEF, 1)
        state.amend_element(self.element, bombs_dropped=dropped + self.count)


class BurstRanged(UnitEvent, frozen=True, tag="burst_ranged"):
    what: str  # such as "The light bomb of Red 1"
    roll: Roll
    needs: int
    scatter: tuple[Roll, ...]
    reasons: tuple[str, ...]
    rule: str

    @property
    def where(self) -> str:
        return astray(self.scatter, "the firer") if self.scatter else "on its aim"

    def tell(self, names: Names) -> Line:
        return Line(
            f"{self.what} comes down {self.where}.",
            Tone.PLAIN,
            self.side,
            self.rule,
            accuracy_dice(self.roll, self.scatter),
            reasons=(*self.reasons, f"Needs {self.needs} or less"),
        )
