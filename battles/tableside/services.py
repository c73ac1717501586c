"""Sharing one phone between the sides, which both must agree to."""

from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone

from accounts import access
from accounts.models import User
from battles.models import Battle, Proposal
from battles.referee.proposals import proposal_make
from battles.referee.undo import NEEDS_AGREEMENT, move_take_back
from battles.services import battle_lock, battle_touch, require_live
from battles.tableside.models import PasswordTry, SharedPhone
from core.errors import RefusedError

MOST_TRIES = 5
MINUTES_REMEMBERED = 15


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


def move_take_back_or_ask(battle: Battle, move: str, *, user: User) -> None:
    """The opponent is across the table, and will hear the reason."""
    try:
        move_take_back(battle, move, user=user)
    except RefusedError as refusal:
        if refusal.code != NEEDS_AGREEMENT:
            raise
        proposal_make(
            battle, Proposal.Kind.UNDO, user=user, reason="Asked at the table.", move=move
        )


@transaction.atomic
def password_try_count(owner: User) -> PasswordTry:
    """Counted before the password is checked, so that tries sent together cannot slip by."""
    User.objects.select_for_update().get(pk=owner.pk)
    tries = PasswordTry.objects.filter(owner=owner)
    tries.filter(at__lt=timezone.now() - timedelta(minutes=MINUTES_REMEMBERED)).delete()
    if tries.count() >= MOST_TRIES:
        message = (
            f"That is {MOST_TRIES} wrong tries. Wait {MINUTES_REMEMBERED} minutes, "
            "or let your opponent agree on a phone of their own."
        )
        raise RefusedError("too_many_tries", message, status=429)
    return PasswordTry.objects.create(owner=owner)


def _begin(battle: Battle, user: User) -> None:
    battle_lock(battle)
    require_live(battle)
    if not access.standing_of(user, battle).commands:
        raise PermissionDenied("Only a player of this battle may do that.")
