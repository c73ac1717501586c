"""Moving, flying, taking cover, loading and unloading."""

from typing import Self

from msgspec import Struct, structs

from rules.dirtside.events.base import UnitEvent, listed
from rules.dirtside.events.preparation import Stand
from rules.dirtside.pieces import Mode, Posture
from rules.dirtside.state import State
from rules.engine.events import Event, Names
from rules.engine.geometry import Point
from rules.engine.picture import Line, Tone
from rules.engine.report import Fate

METRES_AN_INCH = 100


class Leg(Struct, frozen=True, omit_defaults=True):
    element: str
    path: tuple[Point, ...]  # its corners and its end; empty on a declared table
    facing: float
    wading: bool = False
    entered_wood_at: Point | None = None


class Moved(UnitEvent, frozen=True, tag="moved"):
    legs: tuple[Leg, ...]
    inches: float = 0  # the furthest that any went
    how: str = "moves"
    rule: str = "DS-6.1"

    def joined_to(self, later: Event) -> Self | None:
        """A move that the enemy only watched is told as one."""
        if not isinstance(later, Moved) or (later.unit, later.how) != (self.unit, self.how):
            return None
        if not {leg.element for leg in later.legs} <= {leg.element for leg in self.legs}:
            return None
        return structs.replace(self, inches=round(self.inches + later.inches, 1))

    def apply(self, state: State) -> None:
        for leg in self.legs:
            element = state.elements[leg.element]
            state.amend_element(
                leg.element,
                at=leg.path[-1] if leg.path else element.at,
                facing=leg.facing,
                moves=element.moves + 1,
                posture=Posture.NONE,
                dug_in=False,
                smoke=0,
                wading=leg.wading,
                entered_wood_at=leg.entered_wood_at,
            )

    def tell(self, names: Names) -> Line:
        who = names[self.legs[0].element] if len(self.legs) == 1 else self.who(names)
        metres = round(self.inches * METRES_AN_INCH, -1)
        far = f' {self.inches:g}" ({metres:,.0f} m)' if self.inches else ""
        return Line(f"{who} {self.how}{far}.", side=self.side, rule=self.rule)


def _they_are(who: list[str], what: str) -> str:
    return f"{listed(who)} {'is' if len(who) == 1 else 'are'} {what}."


class ElementsEvent(UnitEvent, frozen=True):
    elements: tuple[str, ...]

    def line(self, names: Names, what: str, rule: str, tone: Tone = Tone.PLAIN) -> Line:
        return Line(_they_are([names[key] for key in self.elements], what), tone, self.side, rule)


class WorksOccupied(ElementsEvent, frozen=True, tag="works_occupied"):
    def apply(self, state: State) -> None:
        for key in self.elements:
            state.amend_element(key, dug_in=True)

    def tell(self, names: Names) -> Line:
        return self.line(names, "now dug in", "DS-4.12")


class Departed(ElementsEvent, frozen=True, tag="departed"):
    got_through: bool = False

    def apply(self, state: State) -> None:
        for key in self.elements:
            state.amend_element(
                key, departed=True, placed=False, at=None, got_through=self.got_through
            )

    def tell(self, names: Names) -> Line:
        if self.got_through:
            return self.line(names, "safely through", "DS-12.5", Tone.OUTCOME)
        return self.line(names, "off the table by the baseline", "DS-4.3")


class Surrendered(ElementsEvent, frozen=True, tag="surrendered"):
    why: str
    rule: str

    def apply(self, state: State) -> None:
        for key in self.elements:
            state.amend_element(key, fate=Fate.SURRENDERED)

    def tell(self, names: Names) -> Line:
        return self.line(names, f"taken prisoner, {self.why}", self.rule, Tone.HARM)


class Evaded(UnitEvent, frozen=True, tag="evaded"):
    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, evading=True)

    def tell(self, names: Names) -> Line:
        return Line(f"{self.who(names)} is evading.", side=self.side, rule="DS-6.4")


class ModeChanged(ElementsEvent, frozen=True, tag="mode_changed"):
    mode: Mode

    def apply(self, state: State) -> None:
        if self.mode is Mode.HIGH:
            state.amend_unit(self.unit, kept_low=False)
        for key in self.elements:
            state.amend_element(key, mode=self.mode, dug_in=False, posture=Posture.NONE)

    def tell(self, names: Names) -> Line:
        what = "on the ground" if self.mode is Mode.GROUNDED else f"now flying {self.mode}"
        return self.line(names, what, "DS-6.5")


class PostureTaken(ElementsEvent, frozen=True, tag="posture_taken"):
    posture: Posture

    def apply(self, state: State) -> None:
        for key in self.elements:
            state.amend_element(key, posture=self.posture)

    def tell(self, names: Names) -> Line:
        return self.line(names, f"now {self.posture}", "DS-7.3")


class PoppedUp(ElementsEvent, frozen=True, tag="popped_up"):
    def apply(self, state: State) -> None:
        for key in self.elements:
            state.amend_element(key, popped_up=True)

    def tell(self, names: Names) -> Line:
        return self.line(names, "popping up", "DS-7.12")


class Loaded(ElementsEvent, frozen=True, tag="loaded"):
    carrier: str
    towed: bool = False

    def apply(self, state: State) -> None:
        for key in self.elements:
            state.amend_element(
                key, carrier=self.carrier, at=None, dug_in=False, posture=Posture.NONE
            )

    def tell(self, names: Names) -> Line:
        if self.towed:
            return self.line(names, f"limbered to {names[self.carrier]}", "DS-3.8")
        return self.line(names, f"now carried by {names[self.carrier]}", "DS-8.15")


class Unloaded(UnitEvent, frozen=True, tag="unloaded"):
    carrier: str
    stands: tuple[Stand, ...]
    towed: bool = False

    def apply(self, state: State) -> None:
        facing = state.elements[self.carrier].facing
        for stand in self.stands:
            state.amend_element(
                stand.element,
                carrier=None,
                at=stand.at,
                facing=facing,
                moves=state.elements[stand.element].moves + 1,
                entered_wood_at=None,
            )

    def tell(self, names: Names) -> Line:
        who = [names[stand.element] for stand in self.stands]
        if self.towed:
            return Line(_they_are(who, "unlimbered"), side=self.side, rule="DS-3.8")
        text = _they_are(who, f"now out of {names[self.carrier]}")
        return Line(text, side=self.side, rule="DS-8.15")


class HalfMoveOwed(ElementsEvent, frozen=True, tag="half_move_owed"):
    def apply(self, state: State) -> None:
        for key in self.elements:
            state.amend_element(key, half_move_owed=True)
