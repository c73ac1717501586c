"""Setting up a league, its seasons, their divisions and the terms of each round (LG-1)."""

from copy import copy
from datetime import date, datetime
from itertools import count
from typing import Any

from django.db import transaction
from django.http import Http404
from django.utils import timezone
from django.utils.text import slugify

from accounts.models import User
from campaign.scenarios.selectors import entry_seen
from core.errors import RefusedError
from leagues.limits import MOST_DIVISIONS, MOST_ROUNDS, checked_name
from leagues.locks import division_locked, league_lock, season_lock
from leagues.models import Division, Entry, Format, League, Round, Season, Secretary, Terms
from leagues.record import note
from leagues.words import division_in_words, season_in_words, time_in_words
from notices.models import Kind
from notices.services import notify
from rules.admission import admitted
from rules.engine.plain import plain_json
from rules.league.games import Stage
from rules.league.table import Scoring
from rules.registry import UnknownRulesetError, ruleset_named

TERMS = ("points_limit", "ruleset", "scenario", "scenario_title")


@transaction.atomic
def league_create(*, by: User, name: str, **fields: Any) -> League:
    """`fields` are `description`, `is_public` and `time_zone`."""
    User.objects.select_for_update().get(pk=by.pk)
    name = checked_name(name, by.secretaryships.values_list("league__name", flat=True))
    stem = slugify(name)[:60] or "league"
    taken = {"new", *League.objects.filter(slug__startswith=stem).values_list("slug", flat=True)}
    slugs = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    slug = next(slug for slug in slugs if slug not in taken)
    league = League.objects.create(name=name, slug=slug, **{"time_zone": by.time_zone, **fields})
    Secretary.objects.create(league=league, user=by)
    note(league, by, "Founded the league")
    return league


@transaction.atomic
def league_found(*, by: User, name: str, season: str, is_public: bool, **fields: Any) -> Division:
    """A league with its first season and one division, whose `fields` these are."""
    league = league_create(by=by, name=name, is_public=is_public)
    first = season_create(league, by=by, name=season)
    return division_create(first, by=by, name="Division 1", **fields)


@transaction.atomic
def league_update(league: League, *, by: User, **fields: Any) -> League:
    def described() -> str:
        return f"{league}, {'public' if league.is_public else 'private'}, {league.time_zone}"

    league_lock(league.pk)
    league.refresh_from_db()
    before = described()
    _assign(league, fields)
    league.name = checked_name(league.name)
    league.save()
    _note_change(league, by, "Changed the league", before, described())
    return league


@transaction.atomic
def secretary_add(league: League, *, by: User, username: str) -> None:
    league_lock(league.pk)
    user = user_named(username, "username")
    secretary, is_new = Secretary.objects.get_or_create(league=league, user=user)
    if is_new:
        note(league, by, f"Made {user} a secretary")
        title, url = f"{by} made you a secretary of {league}", league.get_absolute_url()
        key = f"secretary:{secretary.uuid}"
        notify([user], kind=Kind.LEAGUE, key=key, title=title, url=url, about=league)


@transaction.atomic
def secretary_remove(league: League, *, by: User, user: User) -> None:
    league_lock(league.pk)
    if not league.secretaries.exclude(user=user).filter(user__is_active=True).exists():
        message = "A league needs a secretary. Add another first."
        raise RefusedError("last_secretary", message, status=409)
    if league.secretaries.filter(user=user).delete()[0]:
        note(league, by, f"{user} is no longer a secretary")


def user_named(username: str, field: str) -> User:
    username = username.strip().removeprefix("@")
    if user := User.objects.filter(username__iexact=username, is_active=True).first():
        return user
    raise RefusedError("unknown_user", f'Nobody here has the username "{username}".', field)


