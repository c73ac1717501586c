"""A battle's life: made, handed to the computer, finished or abandoned, and opened."""

import secrets
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone
from msgspec import structs

from accounts.models import User
from battles import hooks
from battles.log import position_of
from battles.models import Battle, Mode, Proposal, Seat, Status, as_json
from battles.selectors import computer_seats, job_prefix, jobs_of
from battles.telling import battle_tell, key_of, nudge_ask
from core.errors import RefusedError
from jobs.models import UNFINISHED, Job, State
from jobs.services import job_cancel, job_enqueue, job_retry
from notices.models import Kind
from notices.services import notices_lapse
from rules.engine import battle as engine
from rules.engine.decisions import Decision
from rules.engine.dice import seed_hash
from rules.engine.report import Report, report_faults
from rules.engine.setup import Setup, SetupError, TableKind
from rules.registry import UnknownRulesetError, ruleset_named

FIGHT_JOB = "battle.fight"
STAFF_JOB = "battle.staff"
COMPUTER_JOB = "battle.computer"

NO_REAL_TABLE = (
    "The computer cannot see a real table. Play it out with the book, and type in the report."
)

_CHANGING = [
    "mode",
    "status",
    "keeps_secrets",
    "sequence",
    "turn",
    "typed_dice",
    "begun",
    "era",
    "awaited",
    "seen",
    "news",
    "standing_orders",
    "report_json",
    "winner",
    "digest",
    "why_abandoned",
    "finished_at",
]


@transaction.atomic
def battle_create(
    setup: Setup,
    *,
    seed: str = "",
    mode: Mode = Mode.AUTOMATIC,
    seats: Mapping[str, Sequence[User]] | None = None,
    computer: Collection[str] = (),
    colours: Mapping[str, int] | None = None,
    title: str = "",
    umpire: User | None = None,
    typed_dice: bool = False,
    keeps_secrets: bool = True,
    scope: str = "",
    timeline: str = "",
) -> Battle:
    """Freeze a set-up as a battle.

    `seats` gives each side's players, and `computer` the sides that the computer plays against
    them. `colours` numbers the sides as their campaign does. With no `mode` the battle
    waits for `battle_choose_way` or `battle_fight`; one with people starts at once.
    """
    seats, colours = seats or {}, colours or {}
    game = _begin(setup, mode)
    if strangers := sorted({*seats, *computer} - game.all_seeing):
        raise RefusedError("no_such_side", f'This battle has no side "{strangers[0]}".', "seats")
    if computer and mode in (Mode.ONLINE, Mode.TABLE_SIDE):
        require_map(setup)
    seed = seed or secrets.token_hex(16)
    battle = Battle(
        title=(title or setup.scenario.title)[:200],
        ruleset=game.ruleset.key,
        mode=mode,
        sides=[
            {"key": side.key, "name": side.name, "colour": colours.get(side.key, number)}
            for number, side in enumerate(setup.sides, 1)
        ],
        turn_limit=setup.scenario.turn_limit,
        setup_json=as_json(setup),
        umpire=umpire,
        seed=seed,
        seed_hash=seed_hash(seed),
        typed_dice=typed_dice,
        keeps_secrets=keeps_secrets,
        timeline=timeline,
        turn=game.turn,
        seen=[0] * 2 ** len(setup.sides),
        news=[0] * 2 ** len(setup.sides),
    )
    battle.scope = scope or f"battle:{battle.uuid}"
    battle.awaited = awaited_sides(battle, game.pending())
    battle.save()
    places: list[tuple[str, User | None]] = [(side, None) for side in computer]
    places += [(side, user) for side, users in seats.items() for user in users]
    Seat.objects.bulk_create(
        Seat(battle=battle, side=side, user=user) for side, user in dict.fromkeys(places)
    )
    if seats:
        battle_tell(battle, seats, kind=Kind.BATTLE, key="call", title="You have a battle to fight")
    jobs_ask_for(battle, game.pending())
    return battle


@transaction.atomic
def battle_choose_way(battle: Battle, mode: Mode, *, typed_dice: bool = False) -> None:
    """Choose how a battle is fought, and with it the kind of table. The caller checks who asks.

    Once play has begun, only the choice of dice can change. Choosing the computer starts it.
    """
    if mode == Mode.AUTOMATIC:
        battle_fight(battle)
        return
    battle_lock(battle)
    require_live(battle)
    typed_dice = typed_dice and mode == Mode.TABLE_SIDE
    if mode != battle.mode:
        _require_not_begun(battle)
        if mode == Mode.TABLE_SIDE and computer_seats(battle):
            raise RefusedError("needs_a_map", NO_REAL_TABLE, status=409)
        table = TableKind.DECLARED if mode == Mode.TABLE_SIDE else TableKind.MAPPED
        battle.mode, battle.typed_dice = mode, typed_dice
        _start_afresh(battle, structs.replace(battle.setup, table=table))
    elif typed_dice != battle.typed_dice:
        battle.typed_dice = typed_dice
        battle.save(update_fields=["typed_dice"])
        battle.pending_commands.all().delete()
        battle_touch(battle)


