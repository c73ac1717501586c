"""What the league's pages share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from core.pages import refusals_on
from leagues.access import Visit
from leagues.models import Division, Season

View = Callable[..., HttpResponse]


def open_to_visitors(view: View) -> View:
    """A public league needs no sign-in. Any other asks for one, whether or not it exists."""

    @wraps(view)
    def wrapper(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        try:
            return view(request, **kwargs)
        except Http404:
            if request.user.is_authenticated:
                raise
            return redirect_to_login(request.get_full_path())

    return login_not_required(require_safe(wrapper))


def page(
    request: HttpRequest,
    template: str,
    visit: Visit,
    within: Season | Division | None = None,
    **context: Any,
) -> HttpResponse:
    division = within if isinstance(within, Division) else None
    season = division.season if division else within
    is_open = isinstance(season, Season) and not season.is_closed
    context |= {"season": season, "division": division}
    context |= {"is_open": is_open, "may_run": visit.is_secretary and is_open}
    return rendered(request, f"leagues/{template}.html", visit, context)


def rendered(
    request: HttpRequest, template: str, visit: Visit, context: dict[str, Any]
) -> HttpResponse:
    """A visitor has no time zone of their own, so they get the league's."""
    is_known = request.user.is_authenticated
    with timezone.override(timezone.get_current_timezone() if is_known else visit.league.time_zone):
        return render(request, template, {"visit": visit, **context})


def submitted(
    request: HttpRequest, form: BaseForm, act: Callable[[], Any], to: Any = None, said: str = ""
) -> HttpResponse | None:
    """If the form is valid and `act` is not refused, go `to` a page, or to what `act` returns."""
    if form.is_valid():
        with refusals_on(form):
            made = act()
            return done(request, to or made, said)
    return None


def done(request: HttpRequest, to: Any, said: str = "") -> HttpResponse:
    if said:
        messages.success(request, said)
    return redirect(to)
