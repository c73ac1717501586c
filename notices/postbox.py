"""Someone's e-mail address and choices, and the letters that concern their account."""

from collections.abc import Collection
from datetime import timedelta
from enum import StrEnum
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.core import signing
from django.db import transaction
from django.db.models import Q
from django.http import Http404
from django.urls import reverse

from accounts.models import User
from accounts.passwords import password_require
from accounts.throttle import Limit, try_count
from core.errors import RefusedError
from jobs.services import job_enqueue
from notices.letters import ADDRESS_SALT, UNSUBSCRIBE_SALT
from notices.models import Kind, Postbox
from notices.services import notify

LETTER_JOB = "notices.letter"
HOUR = timedelta(hours=1)
CONFIRM_WITHIN = timedelta(days=7)
LETTERS_AN_HOUR = 5
RESETS_FROM_ONE_ADDRESS = 30


class Letter(StrEnum):
    CONFIRM = "confirm"
    PASSWORD = "password"  # noqa: S105
    TRIAL = "trial"


def postbox_of(user: User) -> Postbox:
    return user.postbox if hasattr(user, "postbox") else Postbox(user_id=user.pk)


def kinds_wanted(user: User) -> list[str]:
    muted = postbox_of(user).muted
    return [kind for kind in Kind.values if kind not in muted]


def kinds_choose(user: User, wanted: Collection[str]) -> None:
    _keep(user, muted=[kind for kind in Kind.values if kind not in wanted])


def address_set(user: User, address: str, *, password: str) -> None:
    """A new address waits to be confirmed. An empty one stops all e-mail at once."""
    password_require(user, password)
    is_new = bool(address) and address != user.email
    if is_new:
        _require_mail()
        try_count(_letters_of(user), Limit(f"letters/{address.lower()}", LETTERS_AN_HOUR, HOUR))
    with transaction.atomic():
        _keep(user, new_address=address if is_new else "", trouble="")
        if is_new:
            _post(Letter.CONFIRM, user)
        else:
            user.email = address
            user.save(update_fields=["email"])


def address_in(token: str) -> tuple[User, str]:
    """Whose confirming link this is, and for what address, so long as it still stands."""
    user, address = _opened(token, ADDRESS_SALT, CONFIRM_WITHIN)
    if address not in (user.email, postbox_of(user).new_address):
        raise _outdated()
    return user, address


@transaction.atomic
def address_confirm(token: str) -> None:
    user, address = address_in(token)
    if Postbox.objects.filter(user=user, new_address=address).update(new_address="", trouble=""):
        User.objects.filter(pk=user.pk).update(email=address)


def subscription_in(token: str) -> tuple[User, Kind]:
    user, kind = _opened(token, UNSUBSCRIBE_SALT)
    return user, Kind(kind)


def unsubscribe(token: str, *, everything: bool) -> None:
    user, kind = subscription_in(token)
    kinds_choose(user, () if everything else set(kinds_wanted(user)) - {kind})


def trial_send(user: User) -> None:
    _require_mail()
    if not user.email:
        raise RefusedError("no_address", "Give an address and confirm it first.", status=409)
    try_count(_letters_of(user))
    _post(Letter.TRIAL, user)


def password_link_ask(name: str, *, address: str) -> None:
    """`name` is a username or an e-mail address. The answer never says whether it is known."""
    _require_mail()
    try_count(
        Limit(f"resets/from/{address}", RESETS_FROM_ONE_ADDRESS, HOUR),
        Limit(f"resets/for/{name.lower()}", LETTERS_AN_HOUR, HOUR),
    )
    named = User.objects.filter(Q(username__iexact=name) | Q(email__iexact=name), is_active=True)
    # With nobody to write to there is still a job, so that the answer takes as long.
    for user in list(named.order_by("pk")[:LETTERS_AN_HOUR]) or [User()]:
        _post(Letter.PASSWORD, user)


def password_link_tell(user: User, by: User, **signal: Any) -> None:
    notify(
        [user],
        kind=Kind.ACCOUNT,
        key=f"password-link:{uuid4()}",
        title=f"{by} made a password link for your account",
        body="It lets its holder choose your password. Signing in cancels it.",
        url=reverse("accounts:password"),
    )


def postbox_empty(user: User) -> None:
    user.notices.all().delete()
    Postbox.objects.filter(user=user).delete()


def _keep(user: User, **fields: Any) -> None:
    user.postbox, _ = Postbox.objects.update_or_create(user=user, defaults=fields)


def _post(letter: Letter, user: User) -> None:
    payload = {"letter": letter.value, "user": str(user.uuid)}
    job_enqueue(LETTER_JOB, key=f"{LETTER_JOB}:{uuid4()}", payload=payload)


def _letters_of(user: User) -> Limit:
    return Limit(f"letters/{user.uuid}", LETTERS_AN_HOUR, HOUR)


def _opened(token: str, salt: str, max_age: timedelta | None = None) -> tuple[User, str]:
    try:
        uuid, subject = signing.loads(token, salt=salt, max_age=max_age)
    except signing.SignatureExpired:
        raise _outdated() from None
    except signing.BadSignature:
        raise Http404 from None
    if user := User.objects.filter(uuid=uuid, is_active=True).first():
        return user, subject
    raise _outdated()


def _outdated() -> RefusedError:
    message = "This link no longer works. Sign in, and look at the E-mail page of your account."
    return RefusedError("link_outdated", message, status=410)


def _require_mail() -> None:
    if not settings.SENDS_MAIL:
        raise RefusedError("no_mail", "This site sends no e-mail.", status=409)
