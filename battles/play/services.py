"""Going back on a command that still waits for an answer."""

from django.db import transaction
from msgspec import structs

from accounts import access
from accounts.models import User
from battles.door import battle_submit
from battles.models import Battle
from battles.services import battle_lock, battle_touch


@transaction.atomic
def question_retract(
    battle: Battle, decision: str, question: str, *, key: str, user: User, wholly: bool = False
) -> None:
    """Take back the answer before `question`, or with none the order itself.

    Nothing happens unless that question is the one waiting, so asking twice is harmless.
    """
    battle_lock(battle)
    waiting = battle.pending_commands.filter(decision=decision).first()
    if waiting is None or waiting.question.key != question:
        return
    command = waiting.command
    if command.side not in access.standing_of(user, battle).commands:
        return
    waiting.delete()
    battle_touch(battle, [command.side])
    if command.answers and not wholly:
        earlier = dict(list(command.answers.items())[:-1])
        battle_submit(battle, structs.replace(command, answers=earlier), key=key, user=user)
