"""The umpire sets a marker or a position, with a reason."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from msgspec import structs

from accounts.access import Standing
from accounts.models import User
from battles.access import viewer_of
from battles.door import log_key, step_intervene
from battles.log import Position, Step, position_of
from battles.models import Battle, Sender
from battles.referee.floor import (
    as_refusal,
    require_played,
    require_reason,
    require_umpire,
    signed,
    take_the_floor,
    with_reason,
    witnesses,
)
from battles.referee.undo import lapse_undo_requests
from core.errors import RefusedError
from rules.engine.decisions import Command
from rules.engine.referee import Remark, Ruling


def rulings_open_to(position: Position, standing: Standing) -> Sequence[Ruling]:
    """An umpire who plays can rule only on what their own side knows."""
    view = position.game.view(viewer_of(position.battle, standing))
    return position.battle.rules.referee.rulings(view)


@transaction.atomic
def ruling_make(
    battle: Battle, subject: str, values: Mapping[str, Any], *, user: User, reason: str, key: str
) -> None:
    """Sending it again under the same `key` changes nothing."""
    standing = take_the_floor(battle, user)
    require_umpire(standing)
    if battle.log.filter(key=log_key(Sender.RULING, "", key)).exists():
        return
    require_played(battle)
    require_reason(reason)
    position = position_of(battle)
    ruling = next((r for r in rulings_open_to(position, standing) if r.subject == subject), None)
    if ruling is None:
        raise RefusedError("no_such_subject", "Choose one of the things listed.", "subject")
    game, dice = position.game, position.game.dice(battle.seed)
    with as_refusal():
        changes = ruling.changes(values)
        if not changes:
            raise RefusedError("no_change", f"{ruling.label} already stands so. Change something.")
        events = battle.rules.referee.rule(game.state, ruling, changes, dice)
    order = {"action": "ruling", "subject": subject, "values": changes}
    step = Step(game.turn, Command("", "", order), tuple(events), tuple(dice.throws))

    # The reason may name the subject, so it goes no further than the change to the subject does.
    change = next(event for event in events if event.tell(game.names))
    told = witnesses(battle, [structs.replace(step, events=(change,))])
    affected = witnesses(battle, [step])
    renews = game.renewals(battle.side_names if affected is None else affected)
    remark = Remark(with_reason(f"{signed(user, standing)} rules.", reason), None, told, renews)
    lapse_undo_requests(battle)
    battle.era += 1
    step = structs.replace(step, events=(remark, *events))
    step_intervene(position, step, Sender.RULING, user=user, key=key)
