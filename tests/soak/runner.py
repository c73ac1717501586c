"""One battle of the soak, which depends on its seed alone."""

import traceback
from collections import Counter
from dataclasses import dataclass, field
from random import Random

from rules.commander.random import filled_in
from rules.dirtside.chits import filled_pot
from rules.dirtside.equipment import Munition
from rules.dirtside.events import EVENT_TYPES, rulings
from rules.engine.battle import Battle, Step
from rules.engine.decisions import Command, Question, Refusal
from rules.engine.setup import TableKind
from rules.registry import ruleset_named
from tests.soak import invariants, period, players
from tests.soak.invariants import require
from tests.soak.players import random_answer, usual_answer
from tests.soak.secrecy import twin_of
from tests.soak.setups import random_setup

MOST_STEPS = 2000
MOST_QUESTIONS = 1000
OFFERS_TRIED = 2  # at each decision, beside the one taken
TRIES_AT_RANDOM = 5  # random facts may rule an order out; the usual ones never do


@dataclass
class Tally:
    battles: int = 0
    steps: int = 0
    tried: Counter = field(default_factory=Counter)  # commands, by what came of them
    events: Counter = field(default_factory=Counter)
    orders: Counter = field(default_factory=Counter)
    faults: dict = field(default_factory=dict)  # the traceback of each seed that failed

    def add(self, other):
        self.battles += other.battles
        self.steps += other.steps
        self.tried += other.tried
        self.events += other.events
        self.orders += other.orders
        self.faults |= other.faults

    @property
    def missing_events(self):
        played = (kind for kind in EVENT_TYPES if kind.__module__ != rulings.__name__)
        tags = (kind.__struct_config__.tag for kind in played)
        return [tag for tag in tags if not self.events[tag]]


def soak(seed):
    """Fight one battle. A fault is returned in the tally, so that a run can go on."""
    tally, bout = Tally(battles=1), None
    try:
        bout = Bout(seed, tally)
        bout.fight()
    except Exception:  # noqa: BLE001
        where = f"Step {tally.steps + 1}, {bout.setup.table} table, {bout.last}\n" if bout else ""
        tally.faults[seed] = where + traceback.format_exc()
    return tally


