"""One player reports a result, and the other confirms or disputes it (LG-3)."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from core.errors import RefusedError
from core.pictures import Upload, picture_from
from jobs.lease import Run, StaleError
from jobs.services import job_enqueue
from leagues.limits import checked_reason
from leagues.locks import fixture_locked
from leagues.models import Fixture, Line, Result, ResultPhoto, Seat, Source, State
from leagues.record import note
from leagues.scores import check_typed, with_losses
from leagues.versions import announce, flow_on, retire, settle_unplayable, tell, version_add
from leagues.words import result_in_words
from notices.models import Kind
from notices.services import notices_withdraw, notify
from rules.league.games import How

CONFIRM_JOB = "leagues.confirm"
PHOTO_SIDE = 1600


def result_report(
    fixture: Fixture,
    *,
    by: User,
    lines: Sequence[Line],
    how: How = How.PLAYED,
    played_at: datetime | None = None,
    comment: str = "",
    photo: Upload | None = None,
) -> Result:
    """It counts for nothing until every other side agrees, or the time to answer runs out."""
    # Decoding is slow, so it comes before the lock.
    picture = picture_from(photo, PHOTO_SIDE, "photo") if photo else None
    with transaction.atomic():
        fixture = fixture_locked(fixture)
        seat, season = _seat(fixture, by), fixture.division.season
        _require_open(fixture)
        wait = timedelta(hours=season.confirm_hours)
        result = version_add(
            fixture,
            with_losses(lines),
            how=how,
            played_at=played_at,
            state=State.REPORTED,
            source=Source.REPORT,
            entered_by=by,
            note=comment,
            confirms_at=timezone.now() + wait if wait else None,
        )
        limit = None if fixture.division.escalates else fixture.terms.points_limit
        check_typed(fixture, result.lines, most_lost=limit)
        if picture:
            ResultPhoto.objects.create(result=result, **vars(picture))
        Seat.objects.filter(fixture=fixture).update(has_agreed=False)
        _agree(fixture, seat)
        note(fixture, by, "Reported", after=result_in_words(fixture, result), reason=comment)
        _ask(fixture, result, seat)
        return result


@transaction.atomic
def result_confirm(result: Result, *, by: User) -> None:
    """A player who disputed it may still come round. Confirming twice is harmless."""
    fixture, result = _answerable(result)
    seat = _other_side(fixture, result, by)
    if result.is_confirmed or seat.has_agreed:
        return
    _agree(fixture, seat)
    if Seat.objects.filter(fixture=fixture, has_agreed=False).exists():
        note(fixture, by, "Agreed to the report")
        notices_withdraw(f"result:{result.uuid}:waits:answer", [by])
    else:
        _confirm(fixture, result, by, "Confirmed")


@transaction.atomic
def result_dispute(result: Result, *, by: User, reason: str) -> None:
    """This stops the clock, and puts the game on the secretary's desk."""
    fixture, result = _answerable(result)
    seat = _other_side(fixture, result, by)
    reason = checked_reason(reason, "Say what is wrong with the report.")
    if result.is_confirmed:
        message = "This result is already confirmed. Ask the secretary to correct it."
        raise RefusedError("already_confirmed", message, status=409)
    if (objection := f"{seat}: {reason}") in result.objection:
        return
    result.state, result.confirms_at = State.DISPUTED, None
    result.objection = f"{result.objection}\n{objection}".strip()
    result.save(update_fields=["state", "confirms_at", "objection"])
    _agree(fixture, seat, agrees=False)
    note(fixture, by, "Disputed", before=result_in_words(fixture, result), reason=reason)
    notices_withdraw(f"result:{result.uuid}:waits:answer")
    league, key = fixture.division.season.league, f"result:{result.uuid}:waits:ruling"
    tell(fixture, key, "Disputed", objection, by)
    notify(
        league.secretaries.exclude(user=by).values_list("user", flat=True),
        kind=Kind.LEAGUE,
        key=key,
        title=f"A dispute to settle: {fixture}",
        body=objection,
        url=fixture.get_absolute_url(),
        about=league,
    )


