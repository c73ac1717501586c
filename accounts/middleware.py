from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from django_htmx.http import HttpResponseClientRefresh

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
