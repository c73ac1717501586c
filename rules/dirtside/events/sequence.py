"""Turns, activations and the end of the battle."""

from typing import Self

from rules.dirtside.events.base import DirtsideEvent, Public, UnitEvent, shown, unit_name
from rules.dirtside.state import Ending, State
from rules.engine.dice import Roll
from rules.engine.events import Names, Viewer
from rules.engine.picture import Line, Tone

MINUTES_A_TURN = 15


class TurnBegan(Public, frozen=True, tag="turn_began"):
    turn: int

    def apply(self, state: State) -> None:
        state.turn, state.next_side = self.turn, None
        for side in state.sides:
            state.amend_side(side, stopped=False)
        for unit in state.units:
            state.amend_unit(unit, activated=False, followed_through=False)
        for element in state.elements.values():
            if element.half_move_owed or element.action_owed:
                state.amend_element(element.key, half_move_owed=False, action_owed=False)

    def tell(self, names: Names) -> Line:
        hours, minutes = divmod((self.turn - 1) * MINUTES_A_TURN, 60)
        return Line(f"Turn {self.turn} (H+{hours}:{minutes:02})", Tone.TURN)


class InitiativeRolled(Public, frozen=True, tag="initiative_rolled"):
    rolls: dict[str, Roll]

    def tell(self, names: Names) -> Line:
        dice = tuple(d for side, roll in self.rolls.items() for d in shown(names[side], roll))
        return Line("The sides roll off for the initiative.", rule="DS-4.5", dice=dice)


class FirstChosen(Public, frozen=True, tag="first_chosen"):
    first: str
    by: str | None = None

    def apply(self, state: State) -> None:
        state.next_side = self.first

    def tell(self, names: Names) -> Line:
        reasons = (f"{names[self.by]} had the choice",) if self.by else ()
        return Line(
            f"First activation: {names[self.first]}.",
            side=self.first,
            rule="DS-4.5",
            reasons=reasons,
        )


class Passed(Public, frozen=True, tag="passed"):
    side: str

    def tell(self, names: Names) -> Line:
        return Line(f"A pass by {names[self.side]}", Tone.HEADING, self.side, "DS-4.5")


class Stopped(Public, frozen=True, tag="stopped"):
    side: str

    def apply(self, state: State) -> None:
        state.amend_side(self.side, stopped=True)

    def tell(self, names: Names) -> Line:
        return Line(
            f"No more activations for {names[self.side]} this turn", Tone.HEADING, self.side
        )


class Activated(UnitEvent, frozen=True, tag="activated"):
    purpose: str = ""
    within: bool = False  # it is part of another unit's activation, and is told under that heading

    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, activated=True, evading=False, advanced=False)

    def tell(self, names: Names) -> Line:
        if self.within:
            return Line(f"{self.who(names)} {self.purpose}.", side=self.side)
        return Line(f"{self.who(names)} {self.purpose or 'activates'}", Tone.HEADING, self.side)


class ActivationNoticed(DirtsideEvent, frozen=True, tag="activation_noticed"):
    """The heading for those who did not see the activation begin. Its own side has had one."""

    side: str
    unit: str | None  # none: a battery that stays silent

    def shown_to(self, viewer: Viewer) -> Self | None:
        return None if self.side in viewer else self

    def tell(self, names: Names) -> Line:
        unseen = f"An unseen battery of {names[self.side]}"
        who = unit_name(names, self.unit) if self.unit else unseen
        return Line(f"{who} activates", Tone.HEADING, self.side)


class DescentBegan(Public, frozen=True, tag="descent_began"):
    side: str
    drop: bool

    def tell(self, names: Names) -> Line:
        what, rule = ("drop", "DS-10.12") if self.drop else ("landing", "DS-10.11")
        return Line(f"A {what} by {names[self.side]}", Tone.HEADING, self.side, rule)


class ActivationEnded(UnitEvent, frozen=True, tag="activation_ended"):
    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, under_fire=False)
        if state.activations.pop(self.unit).frenzied:
            state.amend_unit(self.unit, frenzied=False)
        for element in state.members(self.unit):
            if element.popped_up or element.smoke:
                state.amend_element(element.key, popped_up=False, smoke=max(element.smoke - 1, 0))


class ActivationLost(UnitEvent, frozen=True, tag="activation_lost"):
    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, activated=True)

    def tell(self, names: Names) -> Line:
        return Line(f"{self.who(names)} loses its activation.", side=self.side, rule="DS-8.5")


class BattleEnded(Public, frozen=True, tag="battle_ended"):
    ending: Ending

    def apply(self, state: State) -> None:
        state.ending = self.ending
        state.stack.clear()
        state.activations.clear()

    def tell(self, names: Names) -> Line:
        winner = self.ending.winner
        result = f"Victory for {names[winner]}." if winner else "The battle is drawn."
        return Line(f"{result} {self.ending.reason}", Tone.OUTCOME, winner, "DS-4.2")
