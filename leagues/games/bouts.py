"""A fixture's battle, from its opening to its result (LG-3).

The league is locked before the battle. So a battle's end only asks for a job, which counts it.
"""

from dataclasses import dataclass
from functools import cached_property

from django.core.exceptions import PermissionDenied
from django.db import transaction

from accounts.models import User
from battles.models import Battle, Mode, Status
from battles.referee.ways import WAYS, Way, way_choose
from battles.services import battle_abandon, battle_create
from core.errors import RefusedError
from jobs.lease import Run, StaleError
from jobs.services import job_enqueue
from leagues.access import Visit, visit_of
from leagues.games import escalation
from leagues.games.honours import citations_write
from leagues.games.lineup import setup_for
from leagues.games.models import SCOPE, Bout, BoutState
from leagues.games.scores import lines_of, report_as_ruled
from leagues.games.veterans import RULES
from leagues.locks import season_lock
from leagues.models import Fixture, Season, Seat, Source
from leagues.record import note
from leagues.recording import result_record
from leagues.selectors import fixtures_in_full
from notices.models import Kind
from notices.services import notify
from rules.engine.report import Report

COUNT_JOB = "leagues.count_battle"
LONGEST_REASON = 300


@dataclass
class Opening:
    """Whether one visitor can open a battle for a fixture from `fixtures_in_full`, and how."""

    fixture: Fixture
    visit: Visit

    @cached_property
    def seats(self) -> list[Seat]:
        return list(self.fixture.seats.all())

    @cached_property
    def bouts(self) -> list[Bout]:
        large = ("battle__setup_json", "battle__report_json")
        return list(self.fixture.bouts.select_related("battle").defer(*large))

    @property
    def bout(self) -> Bout | None:
        return next((each for each in self.bouts if each.state != BoutState.SET_ASIDE), None)

    @property
    def set_aside(self) -> list[Bout]:
        return [each for each in self.bouts if each.state == BoutState.SET_ASIDE]

    @property
    def own_seat(self) -> Seat | None:
        return next((s for s in self.seats if s.entry.player_id == self.visit.player_id), None)

    @property
    def plays(self) -> bool:
        return self.own_seat is not None

    @property
    def umpires(self) -> bool:
        return self.visit.is_secretary and not self.plays

    @property
    def without_account(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.entry.player.user_id is None]

    @property
    def obstacle(self) -> str:
        """Why nobody can open one now."""
        fixture = self.fixture
        if fixture.division.season.is_closed:
            return "The season is closed."
        if len(self.seats) != 2 or fixture.key:
            return "Only a game that two players have yet to play can open a battle."
        if fixture.is_settled:
            return "This fixture is already settled."
        if fixture.result:
            return "A score has been reported. Confirm, dispute or withdraw that first."
        if fixture.round and not fixture.round.has_started:
            return f"{fixture.round} has not started yet."
        return ""

    @cached_property
    def ways(self) -> list[Way]:
        """A player with no account gives no orders, and the secretary must answer for them."""
        if self.obstacle or not (self.plays or self.umpires):
            return []
        if not self.without_account:
            return list(WAYS.values())
        players = [seat.entry.player.user_id for seat in self.seats if seat.entry.player.user_id]
        if not self.visit.league.secretaries.exclude(user__in=players).exists():
            return []
        return [way for way in WAYS.values() if way.mode in (Mode.REPORT_ONLY, Mode.AUTOMATIC)]


@transaction.atomic
def bout_open(fixture: Fixture, *, by: User, way: Way, seed: str = "") -> Bout:
    """Asking again gives the same battle. From a player, the computer's way is only a proposal."""
    opening = _locked(fixture, by)
    fixture = opening.fixture
    if not (opening.plays or opening.umpires):
        raise PermissionDenied("Only its players or a secretary may open this fixture's battle.")
    if opening.bout:
        return opening.bout
    _require_way(opening, way)
    setup, season = setup_for(fixture), fixture.division.season
    users = [seat.entry.player.user for seat in opening.seats]
    battle = battle_create(
        setup,
        seed=seed,
        seats={side.key: [user] for side, user in zip(setup.sides, users, strict=True) if user},
        title=f"{setup.scenario.title}: {fixture}",
        keeps_secrets=False,
        scope=f"{SCOPE}{season.league.uuid}",
    )
    bout = Bout.objects.create(fixture=fixture, battle=battle)
    way_choose(battle, way, user=by)
    note(fixture, by, f"Opened a battle for {fixture}.")
    _announce(opening, bout, by)
    return bout


@transaction.atomic
def bout_call_off(fixture: Fixture, *, by: User, reason: str) -> None:
    """No player may, or one who was losing would. The fixture can then be played afresh."""
    opening = _locked(fixture, by)
    if not opening.umpires:
        raise PermissionDenied("Only a secretary who is not playing in it may call a battle off.")
    if not 0 < len(reason := reason.strip()) <= LONGEST_REASON or "\0" in reason:
        message = f"Give the players a reason, in {LONGEST_REASON} characters at most."
        raise RefusedError("no_reason", message, "reason")
    if (bout := opening.bout) is None:
        return
    if bout.state == BoutState.COUNTED:
        message = "That battle is over. Correct or void the fixture's result instead."
        raise RefusedError("battle_finished", message, status=409)
    _set_aside(bout, f"The secretary called it off: {reason}", by)


