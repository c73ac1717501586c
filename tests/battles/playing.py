"""Playing stored battles through the door, as people would."""

from uuid import uuid4

from battles.door import battle_submit
from battles.log import position_of
from battles.models import Battle, LogEntry, PendingCommand, Snapshot
from jobs.models import Job
from rules.engine.decisions import Command

HOLD = {"action": "hold"}
FIRE = {"action": "fire", "target": "hussars"}


def reloaded(battle):
    """What a new process would have: nothing but the database."""
    return Battle.objects.get(pk=battle.pk)


def due(battle):
    return position_of(reloaded(battle)).game.pending()[0]


def command(battle, order, answers=None):
    decision = due(battle)
    return Command(decision.key, decision.side, order, answers or {})


def play(battle, order, answers=None, *, key=None):
    """Answer the first pending decision, as a player of its side."""
    answer = command(battle, order, answers)
    user = battle.seats.filter(side=answer.side).exclude(user=None).first().user
    return battle_submit(reloaded(battle), answer, key=key or str(uuid4()), user=user)


def everything_stored():
    models = (Battle, LogEntry, PendingCommand, Snapshot, Job)
    return [list(model.objects.order_by("pk").values()) for model in models]
