"""What a battle's own seats grant, and what a standing lets someone see and do in it."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.access import STRANGER, Role, Standing, find
from accounts.models import User
from battles.models import Battle, Seat
from battles.selectors import computer_seats
from core.prepared import Prepared
from rules.engine.events import Viewer


def find_battle(request: HttpRequest, uuid: UUID) -> tuple[Battle, Standing]:
    return find(request.user, Battle.objects.all(), uuid=uuid)


def find_battle_taking_part(request: HttpRequest, uuid: UUID) -> tuple[Battle, Standing]:
    battle, standing = find_battle(request, uuid)
    require_part(standing)
    return battle, standing


def seated_standing(user: User, battle: Battle) -> Standing:
    seated = frozenset(_sides_seated.all(battle=battle.pk, user=user.pk))
    if battle.umpire_id == user.pk:
        return Standing(Role.UMPIRE, seated or frozenset(battle.side_names), seated)
    return Standing(Role.PLAYER, seated, seated) if seated else STRANGER


@Prepared
def _sides_seated(battle: Battle, user: User) -> QuerySet[Seat, str]:
    return Seat.objects.filter(battle=battle, user=user).values_list("side", flat=True)


def viewer_of(battle: Battle, standing: Standing) -> Viewer:
    """The sides whose secrets may be shown."""
    return frozenset(side for side in battle.side_names if battle.is_open or standing.sees(side))


def may_fight(battle: Battle, standing: Standing) -> bool:
    """Nobody but the umpire hands someone else's troops to the computer."""
    if standing.is_umpire or not standing.commands:
        return standing.is_umpire
    return standing.commands.union(computer_seats(battle)).issuperset(battle.side_names)


def takes_part(standing: Standing) -> bool:
    return standing.is_umpire or bool(standing.commands)


def require_may_fight(battle: Battle, standing: Standing) -> None:
    if not may_fight(battle, standing):
        raise PermissionDenied("Only the umpire may hand this battle to the computer.")


def require_may_retry(standing: Standing) -> None:
    if not takes_part(standing):
        raise PermissionDenied("Only the umpire or a player of this battle may retry its work.")


def require_part(standing: Standing) -> None:
    if not takes_part(standing):
        raise PermissionDenied("Only the umpire or a player of this battle may do that.")
