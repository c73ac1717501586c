"""Games that are arranged rather than drawn, and the date of any game."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction

from accounts.models import User
from core.errors import RefusedError
from leagues.limits import MOST_SEATS
from leagues.locks import division_locked, fixture_locked
from leagues.models import Division, Entry, Fixture, Format, Round, Seat
from leagues.record import note
from leagues.selectors import Sheet, fixtures_in_full
from leagues.versions import tell
from leagues.words import time_in_words
from notices.models import Kind
from notices.services import notify
from rules.league.challenge_ladder import within_reach
from rules.league.games import Stage


@transaction.atomic
def fixture_schedule(
    fixture: Fixture,
    *,
    by: User,
    scheduled_at: datetime | None,
    venue: str = "",
    postpone: bool = False,
    reason: str = "",
) -> None:
    """Set or move its date. A date after its round's end is a postponement too."""

    def described() -> str:
        return ", ".join(filter(None, (time_in_words(league, fixture.due_at), fixture.venue)))

    fixture = fixture_locked(fixture)
    league = fixture.division.season.league
    if fixture.is_void or fixture.result:
        message = "This game is over or called off, so it needs no date."
        raise RefusedError("not_open", message, status=409)
    end = fixture.round.ends_at if fixture.round else None
    postpone = postpone or bool(scheduled_at and end and scheduled_at > end)
    plan = (scheduled_at, venue, postpone)
    if plan == (fixture.scheduled_at, fixture.venue, fixture.is_postponed):
        return
    before, text = described(), "Postponed" if postpone else "Date set"
    fixture.scheduled_at, fixture.venue, fixture.is_postponed = plan
    fixture.save(update_fields=["scheduled_at", "venue", "is_postponed"])
    note(fixture, by, text, before=before, after=described(), reason=reason)
    notify(
        [reader for reader in fixture.readers if reader != by.pk],
        kind=Kind.LEAGUE,
        key=f"fixture:{fixture.uuid}:date:{fixture.changes.count()}",
        title=f"{text}: {fixture}",
        body=reason,
        url=fixture.get_absolute_url(),
        about=league,
        due_at=scheduled_at,
    )


@transaction.atomic
def fixture_arrange(
    division: Division, *, by: User, sides: Sequence[Sequence[Entry]], counts: bool = False
) -> Fixture:
    """A friendly, or with `counts` an extra league game. Each side has one player or more."""
    sheet = Sheet(division_locked(division))
    keys = [entry.key for side in sides for entry in side]
    if len(sides) < 2 or not all(sides) or len(set(keys)) < len(keys) or len(keys) > MOST_SEATS:
        message = f"A game takes two sides or more, and up to {MOST_SEATS} different players."
        raise RefusedError("bad_sides", message)
    if not all(key in sheet.entries and sheet.is_playing(key) for key in keys):
        raise RefusedError("bad_sides", f"Choose players who are still in {division}.")
    if counts and division.format == Format.KNOCKOUT:
        raise RefusedError("no_table", "A knockout has no table, so it takes only friendlies.")
    stage = Stage.TABLE if counts else Stage.FRIENDLY
    for fixture in sheet.fixtures:
        is_open = fixture.stage == stage and not fixture.is_settled
        if is_open and {seat.entry.key for seat in fixture.seats.all()} == set(keys):
            raise RefusedError("duplicate_game", f"{fixture} is already arranged.", status=409)
    return _arrange(sheet, by, sides, stage, None, "League game" if counts else "Friendly")


def challengeable(sheet: Sheet, challenger: Entry) -> list[Entry]:
    """Those within reach who are free, if the ladder is open and the challenger is free too."""
    busy = {seat.entry.key for fixture in _waiting(sheet) for seat in fixture.seats.all()}
    if _open_round(sheet) is None or challenger.key in busy or challenger.key not in sheet.ladder:
        return []
    above = within_reach(sheet.ladder, challenger.key, sheet.division.reach)
    return [sheet.entries[key] for key in above if key not in busy]


@transaction.atomic
def challenge_make(challenger: Entry, *, by: User, defender: Entry) -> Fixture:
    """The challenger attacks, and takes the defender's rung by winning. Twice is once."""
    sheet = Sheet(division_locked(challenger.division))
    if (round_ := _open_round(sheet)) is None:
        raise RefusedError("ladder_shut", f"{sheet.division} takes no challenges now.", status=409)
    for fixture in _waiting(sheet):
        if [seat.entry for seat in fixture.seats.all()] == [challenger, defender]:
            return fixture
    if defender not in challengeable(sheet, challenger):
        raise RefusedError(
            "cannot_challenge",
            f"{challenger} cannot challenge {defender}. A challenge goes up to "
            f"{sheet.division.reach} rungs higher, and each player has one at a time.",
            status=409,
        )
    return _arrange(sheet, by, [[challenger], [defender]], Stage.TABLE, round_, "Challenge")


def _waiting(sheet: Sheet) -> list[Fixture]:
    return [f for f in sheet.fixtures if f.stage == Stage.TABLE and not f.is_settled]


def _open_round(sheet: Sheet) -> Round | None:
    if sheet.division.format != Format.LADDER or sheet.bracket:
        return None
    return next((round_ for round_ in reversed(sheet.rounds) if round_.has_started), None)


def _arrange(
    sheet: Sheet,
    by: User,
    sides: Sequence[Sequence[Entry]],
    stage: Stage,
    round_: Round | None,
    what: str,
) -> Fixture:
    fixture = Fixture.objects.create(division=sheet.division, round=round_, stage=stage)
    seated = (
        (entry, f"Side {number}" if len(side) > 1 else "")
        for number, side in enumerate(sides, 1)
        for entry in side
    )
    Seat.objects.bulk_create(
        Seat(fixture=fixture, entry=entry, side=side, position=position)
        for position, (entry, side) in enumerate(seated)
    )
    fixture = fixtures_in_full().get(pk=fixture.pk)
    note(fixture, by, f"{what} arranged")
    tell(fixture, f"fixture:{fixture.uuid}:drawn", what, fixture.terms.terms_in_words, by)
    return fixture
