"""Carrying out a turn's orders, in one transaction, and previewing that (CA-1, CA-2, CA-8)."""

from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from campaign.history.models import Bulletin, Heading, Roll
from campaign.logistics import phases
from campaign.theatre.boards import board_of
from campaign.theatre.fighting import clashes_begin, upkeep_ask_if_done
from campaign.theatre.knowledge import KnownWar, war_unfogged
from campaign.theatre.models import Conduct
from campaign.theatre.orders import orders_in_force
from campaign.theatre.proceedings import Proceedings
from campaign.theatre.steps import Stage, opening_steps_run, steps_run
from campaign.theatre.work import phase_enter, turn_lock
from campaign.war.models import Phase, Turn
from campaign.war.schedules import schedule_of
from campaign.war.turns import current_turn
from core.errors import RefusedError
from rules.campaign.theatre.movement import March, Upshot, marches
from rules.campaign.theatre.orders import HOLD, Order, OrderKind, fault_in, order_in_words

_STORIES = {
    Upshot.ARRIVED: "moved from {start} to {here}.",
    Upshot.STOPPED: "ran into the enemy in {here}, on its way to {goal}.",
    Upshot.MET: "met a stronger enemy head-on, and got no further than {here}.",
    Upshot.WITHDREW: "withdrew from {start} to {here} before the enemy came.",
    Upshot.TOO_SLOW: "was too slow to withdraw from {here}, and must fight without digging in.",
    Upshot.CUT_OFF: "found the way to {goal} barred, and must fight without digging in.",
}


@dataclass(frozen=True)
class Preview:
    """What publishing would do. It holds every secret, and its battles do not exist yet."""

    war: KnownWar
    bulletins: list[Bulletin]
    rolls: list[Roll]


@transaction.atomic
def turn_preview(turn: Turn, *, by: User) -> Preview:
    """It locks the orders, and everyone is told if the umpire also plays (CA-33)."""
    turn = turn_lock(turn)
    if turn.is_resolved:
        raise RefusedError("already_resolved", "This turn has already been published.", status=409)
    plays = turn.campaign.memberships.filter(user=by).exclude(faction=None).exists()
    if turn.phase == Phase.ORDERS or (plays and not _has_looked(turn, by)):
        who = f"{by}, who also plays," if plays else "The umpire"
        text = f"{who} has previewed the turn and seen every order. Orders are closed."
        Bulletin.objects.create(turn=turn, heading=Heading.UMPIRE, text=text, urgent=plays)
    turn.revealed = True
    turn.save(update_fields=["revealed"])
    if turn.phase == Phase.ORDERS:
        phase_enter(turn, Phase.CLOSED)
    with transaction.atomic():
        preview = _rehearse(current_turn(turn.campaign))
        transaction.set_rollback(True)
    return preview


def turn_resolve(turn: Turn) -> None:
    """The caller holds the lock."""
    proceedings = Proceedings(turn)
    opening_steps_run(proceedings)
    proceedings.look_around()
    steps_run(proceedings, Stage.BEFORE_MOVEMENT)
    _move(proceedings)
    proceedings.look_around()
    steps_run(proceedings, Stage.AFTER_MOVEMENT)

    turn.revealed = True
    if turn.reports_due and (timetable := schedule_of(turn.campaign).timetable):
        turn.reports_due = max(turn.reports_due, timetable.reports_due(timezone.now()))
    phase_enter(turn, Phase.BATTLES)
    clashes_begin(proceedings)
    proceedings.save()
    upkeep_ask_if_done(turn)


def _has_looked(turn: Turn, by: User) -> bool:
    """A turn that was rolled back is `revealed` from the start, but its new orders are not."""
    said = f"{by}, who also plays, has previewed"
    return turn.bulletins.filter(heading=Heading.UMPIRE, text__startswith=said).exists()


def _rehearse(turn: Turn) -> Preview:
    told, rolled = (set(rows.values_list("pk", flat=True)) for rows in (turn.bulletins, turn.rolls))
    turn_resolve(turn)
    return Preview(
        war_unfogged(turn),
        [each for each in turn.bulletins.select_related("faction") if each.pk not in told],
        [each for each in turn.rolls.select_related("faction") if each.pk not in rolled],
    )


def _move(proceedings: Proceedings) -> None:
    turn, conduct = proceedings.turn, proceedings.conduct
    board = proceedings.board = board_of(turn, proceedings.factions.values(), fuel=True)
    given = orders_in_force(turn)
    for key, group in sorted(board.groups.items()):
        order = given.get(key, HOLD)
        if fault := fault_in(order, group, board):
            wish = order_in_words(order, board.atlas)
            text = f"{group.name} held instead of following its order ({wish}). {fault.reason}"
            proceedings.tell(group.faction, Heading.MOVEMENT, text, group.sector, urgent=True)
        conduct[key] = Conduct(order=HOLD, fallback=fault.reason) if fault else Conduct(order=order)

    made = marches(board, proceedings.orders, turn.dice())
    for key, march in made.items():
        conduct[key].march = march
        _report(proceedings, key, conduct[key].order, march)
        if conduct[key].order.kind is OrderKind.WITHDRAW and march.upshot is Upshot.STAYED:
            conduct[key].order = HOLD
    moved = {key: march for key, march in made.items() if march.routes}
    proceedings.place({key: march.sector for key, march in moved.items()})
    phases.marches_charge(turn, {key: march.routes for key, march in moved.items()})


def _report(proceedings: Proceedings, key: str, order: Order, march: March) -> None:
    group, name = proceedings.board.groups[key], proceedings.board.atlas.name
    proceedings.record(group.faction, march.checks)
    if story := _STORIES.get(march.upshot):
        places = {"start": march.trail[0], "here": march.sector, "goal": order.path[-1]}
        told = story.format(**{word: name(sector) for word, sector in places.items()})
        proceedings.tell(group.faction, Heading.MOVEMENT, f"{group.name} {told}", march.sector)
