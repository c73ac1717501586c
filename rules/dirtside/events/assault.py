"""The course of a close assault."""

from rules.dirtside.events.base import UnitEvent, unit_name
from rules.dirtside.state import State
from rules.engine.events import Names
from rules.engine.picture import Line, Tone


class AssaultDeclared(UnitEvent, frozen=True, tag="assault_declared"):
    target: str

    def tell(self, names: Names) -> Line:
        text = f"{self.who(names)} is ordered to assault {unit_name(names, self.target)}."
        return Line(text, side=self.side, rule="DS-8.4")


class FellShort(UnitEvent, frozen=True, tag="fell_short"):
    def tell(self, names: Names) -> Line:
        text = f"The assault of {self.who(names)} does not reach the enemy."
        return Line(text, side=self.side, rule="DS-8.4")


class RoundFought(UnitEvent, frozen=True, tag="round_fought"):
    """The unit is the defender."""

    round: int

    def tell(self, names: Names) -> Line:
        reasons = ("Both sides strike at once", "Cover counts only in the first round")
        text = f"Close assault on {self.who(names)}, round {self.round}."
        return Line(text, side=self.side, rule="DS-8.6", reasons=reasons)


class GaveWay(UnitEvent, frozen=True, tag="gave_way"):
    def tell(self, names: Names) -> Line:
        return Line(
            f"{self.who(names)} gives way.",
            Tone.HARM,
            self.side,
            "DS-8.7",
            reasons=('It falls back 2", or half its move if that is more',),
        )


class FollowedThrough(UnitEvent, frozen=True, tag="followed_through"):
    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, followed_through=True)

    def tell(self, names: Names) -> Line:
        return Line(f"{self.who(names)} follows through", Tone.HEADING, self.side, "DS-8.9")
