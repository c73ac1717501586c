"""Sharing one phone between the sides, which both must agree to."""

from django.core.exceptions import PermissionDenied
from django.db import transaction

from accounts import access
from accounts.models import User
from battles.models import Battle
from battles.services import battle_lock, battle_touch, require_live
from battles.tableside.models import SharedPhone
from core.errors import RefusedError


def shared_phone(battle: Battle) -> SharedPhone | None:
    return SharedPhone.objects.select_related("owner", "guest").filter(battle=battle).first()


def are_opponents(battle: Battle, first: User, second: User) -> bool:
    ours, theirs = (access.standing_of(user, battle).commands for user in (first, second))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


@transaction.atomic
def phone_offer(battle: Battle, owner: User) -> None:
    """Ask the other side to play on this user's phone."""
    _begin(battle, owner)
    phone = shared_phone(battle)
    if phone and phone.owner == owner:
        return
    if phone and phone.guest:
        message = f"This battle is already played on the phone of {phone.owner}."
        raise RefusedError("already_shared", message, status=409)
    SharedPhone.objects.update_or_create(battle=battle, defaults={"owner": owner})
    battle_touch(battle, battle.side_names)


@transaction.atomic
def phone_accept(battle: Battle, guest: User, *, owner: str) -> None:
    """Let the phone of the user named `owner` show and command the guest's side."""
    _begin(battle, guest)
    phone = shared_phone(battle)
    if phone is None or phone.owner.username != owner or phone.guest not in (None, guest):
        raise RefusedError("not_offered", "That phone is no longer on offer.", status=409)
    if not are_opponents(battle, phone.owner, guest):
        raise RefusedError("same_side", "Only a player of the other side can agree to that.")
    phone.guest = guest
    phone.save(update_fields=["guest"])
    battle_touch(battle, battle.side_names)


@transaction.atomic
def phone_part(battle: Battle, user: User) -> None:
    """Go back to a phone each. Any player may, at any time."""
    _begin(battle, user)
    if SharedPhone.objects.filter(battle=battle).delete()[0]:
        battle_touch(battle, battle.side_names)


def _begin(battle: Battle, user: User) -> None:
    battle_lock(battle)
    require_live(battle)
    if not access.standing_of(user, battle).commands:
        raise PermissionDenied("Only a player of this battle may do that.")
