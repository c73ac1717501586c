"""A draw is previewed, changed by hand if need be, and published once (LG-2)."""

import hashlib
from collections.abc import Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from core.errors import RefusedError
from leagues.entries import drafts_clear
from leagues.locks import division_locked
from leagues.models import Division, Entry, Fixture, Format, Round
from leagues.pairing import Drawer
from leagues.record import note
from leagues.seasons import check_dates, round_make
from leagues.versions import fixtures_make
from notices.models import Kind
from notices.services import Message, notify_each
from rules.league.games import Pairing, Stage
from rules.league.knockout import round_name


def draft_mark(round_: Round) -> str:
    """What a form sends back as `seen`, so that only the draft that was read is acted on."""
    return hashlib.sha256(str(round_.draft_json).encode()).hexdigest()[:16]


@transaction.atomic
def draw_preview(division: Division, *, by: User | None, afresh: bool = False) -> Round:
    """Draft the next round, which only secretaries see. A draft is kept unless made `afresh`."""
    division = division_locked(division)
    drawer = Drawer(division)
    if drawer.obstacle:
        raise RefusedError("cannot_draw", drawer.obstacle, status=409)
    round_ = drawer.next_round or round_make(division, len(drawer.rounds) + 1)
    if round_.draft_json and not afresh:
        return round_
    if drawer.is_knockout and not drawer.depth:
        size = len(drawer.bracket_seeds) if division.format != Format.KNOCKOUT else None
        _seed_bracket(drawer, size)
        drawer = Drawer(division)
    _draft(drawer, round_, drawer.schedule()[0])
    return round_


@transaction.atomic
def playoff_preview(division: Division, *, by: User | None, size: int) -> Round:
    """Draft a knockout among the top `size` players. Its games never enter the table (LG-4)."""
    division = division_locked(division)
    drawer = Drawer(division)
    if obstacle := playoff_obstacle(drawer):
        raise RefusedError("cannot_draw", obstacle, status=409)
    if not 2 <= size <= len(drawer.playing):
        message = f"A play-off takes from 2 to {len(drawer.playing)} players."
        raise RefusedError("bad_size", message, "size")
    _seed_bracket(drawer, size)
    if drawer.next_round is None:
        round_make(division, len(drawer.rounds) + 1)
    division.rounds.filter(published_at=None).update(stage=Stage.KNOCKOUT, draft_json=[])
    return draw_preview(division, by=by)


def playoff_obstacle(drawer: Drawer) -> str:
    if drawer.division.format == Format.KNOCKOUT or drawer.depth:
        return f"{drawer.division} already has a bracket."
    is_early = drawer.has_more and not (drawer.is_ladder or drawer.is_knockout)
    if is_early or drawer.unsettled or not drawer.counted:
        return "A play-off is seeded from the final table, so finish the league games first."
    return ""


@transaction.atomic
def draw_discard(division: Division) -> None:
    drafts_clear(division_locked(division))


@transaction.atomic
def draw_swap(round_: Round, *, by: User, one: Entry, other: Entry, seen: str = "") -> Round:
    """Two players change places. Swapping two opponents changes who attacks."""
    drawer = _drafting(round_, seen)
    drawn = {seed for pair in round_.draft_json for seed in pair}
    is_free = [e.seed in drawn or not drawer.is_knockout for e in (one, other)]
    is_here = {one.pk, other.pk} <= {
        entry.pk
        for entry in drawer.entries.values()
        if entry.seed in drawn or not entry.has_dropped
    }
    if one == other or not (is_here and all(is_free) and drawn & {one.seed, other.seed}):
        raise RefusedError("bad_swap", "Choose two different players of this round.", "other")
    if drawer.is_knockout and {one.seed, other.seed} not in map(set, round_.draft_json):
        if drawer.depth:
            message = "The bracket is published, so only who attacks can change."
            raise RefusedError("bracket_drawn", message, "other", status=409)
        first, second = drawer.entries[one.key], drawer.entries[other.key]
        first.bracket_seed, second.bracket_seed = second.bracket_seed, first.bracket_seed
        Entry.objects.bulk_update([first, second], ["bracket_seed"])
    swap = {one.seed: other.seed, other.seed: one.seed}
    round_.draft_json = [[swap.get(seed, seed) for seed in pair] for pair in round_.draft_json]
    round_.save(update_fields=["draft_json"])
    note(drawer.division.season, by, f"Changed the draft of {round_} of {drawer.division} by hand")
    return round_