@transaction.atomic
def result_withdraw(result: Result, *, by: User) -> None:
    """Whoever reported it takes it back, so that either player can report afresh."""
    fixture, result = _answerable(result)
    if result.entered_by_id != by.pk or result.is_confirmed:
        message = "You can withdraw only your own report, and only until it is confirmed."
        raise RefusedError("not_yours", message, status=403)
    note(fixture, by, "Report withdrawn", before=retire(fixture, State.WITHDRAWN))
    settle_unplayable(fixture)
    if fixture.is_settled:
        flow_on(fixture)


def unanswered_confirm(run: Run, _: None) -> None:
    """The job that waits for a report's time to run out."""
    try:
        fixture, result = _answerable(Result.objects.get(uuid=run.payload["result"]))
    except (Result.DoesNotExist, RefusedError):
        raise StaleError("The report no longer stands.") from None
    if result.state != State.REPORTED:
        raise StaleError("The report was answered in time.")
    _confirm(fixture, result, None, "Confirmed, as nobody answered in time")


def _confirm(fixture: Fixture, result: Result, by: User | None, text: str) -> None:
    result.state = State.CONFIRMED
    result.save(update_fields=["state"])
    note(fixture, by, text, after=result_in_words(fixture, result))
    notices_withdraw(f"result:{result.uuid}:waits")
    announce(fixture, result, "Result confirmed", by)
    flow_on(fixture)


def _ask(fixture: Fixture, result: Result, reporter: Seat) -> None:
    league = fixture.division.season.league
    notify(
        [seat.entry.player.user_id for seat in fixture.seats.all() if seat.team != reporter.team],
        kind=Kind.LEAGUE,
        key=f"result:{result.uuid}:waits:answer",
        title=f"Confirm the result of {fixture}",
        body=f"{reporter} reports: {result_in_words(fixture, result)}",
        url=fixture.get_absolute_url(),
        about=league,
        due_at=result.confirms_at,
    )
    if result.confirms_at:
        job_enqueue(
            CONFIRM_JOB,
            key=f"{CONFIRM_JOB}:{result.uuid}",
            payload={"result": str(result.uuid)},
            scope=f"league:{league.uuid}",
            due_at=result.confirms_at,
        )


def _agree(fixture: Fixture, seat: Seat, *, agrees: bool = True) -> None:
    """A player answers for their allies too."""
    side = [each.pk for each in fixture.seats.all() if each.team == seat.team]
    Seat.objects.filter(pk__in=side).update(has_agreed=agrees)


def _require_open(fixture: Fixture) -> None:
    if fixture.is_void:
        raise RefusedError("called_off", f"{fixture} has been called off.", status=409)
    if fixture.key:
        message = "This game's result comes from elsewhere. Ask the secretary if it is wrong."
        raise RefusedError("not_reportable", message, status=409)
    if result := fixture.result:
        what = "a result" if result.is_confirmed else "a report"
        message = f"This game already has {what}: {result_in_words(fixture, result)}"
        raise RefusedError("duplicate_result", message, status=409)


def _answerable(result: Result) -> tuple[Fixture, Result]:
    fixture = fixture_locked(result.fixture)
    if (live := fixture.result) is None or live.pk != result.pk:
        message = "That report has since been withdrawn or replaced. Look at the game again."
        raise RefusedError("report_changed", message, status=409)
    return fixture, live


def _seat(fixture: Fixture, user: User) -> Seat:
    if (seat := fixture.seat_of(user)) is None:
        raise RefusedError("not_your_game", "Only a player in this game may do that.", status=403)
    return seat


def _other_side(fixture: Fixture, result: Result, user: User) -> Seat:
    seat, reporter = _seat(fixture, user), result.entered_by and fixture.seat_of(result.entered_by)
    if reporter and reporter.team == seat.team:
        message = "Your side reported this result, so it is for your opponent to answer."
        raise RefusedError("self_confirmed", message, status=403)
    return seat
