"""A campaign's battles as a division's results (LG-3). Callers hold the campaign's lock.

Nothing is added to or taken from the table: each turn's battles are compared with what the
league was last told, so amendments, rollbacks and repeats all come out the same way.
Only what every member of the campaign may know is passed on.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from battles.models import Mode, as_json
from battles.models import Seat as BattleSeat
from campaign.desk.difference import Consequence, Difference
from campaign.desk.models import Change
from campaign.desk.record import changes_among
from campaign.desk.versions import report_in_force
from campaign.war.models import Campaign, Engagement, Membership, Participant, Turn
from core.errors import RefusedError
from leagues.games.honours import citations_write
from leagues.games.models import Pact, Posting
from leagues.games.scores import objectives_held
from leagues.locks import league_lock
from leagues.models import Division, Entry, Line, Season, Source
from leagues.recording import Part, game_record, game_withdraw
from leagues.selectors import Sheet
from rules.campaign.ladder import Outcome
from rules.engine.report import Report
from rules.league.games import How

CLOSED = "That season is closed, so its table and ratings stay as they are."


@dataclass(frozen=True)
class Verdict:
    """One battle, as the league should have it."""

    report: Report
    how: How
    parts: list[Part]
    factions: list[str]

    @property
    def digest(self) -> str:
        seats = [(part.entry.key, part.line, part.side) for part in self.parts]
        return sha256(as_json([self.how, seats, self.report]).encode()).hexdigest()


def pacts_in_force(campaign: Campaign) -> QuerySet[Pact]:
    agreed = campaign.pacts.filter(umpire__isnull=False, secretary__isnull=False)
    return agreed.select_related("campaign", "division__season__league")


def results_changed(campaign: Campaign, turn: Turn | None) -> None:
    for pact in pacts_in_force(campaign):
        pact_post(pact, turn)


def report_amended(engagement: Engagement, report: Report | None) -> None:
    results_changed(engagement.turn.campaign, engagement.turn)


def pact_post(pact: Pact, turn: Turn | None = None) -> None:
    """Bring the division up to date with one turn, or with all. A closed season is left alone."""
    if _is_open(pact.division.season):
        Poster(pact).post(turn)


def pact_unpost(pact: Pact, reason: str) -> None:
    for posting in pact.postings.exclude(digest="").select_related("engagement"):
        _withdraw(pact, posting, reason)


def amendment_preview(difference: Difference) -> Iterator[Consequence]:
    """It is really posted to each league, and then taken back, so the preview cannot be wrong."""
    engagement = difference.engagement
    for pact in pacts_in_force(engagement.turn.campaign):
        if not _is_open(pact.division.season):
            yield Consequence(pact.where, [], CLOSED)
            continue
        before = _places(pact.division)
        with transaction.atomic():
            Poster(pact, difference).post(engagement.turn)
            after = _places(pact.division)
            transaction.set_rollback(True)
        changes = list(_changes(before, after))
        yield Consequence(pact.where, changes, "" if changes else "The table does not change.")


class Poster:
    def __init__(self, pact: Pact, unsaved: Difference | None = None) -> None:
        self.pact, self.unsaved = pact, unsaved
        entries = pact.division.entries.filter(player__user__isnull=False).select_related("player")
        by_user = {entry.player.user_id: entry for entry in entries.filter(dropped_at=None)}
        members = Membership.objects.filter(campaign=pact.campaign_id, user__in=by_user)
        self.players: dict[str, list[Entry]] = defaultdict(list)
        for faction, user in members.exclude(faction=None).values_list("faction__key", "user"):
            self.players[faction].append(by_user[user])

    def post(self, turn: Turn | None) -> None:
        """Within a turn, battles count in the order they were made, whoever reports first."""
        postings = self.pact.postings.select_related("engagement")
        postings = postings.prefetch_related("fixture__seats__entry__player")
        posted = {
            posting.engagement_id: posting
            for posting in (postings.filter(engagement__turn=turn) if turn else postings)
        }
        played: dict[int, set[int]] = defaultdict(set)
        for engagement in self._engagements(turn):
            posting = posted.get(engagement.pk)
            verdict = self._verdict(engagement, posting)
            players = {part.entry.pk for part in verdict.parts} if verdict else set()
            if verdict and (self.pact.counts_all or players.isdisjoint(played[engagement.turn_id])):
                played[engagement.turn_id] |= players
                self._record(engagement, verdict, posting)
            elif posting and posting.digest:
                _withdraw(self.pact, posting, _why_not(engagement, verdict))

    def _engagements(self, turn: Turn | None) -> QuerySet[Engagement]:
        found = Engagement.objects.filter(
            turn__campaign=self.pact.campaign_id,
            turn__number__gte=self.pact.first_turn,
            applied_at__isnull=False,
        )
        computer = BattleSeat.objects.filter(battle=OuterRef("battle"), user=None)
        return (
            (found.filter(turn=turn) if turn else found)
            .annotate(had_computer=Exists(computer))
            .select_related("battle", "turn")
            .defer("turn__checkpoint")
            .prefetch_related("participants__faction")
        )

    def _verdict(self, engagement: Engagement, posting: Posting | None) -> Verdict | None:
        if engagement.turn.abandoned:
            return None
        participants: Sequence[Participant] = list(engagement.participants.all())
        if self.unsaved and self.unsaved.engagement == engagement:
            report, participants = self.unsaved.new, self.unsaved.parts
        else:
            report = report_in_force(engagement)
        if report is None:
            return None
        is_unfought = any(each.forfeited for each in participants) and not report.conceded
        by_computer = engagement.battle.mode == Mode.AUTOMATIC or vars(engagement)["had_computer"]
        if (is_unfought or by_computer) and not self.pact.counts_computer:
            return None
        fought = {each.faction.key: each for each in participants if not each.supporting}
        seats = self._seats(list(fought), posting)
        parts = [_part(entry, fought[faction], report) for faction, entry in seats]
        if len({fought[faction].side for faction, _ in seats}) < 2:
            return None
        how = How.FORFEIT if is_unfought else How.PLAYED
        return Verdict(report, how, parts, [faction for faction, _ in seats])

    def _seats(self, factions: list[str], posting: Posting | None) -> list[tuple[str, Entry]]:
        """Whoever has taken a faction over since does not inherit its results."""
        if posting:
            entries = (seat.entry for seat in posting.fixture.seats.all())
            return list(zip(posting.factions, entries, strict=True))
        return [(faction, entry) for faction in factions for entry in self.players[faction]]

    def _record(self, engagement: Engagement, verdict: Verdict, posting: Posting | None) -> None:
        """A secretary's own ruling on it stands until the battle changes again."""
        if posting and posting.digest == verdict.digest:
            return
        try:
            with transaction.atomic():
                fixture = game_record(
                    self.pact.division,
                    key=_key(engagement),
                    parts=verdict.parts,
                    source=Source.CAMPAIGN,
                    how=verdict.how,
                    played_at=engagement.battle.finished_at,
                    reason=f"From turn {engagement.turn.number} of {self.pact.campaign}.",
                )
        except RefusedError:
            return  # The league's rules never hold up a war.
        fields = {"fixture": fixture, "factions": verdict.factions, "digest": verdict.digest}
        self.pact.postings.update_or_create(engagement=engagement, defaults=fields)
        setup, leaders = engagement.battle.setup, dict[str, Entry]()
        for faction, part in zip(verdict.factions, verdict.parts, strict=True):
            leaders.setdefault(faction, part.entry)
        owners = {u.key: e for u in setup.units if (e := leaders.get(u.key.partition(".")[0]))}
        rules, source = engagement.turn.rules, self.pact.campaign.name
        citations_write(fixture, setup, verdict.report, owners, rules, source)


