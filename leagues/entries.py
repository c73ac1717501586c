"""Who plays: entering, seeding, dropping out and coming back (LG-5)."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from accounts.models import User
from core.errors import RefusedError
from leagues import signals
from leagues.limits import MOST_ENTRIES, NAME_LENGTH, checked_name
from leagues.locks import division_locked, league_lock
from leagues.models import Division, Entry, Fixture, Format, League, Player, Source, State
from leagues.record import note
from leagues.selectors import fixtures_in_full
from leagues.versions import DROPPED, bracket_mend, retire, settle_after_drop, settle_unplayable
from rules.league.games import Stage


@transaction.atomic
def player_named(league: League, name: str) -> Player:
    """The league's player of that name in any letter case, or else a new one."""
    league_lock(league.pk)
    name = checked_name(name)
    return player_called(league, name) or league.players.create(name=name)


def player_called(league: League, name: str) -> Player | None:
    # Compared here, since SQLite folds only the case of ASCII letters.
    names = {known.casefold(): pk for pk, known in league.players.values_list("pk", "name")}
    return league.players.get(pk=pk) if (pk := names.get(name.casefold())) else None


@transaction.atomic
def player_rename(player: Player, *, by: User, name: str) -> None:
    league_lock(player.league_id)
    player.refresh_from_db(fields=["name"])
    others = player.league.players.exclude(pk=player.pk).values_list("name", flat=True)
    if (name := checked_name(name, others)) != player.name:
        note(player.league, by, "Renamed a player", before=player.name, after=name)
        player.name = name
        player.save(update_fields=["name"])


@transaction.atomic
def player_claim(player: Player, *, user: User, by: User | None) -> None:
    """Give a player without an account, and all their games, to this user."""
    league_lock(player.league_id)
    player.refresh_from_db(fields=["user"])
    if player.user_id == user.pk:
        return
    if player.user_id:
        raise RefusedError("claimed", f"Someone has already claimed {player}'s place.", status=409)
    if other := player.league.players.filter(user=user).first():
        message = f"The account {user.username} already plays in this league, as {other}."
        raise RefusedError("already_a_player", message, status=409)
    player.user = user
    player.save(update_fields=["user"])
    note(player.league, by, f"{player} now plays with the account {user.username}")


@transaction.atomic
def player_release(player: Player, *, by: User) -> None:
    """Undo a claim, such as one by the wrong person. The games stay with the player."""
    league_lock(player.league_id)
    if Player.objects.filter(pk=player.pk).exclude(user=None).update(user=None):
        note(player.league, by, f"{player} no longer has an account here")


@transaction.atomic
def entry_add(
    division: Division,
    *,
    by: User | None,
    name: str = "",
    user: User | None = None,
    player: Player | None = None,
) -> Entry:
    """Enter a player of the league, an account or a bare name. Entering again changes nothing."""
    division = division_locked(division)
    league = division.season.league
    if player is None:
        player = _player_for(league, user, name, by) if user else player_named(league, name)
    if entry := player.entries.filter(division__season=division.season).first():
        if entry.division_id == division.pk:
            return entry
        message = f"{player} is already in {entry.division} this season."
        raise RefusedError("already_entered", message, status=409)
    published = set(division.rounds.exclude(published_at=None).values_list("stage", flat=True))
    if Stage.KNOCKOUT in published:
        message = f"The bracket of {division} is published, so nobody else can enter."
        raise RefusedError("bracket_drawn", message, status=409)
    if division.entries.count() >= MOST_ENTRIES:
        raise RefusedError("too_many", f"A division has at most {MOST_ENTRIES} players.")
    seed = (division.entries.aggregate(last=Max("seed"))["last"] or 0) + 1
    entry = division.entries.create(player=player, seed=seed, is_late=bool(published))
    drafts_clear(division)
    note(division.season, by, f"{player} entered {division}{' late' if published else ''}")
    return entry


