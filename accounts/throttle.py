"""Limits on guessing and on pestering. They are counted in the database, for every process."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from ipaddress import IPv6Address, ip_network
from math import ceil

from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from accounts.models import Tally, User
from core.errors import RefusedError

KNOWN_COOKIE = "known"
QUARTER_HOUR = timedelta(minutes=15)
TRIES_IN_ONE_PLACE = 5
TRIES_AT_ONE_ACCOUNT = 20
TRIES_FROM_ONE_ADDRESS = 100  # a whole club hall shares one
SIGN_UPS_FROM_ONE_ADDRESS = 60  # in an hour: a hall can join on one evening


@dataclass(frozen=True)
class Limit:
    """At most so many tries in a period, which starts with the first and is never extended."""

    name: str
    most: int
    period: timedelta = QUARTER_HOUR

    @property
    def key(self) -> str:
        # People type passwords into the wrong box, so nothing typed is kept.
        return hashlib.sha256(self.name.encode(errors="replace")).hexdigest()


def try_count(*limits: Limit) -> None:
    """Count a try against them all, or refuse it.

    Call it before the check, so that tries sent together cannot slip by, and outside any
    transaction that a wrong try would roll back.
    """
    now = timezone.now()
    Tally.objects.filter(lapses_at__lte=now).delete()
    with transaction.atomic():
        for limit in limits:
            tally, _ = Tally.objects.select_for_update().get_or_create(
                key=limit.key, defaults={"lapses_at": now + limit.period}
            )
            if tally.count >= limit.most:
                minutes = ceil((tally.lapses_at - now).total_seconds() / 60)
                message = f"That is too many tries. Wait {minutes} minute{'s' * (minutes != 1)}."
                raise RefusedError("too_many_tries", message, status=429)
            tally.count += 1
            tally.save(update_fields=["count"])


def try_forgive(*limits: Limit) -> None:
    """The try was right, so it does not count."""
    for limit in limits:
        Tally.objects.filter(key=limit.key, count__gt=0).update(count=F("count") - 1)


def sign_in_limits(request: HttpRequest | None, name: str, user: User | None) -> Sequence[Limit]:
    """A browser that has signed in before has an allowance that no stranger can spend."""
    if request and user and knows(request, user):
        return [Limit(f"known/{mark_of(user)}", TRIES_IN_ONE_PLACE)]
    # A new password starts afresh. A name that nobody has is limited in just the same way.
    account, address = mark_of(user) if user else f"/{name.lower()}", address_of(request)
    return [
        Limit(f"place/{address}/{account}", TRIES_IN_ONE_PLACE),
        Limit(f"account/{account}", TRIES_AT_ONE_ACCOUNT),
        Limit(f"address/{address}", TRIES_FROM_ONE_ADDRESS),
    ]


def sign_up_limit(request: HttpRequest) -> Limit:
    return Limit(f"sign-up/{address_of(request)}", SIGN_UPS_FROM_ONE_ADDRESS, timedelta(hours=1))


def address_of(request: HttpRequest | None) -> str:
    """A household has a whole IPv6 network to itself, so that counts as one address."""
    address = str(request.META.get("REMOTE_ADDR", "")) if request else ""
    with suppress(ValueError):
        return str(IPv6Address(address).ipv4_mapped or ip_network(f"{address}/64", strict=False))
    return address


def mark_of(user: User) -> str:
    return salted_hmac(__name__, f"{user.uuid}/{user.password}", algorithm="sha256").hexdigest()


def knows(request: HttpRequest, user: User) -> bool:
    return constant_time_compare(request.COOKIES.get(KNOWN_COOKIE, ""), mark_of(user))
