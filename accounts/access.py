"""The one place where access is decided, for pages and the API alike.

A higher package registers a resolver for each of its models in `AppConfig.ready()`. A view then
asks `require` or `find`, and shows only what the standing allows.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, TypeVar

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest

from accounts.models import User

M = TypeVar("M", bound=Model)
Viewer = User | AnonymousUser


class Role(StrEnum):
    """From the most trusted to the least."""

    UMPIRE = "umpire"
    PLAYER = "player"
    ALLY = "ally"
    SPECTATOR = "spectator"
    STRANGER = "stranger"


@dataclass(frozen=True)
class Standing:
    """What a viewer is to one campaign, battle or force.

    `sides` holds the keys of the sides or factions whose secrets they may see, and `commands`
    those that they give orders for. The role alone reveals nothing: an umpire who also plays has
    only their own side in `sides`.
    """

    role: Role
    sides: frozenset[str] = frozenset()
    commands: frozenset[str] = frozenset()

    @property
    def is_umpire(self) -> bool:
        return self.role is Role.UMPIRE

    def sees(self, side: str) -> bool:
        return side in self.sides or side in self.commands


STRANGER = Standing(Role.STRANGER)

_resolvers: dict[type[Model], list[Callable[[User, Any], Standing]]] = defaultdict(list)


def register(model: type[M], resolver: Callable[[User, M], Standing]) -> None:
    """Say how to find a signed-in user's standing. Several packages may speak for one model."""
    if resolver not in _resolvers[model]:
        _resolvers[model].append(resolver)


def standing_of(viewer: Viewer, subject: Model) -> Standing:
    """The best role that any resolver grants. With no resolver, everyone is a stranger."""
    if not isinstance(viewer, User) or not viewer.is_active:
        return STRANGER
    granted = [resolver(viewer, subject) for resolver in _resolvers[type(subject)]]
    # Taking a side ends any wider view that another resolver would give.
    views = [standing for standing in granted if standing.commands] or granted
    return Standing(
        role=min((each.role for each in granted), key=list(Role).index, default=Role.STRANGER),
        sides=frozenset().union(*(each.sides | each.commands for each in views)),
        commands=frozenset().union(*(each.commands for each in views)),
    )


def require(viewer: Viewer, subject: Model, *roles: Role, side: str | None = None) -> Standing:
    """The viewer's standing, if they hold one of `roles` and may see the secrets of `side`.

    What they may not see is a 404. What they may see, but lack the role to do, is a 403.
    """
    standing = standing_of(viewer, subject)
    if standing.role is Role.STRANGER or (side is not None and not standing.sees(side)):
        raise Http404
    if roles and standing.role not in roles:
        raise PermissionDenied(f"Only the {' or '.join(roles)} may do that.")
    return standing


def find(viewer: Viewer, rows: QuerySet[M], *roles: Role, **lookup: Any) -> tuple[M, Standing]:
    """Fetch one row and `require` it, so that a missing row and a hidden one look the same."""
    subject = rows.filter(**lookup).first()
    if subject is None:
        raise Http404
    return subject, require(viewer, subject, *roles)


def signed_in(request: HttpRequest) -> User:
    """The user behind a page or API request that needs one."""
    if not isinstance(request.user, User):
        raise PermissionDenied("Sign in first.")
    return request.user


def require_administrator(user: User) -> User:
    """The site's own pages do not exist for anyone else."""
    if not user.is_staff:
        raise Http404
    return user
