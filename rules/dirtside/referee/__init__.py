"""What happens to a battle outside its rules of play."""

from collections.abc import Callable, Sequence
from typing import Any

from rules.dirtside.events.sequence import BattleEnded
from rules.dirtside.referee import amendments, standing_orders, subjects, taking_back
from rules.dirtside.state import Ending, State
from rules.engine.decisions import Decision
from rules.engine.dice import Dice, Throw
from rules.engine.events import Event
from rules.engine.referee import Answer, Interrupt, Orders, Ruling
from rules.engine.ruleset import Commander

# Its judgement must not depend on the dice seed, and any fixed word will do.
DEPUTY_SEED = "standing orders"


class DirtsideReferee:
    def __init__(self, commander: Callable[[str], Commander]) -> None:
        self._commander = commander

    def interrupts(self, view: State, side: str) -> Sequence[Interrupt]:
        return standing_orders.interrupts(view, side)

    def answer(self, view: State, decision: Decision, orders: Orders) -> Answer | None:
        deputy = self._commander(DEPUTY_SEED)
        return standing_orders.answer(view, orders, lambda: deputy.choose(view, decision))

    def concede(self, state: State, side: str) -> Sequence[Event]:
        winner = state.enemy_of(side)
        return [BattleEnded(Ending(winner, winner, f"{state.sides[side].name} conceded."))]

    def draw(self, state: State) -> Sequence[Event]:
        return [BattleEnded(Ending(None, None, "The sides agreed to break off."))]

    def is_harmless(self, events: Sequence[Event], throws: Sequence[Throw]) -> bool:
        return taking_back.is_harmless(events, throws)

    def rulings(self, view: State) -> Sequence[Ruling]:
        return list(subjects.rulings(view))

    def rule(
        self, state: State, ruling: Ruling, values: dict[str, Any], dice: Dice
    ) -> Sequence[Event]:
        return amendments.rule(state, ruling, values, dice)