@transaction.atomic
def entries_seed(division: Division, *, by: User, order: Sequence[Entry]) -> None:
    """`order` has every entry, the best first."""
    division = division_locked(division)
    if division.rounds.exclude(published_at=None).exists():
        message = "The seeding cannot change once a round is published."
        raise RefusedError("division_started", message, status=409)
    now = list(division.entries.select_related("player"))
    if sorted(entry.pk for entry in order) != sorted(entry.pk for entry in now):
        raise RefusedError("bad_seeding", "Name every player once.", "order")
    if list(order) != now:
        for seed, entry in enumerate(order, 1):
            entry.seed = seed
        Entry.objects.bulk_update(order, ["seed"])
        drafts_clear(division)
        before, after = (", ".join(map(str, each)) for each in (now, order))
        note(division.season, by, f"Seeded {division}", before=before, after=after)


@transaction.atomic
def entry_drop(entry: Entry, *, by: User | None, void: bool = False, reason: str = "") -> None:
    """Their open games are forfeited, and their byes in rounds still to begin lapse.

    With `void`, none of their league games counts any more.
    Someone who has never been drawn is simply taken off the list.
    """
    division = division_locked(entry.division)
    found = division.entries.select_related("player").filter(pk=entry.pk).first()
    if found is None or (found.has_dropped and found.is_voided == void):
        return
    drafts_clear(division)
    if not found.seats.exists():
        note(division.season, by, f"{found} left {division}", reason=reason)
        found.delete()
        return
    found.dropped_at, found.is_voided = found.dropped_at or timezone.now(), void
    found.save(update_fields=["dropped_at", "is_voided"])
    after = "All their league games are void." if void else "Their games so far count."
    note(division.season, by, f"{found} dropped out of {division}", after=after, reason=reason)
    for fixture in fixtures_in_full().filter(seats__entry=found):
        settle_after_drop(fixture, found.dropped_at)
    bracket_mend(division)


@transaction.atomic
def entry_reinstate(entry: Entry, *, by: User) -> None:
    """Undo a drop: the games that it forfeited are open again, and voided ones count."""
    division = division_locked(entry.division)
    dropped = division.entries.filter(pk=entry.pk).exclude(dropped_at=None)
    if not dropped.update(dropped_at=None, is_voided=False):
        return
    note(division.season, by, f"{entry} is back in {division}")
    drafts_clear(division)
    for fixture in fixtures_in_full().filter(seats__entry=entry):
        if not fixture.is_bye and fixture.result and fixture.result.source == Source.DRAW:
            note(fixture, by, "Forfeit taken back", before=retire(fixture, State.WITHDRAWN))
            signals.result_changed.send(Fixture, fixture=fixture)
        elif fixture.is_bye and fixture.is_void and fixture.changes.filter(reason=DROPPED).exists():
            fixture.is_void = False
            fixture.save(update_fields=["is_void"])
        settle_unplayable(fixture)
    bracket_mend(division)


def drafts_clear(division: Division) -> None:
    """A draw that is not published is made afresh, and so is a bracket."""
    division.rounds.filter(published_at=None).update(draft_json=[])
    if not division.rounds.filter(stage=Stage.KNOCKOUT).exclude(published_at=None).exists():
        division.entries.exclude(bracket_seed=None).update(bracket_seed=None)
        if division.format != Format.KNOCKOUT:
            division.rounds.filter(stage=Stage.KNOCKOUT).update(stage=Stage.TABLE, title="")


def _player_for(league: League, user: User, name: str, by: User | None) -> Player:
    if own := league.players.filter(user=user).first():
        return own
    namesake = player_called(league, checked_name(name or str(user)))
    if namesake and namesake.user_id is None:
        if by == user and not league.secretaries.filter(user=user).exists():
            raise RefusedError(
                "namesake",
                f"{league} already lists a player called {namesake}. If that is you, ask the "
                "secretary for the link that claims your place. If not, change your name here.",
                status=409,
            )
        player_claim(namesake, user=user, by=by)
        return namesake
    name = name or str(user)
    if namesake:
        name = f"{name[: NAME_LENGTH - len(user.username) - 3]} ({user.username})"
    names = league.players.values_list("name", flat=True)
    return league.players.create(name=checked_name(name, names), user=user)
