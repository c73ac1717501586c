"""The one way in which fixtures are made and results change. Callers hold the season's lock."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.utils import timezone

from accounts.models import User
from core.errors import RefusedError
from leagues import signals
from leagues.models import (
    Division,
    Entry,
    Fixture,
    Format,
    Line,
    Result,
    Round,
    Seat,
    Source,
    State,
)
from leagues.record import note
from leagues.scores import check_result
from leagues.selectors import Sheet, fixtures_in_full
from leagues.words import result_in_words
from notices.models import Kind
from notices.services import notices_withdraw, notify
from rules.campaign.ladder import Outcome
from rules.engine.plain import plain_json
from rules.league.games import How, Stage
from rules.league.knockout import Tie

DROPPED = "A player has dropped out."


def fixtures_make(round_: Round, games: Sequence[Sequence[Entry]]) -> list[Fixture]:
    """A round's games, each with its attacker first. Byes and walkovers are settled at once."""
    made = Fixture.objects.bulk_create(
        Fixture(division=round_.division, round=round_, stage=round_.stage) for _ in games
    )
    Seat.objects.bulk_create(
        Seat(fixture=fixture, entry=entry, position=position)
        for fixture, entries in zip(made, games, strict=True)
        for position, entry in enumerate(entries)
    )
    fixtures = list(fixtures_in_full().filter(pk__in=[fixture.pk for fixture in made]))
    for fixture in fixtures:
        settle_unplayable(fixture)
    return fixtures


def settle_unplayable(fixture: Fixture) -> None:
    """A bye scores, and a player who has dropped forfeits. Any other fixture is left alone."""
    absent = [seat.entry.has_dropped for seat in fixture.seats.all()]
    if fixture.is_void or fixture.result or not (fixture.is_bye or any(absent)):
        return
    if any(absent) and _lapses(fixture):
        call_off(fixture, None, DROPPED)
        return
    how = How.BYE if fixture.is_bye else How.FORFEIT
    lines = [Line(Outcome.LOSS if gone and how is How.FORFEIT else Outcome.WIN) for gone in absent]
    version_add(fixture, lines, how=how, source=Source.DRAW, state=State.CONFIRMED)
    if not fixture.is_bye:
        after = result_in_words(fixture, fixture.live_results[0])
        note(fixture, None, "Forfeited after a drop-out", after=after)
        signals.result_changed.send(Fixture, fixture=fixture)


def settle_after_drop(fixture: Fixture, dropped_at: datetime) -> None:
    """A bye is scored when it is published, but is not earned until its round begins."""
    result, round_ = fixture.result, fixture.round
    is_league_bye = fixture.is_bye and fixture.stage == Stage.TABLE
    is_to_come = round_ and round_.starts_at and round_.starts_at > dropped_at
    if is_league_bye and is_to_come and result and result.source == Source.DRAW:
        call_off(fixture, None, DROPPED)
    else:
        settle_unplayable(fixture)


def version_add(
    fixture: Fixture,
    lines: Sequence[Line],
    *,
    how: How,
    source: Source,
    played_at: datetime | None = None,
    **fields: Any,
) -> Result:
    """Check a new version, and put it in the place of the live one."""
    played_at = played_at or timezone.now()
    check_result(fixture, how, lines, played_at, source)
    retire(fixture, State.REPLACED)
    result = Result.objects.create(
        fixture=fixture,
        how=how,
        source=source,
        lines_json=plain_json(lines),
        played_at=played_at,
        **fields,
    )
    fixture.live_results = [result]
    return result


def retire(fixture: Fixture, state: State) -> str:
    """End the live version, if there is one, and return what it said."""
    if (result := fixture.result) is None:
        return ""
    if not result.is_confirmed:
        notices_withdraw(f"result:{result.uuid}:waits")
    result.state = state
    result.save(update_fields=["state"])
    fixture.live_results = []
    return result_in_words(fixture, result)


