"""Closing a season, and the promotion and relegation that lead into the next."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from django.db import models, transaction
from django.utils import timezone

from accounts.models import User
from core.errors import RefusedError
from leagues import signals
from leagues.entries import drafts_clear
from leagues.limits import checked_reason
from leagues.locks import league_lock
from leagues.models import Division, Entry, Fixture, Line, Round, Season, Source
from leagues.record import note
from leagues.seasons import division_create, season_create, terms_of
from leagues.selectors import Sheet, sheets_of, unsettled_in
from leagues.versions import call_off, put_in_force
from rules.campaign.ladder import Outcome
from rules.league.games import How, Stage

KEPT = ("level", "format", "swiss_rounds", "reach", "escalation", "promoted", "relegated")
CLOSED = "The season closed before it was played."


class Unplayed(models.TextChoices):
    CALL_OFF = "call off", "Call them off: they score nothing"
    FORFEIT = "forfeit", "Make each league game a double forfeit"


@dataclass(frozen=True)
class Move:
    entry: Entry
    place: int | None
    to: Division | None  # its successor, that is; none for a player who dropped
    is_tied: bool = False  # they share a place with someone who goes elsewhere

    @property
    def verdict(self) -> str:
        if self.to is None:
            return "Dropped out"
        if self.to == self.entry.division:
            return "Stays"
        return "Promoted" if self.to.level < self.entry.division.level else "Relegated"


@transaction.atomic
def season_close(season: Season, *, by: User | None, unplayed: str = "") -> None:
    """Lock it. Every report must be settled first, and `unplayed` says what becomes of the rest."""
    league_lock(season.league_id)
    season.refresh_from_db(fields=["closed_at"])
    if season.is_closed:
        return
    signals.season_closing.send(Season, season=season)
    left = list(unsettled_in(season))
    if waiting := [str(fixture) for fixture in left if fixture.result]:
        message = f"Settle the reports that wait first: {', '.join(waiting)}."
        raise RefusedError("reports_wait", message, status=409)
    if left and not unplayed:
        message = f"Say what becomes of the games not yet played ({len(left)})."
        raise RefusedError("games_unplayed", message, "unplayed", status=409)
    for fixture in left:
        _end_unplayed(fixture, by, unplayed)
    for round_ in Round.objects.filter(division__season=season, published_at=None):
        if round_.draft_json:  # so that a bracket that was only a draft is never shown
            drafts_clear(round_.division)
    Round.objects.filter(division__season=season, published_at=None, fixtures=None).delete()
    season.closed_at = timezone.now()
    season.save(update_fields=["closed_at"])
    note(season, by, "Closed the season")


@transaction.atomic
def season_reopen(season: Season, *, by: User, reason: str) -> None:
    """To correct it. A season that follows it keeps the divisions that it was given."""
    league_lock(season.league_id)
    reason = checked_reason(reason, "Say why the season is opened again.")
    if Season.objects.filter(pk=season.pk).exclude(closed_at=None).update(closed_at=None):
        note(season, by, "Opened the season again", reason=reason)
    season.closed_at = None


def moves_of(season: Season) -> list[Move]:
    """Where each player would go as the tables stand. Nobody is promoted or relegated twice."""
    sheets = sheets_of(season)
    divisions: list[Division | None] = [None, *(sheet.division for sheet in sheets), None]
    return [
        move
        for index, sheet in enumerate(sheets)
        for move in _moves(sheet, divisions[index], divisions[index + 2])
    ]


@transaction.atomic
def season_follow(
    season: Season,
    *,
    by: User,
    name: str,
    starts_on: date | None = None,
    choices: Mapping[Entry, Division | None] | None = None,
) -> Season:
    """Open the next season with the same divisions. `choices` overrule `moves_of`."""
    league_lock(season.league_id)
    season.refresh_from_db()
    if made := Season.objects.filter(follows=season).first():
        return made
    if not season.is_closed:
        raise RefusedError("season_open", f"Close {season} first.", status=409)
    moves, choices = moves_of(season), choices or {}
    if tied := [str(move.entry) for move in moves if move.is_tied and move.entry not in choices]:
        message = f"{', '.join(tied)} share a place at the cut. Choose a division for each."
        raise RefusedError("tied_at_the_cut", message, status=409)
    following = season_create(
        season.league,
        by=by,
        name=name,
        starts_on=starts_on or max(timezone.localdate(), season.starts_on),
        scoring=season.scoring,
        follows=season,
        confirm_hours=season.confirm_hours,
        secret_lists=season.secret_lists,
    )
    for old in season.divisions.all():
        kept = {each: getattr(old, each) for each in KEPT}
        new = division_create(following, by=by, name=old.name, **kept, **terms_of(old))
        coming = [move.entry for move in moves if choices.get(move.entry, move.to) == old]
        Entry.objects.bulk_create(
            Entry(division=new, player=entry.player, seed=seed)
            for seed, entry in enumerate(coming, 1)
        )
        told = (str(e) if e.division_id == old.pk else f"{e} (from {e.division})" for e in coming)
        note(following, by, f"Carried players into {new}", after=", ".join(told))
    return following


def _end_unplayed(fixture: Fixture, by: User | None, unplayed: str) -> None:
    is_own_game = by is not None and fixture.seat_of(by) is not None
    if unplayed != Unplayed.FORFEIT or fixture.stage != Stage.TABLE:
        call_off(fixture, by, CLOSED, is_own_game=is_own_game)
        return
    put_in_force(
        fixture,
        [Line(Outcome.LOSS) for _ in fixture.seats.all()],
        by=by,
        reason=CLOSED,
        is_own_game=is_own_game,
        how=How.FORFEIT,
        source=Source.SECRETARY,
    )


def _moves(sheet: Sheet, above: Division | None, below: Division | None) -> list[Move]:
    division, places = sheet.division, sheet.places
    order = [key for key in places if sheet.is_playing(key)]
    going: dict[str, Division | None] = dict.fromkeys(order, division)
    if below and division.relegated:
        going |= dict.fromkeys(order[-division.relegated :], below)
    if above:
        going |= dict.fromkeys(order[: division.promoted], above)
    fates = Counter(place for place, _ in {(places[key], to) for key, to in going.items()})
    return [
        *(Move(sheet.entries[k], places[k], to, fates[places[k]] > 1) for k, to in going.items()),
        *(Move(entry, None, None) for entry in sheet.entries.values() if entry.has_dropped),
    ]
