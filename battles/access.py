"""What a battle's own seats grant, and what a standing lets someone see and do in it."""

from accounts.access import STRANGER, Role, Standing
from accounts.models import User
from battles.models import Battle
from rules.engine.events import Viewer


def seated_standing(user: User, battle: Battle) -> Standing:
    seated = frozenset(battle.seats.filter(user=user).values_list("side", flat=True))
    if battle.umpire_id == user.pk:
        return Standing(Role.UMPIRE, seated or frozenset(battle.side_names), seated)
    return Standing(Role.PLAYER, seated, seated) if seated else STRANGER


def viewer_of(battle: Battle, standing: Standing) -> Viewer:
    """The sides whose secrets may be shown."""
    return frozenset(side for side in battle.side_names if battle.is_open or standing.sees(side))


def may_fight(battle: Battle, standing: Standing) -> bool:
    """Nobody but the umpire hands someone else's troops to the computer."""
    people = set(battle.side_names) - {seat.side for seat in battle.seats.filter(user=None)}
    return standing.is_umpire or bool(people and people <= standing.commands)
