"""Changing a password, and the one-time link that replaces a forgotten one."""

from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.dispatch import Signal
from django.urls import reverse

from accounts import throttle
from accounts.access import require_administrator
from accounts.models import User
from core.errors import RefusedError

password_link_issued = Signal()  # with `user` and `by`


def password_require(user: User, password: str, field: str = "password") -> None:
    """Ask again before a grave change. Call it outside any transaction."""
    limit = throttle.Limit(f"again/{throttle.mark_of(user)}", throttle.TRIES_IN_ONE_PLACE)
    throttle.try_count(limit)
    if not user.check_password(password):
        raise RefusedError("wrong_password", "That is not your password.", field)
    throttle.try_forgive(limit)


def password_change(user: User, *, old: str, new: str) -> None:
    password_require(user, old, "old_password")
    user.set_password(new)
    user.save(update_fields=["password"])


def password_reset(user: User, new: str) -> None:
    """Whoever else had the account loses it: its sessions end, and its tokens are revoked."""
    user.set_password(new)
    with transaction.atomic():
        user.save(update_fields=["password"])
        user.api_tokens.all().delete()


def password_path(user: User) -> str:
    """It stops working after a day, or once the user signs in or changes password or address."""
    token = default_token_generator.make_token(user)
    return reverse("accounts:password_link", args=[user.uuid, token])


def password_link_issue(user: User, *, by: User) -> str:
    """Its holder could read the user's secrets, so the user is told that it exists."""
    require_administrator(by)
    password_link_issued.send(User, user=user, by=by)
    return password_path(user)
