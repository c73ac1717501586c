"""How often one person, or one address that has not signed in, may call the API."""

import time
from typing import Any

from django.conf import settings
from django.core.cache import caches
from redis import RedisError
from rest_framework.exceptions import Throttled
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.throttling import BaseThrottle

from accounts.models import User
from core import api

MINUTE = 60
_COUNTED = "warroom.rate_counted"


class RateLimit(BaseThrottle):
    """A counter for each minute. DRF's own list of times loses counts between processes."""

    def allow_request(self, request: Request, view: object) -> bool:
        request.META[_COUNTED] = True
        # DRF leaves its verdict there. Asking `request` could try a bad token a second time.
        user, counters = getattr(request._request, "user", None), caches["rates"]
        caller = user.uuid if isinstance(user, User) else request.META.get("REMOTE_ADDR")
        counter = f"{caller}:{int(time.time() // MINUTE)}"
        try:
            counters.add(counter, 0, timeout=2 * MINUTE)
            return counters.incr(counter) <= settings.API_RATE
        except (RedisError, ValueError):
            return True  # The site stays open while Redis is away.

    def wait(self) -> float:
        return MINUTE - time.time() % MINUTE


def exception_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    """DRF turns a bad token or a lack of permission away before its throttles count the call."""
    request, limit = context["request"], RateLimit()
    if _COUNTED not in request.META and not limit.allow_request(request, context["view"]):
        error = Throttled(limit.wait())
    return api.exception_handler(error, context)
