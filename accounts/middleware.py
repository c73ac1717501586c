from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from django_htmx.http import HttpResponseClientRefresh

from accounts import throttle
from accounts.models import User


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    """Every page needs a signed-in user, unless its view is marked `@login_not_required`."""

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponseBase | None:
        redirect = super().process_view(request, *view)
        if redirect and request.headers.get("HX-Request"):
            # Otherwise a live page whose session ends would swap the sign-in form into itself.
            return HttpResponseClientRefresh()
        return redirect


class TimeZoneMiddleware:
    """Shows and reads times in the user's own zone."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with timezone.override(request.user.time_zone if isinstance(request.user, User) else None):
            return self.get_response(request)


class KnownBrowserMiddleware:
    """Marks a signed-in browser, so that a stranger's guessing never locks its owner out."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response, user = self.get_response(request), request.user
        # A token's user has no session.
        in_session = isinstance(user, User) and request.session.get(SESSION_KEY) == str(user.pk)
        if isinstance(user, User) and in_session and not throttle.knows(request, user):
            response.set_cookie(
                throttle.KNOWN_COOKIE,
                throttle.mark_of(user),
                max_age=timedelta(days=365),
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )
        return response
