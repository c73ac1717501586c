"""What a secretary decides about a game: its result, a correction, or that it is off."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction

from accounts.models import User
from core.errors import RefusedError
from leagues.limits import checked_reason
from leagues.locks import fixture_locked
from leagues.models import Fixture, Line, Result, Source, State
from leagues.record import note
from leagues.scores import check_typed, with_losses
from leagues.versions import call_off, flow_on, put_in_force, retire, settle_unplayable, tell
from rules.league.games import How, Stage

NO_RESULT = "none"


def version_of(fixture: Fixture) -> str:
    """What a form sends back as `seen`, so that nobody rules on a result they have not read."""
    return str(fixture.result.uuid) if fixture.result else NO_RESULT


def must_stand_aside(fixture: Fixture, secretary: User) -> bool:
    others = fixture.division.season.league.secretaries.exclude(user=secretary)
    return fixture.seat_of(secretary) is not None and others.filter(user__is_active=True).exists()


@transaction.atomic
def result_rule(
    fixture: Fixture,
    *,
    by: User,
    lines: Sequence[Line],
    how: How = How.PLAYED,
    played_at: datetime | None = None,
    reason: str = "",
    seen: str = "",
) -> Result:
    """Enter a result, settle a report or correct a result. It stands at once."""
    fixture = fixture_locked(fixture)
    is_own_game, old, lines = _is_own_game(fixture, by), fixture.result, with_losses(lines)
    is_same = old is not None and (old.how, old.lines) == (how, tuple(lines))
    if old and is_same and old.is_confirmed and played_at in (None, old.played_at):
        return old
    _require_seen(fixture, seen)
    if fixture.is_void and fixture.stage == Stage.KNOCKOUT:
        raise RefusedError("called_off", f"{fixture} is no longer in the bracket.", status=409)
    if old and not (is_same and old.state == State.REPORTED):
        reason = checked_reason(reason, "Give your reason. The players will read it.")
    result = put_in_force(
        fixture,
        lines,
        by=by,
        reason=reason,
        is_own_game=is_own_game,
        how=how,
        source=Source.SECRETARY,
        played_at=played_at or (old.played_at if old else None),
    )
    check_typed(fixture, lines)
    return result


@transaction.atomic
def result_take_back(fixture: Fixture, *, by: User, reason: str, seen: str = "") -> None:
    """The game is open again, to be replayed or reported afresh."""
    fixture = fixture_locked(fixture)
    is_own_game = _is_own_game(fixture, by)
    if (old := fixture.result) is None:
        return
    _require_seen(fixture, seen)
    if old.source == Source.DRAW:
        message = (
            "A bye or a drop-out decided this. Enter another result, or bring the player back."
        )
        raise RefusedError("decided_by_the_draw", message, status=409)
    reason = checked_reason(reason, "Say why the result is taken back.")
    before = retire(fixture, State.WITHDRAWN)
    note(fixture, by, "Result taken back", before=before, reason=reason, is_own_game=is_own_game)
    tell(fixture, f"result:{old.uuid}:taken-back", "Result taken back", reason, by)
    settle_unplayable(fixture)
    flow_on(fixture)


@transaction.atomic
def fixture_call_off(fixture: Fixture, *, by: User, reason: str) -> None:
    """It scores nothing for anyone. A player may call off their own unplayed friendly."""
    fixture = fixture_locked(fixture)
    if fixture.is_void:
        return
    if fixture.stage == Stage.KNOCKOUT and fixture.round:
        message = "A knockout tie cannot be called off. Enter a forfeit or a double forfeit."
        raise RefusedError("tie_needs_a_result", message, status=409)
    is_harmless = fixture.stage == Stage.FRIENDLY and fixture.result is None
    is_theirs = is_harmless and fixture.seat_of(by)
    is_own_game = False if is_theirs else _is_own_game(fixture, by)
    reason = checked_reason(reason, "Say why the game is called off.")
    call_off(fixture, by, reason, is_own_game=is_own_game)


def _is_own_game(fixture: Fixture, by: User) -> bool:
    """Refuses anyone who may not rule on the game."""
    if not fixture.division.season.league.secretaries.filter(user=by).exists():
        raise RefusedError("not_secretary", "Only a secretary may do that.", status=403)
    if must_stand_aside(fixture, by):
        message = "You play in this game, so a secretary who does not must rule on it."
        raise RefusedError("own_game", message, status=403)
    return fixture.seat_of(by) is not None


def _require_seen(fixture: Fixture, seen: str) -> None:
    if seen and seen != version_of(fixture):
        message = "The result changed while you were reading it. Look at the game again."
        raise RefusedError("report_changed", message, status=409)
