"""Invitation links. A higher package registers what accepting one does."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from accounts.access import require_administrator
from accounts.models import Acceptance, Invitation, User
from core.errors import RefusedError

LIFETIME = timedelta(days=14)
MOST_DAYS = 90
SITE = "site"


@dataclass(frozen=True)
class Purpose:
    describe: Callable[[Invitation], str]
    accept: Callable[[Invitation, User], str]


_purposes: dict[str, Purpose] = {}


def register_purpose(
    name: str,
    *,
    describe: Callable[[Invitation], str],
    accept: Callable[[Invitation, User], str],
) -> None:
    """Add a kind of invitation.

    `describe` finishes the sentence "Ann invites you to ...". `accept` joins the user, inside the
    accepting transaction, and returns the URL to land on; it may raise `RefusedError`.
    """
    _purposes[name] = Purpose(describe, accept)


def invitation_create(
    *,
    purpose: str,
    target: str,
    created_by: User,
    details: dict[str, Any] | None = None,
    single_use: bool = True,
    lifetime: timedelta = LIFETIME,
) -> Invitation:
    if purpose not in _purposes:
        raise LookupError(f"No invitation purpose is registered as {purpose!r}.")
    invitation = Invitation(
        purpose=purpose,
        target=target,
        details=details or {},
        single_use=single_use,
        created_by=created_by,
        expires_at=timezone.now() + lifetime,
    )
    invitation.offer = invitation_description(invitation)[:300]
    invitation.save()
    return invitation


def site_invite(by: User, *, days: int = LIFETIME.days, single_use: bool = True) -> Invitation:
    """A link that only lets its holder make an account."""
    require_administrator(by)
    lifetime = timedelta(days=days)
    return invitation_create(
        purpose=SITE, target="", created_by=by, single_use=single_use, lifetime=lifetime
    )


def invitation_revoke(invitation: Invitation) -> None:
    Invitation.objects.filter(pk=invitation.pk, revoked_at=None).update(revoked_at=timezone.now())


@transaction.atomic
def invitation_accept(invitation: Invitation, user: User) -> str:
    """Join the user and return where they land. Accepting again only returns the same place."""
    invitation = Invitation.objects.select_for_update().get(pk=invitation.pk)
    if earlier := invitation.acceptances.filter(user=user).first():
        return earlier.landing_url
    if obstacle := invitation_obstacle(invitation):
        raise obstacle
    landing_url = _purposes[invitation.purpose].accept(invitation, user)
    Acceptance.objects.create(invitation=invitation, user=user, landing_url=landing_url)
    return landing_url


def invitation_obstacle(invitation: Invitation) -> RefusedError | None:
    """Why nobody new can accept this invitation, if that is so."""
    if invitation.revoked_at:
        code, cause = "invitation_revoked", "has been withdrawn"
    elif invitation.expires_at <= timezone.now():
        code, cause = "invitation_expired", "has expired"
    elif invitation.single_use and invitation.acceptances.exists():
        code, cause = "invitation_used", "has already been used"
    else:
        return None
    message = f"This invitation {cause}. Ask {invitation.created_by} for a new link."
    return RefusedError(code, message, status=410)


def invitation_description(invitation: Invitation) -> str:
    return _purposes[invitation.purpose].describe(invitation)


def invitations_open(purpose: str, *targets: str) -> QuerySet[Invitation]:
    """The links to these targets that still work, newest first."""
    return (
        Invitation.objects.filter(
            purpose=purpose, target__in=targets, revoked_at=None, expires_at__gt=timezone.now()
        )
        .exclude(single_use=True, acceptances__isnull=False)
        .order_by("-id")
    )


def invitations_kept_by(user: User) -> QuerySet[Invitation]:
    """Their own. An administrator also keeps the site's, but no link that leads into a war."""
    kept = Q(created_by=user) | Q(purpose=SITE) if user.is_staff else Q(created_by=user)
    return Invitation.objects.filter(kept).annotate(uses=Count("acceptances")).order_by("-id")


def invitation_state(invitation: Any) -> str:
    """Of a row from `invitations_kept_by`."""
    if invitation.single_use and invitation.uses:
        return "used"
    if invitation.revoked_at:
        return "revoked"
    return "expired" if invitation.expires_at <= timezone.now() else "open"
