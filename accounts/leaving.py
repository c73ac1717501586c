"""Leaving the site. The account's row stays, emptied, because wars and leagues point at it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from accounts.passwords import password_require
from accounts.services import administrators_lock
from core.errors import RefusedError

NAMELESS = "A former player"


@dataclass(frozen=True)
class Office:
    """A post that only this user holds, and that others depend on."""

    key: str
    title: str  # "umpire of the Tharsis War"
    candidates: Sequence[User]
    hand_to: Callable[[User], object]


OfficeFinder = Callable[[User], Iterable[Office]]
Farewell = Callable[[User], object]

_finders: list[OfficeFinder] = []
_farewells: list[Farewell] = []


def register_offices(finder: OfficeFinder) -> None:
    """Name what a leaver must hand on. Take a fixed number of queries."""
    if finder not in _finders:
        _finders.append(finder)


def register_farewell(farewell: Farewell) -> None:
    """Tidy up after a leaver: in their transaction, once their offices are handed on."""
    if farewell not in _farewells:
        _farewells.append(farewell)


def offices_of(user: User) -> list[Office]:
    """One with nobody to take it has nobody who needs it."""
    return [office for finder in _finders for office in finder(user) if office.candidates]


def account_leave(
    user: User, *, password: str, keep_name: bool, successors: Mapping[str, str | UUID]
) -> None:
    password_require(user, password)
    with transaction.atomic():
        if administrators_lock() == [user.pk]:
            message = "You are the site's only administrator. Make someone else one first."
            raise RefusedError("last_administrator", message, status=409)
        if not User.objects.select_for_update(no_key=True).filter(pk=user.pk, is_active=True):
            return
        for office in offices_of(user):
            office.hand_to(_successor(office, str(successors.get(office.key))))
        user.display_name = str(user) if keep_name else NAMELESS
        user.save(update_fields=["display_name"])
        for farewell in _farewells:
            farewell(user)
        _close(user)


def _successor(office: Office, uuid: str) -> User:
    for candidate in office.candidates:
        if str(candidate.uuid) == uuid:
            return candidate
    message = f"Choose who takes over as {office.title}."
    raise RefusedError("no_successor", message, office.key, status=409)


def _close(user: User) -> None:
    user.api_tokens.all().delete()
    user.invitations_sent.filter(revoked_at=None).update(revoked_at=timezone.now())
    user.username, user.email, user.time_zone = f"left-{user.uuid.hex}", "", "UTC"
    user.is_active = user.is_staff = False
    user.set_unusable_password()
    user.save()