@transaction.atomic
def battle_refit(battle: Battle, setup: Setup) -> None:
    """Replace the set-up of a battle that has not begun. It keeps its sides and kind of table."""
    battle_lock(battle)
    require_live(battle)
    setup = structs.replace(setup, table=battle.setup.table)
    if setup == battle.setup:
        return
    _require_not_begun(battle)
    sides = {side.key: side.name for side in setup.sides}
    if setup.ruleset != battle.setup.ruleset or sides != battle.side_names:
        raise RefusedError("bad_setup", "A battle keeps its rules and its sides.")
    _start_afresh(battle, setup)


@transaction.atomic
def battle_mark_begun(battle: Battle) -> None:
    """Fix the way and the set-up, for play that leaves no log, as when a report is handed in."""
    battle_lock(battle)
    battle.begun = True
    battle.save(update_fields=["begun"])


@transaction.atomic
def battle_touch(battle: Battle, sides: Collection[str] | None = None) -> None:
    """Move the cursors of these sides, or of everyone, so that their live pages are redrawn."""
    battle_lock(battle)
    battle.news = [
        count + (sides is None or not viewer.isdisjoint(sides))
        for count, viewer in zip(battle.news, battle.viewers, strict=True)
    ]
    battle.save(update_fields=["news"])


@transaction.atomic
def battle_fight(battle: Battle) -> Job:
    """Hand every side to the computer, from where the battle stands. Asking twice is harmless."""
    battle_lock(battle)
    is_fighting = battle.status == Status.UNDER_WAY and battle.begun
    is_fought = battle.status == Status.FINISHED and battle.digest
    if not (battle.mode == Mode.AUTOMATIC and (is_fighting or is_fought)):
        require_live(battle)
        require_playable(battle)
        battle.mode = Mode.AUTOMATIC
        if not battle.begun and battle.setup.table is not TableKind.MAPPED:
            battle.typed_dice = False
            _start_afresh(battle, structs.replace(battle.setup, table=TableKind.MAPPED))
        require_map(battle.setup)
        battle.status, battle.begun, battle.awaited = Status.UNDER_WAY, True, []
        battle.save(update_fields=["mode", "status", "begun", "awaited"])
        drop_what_waits(battle)
        battle_touch(battle)
    return _enqueue(battle, FIGHT_JOB, "fight", f"Fight {battle.title}")


@transaction.atomic
def battle_seat_computer(battle: Battle, side: str) -> None:
    """Give one side to the computer on nobody's word, as when a campaign's deadline passes."""
    battle_lock(battle)
    require_live(battle)
    require_map(battle.setup)
    if battle.seats.get_or_create(side=side, user=None)[1]:
        battle.era += 1
        battle.save(update_fields=["era"])
        battle_touch(battle)
        jobs_ask_for(battle, position_of(battle).game.pending())


@transaction.atomic
def battle_unseat_computer(battle: Battle, side: str) -> None:
    """Give a side back to its players on nobody's word, as when one joins its faction."""
    battle_lock(battle)
    if battle.is_live and battle.seats.filter(side=side, user=None).delete()[0]:
        battle.era += 1
        battle.save(update_fields=["era"])
        battle_touch(battle)
        if battle.is_played:
            jobs_ask_for(battle, position_of(battle).game.pending())


@transaction.atomic
def battle_retry(battle: Battle) -> None:
    """Give the battle's failed jobs a fresh start."""
    for job in jobs_of(battle).filter(state=State.FAILED):
        job_retry(job)


@transaction.atomic
def battle_finish(battle: Battle, report: Report, *, digest: str = "") -> None:
    """Check and store the report, and tell the listeners. If one fails, nothing has happened."""
    battle_lock(battle)
    require_live(battle)
    if faults := report_faults(battle.setup, report):
        raise RefusedError("faulty_report", " ".join(faults))
    battle.status, battle.finished_at = Status.FINISHED, timezone.now()
    battle.awaited = []
    battle.report_json, battle.winner, battle.digest = as_json(report), report.winner or "", digest
    battle.save(update_fields=_CHANGING)
    drop_what_waits(battle)
    notices_lapse(key_of(battle))
    for listener in hooks.listeners:
        listener(battle, report)


