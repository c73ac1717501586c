"""How often one person, or one address that has not signed in, may call the API."""

import time

from django.conf import settings
from django.core.cache import caches
from redis import RedisError
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from accounts.models import User

MINUTE = 60


class RateLimit(BaseThrottle):
    """A counter for each minute. DRF's own list of times loses counts between processes."""

    def allow_request(self, request: Request, view: object) -> bool:
        user, counters = request.user, caches["rates"]
        caller = user.uuid if isinstance(user, User) else request.META.get("REMOTE_ADDR")
        counter = f"{caller}:{int(time.time() // MINUTE)}"
        try:
            counters.add(counter, 0, timeout=2 * MINUTE)
            return counters.incr(counter) <= settings.API_RATE
        except (RedisError, ValueError):
            return True  # The site stays open while Redis is away.

    def wait(self) -> float:
        return MINUTE - time.time() % MINUTE
