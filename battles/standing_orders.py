"""Answering interrupts by standing orders, in the transaction in which they arise."""

from collections.abc import Iterator

import msgspec
from msgspec import structs

from battles.log import Step
from battles.models import Battle
from battles.selectors import computer_seats
from rules.engine import battle as engine
from rules.engine.decisions import Command, Decision
from rules.engine.referee import Orders, Remark

# Far more than one move can draw, so that orders which go round in circles give way to a player.
MOST_ANSWERS = 200


def orders_of(battle: Battle, side: str) -> dict[str, Orders]:
    """By kind of decision."""
    return msgspec.convert(battle.standing_orders.get(side, {}), dict[str, Orders])


def standing_answers(battle: Battle, game: engine.Battle) -> Iterator[Step]:
    """Make and apply steps for as long as standing orders cover a pending decision."""
    for _ in range(MOST_ANSWERS if battle.is_played and battle.standing_orders else 0):
        step = next(filter(None, (_answer(battle, game, due) for due in game.pending())), None)
        if step is None:
            return
        game.apply(step)
        yield step


def _answer(battle: Battle, game: engine.Battle, due: Decision) -> Step | None:
    """An answer that needs a typed die or a declared fact is left to the player."""
    orders = orders_of(battle, due.side).get(due.kind)
    if orders is None or due.staff or due.side in computer_seats(battle):
        return None
    answer = battle.rules.referee.answer(game.view(frozenset({due.side})), due, orders)
    if answer is None:
        return None
    command = Command(due.key, due.side, answer.order)
    step = game.decide(command, battle.seed, typed_dice=battle.typed_dice)
    if not isinstance(step, engine.Step):
        return None
    told = Remark(f"By standing order: {answer.words}.", due.side, only_for=(due.side,))
    return structs.replace(step, events=(told, *step.events)) if answer.words else step