@transaction.atomic
def season_create(
    league: League,
    *,
    by: User | None,
    name: str,
    starts_on: date | None = None,
    scoring: Scoring | None = None,
    **fields: Any,
) -> Season:
    """`fields` are `confirm_hours`, `secret_lists` and `follows`."""
    league_lock(league.pk)
    check_scoring(scoring := scoring or Scoring())
    season = Season.objects.create(
        league=league,
        name=checked_name(name, league.seasons.values_list("name", flat=True)),
        starts_on=starts_on or timezone.localdate(),
        scoring_json=plain_json(scoring),
        **fields,
    )
    note(season, by, "Opened the season", after=season_in_words(season))
    return season


@transaction.atomic
def season_update(
    season: Season, *, by: User, scoring: Scoring | None = None, **fields: Any
) -> Season:
    """New scoring applies to the games already played, since the table is worked out afresh."""
    season_lock(season)
    season.refresh_from_db()
    before, was_secret = season_in_words(season), season.secret_lists
    _assign(season, fields)
    others = season.league.seasons.exclude(pk=season.pk)
    season.name = checked_name(season.name, others.values_list("name", flat=True))
    check_scoring(scoring := scoring or season.scoring)
    season.scoring_json = plain_json(scoring)
    if was_secret and not season.secret_lists:
        listed = Round.objects.filter(division__season=season, lists__isnull=False)
        if not all(round_.has_started for round_ in listed):
            message = "Some lists were handed in as secret. Open them once their round has started."
            raise RefusedError("lists_are_secret", message, "secret_lists", status=409)
    season.save()
    _note_change(season, by, "Changed the season", before, season_in_words(season))
    return season


@transaction.atomic
def division_create(season: Season, *, by: User | None, name: str, **fields: Any) -> Division:
    """It goes below the others. Its first round is made with it, so that lists can come in."""
    season_lock(season)
    others = list(season.divisions.all())
    if len(others) >= MOST_DIVISIONS:
        raise RefusedError("too_many", f"A season has at most {MOST_DIVISIONS} divisions.")
    level = max((other.level for other in others), default=0) + 1
    division = Division(season=season, **{"level": level, **fields})
    division.name = checked_name(name, (other.name for other in others))
    _check_terms(division, by, kept=division.scenario if division.scenario_title else "")
    division.save()
    round_make(division, 1)
    note(season, by, "Added a division", after=division_in_words(division))
    return division


@transaction.atomic
def division_update(division: Division, *, by: User, **fields: Any) -> Division:
    """New terms reach each undrawn round that had none of its own."""
    division = division_locked(division)
    old = copy(division)
    _assign(division, fields)
    others = division.season.divisions.exclude(pk=division.pk)
    division.name = checked_name(division.name, others.values_list("name", flat=True))
    _check_terms(division, by, kept=old.scenario)
    if (division.format, division.escalates) != (old.format, old.escalates):
        if division.rounds.exclude(published_at=None).exists():
            message = "The format, and whether forces escalate, stand once a round is published."
            raise RefusedError("division_started", message, "format", status=409)
        division.rounds.update(stage=_first_stage(division), draft_json=[], title="")
        Entry.objects.filter(division=division).update(bracket_seed=None)
    division.save()
    for round_ in division.rounds.filter(published_at=None):
        if terms_of(round_) == _usual_terms(old, round_.number):
            Round.objects.filter(pk=round_.pk).update(**_usual_terms(division, round_.number))
    before, after = division_in_words(old), division_in_words(division)
    _note_change(division.season, by, "Changed a division", before, after)
    return division


@transaction.atomic
def division_delete(division: Division, *, by: User) -> None:
    division = division_locked(division)
    if division.fixtures.exists():
        message = f"{division} has fixtures, so it stays on the record."
        raise RefusedError("division_started", message, status=409)
    note(division.season, by, "Removed a division", before=division_in_words(division))
    division.delete()


@transaction.atomic
def round_plan(division: Division, *, number: int) -> Round:
    """Add the next round ahead of its draw, so that it can have terms, dates and lists."""
    division = division_locked(division)
    if planned := division.rounds.filter(number=number).first():
        return planned
    if number != (following := division.rounds.count() + 1):
        raise RefusedError("bad_round", f"The next round to plan is round {following}.", "number")
    return round_make(division, number)