class Bout:
    def __init__(self, seed, tally):
        self.tally = tally
        self.seed = f"soak {seed}"
        self.setup = random_setup(seed)
        if period.is_period(seed):
            self.setup = period.backdated(self.setup, seed)
        self.battle = Battle(ruleset_named(self.setup.ruleset), self.setup)
        # The checks have their own chance, so that changing them leaves the battle as it was.
        self.chance, self.checking = Random(f"play {seed}"), Random(f"check {seed}")
        self.typed_dice = self.chance.random() < 0.12
        self.pot = filled_pot(self.battle.state.house_rules.mix)
        self.words = [*self.battle.names, *(kind.value for kind in Munition), "APSW", "high"]
        self.steps = []
        self.kinds_met = set()
        self.last = None  # the latest command sent, to show with a fault

    def fight(self):
        shadow, restore_at = None, self.checking.randint(3, 60)
        while not self.battle.over:
            require(len(self.steps) < MOST_STEPS, "The battle does not end", self.battle.turn)
            if len(self.steps) == restore_at:
                shadow = invariants.restored(self.battle)
            step = self._next_step()
            if shadow:
                again = shadow.decide(step.command, self.seed, typed_dice=self._types())
                require(again == step, "A restored battle went another way", step, again)
                shadow.apply(step)
            self._take(step)
        require(not shadow or shadow.digest() == self.battle.digest(), "A restored battle drifted")
        self._require_refused(self.steps[-1].command)
        invariants.check_pictures(self.battle)
        invariants.check_finished(self.battle, self.seed, self.steps)

    def _next_step(self):
        battle, (decision,) = self.battle, self.battle.pending()
        before = battle.snapshot()
        if decision.kind not in self.kinds_met:
            self.kinds_met.add(decision.kind)
            invariants.restored(battle)
        offers = battle.offers(decision)
        require(offers, "Nothing is on offer", decision)
        if self.checking.random() < 0.05:
            invariants.check_offers(battle, decision, offers)
            invariants.check_pictures(battle)
        for offer in self.checking.sample(offers, min(OFFERS_TRIED, len(offers) - 1)):
            self._require_accepted(decision, filled_in(offer, self.checking))
        self._send_bad_orders(decision, offers)
        step = self._choose(decision, offers)
        require(battle.snapshot() == before, "Deciding changed the state", decision)
        return step

    def _take(self, step):
        invariants.check_step(self.battle, step)
        self.battle.apply(step)
        invariants.check_views(self.battle)
        self.steps.append(step)
        self.tally.steps += 1
        self.tally.events.update(event.type for event in step.events)
        self.tally.orders[step.command.order["action"]] += 1

    def _types(self):
        """People type their own dice, but never the staff's."""
        return self.typed_dice and not self.battle.pending()[0].staff

    def _choose(self, decision, offers):
        own = (step.command for step in reversed(self.steps) if step.command.side == decision.side)
        previous = next((command.order for command in own), {})
        for _ in range(TRIES_AT_RANDOM):
            order = players.random_order(self.chance, offers, previous)
            typed = self._types()
            outcome = self._send(decision, order, random_answer, self.chance, typed_dice=typed)
            if isinstance(outcome, Step):
                return outcome
            declared = self.setup.table is TableKind.DECLARED
            require(declared, "An offer was refused", outcome.code, outcome.message)
            self._require_accepted(decision, order)
        return self._send(decision, order, _usual_facts, self.chance, typed_dice=typed)

    def _send(self, decision, order, answer, chance, *, typed_dice=False):
        """The step or the refusal, once every question has its answer."""
        answers = {}
        for _ in range(MOST_QUESTIONS):
            self.last = command = Command(decision.key, decision.side, order, dict(answers))
            outcome = self.battle.decide(command, self.seed, typed_dice=typed_dice)
            if not isinstance(outcome, Question):
                self.tally.tried["accepted" if isinstance(outcome, Step) else "refused"] += 1
                return outcome
            require(not decision.staff, "The staff were asked a question", outcome)
            require(typed_dice or self.setup.table is TableKind.DECLARED, "Asked", outcome)
            require(outcome.key not in answers, "An answer on offer would not do", outcome)
            # One answer under a topic serves a platoon, but a list is for its own question.
            whole = outcome.topic and outcome.topic not in answers and not outcome.field.many
            key = outcome.topic if whole and chance.random() < 0.8 else outcome.key
            answers[key] = answer(chance, outcome, self.pot)
        return require(False, "The questions do not end")

    def _require_accepted(self, decision, order):
        outcome = self._send(decision, order, usual_answer, self.checking)
        if isinstance(outcome, Refusal):
            require(False, "An offer was refused", outcome.code, outcome.message)

    def _require_refused(self, command):
        self.last = command
        outcome = self.battle.decide(command, self.seed)
        require(isinstance(outcome, Refusal), "A bad command was not refused", outcome)
        self.tally.tried["refused"] += 1

    def _send_bad_orders(self, decision, offers):
        chance = self.checking
        order = filled_in(chance.choice(offers), chance)
        earlier = [step.command for step in self.steps]
        hopeless = [
            Command(decision.key, decision.side, chance.choice(players.MALFORMED)),
            Command(decision.key, self.battle.state.enemy_of(decision.side), order),
            *earlier[-1:],
        ]
        self._require_refused(chance.choice(hopeless))
        self._send_doubtful(decision, players.mutated(chance, order, self.words))
        if earlier:
            self._send_doubtful(decision, chance.choice(earlier).order)
        if chance.random() < 0.03:
            self._send_doubtful(decision, {"action": "concede"})

    def _send_doubtful(self, decision, order):
        """It may happen to be legal. If it is not, the refusal owes nothing to enemy secrets."""
        outcome = self._send(decision, order, usual_answer, self.checking)
        if isinstance(outcome, Step):
            invariants.check_step(self.battle, outcome)
            return
        require(outcome.message, "A refusal says nothing", outcome)
        if outcome.code not in ("malformed", "not_now"):
            other = twin_of(self.battle, decision.side).decide(self.last, self.seed)
            require(other == outcome, "The enemy's secrets changed a refusal", outcome, other)


def _usual_facts(chance, question, pot):
    dice = question.field.name in ("score", "chits")
    return (random_answer if dice else usual_answer)(chance, question, pot)
