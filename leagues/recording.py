"""Results from battles, campaigns and imports, which need nobody's confirmation (LG-3)."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction

from accounts.models import User
from core.errors import RefusedError
from leagues.locks import fixture_locked, season_lock
from leagues.models import Division, Entry, Fixture, Line, Result, Round, Seat, Source
from leagues.selectors import fixtures_in_full
from leagues.versions import call_off, put_in_force
from rules.league.games import How, Stage


@dataclass(frozen=True)
class Part:
    entry: Entry
    line: Line
    side: str = ""  # allies share one


@transaction.atomic
def result_record(
    fixture: Fixture,
    *,
    lines: Sequence[Line],
    source: Source,
    source_key: str,
    how: How = How.PLAYED,
    played_at: datetime | None = None,
    by: User | None = None,
    reason: str = "",
) -> Result:
    """`lines` are in the order of the seats. A new score under an old key is a correction.

    The same score again changes nothing, so it never undoes a secretary's later ruling.
    """
    fixture = fixture_locked(fixture)
    last = fixture.results.filter(source=source, source_key=source_key).last()
    if last and (last.how, last.lines) == (how, tuple(lines)):
        return last
    if fixture.is_void:
        raise RefusedError("called_off", f"{fixture} has been called off.", status=409)
    return put_in_force(
        fixture,
        lines,
        by=by,
        reason=reason,
        how=how,
        source=source,
        source_key=source_key,
        played_at=played_at or (last.played_at if last else None),
    )


@transaction.atomic
def game_record(
    division: Division,
    *,
    key: str,
    parts: Sequence[Part],
    source: Source,
    stage: Stage = Stage.TABLE,
    how: How = How.PLAYED,
    played_at: datetime | None = None,
    round_: Round | None = None,
    by: User | None = None,
    reason: str = "",
) -> Fixture:
    """A game that was never drawn, with its result. The same `key` is the same game."""
    season_lock(division.season)
    seating = [(part.entry.pk, part.side) for part in parts]
    if len(dict(seating)) < len(parts) or any(p.entry.division_id != division.pk for p in parts):
        message = f"Each player must be in {division}, and can take only one side."
        raise RefusedError("impossible_result", message)
    fixture = _keyed(division, key)
    if fixture and [(seat.entry_id, seat.side) for seat in fixture.seats.all()] != seating:
        game_withdraw(division, key=key, reason="Its players have changed.")
        fixture = None
    if fixture is None:
        fixture = Fixture.objects.create(division=division, round=round_, stage=stage, key=key)
        Seat.objects.bulk_create(
            Seat(fixture=fixture, entry=part.entry, side=part.side, position=position)
            for position, part in enumerate(parts)
        )
    if not fixture.is_void:  # A secretary's calling it off outlasts any later word of it.
        result_record(
            fixture,
            lines=[part.line for part in parts],
            source=source,
            source_key=key,
            how=how,
            played_at=played_at,
            by=by,
            reason=reason,
        )
    return fixtures_in_full().get(pk=fixture.pk)


@transaction.atomic
def game_withdraw(division: Division, *, key: str, reason: str, by: User | None = None) -> None:
    """Call off a recorded game, and free its key."""
    season_lock(division.season)
    if fixture := _keyed(division, key):
        if not fixture.is_void:
            call_off(fixture, by, reason)
        Fixture.objects.filter(pk=fixture.pk).update(key="")


def _keyed(division: Division, key: str) -> Fixture | None:
    return fixtures_in_full().filter(division=division, key=key).exclude(key="").first()