def put_in_force(
    fixture: Fixture,
    lines: Sequence[Line],
    *,
    by: User | None,
    reason: str = "",
    is_own_game: bool = False,
    **fields: Any,
) -> Result:
    """A result that needs nobody's confirmation, in place of whatever was there."""
    old = fixture.result
    if fixture.is_void:
        fixture.is_void = False
        fixture.save(update_fields=["is_void"])
    text = "Result entered"
    if old:
        text = "Result corrected" if old.is_confirmed else "Report settled"
    result = version_add(
        fixture, lines, state=State.CONFIRMED, entered_by=by, note=reason, **fields
    )
    before, after = result_in_words(fixture, old) if old else "", result_in_words(fixture, result)
    note(fixture, by, text, before=before, after=after, reason=reason, is_own_game=is_own_game)
    announce(fixture, result, text, by)
    flow_on(fixture)
    return result


def announce(fixture: Fixture, result: Result, title: str, by: User | None) -> None:
    if result.source != Source.IMPORT:
        tell(fixture, f"result:{result.uuid}:stands", title, result_in_words(fixture, result), by)


def tell(fixture: Fixture, key: str, title: str, body: str, by: User | None) -> None:
    """Send a notice to its players, but not to whoever did the thing."""
    notify(
        [reader for reader in fixture.readers if by is None or reader != by.pk],
        kind=Kind.LEAGUE,
        key=key,
        title=f"{title}: {fixture}",
        body=body,
        url=fixture.get_absolute_url(),
        about=fixture.division.season.league,
    )


def call_off(fixture: Fixture, by: User | None, reason: str, *, is_own_game: bool = False) -> None:
    before = retire(fixture, State.WITHDRAWN)
    fixture.is_void = True
    fixture.save(update_fields=["is_void"])
    note(fixture, by, "Called off", before=before, reason=reason, is_own_game=is_own_game)
    tell(fixture, f"fixture:{fixture.uuid}:off:{fixture.changes.count()}", "Called off", reason, by)
    signals.result_changed.send(Fixture, fixture=fixture)


def flow_on(fixture: Fixture) -> None:
    """Tables and ratings are worked out when read. Only a bracket has to be brought into line."""
    signals.result_changed.send(Fixture, fixture=fixture)
    if fixture.stage == Stage.KNOCKOUT:
        bracket_mend(fixture.division)


def bracket_mend(division: Division) -> None:
    """Redraw the published ties that the results no longer lead to. A played one is never lost."""
    sheet = Sheet(division)
    for depth, round_ in enumerate(sheet.knockout_rounds[: len(sheet.bracket)]):
        due = games_of(sheet.bracket[depth])
        if not round_.is_published:
            seeds = {frozenset(sheet.entries[key].seed for key in game) for game in due}
            if seeds != {frozenset(filter(None, pair)) for pair in round_.draft_json}:
                Round.objects.filter(pk=round_.pk).update(draft_json=[])
        elif _round_mend(sheet, round_, due):
            sheet = Sheet(division)


def games_of(ties: Sequence[Tie]) -> list[list[str]]:
    """The players of each tie that no longer waits for an earlier one."""
    known = [tie for tie in ties if (tie.settled or tie.is_ready) and (tie.upper or tie.lower)]
    return [[key for key in (tie.upper, tie.lower) if key] for tie in known]


def _round_mend(sheet: Sheet, round_: Round, due: list[list[str]]) -> bool:
    wanted = {frozenset(game): game for game in due}
    stale = []
    for fixture in (each for each in sheet.fixtures if each.round_id == round_.pk):
        players = frozenset(seat.entry.key for seat in fixture.seats.all())
        if not fixture.is_void and wanted.pop(players, None) is None:
            stale.append(fixture)
    for fixture in stale:
        if fixture.result and fixture.result.source != Source.DRAW:
            raise RefusedError(
                "later_round_played",
                f"That changes who goes through, but {fixture} ({round_}) has a result. "
                "Take that result back first, or let the bracket stand.",
                status=409,
            )
        call_off(fixture, None, "An earlier result has changed.")
    games = [[sheet.entries[key] for key in game] for game in wanted.values()]
    for fixture in fixtures_make(round_, games):
        note(fixture, None, "Drawn after an earlier result changed")
        tell(fixture, f"fixture:{fixture.uuid}:drawn", "A new tie", "", None)
    return bool(stale or games)


def _lapses(fixture: Fixture) -> bool:
    """A friendly, a challenge or a leaver's own bye is owed to nobody, so it is not forfeited."""
    if fixture.stage == Stage.TABLE:
        return fixture.is_bye or fixture.division.format == Format.LADDER
    return fixture.stage == Stage.FRIENDLY