def battle_finished(battle: Battle, report: Report) -> None:
    if battle.scope.startswith(SCOPE):
        job_enqueue(
            COUNT_JOB,
            key=f"{COUNT_JOB}:{battle.uuid}",
            payload={"battle": str(battle.uuid)},
            scope=battle.scope,
            title=f"Enter the result of {battle.title}",
        )


def count_find(run: Run) -> Bout:
    if bout := Bout.objects.filter(battle__uuid=run.payload["battle"]).first():
        return bout
    raise StaleError("Its fixture has been deleted.")


def count_commit(run: Run, bout: Bout) -> None:
    if not bout_count(bout):
        raise StaleError("The battle has already been counted or set aside.")


@transaction.atomic
def bout_count(bout: Bout) -> bool:
    """Make a finished battle its fixture's result, in place of any score that is unconfirmed.

    If the league will not take it, as with a drawn knockout game, the fixture says why.
    """
    try:
        with transaction.atomic():
            return _count(bout)
    except RefusedError as refusal:
        why = f"It could not be counted. {refusal.message}"
        waiting = Bout.objects.filter(pk=bout.pk, state=BoutState.OPEN)
        return bool(waiting.update(state=BoutState.SET_ASIDE, why_set_aside=why))


def result_changed(fixture: Fixture, **_: object) -> None:
    """A score that is confirmed ends any open battle. A correction reaches the forces."""
    bout = fixture.bouts.exclude(state=BoutState.SET_ASIDE).select_related("battle").first()
    if bout is None:
        return
    fixture = fixtures_in_full().get(pk=fixture.pk)
    if bout.state == BoutState.OPEN:
        if fixture.is_settled:
            _set_aside(bout, "The fixture was settled without it.")
        return
    if report := report_as_ruled(bout, fixture.result):
        setup, seats = bout.battle.setup, fixture.seats.all()
        owners = {u.key: seat.entry for seat in seats for u in setup.sides[seat.position].units}
        citations_write(fixture, setup, report, owners, RULES)
    elif fixture.result is None:
        bout.state, bout.why_set_aside = BoutState.SET_ASIDE, "Its result was taken back."
        bout.save()
        fixture.citations.all().delete()
    else:
        fixture.citations.all().delete()
    escalation.forces_rework(bout)


def season_closing(season: Season, **_: object) -> None:
    """A battle that has ended counts, even if the job that enters it has not run."""
    waiting = Bout.objects.filter(fixture__division__season=season, state=BoutState.OPEN)
    for bout in waiting.filter(battle__status=Status.FINISHED).order_by("battle__finished_at"):
        bout_count(bout)


def bout_deleted(instance: Bout, **_: object) -> None:
    if instance.battle.is_live:
        battle_abandon(instance.battle, "Its fixture has been deleted.")


def _count(bout: Bout) -> bool:
    season_lock(bout.fixture.division.season)
    bout = Bout.objects.select_related("battle").get(pk=bout.pk)
    battle = bout.battle
    if bout.state != BoutState.OPEN or battle.status != Status.FINISHED or battle.report is None:
        return False
    fixture = fixtures_in_full().get(pk=bout.fixture_id)
    bout.state = BoutState.COUNTED
    bout.save(update_fields=["state"])
    escalation.forces_commit(bout, fixture)
    result_record(
        fixture,
        lines=lines_of(battle.setup, battle.report),
        source=Source.BATTLE,
        source_key=f"battle:{battle.uuid}",
        played_at=battle.finished_at,
    )
    return True


def _locked(fixture: Fixture, by: User) -> Opening:
    season = fixture.division.season
    season_lock(season)
    return Opening(fixtures_in_full().get(pk=fixture.pk), visit_of(by, season.league))


def _require_way(opening: Opening, way: Way) -> None:
    if opening.obstacle:
        raise RefusedError("cannot_open", opening.obstacle, status=409)
    if way not in opening.ways:
        who = " and ".join(map(str, opening.without_account))
        instead = "Play it on paper, or report" if opening.ways else "Report"
        message = f"Without an account, {who} cannot play that way. {instead} the score."
        raise RefusedError("no_account", message, "way", status=409)
    if opening.fixture.division.escalates:
        for seat in opening.seats:
            escalation.require_not_fighting(seat.entry)


def _set_aside(bout: Bout, why: str, by: User | None = None) -> None:
    bout.state, bout.why_set_aside = BoutState.SET_ASIDE, why
    bout.save()
    battle_abandon(bout.battle, why)
    note(bout.fixture, by, f"The battle for {bout.fixture} was abandoned. {why}")
    notify(
        [seat.entry.player.user_id for seat in bout.fixture.seats.all()],
        kind=Kind.LEAGUE,
        key=f"bout:{bout.uuid}:set-aside",
        title=f"{bout} has been abandoned",
        body=why,
        url=bout.fixture.get_absolute_url(),
        about=bout.fixture.division.season.league,
    )


def _announce(opening: Opening, bout: Bout, by: User) -> None:
    users, body = [seat.entry.player.user_id for seat in opening.seats], ""
    if opening.without_account:
        users += opening.visit.league.secretaries.values_list("user", flat=True)
        body = "A secretary must answer for the player who has no account."
    notify(
        [pk for pk in users if pk != by.pk],
        kind=Kind.LEAGUE,
        key=f"bout:{bout.uuid}:opened",
        title=f"{by} has opened a battle for {opening.fixture}",
        body=body,
        url=bout.battle.get_absolute_url(),
        about=opening.visit.league,
    )