def _part(entry: Entry, participant: Participant, report: Report) -> Part:
    """Allies share an outcome, so one that left early is seated as a side of its own."""
    has_left = participant.faction.key in report.left_early
    line = Line(
        Outcome(participant.outcome),
        0 if has_left else objectives_held(report, participant.side),
        participant.points_destroyed,
        participant.points_lost,
    )
    return Part(entry, line, f"left/{participant.faction.number}" if has_left else participant.side)


def _withdraw(pact: Pact, posting: Posting, reason: str) -> None:
    game_withdraw(pact.division, key=_key(posting.engagement), reason=reason)
    posting.digest = ""
    posting.save(update_fields=["digest"])


def _why_not(engagement: Engagement, verdict: Verdict | None) -> str:
    if verdict:
        return "An earlier battle of that turn counts instead."
    if engagement.turn.abandoned:
        return "The umpire rolled the campaign back."
    return "The umpire voided the battle."


def _key(engagement: Engagement) -> str:
    return f"campaign:{engagement.uuid}"


def _is_open(season: Season) -> bool:
    """It takes the league's lock."""
    league_lock(season.league_id)
    return Season.objects.filter(pk=season.pk, closed_at=None).exists()


def _places(division: Division) -> dict[str, tuple[int, int]]:
    sheet = Sheet(division)
    points = {row.player: row.points for row in sheet.table}
    return {str(sheet.entries[k]): (place, points.get(k, 0)) for k, place in sheet.places.items()}


def _changes(
    before: dict[str, tuple[int, int]], after: dict[str, tuple[int, int]]
) -> Iterator[Change]:
    for name, (place, points) in after.items():
        old_place, old_points = before[name]
        yield from changes_among(
            (f"{name}, league points", old_points, points), (f"{name}, place", old_place, place)
        )
