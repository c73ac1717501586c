"""Who may make the first account, which runs the site."""

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from accounts.services import site_is_empty
from core.errors import RefusedError

THIS_MACHINE = {"127.0.0.1", "::1"}
PROXY_HEADERS = ("Forwarded", "Via", "X-Forwarded-For", "X-Real-IP")


def founding_path() -> str:
    """The secret link that the server prints while the site is empty."""
    return f"{reverse('accounts:sign_up')}?key={_key()}"


def require_founder(request: HttpRequest) -> None:
    has_key = constant_time_compare(request.GET.get("key", ""), _key())
    if not (has_key or _is_at_the_keyboard(request)) and site_is_empty():
        message = (
            "This site is not open yet. If you run it, open the link that the server printed "
            "as it started, and make the first account."
        )
        raise RefusedError("not_founded", message, status=403)


def _key() -> str:
    return salted_hmac(__name__, "first account", algorithm="sha256").hexdigest()[:32]


def _is_at_the_keyboard(request: HttpRequest) -> bool:
    """Behind a proxy everyone seems to be local, so any sign of one rules this out."""
    return (
        not settings.IS_PUBLIC
        and not any(header in request.headers for header in PROXY_HEADERS)
        and request.META.get("REMOTE_ADDR") in THIS_MACHINE
    )
