"""The lock that every service takes, and the record that each one writes."""

from collections.abc import Iterable

from accounts.models import User
from core.errors import RefusedError
from leagues.models import NAME_LENGTH, Change, Division, Fixture, League, Season
from leagues.selectors import fixtures_in_full


def league_lock(league_id: int) -> None:
    """One writer at a time in a league, until the transaction ends."""
    League.objects.select_for_update().values_list("pk").get(pk=league_id)


def season_lock(season: Season) -> None:
    """Lock its league, and refuse if the season is closed."""
    league_lock(season.league_id)
    season.closed_at = Season.objects.values_list("closed_at", flat=True).get(pk=season.pk)
    if season.is_closed:
        message = f"{season} is closed, so nothing in it can change."
        raise RefusedError("season_closed", message, status=409)


def division_locked(division: Division) -> Division:
    """The division as it now is."""
    season_lock(division.season)
    found = Division.objects.select_related("season__league").filter(pk=division.pk).first()
    if found is None:
        raise RefusedError("gone", f"{division} has been removed.", status=409)
    return found


def fixture_locked(fixture: Fixture) -> Fixture:
    """The fixture as it now is, with its seats and result."""
    season_lock(fixture.division.season)
    return fixtures_in_full().get(pk=fixture.pk)


def note(
    subject: League | Season | Fixture,
    by: User | None,
    text: str,
    *,
    before: str = "",
    after: str = "",
    reason: str = "",
    is_own_game: bool = False,
) -> None:
    """Add a line to the record. With nobody as `by`, Warroom did it."""
    change = Change(
        by=by, text=text, before=before, after=after, reason=reason, is_own_game=is_own_game
    )
    if isinstance(subject, Fixture):
        change.fixture, subject = subject, subject.division.season
    if isinstance(subject, Season):
        change.season, change.league_id = subject, subject.league_id
    else:
        change.league = subject
    change.save()


def checked_name(name: str, taken: Iterable[str] = ()) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= NAME_LENGTH or not name.replace("\u200c", "").isprintable():
        raise RefusedError("bad_name", f"Give a name of up to {NAME_LENGTH} characters.", "name")
    if name.casefold() in map(str.casefold, taken):
        message = f'There is already one called "{name}". Choose another name.'
        raise RefusedError("name_taken", message, "name", status=409)
    return name


def checked_reason(reason: str, asked: str) -> str:
    if not reason.strip():
        raise RefusedError("reason_needed", asked, "reason")
    return reason.strip()
