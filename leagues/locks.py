"""The lock that every service takes. A league has one writer at a time."""

from core.errors import RefusedError
from leagues.models import Division, Fixture, League, Season
from leagues.selectors import fixtures_in_full


def league_lock(league_id: int) -> None:
    """Until the transaction ends."""
    League.objects.select_for_update().values_list("pk").get(pk=league_id)


def season_lock(season: Season) -> None:
    """Lock its league, and refuse if the season is closed."""
    league_lock(season.league_id)
    if (now := Season.objects.filter(pk=season.pk).values("closed_at").first()) is None:
        raise _gone(season)
    season.closed_at = now["closed_at"]
    if season.is_closed:
        message = f"{season} is closed, so nothing in it can change."
        raise RefusedError("season_closed", message, status=409)


def division_locked(division: Division) -> Division:
    """The division as it now is."""
    season_lock(division.season)
    found = Division.objects.select_related("season__league").filter(pk=division.pk).first()
    if found is None:
        raise _gone(division)
    return found


def fixture_locked(fixture: Fixture) -> Fixture:
    """The fixture as it now is, with its seats and result."""
    season_lock(fixture.division.season)
    return fixtures_in_full().get(pk=fixture.pk)


def _gone(what: Season | Division) -> RefusedError:
    return RefusedError("gone", f"{what} has been removed.", status=409)
