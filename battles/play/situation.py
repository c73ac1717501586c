"""A battle as one person finds it now: what they see, and what they must decide."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from accounts.access import Standing
from accounts.models import User
from battles.access import viewer_of
from battles.account import cursor_of, last_lines
from battles.door import sides_played
from battles.log import position_of
from battles.models import Battle, PendingCommand
from battles.play.controls import Kept
from battles.play.forms import CommandForm, offer_form, question_form
from rules.engine import battle as engine
from rules.engine.decisions import Decision, Offer, Refusal
from rules.engine.events import Viewer
from rules.engine.picture import Line, Picture

LINES_SHOWN = 30


@dataclass
class Situation:
    """Everything is worked out when it is first wanted, so a poll with no news costs little."""

    battle: Battle
    standing: Standing
    user: User
    posted: Kept | None = None  # a form that changed nothing, whose choices are to be kept
    refusal: Refusal | None = None

    @cached_property
    def viewer(self) -> Viewer:
        return viewer_of(self.battle, self.standing)

    @cached_property
    def game(self) -> engine.Battle:
        """It holds every side's secrets."""
        return position_of(self.battle).game

    @cached_property
    def view(self) -> Any:
        return self.game.view(self.viewer)

    @cached_property
    def picture(self) -> Picture:
        return self.battle.rules.picture(self.view)

    @cached_property
    def lines(self) -> list[Line]:
        return last_lines(self.battle, self.viewer, LINES_SHOWN)

    @cached_property
    def cursor(self) -> str:
        """Changes when, and only when, there is something new for this person."""
        return cursor_of(self.battle, self.viewer)

    @cached_property
    def decision(self) -> Decision | None:
        """What this person must decide now."""
        sides = sides_played(self.battle, self.standing)
        return next((d for d in self.game.pending() if d.side in sides and not d.staff), None)

    @cached_property
    def waiting_for(self) -> list[str]:
        """The sides whose go it may be, by name. Which of them it is may be their secret."""
        names = self.battle.side_names
        sides = self.viewer.intersection(self.battle.awaited) or names.keys() - self.viewer
        return [name for key, name in names.items() if key in sides]

    @cached_property
    def with_the_staff(self) -> bool:
        return any(due.staff and due.side in self.viewer for due in self.game.pending())

    @cached_property
    def begun(self) -> PendingCommand | None:
        """The command for this decision that waits for an answer."""
        due = self.decision
        return self.battle.pending_commands.filter(decision=due.key).first() if due else None

    @cached_property
    def question(self) -> CommandForm | None:
        if not (self.decision and self.begun):
            return None
        command, question = self.begun.command, self.begun.question
        return question_form(self.decision, command, question, self.game.names, self.posted)

    @cached_property
    def offers(self) -> Sequence[Offer]:
        return self.game.offers(self.decision) if self.decision else ()

    @cached_property
    def forms(self) -> list[CommandForm]:
        return [self.form_for(offer) for offer in self.offers]

    def sender(self, side: str) -> User:
        """In whose name a command for this side goes to the door."""
        return self.user

    def form_for(self, offer: Offer) -> CommandForm:
        assert self.decision
        return offer_form(self.decision, offer, self.game.names, self.posted)
