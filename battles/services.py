"""A battle's life: made, handed to the computer, finished or abandoned, and opened."""

import secrets
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from battles import hooks
from battles.models import Battle, Mode, Seat, Status, as_json
from battles.selectors import computer_sides, job_prefix, jobs_of
from core.errors import RefusedError
from jobs.models import UNFINISHED, Job, State
from jobs.services import job_cancel, job_enqueue, job_retry
from rules.engine import battle as engine
from rules.engine.decisions import Decision
from rules.engine.dice import seed_hash
from rules.engine.report import Report, report_faults
from rules.engine.setup import Setup, SetupError, TableKind
from rules.registry import UnknownRulesetError, ruleset_named

FIGHT_JOB = "battle.fight"
STAFF_JOB = "battle.staff"
COMPUTER_JOB = "battle.computer"

_CHANGING = [
    "mode",
    "status",
    "keeps_secrets",
    "sequence",
    "turn",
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
    them. `colours` numbers the sides as their campaign does. An automatic battle waits for
    `battle_fight`; one with people starts at once.
    """
    seats, colours = seats or {}, colours or {}
    game = _begin(setup)
    if strangers := sorted({*seats, *computer} - game.all_seeing):
        raise RefusedError("no_such_side", f'This battle has no side "{strangers[0]}".', "seats")
    if computer or mode == Mode.AUTOMATIC:
        _require_map(setup)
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
    )
    battle.scope = scope or f"battle:{battle.uuid}"
    battle.save()
    places: list[tuple[str, User | None]] = [(side, None) for side in computer]
    places += [(side, user) for side, users in seats.items() for user in users]
    Seat.objects.bulk_create(
        Seat(battle=battle, side=side, user=user) for side, user in dict.fromkeys(places)
    )
    jobs_ask_for(battle, game.pending())
    return battle


@transaction.atomic
def battle_fight(battle: Battle) -> Job:
    """Hand every side to the computer, from where the battle stands. Asking twice is harmless."""
    battle_lock(battle)
    already = battle.mode == Mode.AUTOMATIC and battle.status == Status.FINISHED and battle.digest
    if not already:
        _require_live(battle)
        _require_map(battle.setup)
        battle.mode, battle.status = Mode.AUTOMATIC, Status.UNDER_WAY
        battle.save(update_fields=["mode", "status"])
        battle.pending_commands.all().delete()
    return _enqueue(battle, FIGHT_JOB, "fight", f"Fight {battle.title}")


@transaction.atomic
def battle_retry(battle: Battle) -> None:
    """Give the battle's failed jobs a fresh start."""
    for job in jobs_of(battle).filter(state=State.FAILED):
        job_retry(job)


@transaction.atomic
def battle_finish(battle: Battle, report: Report, *, digest: str = "") -> None:
    """Check and store the report, and tell the listeners. If one fails, nothing has happened."""
    battle_lock(battle)
    _require_live(battle)
    if faults := report_faults(battle.setup, report):
        raise RefusedError("faulty_report", " ".join(faults))
    battle.status, battle.finished_at = Status.FINISHED, timezone.now()
    battle.report_json, battle.winner, battle.digest = as_json(report), report.winner or "", digest
    battle.save(update_fields=_CHANGING)
    battle.pending_commands.all().delete()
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
    battle.status, battle.why_abandoned = Status.ABANDONED, reason
    battle.save(update_fields=["status", "why_abandoned"])
    battle.pending_commands.all().delete()


def battle_open(battle: Battle) -> None:
    """Publish the seed and the all-seeing view, as soon as the battle is over."""
    battle.keeps_secrets = False
    battle.save(update_fields=["keeps_secrets"])


def battle_lock(battle: Battle) -> None:
    """Hold the battle until this transaction ends, and bring `battle` up to date."""
    battle.refresh_from_db(fields=_CHANGING, from_queryset=Battle.objects.select_for_update())


def jobs_ask_for(battle: Battle, pending: Sequence[Decision]) -> None:
    """In a battle with people, give each off-table request and each computer move its job."""
    if battle.mode not in (Mode.ONLINE, Mode.TABLE_SIDE):
        return
    computer = computer_sides(battle)
    for due in pending:
        # A job's title may be shown to either side, so it does not say what is being decided.
        if due.staff:
            title = f"Off-table request in {battle.title}"
            _enqueue(battle, STAFF_JOB, due.key, title, decision=due.key)
        elif due.side in computer:
            _enqueue(battle, COMPUTER_JOB, due.key, f"The computer's move in {battle.title}")


def _enqueue(battle: Battle, kind: str, name: str, title: str, **payload: Any) -> Job:
    return job_enqueue(
        kind,
        key=job_prefix(battle) + name,
        payload={"battle": str(battle.uuid), **payload},
        scope=battle.scope,
        timeline=battle.timeline,
        title=title,
    )


def _begin(setup: Setup) -> engine.Battle:
    try:
        return engine.Battle(ruleset_named(setup.ruleset), setup)
    except (SetupError, UnknownRulesetError) as error:
        raise RefusedError("bad_setup", str(error)) from None


def _require_live(battle: Battle) -> None:
    if not battle.is_live:
        code, state = f"battle_{battle.status}", battle.get_status_display().lower()
        raise RefusedError(code, f"{battle.title} is already {state}.", status=409)


def _require_map(setup: Setup) -> None:
    if setup.table is not TableKind.MAPPED:
        message = "The computer cannot see a real table. It fights only on a mapped one."
        raise RefusedError("needs_a_map", message, status=409)
