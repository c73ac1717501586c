"""Bringing in a season that was kept elsewhere: read, ask, preview, and then all of it, once."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.http import Http404
from django.utils import timezone

from accounts.models import User
from core.errors import RefusedError
from leagues.closing import season_close
from leagues.models import Fixture, League, Season
from leagues.past_seasons.building import season_fill
from leagues.past_seasons.models import SeasonImport
from leagues.past_seasons.plans import plan_of
from leagues.record import checked_name, league_lock, note
from leagues.seasons import season_create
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
    if not win >= draw >= loss or win == loss:
        message = "A win must score more than a loss, with a draw between the two."
        raise RefusedError("bad_scoring", message, "win")
    name, now = checked_name(name), timezone.now()
    sheet = read_results(file, day_in(league, now))
    scoring = Scoring(win=win, draw=draw, loss=loss, bye=win, forfeit_win=win)
    league.imports.filter(season=None, created_at__lt=now - KEPT_FOR).delete()
    return league.imports.create(
        name=name, sheet_json=plain_json(sheet), scoring_json=plain_json(scoring)
    )


def import_answer(pending: SeasonImport, answers: Answers) -> None:
    if answers.undated and answers.undated > day_in(pending.league, timezone.now()):
        raise RefusedError("bad_date", "That day has not come yet.", "undated")
    pending.answers_json = plain_json(answers)
    SeasonImport.objects.filter(pk=pending.pk).update(answers_json=pending.answers_json)


@transaction.atomic
def import_apply(pending: SeasonImport, *, by: User | None) -> Season:
    """The new season, closed. If the league has all these results, it is the one that has them."""
    league_lock(pending.league_id)
    pending.refresh_from_db(fields=["season", "answers_json"])
    if pending.season:
        return pending.season
    plan = plan_of(pending)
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


@transaction.atomic
def import_undo(pending: SeasonImport, *, by: User) -> None:
    """Takes the season out again, with the players who have no other and no account."""
    league = pending.league
    league_lock(league.pk)
    if (season := Season.objects.filter(imported_by=pending).first()) is None:
        raise Http404
    if Fixture.objects.filter(division__season=season).exclude(key__startswith="import:").exists():
        message = f"{season} has had games since it was imported, so it stays on the record."
        raise RefusedError("season_played", message, status=409)
    players = list(league.players.filter(entries__division__season=season).values_list("pk"))
    note(league, by, "Removed an imported season", before=season.name)
    season.delete()
    league.players.filter(pk__in=[pk for (pk,) in players], user=None, entries=None).delete()
