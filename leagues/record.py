"""The league's record. Every change writes a line, which `latest_change` relies on."""

from accounts.models import User
from leagues.models import Change, Fixture, League, Season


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
