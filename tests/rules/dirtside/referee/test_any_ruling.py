"""Whatever the umpire sets, and whenever, the battle can be finished and keeps its secrets."""

from random import Random

import pytest

from rules.engine.battle import Step
from rules.engine.decisions import Command, Control, Refused
from rules.engine.referee import Orders
from tests.soak import invariants
from tests.soak.runner import MOST_STEPS, Bout, Tally

# Rulings matter most in the middle of something, and such decisions are the rarer ones.
USUAL = ("deployment", "activation", "orders", "opportunity fire")


class RefereedBout(Bout):
    def __init__(self, seed):
        super().__init__(seed, Tally())
        self.umpire, self.referee = Random(f"umpire {seed}"), self.battle.ruleset.referee
        self.rulings = self.standing = 0

    def fight(self):
        battle = self.battle
        while not battle.over:
            assert len(self.steps) < MOST_STEPS
            (due,) = battle.pending()
            if self.umpire.random() < (0.3 if due.kind in USUAL else 0.65):
                self._rule()
            elif step := self._by_standing_order(due):
                self._take(step)
            else:
                self._take(self._choose(due, battle.offers(due)))
        invariants.check_pictures(battle)
        invariants.check_finished(battle, self.seed, self.steps)

    def _rule(self):
        battle, chance = self.battle, self.umpire
        viewer = chance.choice([battle.all_seeing, *invariants.viewers(battle.state)[:2]])
        rulings = self.referee.rulings(battle.view(viewer))
        invariants.check_keeps_secrets(battle.state, viewer, rulings)
        under_way = repr(battle.state.stack)
        involved = [each for each in rulings if f"'{each.subject.partition(':')[2]}" in under_way]
        ruling = chance.choice(involved if involved and chance.random() < 0.6 else rulings)
        fields = [each for each in ruling.fields if chance.random() < 0.4]
        changes = ruling.changes({field.name: self._value(field) for field in fields})
        dice, before = battle.dice(self.seed), battle.digest()
        try:
            events = self.referee.rule(battle.state, ruling, changes, dice) if changes else ()
        except Refused:
            events = ()
        assert battle.digest() == before
        if events:
            order = {"subject": ruling.subject, "values": changes}
            step = Step(battle.turn, Command("", "", order), tuple(events), tuple(dice.throws))
            battle.apply(step)
            self.steps.append(step)
            self.rulings += 1
            invariants.restored(battle)
            invariants.check_views(battle)
            for watcher in invariants.viewers(battle.state):
                shown = [each for event in events if (each := event.shown_to(watcher))]
                lines = [each.tell(battle.names) for each in shown]
                invariants.check_keeps_secrets(battle.state, watcher, [shown, lines])

    def _value(self, field):
        chance, table = self.umpire, self.setup.scenario.battlefield
        if field.name == "fate" and chance.random() < 0.4:
            return "survived"
        if field.options:
            return chance.choice(field.options).value
        if field.control is Control.POINT:
            return [chance.randint(0, int(table.width)), chance.randint(0, int(table.depth))]
        return chance.choice((field.low, min(field.low + 2, field.high), field.high))

    def _by_standing_order(self, due):
        """On a mapped table, whatever standing orders say must be legal."""
        view, chance = self.battle.view(frozenset({due.side})), self.umpire
        kind = next(
            (i for i in self.referee.interrupts(view, due.side) if i.kind == due.kind), None
        )
        if kind is None:
            return None
        policies = [policy.value for policy in kind.policies]
        units = {u.value: chance.choice(policies) for u in kind.units if chance.random() < 0.3}
        answer = self.referee.answer(view, due, Orders(chance.choice(policies), units))
        step = answer and self.battle.decide(Command(due.key, due.side, answer.order), self.seed)
        assert answer is None or isinstance(step, Step) or self.setup.table == "declared", step
        self.standing += isinstance(step, Step)
        return step if isinstance(step, Step) else None


@pytest.mark.rule("CA-33")
@pytest.mark.parametrize(
    "seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.full) for seed in range(4, 120))]
)
def test_a_battle_is_played_to_its_end_through_any_rulings_and_standing_orders(seed):
    bout = RefereedBout(seed)

    bout.fight()

    assert bout.battle.over
    assert bout.rulings
