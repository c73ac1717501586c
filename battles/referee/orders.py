"""Giving standing orders."""

from collections.abc import Mapping, Sequence

import msgspec
from django.db import transaction

from accounts.models import User
from battles.door import steps_submit
from battles.log import Position, position_of
from battles.models import Battle
from battles.referee.floor import require_played, require_side, take_the_floor
from battles.services import battle_touch
from core.errors import RefusedError
from rules.engine.referee import ASK, Interrupt, Orders


def interrupts_of(position: Position, side: str) -> Sequence[Interrupt]:
    return position.battle.rules.referee.interrupts(position.game.view(frozenset({side})), side)


@transaction.atomic
def standing_orders_set(
    battle: Battle, side: str, orders: Mapping[str, Orders], *, user: User
) -> None:
    """Replace a side's standing orders. A decision that is waiting is answered at once."""
    require_side(battle, take_the_floor(battle, user), side)
    require_played(battle)
    position = position_of(battle)
    interrupts = {each.kind: each for each in interrupts_of(position, side)}
    for kind, given in orders.items():
        if kind not in interrupts:
            raise RefusedError("no_such_interrupt", f'Standing orders cannot answer "{kind}".')
        _check(interrupts[kind], given)
    kept = {kind: given for kind, given in orders.items() if given != Orders()}
    battle.standing_orders[side] = msgspec.to_builtins(kept)
    battle.save(update_fields=["standing_orders"])
    battle_touch(battle, [side])
    steps_submit(position, [])


def _check(interrupt: Interrupt, given: Orders) -> None:
    if strangers := given.units.keys() - {unit.value for unit in interrupt.units}:
        message = f'{interrupt.label}: "{min(strangers)}" is not one of the units listed.'
        raise RefusedError("no_such_unit", message)
    policies = {ASK, *(policy.value for policy in interrupt.policies)}
    if unknown := {given.policy, *given.units.values()} - policies:
        message = f'{interrupt.label}: "{min(unknown)}" is not one of the policies listed.'
        raise RefusedError("no_such_policy", message)