def round_make(division: Division, number: int) -> Round:
    if number > MOST_ROUNDS:
        raise RefusedError("too_many", f"A division has at most {MOST_ROUNDS} rounds.")
    last = division.rounds.last()
    stage = last.stage if last else _first_stage(division)
    return division.rounds.create(number=number, stage=stage, **_usual_terms(division, number))


@transaction.atomic
def round_update(round_: Round, *, by: User, **fields: Any) -> Round:
    """`fields` are its terms, `starts_at` and `ends_at`."""

    def described() -> str:
        start, end = (time_in_words(league, at) for at in (round_.starts_at, round_.ends_at))
        return f"{round_.terms_in_words}. Starts: {start}. Ends: {end}."

    division = division_locked(round_.division)
    league = division.season.league
    round_.refresh_from_db()
    before, scenario, had_started = described(), round_.scenario, round_.has_started
    _assign(round_, fields)
    _check_terms(round_, by, kept=scenario)
    check_dates(round_.starts_at, round_.ends_at)
    if had_started and not round_.has_started:
        message = "This round has started and its lists are open, so it cannot start later."
        raise RefusedError("round_started", message, "starts_at", status=409)
    round_.save()
    _note_change(division.season, by, f"Changed {round_} of {division}", before, described())
    return round_


def check_dates(starts_at: datetime | None, ends_at: datetime | None) -> None:
    if starts_at and ends_at and ends_at <= starts_at:
        raise RefusedError("bad_dates", "A round must end after it starts.", "ends_at")


def check_scoring(scoring: Scoring) -> None:
    if not scoring.win >= scoring.draw >= scoring.loss or scoring.win == scoring.loss:
        message = "A win must score more than a loss, with a draw between the two."
        raise RefusedError("bad_scoring", message, "win")
    if len(set(scoring.tie_breaks)) < len(scoring.tie_breaks):
        raise RefusedError("bad_scoring", "Use each tie-break only once.", "tie_breaks")


def terms_of(terms: Terms) -> dict[str, Any]:
    return {name: getattr(terms, name) for name in TERMS}


def _usual_terms(division: Division, number: int) -> dict[str, Any]:
    terms = terms_of(division)
    if division.points_limit and division.escalation:
        terms["points_limit"] += division.escalation * (number - 1)
    return terms


def _first_stage(division: Division) -> Stage:
    return Stage.KNOCKOUT if division.format == Format.KNOCKOUT else Stage.TABLE


def _check_terms(terms: Terms, by: User | None, kept: str) -> None:
    """A scenario that is `kept` may be another secretary's own, which this one cannot open."""
    try:
        terms.ruleset = ruleset_named(terms.ruleset).key
    except UnknownRulesetError as error:
        raise RefusedError("unknown_ruleset", str(error), "ruleset") from None
    if not terms.scenario:
        terms.scenario_title = ""
        return
    try:
        if by is None:
            raise Http404
        entry = entry_seen(by, terms.scenario)
    except Http404:
        if terms.scenario == kept:
            return
        raise RefusedError("unknown_scenario", "There is no such scenario.", "scenario") from None
    terms.scenario, terms.scenario_title = entry.key, entry.scenario.title
    if entry.setup.ruleset not in admitted(terms.ruleset):
        game = ruleset_named(entry.setup.ruleset).title
        message = f"{terms.scenario_title} is for {game}, not {terms.ruleset_title}."
        raise RefusedError("wrong_ruleset", message, "scenario")


def _assign(row: League | Season | Terms, fields: dict[str, Any]) -> None:
    for name, value in fields.items():
        setattr(row, name, value)


def _note_change(subject: League | Season, by: User, text: str, before: str, after: str) -> None:
    if before != after:
        note(subject, by, text, before=before, after=after)
