"""Dirtside II behind the engine's protocol."""

from collections.abc import Callable, Sequence
from typing import cast

from rules.dirtside.aide import DirtsideAide
from rules.dirtside.clerk import DirtsideClerk
from rules.dirtside.design.workshop import DirtsideWorkshop
from rules.dirtside.events import EVENT_TYPES
from rules.dirtside.events.base import DirtsideEvent
from rules.dirtside.game import dispatch
from rules.dirtside.game.play import Play
from rules.dirtside.gunnery import DirtsideGunnery
from rules.dirtside.luck import DirtsideReckoner
from rules.dirtside.muster import muster
from rules.dirtside.offers import offers_in
from rules.dirtside.options import HOUSE_RULES
from rules.dirtside.picture import picture_of
from rules.dirtside.procedures import Waiting
from rules.dirtside.referee import DirtsideReferee
from rules.dirtside.report import report_of
from rules.dirtside.state import State
from rules.dirtside.view import view_of
from rules.engine.decisions import Command, Decision, Offer
from rules.engine.dice import Dice
from rules.engine.doctrine import USUAL_DOCTRINE, Doctrine
from rules.engine.events import Event, Viewer
from rules.engine.picture import Picture
from rules.engine.report import Report
from rules.engine.ruleset import Commander
from rules.engine.setup import Setup, SetupError


class Dirtside:
    key = "dirtside"
    title = "Dirtside II"
    usual_turns = 12
    state_type = State
    event_types = EVENT_TYPES
    house_rules = HOUSE_RULES
    period = False  # it fields designs of WWII and Korea

    def __init__(self, commander: Callable[[str, Doctrine], Commander]) -> None:
        """The commander is handed in, because it is built on these rules."""
        self.workshop: DirtsideWorkshop = DirtsideWorkshop()
        self.aide = DirtsideAide()
        self.referee = DirtsideReferee(self.commander)
        self.clerk = DirtsideClerk()
        self.gunnery = DirtsideGunnery()
        self.reckoner = DirtsideReckoner()
        self._commander = commander

    def begin(self, setup: Setup) -> State:
        for design in () if self.period else setup.designs.values():
            if str(design.spec.get("kind")).startswith("period"):
                raise SetupError(f"{design.name} is of WWII or Korea. Fight under that ruleset.")
        return muster(setup)

    def turn(self, state: State) -> int:
        return state.turn

    def pending(self, state: State) -> Sequence[Decision]:
        top = state.stack[-1] if state.stack else None
        if not isinstance(top, Waiting):
            return ()
        return (Decision(top.side, str(top.__struct_config__.tag), top.prompt, top.staff),)

    def decide(self, state: State, command: Command, dice: Dice) -> Sequence[Event]:
        pending = cast("Waiting", state.stack[-1])
        # Nobody is there to answer the staff, so a declared table gives them its usual answers.
        play = Play(state, None if pending.staff else command.answers, dice)
        dispatch.carry_out(play, pending, dispatch.read_order(command.order))
        return play.events

    def apply(self, state: State, event: Event) -> None:
        cast("DirtsideEvent", event).apply(state)

    def view(self, state: State, viewer: Viewer) -> State:
        return view_of(state, viewer)

    def offers(self, view: State, decision: Decision) -> Sequence[Offer]:
        return offers_in(view)

    def picture(self, view: State) -> Picture:
        return picture_of(view)

    def report(self, setup: Setup, state: State) -> Report:
        return report_of(setup, state)

    def commander(self, seed: str, doctrine: Doctrine = USUAL_DOCTRINE) -> Commander:
        return self._commander(seed, doctrine)
