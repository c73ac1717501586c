"""Base Seven behind the engine's protocol."""

from collections.abc import Callable, Sequence
from typing import cast

from rules.base_seven.aide import BaseSevenAide
from rules.base_seven.clerk import BaseSevenClerk
from rules.base_seven.commands import read_action
from rules.base_seven.events import EVENT_TYPES
from rules.base_seven.events.base import BaseSevenEvent
from rules.base_seven.game import dispatch
from rules.base_seven.game.muster import muster
from rules.base_seven.game.play import Play
from rules.base_seven.gunnery import BaseSevenGunnery
from rules.base_seven.luck import BaseSevenReckoner
from rules.base_seven.offers import offers_in
from rules.base_seven.picture import picture_of
from rules.base_seven.referee import BaseSevenReferee
from rules.base_seven.report import report_of
from rules.base_seven.state import HOUSE_RULES, State
from rules.base_seven.view import view_of
from rules.base_seven.workshop import BaseSevenWorkshop
from rules.engine.decisions import Command, Decision, Offer
from rules.engine.dice import Dice
from rules.engine.doctrine import USUAL_DOCTRINE, Doctrine
from rules.engine.events import Event, Viewer
from rules.engine.picture import Picture
from rules.engine.report import Report
from rules.engine.ruleset import Commander
from rules.engine.setup import Setup


class BaseSeven:
    key = "base-seven"
    title = "Base Seven"
    usual_turns = 8
    state_type = State
    event_types = EVENT_TYPES
    house_rules = HOUSE_RULES

    def __init__(self, commander: Callable[[str, Doctrine], Commander]) -> None:
        """The commander is handed in, because it is built on these rules."""
        self.workshop = BaseSevenWorkshop()
        self.aide = BaseSevenAide()
        self.referee = BaseSevenReferee()
        self.clerk = BaseSevenClerk()
        self.gunnery = BaseSevenGunnery()
        self.reckoner = BaseSevenReckoner()
        self._commander = commander

    def begin(self, setup: Setup) -> State:
        return muster(setup)

    def turn(self, state: State) -> int:
        return state.turn

    def pending(self, state: State) -> Sequence[Decision]:
        return dispatch.pending(state)

    def decide(self, state: State, command: Command, dice: Dice) -> Sequence[Event]:
        due = next(each for each in dispatch.pending(state) if each.side == command.side)
        # Nobody is there to answer the staff, so a declared table gives them its usual answers.
        play = Play(state, None if due.staff else command.answers, dice)
        dispatch.carry_out(play, due, read_action(command.order))
        return play.events

    def apply(self, state: State, event: Event) -> None:
        cast("BaseSevenEvent", event).apply(state)

    def view(self, state: State, viewer: Viewer) -> State:
        return view_of(state, viewer)

    def offers(self, view: State, decision: Decision) -> Sequence[Offer]:
        return offers_in(view, decision)

    def picture(self, view: State) -> Picture:
        return picture_of(view)

    def report(self, setup: Setup, state: State) -> Report:
        return report_of(setup, state)

    def commander(self, seed: str, doctrine: Doctrine = USUAL_DOCTRINE) -> Commander:
        return self._commander(seed, doctrine)
