"""Bringing in a season that was kept elsewhere: read, ask, preview, and then all of it, once."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.http import Http404
from django.utils import timezone

from accounts.models import User
from core.errors import RefusedError
from leagues.closing import season_close
from leagues.limits import YEARS, checked_name
from leagues.locks import league_lock
from leagues.models import Fixture, League, Season
from leagues.past_seasons.building import IMPORTED, season_fill
from leagues.past_seasons.models import SeasonImport
from leagues.past_seasons.plans import Plan, plan_of
from leagues.record import note
from leagues.seasons import check_scoring, season_create
from leagues.selectors import latest_change
from leagues.standings.sheets import day_in
from rules.engine.plain import plain_json
from rules.league.sheet.questions import Answers
from rules.league.sheet.reader import read_results
from rules.league.table import Scoring
from rules.sheets.reader import Readable

KEPT_FOR = timedelta(days=7)  # a preview that is never applied


def import_start(
    league: League, *, name: str, file: Readable, win: int = 3, draw: int = 1, loss: int = 0
) -> SeasonImport:
    """Raises SheetError. A bye or a win by forfeit scores as a win."""
    scoring = Scoring(win=win, draw=draw, loss=loss, bye=win, forfeit_win=win)
    check_scoring(scoring)
    name, now = checked_name(name), timezone.now()
    sheet = read_results(file, day_in(league, now))
    league.imports.filter(season=None, created_at__lt=now - KEPT_FOR).delete()
    return league.imports.create(
        name=name, sheet_json=plain_json(sheet), scoring_json=plain_json(scoring)
    )


def import_answer(pending: SeasonImport, answers: Answers) -> None:
    if answers.undated and answers.undated > day_in(pending.league, timezone.now()):
        raise RefusedError("bad_date", "That day has not come yet.", "undated")
    if answers.undated and answers.undated.year < YEARS[0]:
        raise RefusedError("bad_date", f"Check the year: it is before {YEARS[0]}.", "undated")
    pending.answers_json = plain_json(answers)
    SeasonImport.objects.filter(pk=pending.pk).update(answers_json=pending.answers_json)


def import_apply(pending: SeasonImport, *, by: User | None) -> Season:
    """The new season, closed. If the league has all these results, it is the one that has them."""
    # Planning is slow, so it comes before the lock, and again only if it has been overtaken.
    seen = latest_change(pending.league), pending.answers_json
    plan = plan_of(pending)
    with transaction.atomic():
        league_lock(pending.league_id)
        if not SeasonImport.objects.filter(pk=pending.pk).exists():
            raise RefusedError("gone", "That import has been removed.", status=409)
        pending.refresh_from_db(fields=["season", "answers_json"])
        if pending.season:
            return pending.season
        is_stale = seen != (latest_change(pending.league), pending.answers_json)
        return _season_make(pending, plan_of(pending) if is_stale else plan, by)


@transaction.atomic
def import_undo(pending: SeasonImport, *, by: User) -> None:
    """Takes the season out again, with the players who have no other and no account."""
    league = pending.league
    league_lock(league.pk)
    if (season := Season.objects.filter(imported_by=pending).first()) is None:
        raise Http404
    if Fixture.objects.filter(division__season=season).exclude(key__startswith=IMPORTED).exists():
        message = f"{season} has had games since it was imported, so it stays on the record."
        raise RefusedError("season_played", message, status=409)
    players = list(league.players.filter(entries__division__season=season).values_list("pk"))
    note(league, by, "Removed an imported season", before=season.name)
    season.delete()
    league.players.filter(pk__in=[pk for (pk,) in players], user=None, entries=None).delete()


def _season_make(pending: SeasonImport, plan: Plan, by: User | None) -> Season:
    if plan.already_in:
        return plan.already_in
    if plan.unanswered:
        raise RefusedError("questions_wait", "Answer the questions first.", status=409)
    if plan.faults:
        raise RefusedError("bad_sheet", str(plan.faults[0]), status=409)
    fields: dict[str, Any] = {"name": pending.name, "scoring": pending.scoring}
    season = season_create(pending.league, by=by, starts_on=plan.lines[0].day, **fields)
    season_fill(season, plan, by)
    note(season, by, "Imported the season from a spreadsheet", after=f"Results: {len(plan.lines)}")
    season_close(season, by=by)
    pending.season = season
    pending.save(update_fields=["season"])
    return season
