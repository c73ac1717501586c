"""Accounts and their API tokens."""

import hashlib
import secrets

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Lower

from accounts.models import ApiToken, Door, User
from core.errors import RefusedError
from core.names import require_visible


def site_is_empty() -> bool:
    """Whether nobody can sign in yet."""
    return not User.objects.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).exists()


def sign_up_is_open() -> bool:
    return not is_invitation_only() or site_is_empty()


def is_invitation_only() -> bool:
    """The environment decides until an administrator has."""
    door = Door.objects.first()
    return door.invitation_only if door else bool(settings.INVITATION_ONLY)


def door_set(*, invitation_only: bool) -> None:
    Door.objects.update_or_create(pk=1, defaults={"invitation_only": invitation_only})


@transaction.atomic
def administrator_set(user: User, *, is_staff: bool) -> None:
    if not is_staff and administrators_lock() == [user.pk]:
        message = "A site needs an administrator. Make someone else one first."
        raise RefusedError("last_administrator", message, status=409)
    user.is_staff = is_staff
    user.save(update_fields=["is_staff"])


def administrators_lock() -> list[int]:
    """Held, so that the last two cannot both stand down at once."""
    staff = User.objects.filter(is_staff=True, is_active=True).order_by("pk")
    return list(staff.select_for_update(no_key=True).values_list("pk", flat=True))


def people(search: str = "") -> QuerySet[User]:
    named = Q(username__icontains=search) | Q(display_name__icontains=search)
    return User.objects.filter(named, is_active=True).order_by(Lower("username"))


def user_create(
    *, username: str, password: str | None, display_name: str = "", time_zone: str = "UTC"
) -> User:
    """Make an account. The first person on a site is its administrator."""
    require_visible(username, "username")
    require_visible(display_name, "display_name")
    user = User(username=username, display_name=display_name, time_zone=time_zone)
    user.set_password(password)  # Slow on purpose, so it happens before the transaction.
    try:
        with transaction.atomic():
            user.is_staff = password is not None and site_is_empty()
            user.save()
    except IntegrityError:
        message = f"The username {username} is taken. Choose another."
        raise RefusedError("username_taken", message, "username") from None
    return user


def profile_update(user: User, **changes: str) -> None:
    require_visible(changes.get("display_name", ""), "display_name")
    for name, value in changes.items():
        setattr(user, name, value)
    user.save(update_fields=changes)


def token_digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def token_create(user: User, *, name: str, read_only: bool = False) -> tuple[ApiToken, str]:
    """Make a token. Its secret is returned this once, and never stored."""
    require_visible(name)
    secret = f"wr_{secrets.token_urlsafe(32)}"
    token, created = ApiToken.objects.get_or_create(
        user=user, name=name, defaults={"digest": token_digest(secret), "read_only": read_only}
    )
    if not created:
        message = f"You already have a token named {name}. Revoke it, or choose another name."
        raise RefusedError("token_name_taken", message, "name")
    return token, secret


def token_revoke(token: ApiToken) -> None:
    token.delete()
