"""Accounts and their API tokens."""

import hashlib
import secrets

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import IntegrityError, transaction

from accounts.models import ApiToken, User
from core.errors import RefusedError


def site_is_empty() -> bool:
    """Whether nobody can sign in yet."""
    return not User.objects.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).exists()


def sign_up_is_open() -> bool:
    return not settings.INVITATION_ONLY or site_is_empty()


def user_create(
    *, username: str, password: str | None, display_name: str = "", time_zone: str = "UTC"
) -> User:
    """Make an account. The first person on a site is its administrator."""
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
    for name, value in changes.items():
        setattr(user, name, value)
    user.save(update_fields=changes)


def token_digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def token_create(user: User, *, name: str, read_only: bool = False) -> tuple[ApiToken, str]:
    """Make a token. Its secret is returned this once, and never stored."""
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
