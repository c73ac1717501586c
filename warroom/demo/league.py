"""A public league in its fourth round, and the season before it, brought in from a spreadsheet."""

import io
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from battles.referee.ways import WAYS
from leagues.draws import draw_preview, draw_publish
from leagues.entries import entry_add
from leagues.games.bouts import bout_open
from leagues.models import Division, Fixture, League, Line
from leagues.past_seasons.services import import_apply, import_start
from leagues.results import result_dispute, result_report
from leagues.rulings import result_rule
from leagues.seasons import division_create, league_create, season_create
from leagues.selectors import fixtures_in_full
from rules.campaign.ladder import Outcome
from rules.sheets.text_files import csv_bytes
from warroom.demo.people import Cast, demo_uuid

WEEK = timedelta(days=7)
SEED = "club night"
# In the order of seeding. A name is a player with no account; the rest are of the cast.
FIELD = ("Anvil", "umpire", "player", "Kestrel", "rival", "spectator", "Longbow")
# Each round's games: two players, the objectives that each held, and the points each destroyed.
PLAYED = (
    (("umpire", "Longbow", 3, 1, 1450, 620), ("spectator", "player", 2, 1, 980, 910),
     ("Kestrel", "rival", 2, 2, 760, 840)),
    (("player", "Anvil", 3, 0, 1620, 380), ("Longbow", "Kestrel", 2, 1, 1100, 1040),
     ("rival", "spectator", 2, 0, 1210, 700)),
    (("Kestrel", "umpire", 3, 1, 1330, 560), ("Anvil", "rival", 1, 1, 690, 720),
     ("spectator", "Longbow", 2, 1, 890, 450)),
)  # fmt: skip
# Three Swiss rounds and a play-off.
LAST_SEASON = (
    (("player", "Anvil", 3, 1), ("rival", "Kestrel", 2, 0), ("Longbow", "umpire", 2, 2)),
    (("player", "rival", 1, 2), ("umpire", "Anvil", 3, 0), ("Kestrel", "Longbow", 1, 2)),
    (("rival", "umpire", 2, 2), ("Longbow", "player", 0, 3), ("Anvil", "Kestrel", 2, 1)),
    (("rival", "Longbow", 3, 1), ("player", "umpire", 2, 1)),
    (("rival", "player", 1, 2),),
)
SWISS_ROUNDS = 3


@transaction.atomic
def league_install(cast: Cast) -> None:
    if League.objects.filter(uuid=demo_uuid("league")).exists():
        return
    by, start = cast.secretary, _evening() - timedelta(days=24)
    league = league_create(
        by=by,
        name="Club Night League",
        description="One game a week, and everyone meets everyone.",
        is_public=True,
        uuid=demo_uuid("league"),
    )
    season = season_create(league, by=by, name="Second season", starts_on=start.date())
    division = division_create(season, by=by, name="Open division", scenario="border-raid")
    users, names = cast._asdict(), {}
    for key in FIELD:
        entry = entry_add(division, by=by, user=users.get(key), name="" if key in users else key)
        names[key] = entry.player.name
    _last_season(league, by, names, start - 12 * WEEK)
    for number, games in enumerate(PLAYED):
        fixtures = _round(division, by, start + number * WEEK)
        for first, second, *score in games:
            fixture, day = fixtures[names[first]], start + number * WEEK + timedelta(days=2)
            assert fixture is fixtures[names[second]]
            result_rule(fixture, by=by, lines=_lines(fixture, names[first], *score), played_at=day)
    _leave_things_waiting(_round(division, by, start + len(PLAYED) * WEEK), cast, names)


def _evening() -> datetime:
    return timezone.now().replace(hour=19, minute=30, second=0, microsecond=0)


def _round(division: Division, by: User, start: datetime) -> dict[str, Fixture]:
    """Each player's fixture, by name."""
    round_ = draw_preview(division, by=by)
    draw_publish(round_, by=by, starts_at=start, ends_at=start + WEEK)
    fixtures = fixtures_in_full().filter(round=round_)
    return {str(seat): fixture for fixture in fixtures for seat in fixture.seats.all()}


def _lines(fixture: Fixture, name: str, *score: int) -> list[Line]:
    """The score is told from the side of `name`, who did not lose."""
    held, conceded, destroyed, lost = score
    is_drawn = held == conceded
    own = Line(Outcome.DRAW if is_drawn else Outcome.WIN, held, destroyed, lost)
    other = Line(Outcome.DRAW if is_drawn else Outcome.LOSS, conceded, lost, destroyed)
    return [own if str(seat) == name else other for seat in fixture.seats.all()]


def _leave_things_waiting(fixtures: dict[str, Fixture], cast: Cast, names: dict[str, str]) -> None:
    rival, umpire = names["rival"], names["umpire"]
    lines = _lines(fixtures[rival], rival, 2, 1, 1180, 940)
    result_report(fixtures[rival], by=cast.rival, lines=lines, comment="Close to the last turn.")
    lines = _lines(fixtures[umpire], umpire, 2, 1, 870, 860)
    report = result_report(fixtures[umpire], by=cast.umpire, lines=lines)
    result_dispute(report, by=cast.spectator, reason="I held the bridge at the end: it was 2 all.")
    # The worker fights it in its own time, and its units take the season's honours.
    bout_open(fixtures["Anvil"], by=cast.secretary, way=WAYS["computer"], seed=SEED)


def _last_season(league: League, by: User, names: dict[str, str], start: datetime) -> None:
    headings = ("date", "round", "stage", "division", "player", "opponent", "score 1", "score 2")
    rows = (
        (
            *(f"{start + number * WEEK:%Y-%m-%d}", number),
            *("table" if number <= SWISS_ROUNDS else "knockout", "Open division"),
            *(names[first], names[second], held, conceded),
        )
        for number, games in enumerate(LAST_SEASON, 1)
        for first, second, held, conceded in games
    )
    file = io.BytesIO(csv_bytes(headings, rows))
    import_apply(import_start(league, name="First season", file=file), by=by)
