"""What the referee's services share: who is asking, and writing a note in the log."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from django.core.exceptions import PermissionDenied

from accounts import access
from accounts.access import Standing
from accounts.models import User
from battles.access import require_part
from battles.door import step_intervene
from battles.log import Position, Step, position_of
from battles.models import Battle, Sender
from battles.services import battle_lock, require_live
from core.errors import RefusedError
from rules.engine.battle import events_shown
from rules.engine.decisions import Command, Refused
from rules.engine.events import SPECTATOR
from rules.engine.referee import Remark

MOST_REASON = 300


def take_the_floor(battle: Battle, user: User) -> Standing:
    """Lock a live battle for one of its players or its umpire."""
    battle_lock(battle)
    standing = access.standing_of(user, battle)
    require_part(standing)
    require_live(battle)
    return standing


def require_umpire(standing: Standing) -> None:
    if not standing.is_umpire:
        raise PermissionDenied("Only the umpire may do that.")


def require_side(battle: Battle, standing: Standing, side: str, *, or_umpire: bool = False) -> None:
    if side not in battle.side_names:
        raise RefusedError("no_such_side", "Choose one of this battle's sides.", "side")
    if side not in standing.commands and not (or_umpire and standing.is_umpire):
        raise PermissionDenied("You do not command that side.")


def require_played(battle: Battle) -> None:
    if not battle.is_played:
        message = "That is only for a battle that is being played online or at the table."
        raise RefusedError("not_played", message, status=409)


def require_reason(reason: str) -> None:
    if not reason.strip():
        raise RefusedError("no_reason", "Give a reason. It goes into the account.", "reason")


@contextmanager
def as_refusal() -> Iterator[None]:
    try:
        yield
    except Refused as stop:
        raise RefusedError(stop.refusal.code, stop.refusal.message) from None


def signed(user: User, standing: Standing, side: str = "") -> str:
    """Who acts, and by what right if it is not as a player of `side`."""
    return f"{user} (umpire)" if standing.is_umpire and side not in standing.commands else str(user)


def with_reason(sentence: str, reason: str) -> str:
    return f"{sentence} Reason: {reason.strip()}" if reason.strip() else sentence


def witnesses(battle: Battle, steps: Iterable[Step]) -> tuple[str, ...] | None:
    """The sides that saw any of these steps, or None if a spectator did too."""
    steps = list(steps)
    if events_shown(steps, SPECTATOR):
        return None
    return tuple(
        side
        for side in battle.side_names
        if events_shown(steps, frozenset({side})) or any(s.command.side == side for s in steps)
    )


def note(
    battle: Battle,
    user: User,
    text: str,
    *,
    only_for: Collection[str] | None = None,
    renews: dict[str, int] | None = None,
    position: Position | None = None,
) -> None:
    """Add a line to the account of a battle that is being played. It changes no state."""
    position = position or position_of(battle)
    remark = Remark(text, None, None if only_for is None else tuple(only_for), renews or {})
    step = Step(position.game.turn, Command("", "", {"action": "note"}), (remark,))
    step_intervene(position, step, Sender.NOTE, user=user)
