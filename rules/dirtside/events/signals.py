"""Phone lines, plotted fire and scatter, which only WWII and Korea have."""

from rules.dirtside.events.base import Confided, UnitEvent, shown, unit_name
from rules.dirtside.state import State
from rules.engine.dice import Roll
from rules.engine.events import Names
from rules.engine.geometry import Point
from rules.engine.picture import Line, ShownDice, Tone


def astray(scatter: tuple[Roll, ...], first: str) -> str:
    turn, inches = 45 * (scatter[0].score - 1), scatter[1].score
    ways = {0: f"toward {first}", 180: f"away from {first}"}
    return f'{inches}" ' + ways.get(turn, f"off, {turn}° clockwise from the way to {first}")


def accuracy_dice(roll: Roll, scatter: tuple[Roll, ...]) -> tuple[ShownDice, ...]:
    return (
        shown("Accuracy", roll) + shown("Direction", *scatter[:1]) + shown("Inches", *scatter[1:])
    )


class LineLaid(UnitEvent, frozen=True, tag="line_laid"):
    element: str
    inches: int

    def apply(self, state: State) -> None:
        state.amend_element(self.element, line_laid=self.inches)

    def tell(self, names: Names) -> Line:
        text = f'{names[self.element]} lays phone line: it runs {self.inches}" from the baseline.'
        return Line(text, side=self.side, rule="WW-5")


class LineShelled(UnitEvent, frozen=True, tag="line_shelled"):
    element: str
    roll: Roll
    cut_on: int
    cut: bool

    def apply(self, state: State) -> None:
        if self.cut:
            state.amend_element(self.element, line_laid=0)

    def tell(self, names: Names) -> Line:
        outcome = "is cut, and must all be laid again" if self.cut else "survives the shelling"
        return Line(
            f"The phone line of {names[self.element]} {outcome}.",
            Tone.HARM if self.cut else Tone.PLAIN,
            self.side,
            "WW-5",
            shown("Line", self.roll),
            reasons=(f"Cut on {self.cut_on} or less",),
        )


class FirePlotted(Confided, frozen=True, tag="fire_plotted"):
    battery: str
    at: Point | None

    def apply(self, state: State) -> None:
        state.amend_secrets(self.battery, plotted=(self.at,))

    def tell(self, names: Names) -> Line:
        where = '{:g}" east, {:g}" south'.format(*self.at) if self.at else "a point: note it down"
        text = f"{unit_name(names, self.battery)} plots its fire on {where}."
        return Line(text, side=self.side, rule="WW-13")


class ShotRanged(UnitEvent, frozen=True, tag="shot_ranged"):
    roll: Roll
    needs: int
    scatter: tuple[Roll, ...]  # the direction and the distance of a miss
    reasons: tuple[str, ...]
    aim: Point | None
    rounds: int  # fired at this aim, one after another

    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, last_aim=self.aim, rounds_on_aim=self.rounds)

    def tell(self, names: Names) -> Line:
        where = astray(self.scatter, "the guns") if self.scatter else "on its aim"
        return Line(
            f"The fire of {self.who(names)} comes down {where}.",
            Tone.OFF_TABLE,
            self.side,
            "WW-13",
            accuracy_dice(self.roll, self.scatter),
            reasons=(*self.reasons, f"Needs {self.needs} or less"),
        )


class SquadDropped(UnitEvent, frozen=True, tag="squad_dropped"):
    element: str
    roll: Roll
    needs: int
    scatter: tuple[Roll, ...]

    @property
    def where(self) -> str:
        return astray(self.scatter, "its baseline") if self.scatter else "on the landing zone"

    def tell(self, names: Names) -> Line:
        return Line(
            f"{names[self.element]} comes down {self.where}.",
            side=self.side,
            rule="WW-9",
            dice=accuracy_dice(self.roll, self.scatter),
            reasons=(f"Needs {self.needs} or less",),
        )