@transaction.atomic
def battle_abandon(battle: Battle, reason: str) -> None:
    """Strike a battle from the record, even a finished one. Its log and report stay readable."""
    # Jobs first: a worker locks its job and then the battle, and the other order would deadlock.
    # One that is asked for meanwhile finds the battle abandoned.
    for job in jobs_of(battle).filter(state__in=[*UNFINISHED, State.FAILED]):
        job_cancel(job, reason)
    battle_lock(battle)
    if battle.status == Status.ABANDONED:
        return
    battle.status, battle.why_abandoned, battle.awaited = Status.ABANDONED, reason, []
    battle.save(update_fields=["status", "why_abandoned", "awaited"])
    drop_what_waits(battle)
    notices_lapse(key_of(battle))


def battle_open(battle: Battle) -> None:
    """Publish the seed and the all-seeing view, as soon as the battle is over."""
    battle.keeps_secrets = False
    battle.save(update_fields=["keeps_secrets"])


def battle_lock(battle: Battle) -> None:
    """Hold the battle until this transaction ends, and bring `battle` up to date."""
    era = battle.era
    battle.refresh_from_db(fields=_CHANGING, from_queryset=Battle.objects.select_for_update())
    if battle.era != era:
        battle.refresh_from_db(fields=["setup_json", "turn_limit"])


def drop_what_waits(battle: Battle) -> None:
    battle.pending_commands.all().delete()
    battle.proposals.filter(state=Proposal.State.OPEN).update(state=Proposal.State.LAPSED)


def awaited_sides(battle: Battle, pending: Sequence[Decision]) -> list[str]:
    return sorted({due.side for due in pending if not due.staff}) if battle.is_played else []


def jobs_ask_for(battle: Battle, pending: Sequence[Decision]) -> None:
    """In a battle with people, give each off-table request and each computer move its job."""
    if not battle.is_played:
        return
    nudge_ask(battle)
    computer = computer_seats(battle)
    for due in pending:
        name = f"{battle.era}:{due.key}"
        # A job's title may be shown to either side, so it does not say what is being decided.
        if due.staff:
            title = f"Off-table request in {battle.title}"
            _enqueue(battle, STAFF_JOB, name, title, decision=due.key, era=battle.era)
        elif due.side in computer:
            _enqueue(battle, COMPUTER_JOB, name, f"The computer's move in {battle.title}")


def _enqueue(battle: Battle, kind: str, name: str, title: str, **payload: Any) -> Job:
    return job_enqueue(
        kind,
        key=job_prefix(battle) + name,
        payload={"battle": str(battle.uuid), **payload},
        scope=battle.scope,
        timeline=battle.timeline,
        title=title,
    )


def _start_afresh(battle: Battle, setup: Setup) -> None:
    """All that is lost is what the staff and the computer did to get ready."""
    game = _begin(setup, battle.mode)
    battle.log.all().delete()
    battle.snapshots.all().delete()
    drop_what_waits(battle)
    battle.setup_json, battle.turn_limit = as_json(setup), setup.scenario.turn_limit
    battle.status, battle.sequence, battle.turn = Status.READY, 0, game.turn
    battle.awaited, battle.seen = awaited_sides(battle, game.pending()), [0] * len(battle.seen)
    battle.era += 1
    battle.save(update_fields=[*_CHANGING, "setup_json", "turn_limit"])
    battle_touch(battle)
    jobs_ask_for(battle, game.pending())


def require_playable(battle: Battle) -> None:
    """Some battles can be fought only on paper, such as those with three sides."""
    if battle.mode == Mode.REPORT_ONLY:
        _begin(battle.setup, Mode.ONLINE)


def _begin(setup: Setup, mode: str) -> engine.Battle:
    try:
        return engine.Battle(ruleset_named(setup.ruleset), setup, on_paper=mode == Mode.REPORT_ONLY)
    except (SetupError, UnknownRulesetError) as error:
        raise RefusedError("bad_setup", str(error)) from None


def _require_not_begun(battle: Battle) -> None:
    if battle.begun:
        message = "Play has begun, so the way and the table can no longer be changed."
        raise RefusedError("already_begun", message, status=409)


def require_live(battle: Battle) -> None:
    if not battle.is_live:
        code, state = f"battle_{battle.status}", battle.get_status_display().lower()
        raise RefusedError(code, f"{battle.title} is already {state}.", status=409)


def require_map(setup: Setup) -> None:
    if setup.table is not TableKind.MAPPED:
        raise RefusedError("needs_a_map", NO_REAL_TABLE, status=409)
