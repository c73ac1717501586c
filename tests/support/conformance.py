"""A battle of any ruleset, played at random and held to the engine's protocols."""

from random import Random

import msgspec

from rules.commander.autoplay import commander_step, staff_step
from rules.commander.random import filled_in
from rules.engine.battle import Battle, Step, account, step_type
from rules.engine.decisions import Command, Control, Question, Refused
from rules.engine.events import SPECTATOR
from rules.engine.report import report_faults
from rules.engine.setup import TableKind
from rules.registry import ruleset_named

MOST_STEPS, MOST_QUESTIONS, MOST_TRIES = 20_000, 400, 60


class Checked:
    def __init__(self, setup, seed):
        self.setup, self.seed, self.chance = setup, str(seed), Random(seed)
        self.rules = ruleset_named(setup.ruleset)
        self.battle, self.steps = Battle(self.rules, setup), []

    def apply(self, step):
        self.battle.apply(step)
        self.steps.append(step)
        assert len(self.steps) < MOST_STEPS

    def step(self, *, by_computer=False):
        """Any one of the decisions that are pending is answered."""
        due = self.chance.choice(self.battle.pending())
        if due.staff:
            self.apply(staff_step(self.battle, due, self.seed))
        elif by_computer:
            commander = self.rules.commander(self.seed)
            self.apply(commander_step(self.battle, due, self.seed, commander, strict=True))
        else:
            self.apply(self.any_offer(due))

    def any_offer(self, due):
        """On a map every offer is legal. On a real table, what is declared may yet forbid it."""
        offers = self.battle.offers(due)
        assert offers, due
        for _ in range(MOST_TRIES):
            order = filled_in(self.chance.choice(offers), self.chance)
            if isinstance(outcome := self.attempt(due, order), Step):
                return outcome
            assert self.setup.table is TableKind.DECLARED, (order, outcome)
        raise AssertionError(f"No offer answers {due}")

    def attempt(self, due, order):
        order, answers = msgspec.json.decode(msgspec.json.encode(order)), {}
        for _ in range(MOST_QUESTIONS):
            outcome = self.battle.decide(Command(due.key, due.side, order, answers), self.seed)
            if not isinstance(outcome, Question):
                return outcome
            answers = answers | {outcome.key: self._answer(outcome.field)}
        raise AssertionError(f"{order} never stops asking")

    def _answer(self, field):
        if not field.options:
            return field.low if field.default is None else field.default
        value = self.chance.choice(field.options).value
        return [value] * self.chance.randint(0, 1) if field.many else value

    def rule(self):
        battle, referee = self.battle, self.rules.referee
        ruling = self.chance.choice(referee.rulings(battle.view(battle.all_seeing)))
        field, dice = self.chance.choice(ruling.fields), battle.dice(self.seed)
        if field.control is Control.POINT:
            value = [self.chance.uniform(0, 24), self.chance.uniform(0, 24)]
        elif field.options:
            value = self.chance.choice(field.options).value
        else:
            value = self.chance.randint(int(field.low), int(field.high))
        try:
            changes = ruling.changes({field.name: value})
            events = referee.rule(battle.state, ruling, changes, dice) if changes else ()
        except Refused:
            return
        command = Command("", "", {"action": "ruling"})
        self.apply(Step(battle.turn, command, tuple(events), tuple(dice.throws)))

    def check_replay(self):
        """From the steps as they are stored."""
        stored = msgspec.json.encode(self.steps)
        steps = msgspec.json.decode(stored, type=list[step_type(self.rules)])
        assert Battle.replayed(self.rules, self.setup, steps).digest() == self.battle.digest()
        for viewer in (SPECTATOR, *(frozenset({side.key}) for side in self.setup.sides)):
            assert all(line.text for line in account(self.setup, steps, viewer))
            assert self.battle.picture(viewer).turn == self.battle.turn

    def check_report(self):
        assert report_faults(self.setup, self.battle.report()) == []