@transaction.atomic
def draw_publish(
    round_: Round,
    *,
    by: User | None,
    starts_at: datetime | None = None,
    ends_at: datetime | None = None,
    days_apart: int | None = None,
    seen: str = "",
) -> Round:
    """Publishing twice changes nothing. With `days_apart`, a round robin's rest follows it."""
    division = division_locked(round_.division)
    round_.refresh_from_db()
    if round_.is_published:
        return round_
    drawer = _drafting(round_, seen)
    round_.starts_at = starts_at or round_.starts_at or timezone.now()
    round_.ends_at = ends_at or round_.ends_at
    step = timedelta(days=days_apart) if days_apart and division.legs else None
    fixtures = _publish(drawer, round_, by, step)
    drawer = Drawer(division)
    if step and drawer.has_more and not drawer.is_knockout:
        _publish_the_rest(drawer, round_, by, step)
        drawer = Drawer(division)
    if drawer.next_round is None and drawer.has_more and not drawer.is_ladder:
        round_make(division, len(drawer.rounds) + 1)
    _announce(drawer, round_, fixtures)
    return round_


def _drafting(round_: Round, seen: str) -> Drawer:
    drawer = Drawer(division_locked(round_.division))
    round_.refresh_from_db()
    if round_.is_published:
        raise RefusedError("published", f"{round_} is published, so its draw stands.", status=409)
    may_be_empty = drawer.is_ladder and not drawer.is_knockout
    if round_ != drawer.next_round or not (round_.draft_json or may_be_empty):
        message = f"{round_} has no draft, or its players have changed. Preview the draw first."
        raise RefusedError("no_draft", message, status=409)
    if seen and seen != draft_mark(round_):
        message = "The draft changed while you were reading it. Check it again."
        raise RefusedError("draft_changed", message, status=409)
    return drawer


def _draft(drawer: Drawer, round_: Round, pairings: Sequence[Pairing]) -> None:
    seeds: dict[str | None, int] = {key: entry.seed for key, entry in drawer.entries.items()}
    round_.draft_json = [[seeds[each.attacker], seeds.get(each.defender)] for each in pairings]
    if drawer.is_knockout:
        round_.title = round_name(len(drawer.planned_bracket[drawer.depth]))
    round_.save(update_fields=["draft_json", "title"])


def _seed_bracket(drawer: Drawer, size: int | None) -> None:
    """A knockout goes by the seeding, and a play-off of `size` players by the table."""
    order = [key for key in drawer.places if drawer.is_playing(key)] if size else drawer.playing
    seeds = {key: seed for seed, key in enumerate(order[:size], 1)}
    for key, entry in drawer.entries.items():
        entry.bracket_seed = seeds.get(key)
    Entry.objects.bulk_update(drawer.entries.values(), ["bracket_seed"])


def _publish(
    drawer: Drawer, round_: Round, by: User | None, step: timedelta | None
) -> list[Fixture]:
    division, draft = drawer.division, drawer.draft(round_)
    for line in draft:
        if line.warning and division.legs:
            who = " and ".join(map(str, line.entries))
            message = f"{who}: {line.warning.lower()}, which a round robin does not repeat."
            raise RefusedError("rematch", message, status=409)
    if step and round_.starts_at and not round_.ends_at:
        round_.ends_at = _later(division, round_.starts_at, step)
    check_dates(round_.starts_at, round_.ends_at)
    round_.published_at, round_.draft_json = timezone.now(), []
    round_.save()
    note(division.season, by, f"Published {round_} of {division}")
    return fixtures_make(round_, [line.entries for line in draft])


def _publish_the_rest(drawer: Drawer, last: Round, by: User | None, step: timedelta) -> None:
    planned = {round_.number: round_ for round_ in drawer.rounds}
    for pairings in drawer.schedule():
        assert last.starts_at is not None
        round_ = planned.get(last.number + 1) or round_make(drawer.division, last.number + 1)
        round_.starts_at = round_.starts_at or _later(drawer.division, last.starts_at, step)
        _draft(drawer, round_, pairings)
        _publish(drawer, round_, by, step)
        last = round_


def _later(division: Division, moment: datetime, step: timedelta) -> datetime:
    """The same time on the league's clocks, across a clock change too."""
    return moment.astimezone(ZoneInfo(division.season.league.time_zone)) + step


def _announce(drawer: Drawer, round_: Round, fixtures: Sequence[Fixture]) -> None:
    def message(readers: Sequence[int | None], what: object, url: str) -> Message:
        key, league = f"round:{round_.uuid}:drawn", drawer.division.season.league
        title, body = f"{round_}: {what}", f"{drawer.division}. {round_.terms_in_words}."
        return Message(readers, Kind.LEAGUE, key, title, body, url, league, round_.ends_at)

    messages = [message(f.readers, f, f.get_absolute_url()) for f in fixtures if not f.is_void]
    if drawer.is_ladder and not fixtures:
        everyone = [drawer.entries[key].player.user_id for key in drawer.playing]
        messages = [message(everyone, "open for challenges", drawer.division.get_absolute_url())]
    notify_each(messages)
