"""The list of leagues, one league, its settings and its record."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.access import signed_in
from accounts.models import User
from core.pages import page_of, posted
from leagues import seasons
from leagues.access import find_league, leagues_of, one
from leagues.forms.seasons import FoundingForm, LeagueForm, SecretaryForm
from leagues.models import League
from leagues.selectors import current_season, record_of
from leagues.views.common import done, open_to_visitors, page, submitted
from leagues.views.seasons import overview

PAGE_SIZE = 50


@open_to_visitors
def index(request: HttpRequest) -> HttpResponse:
    own = list(leagues_of(request.user)) if isinstance(request.user, User) else []
    others = League.objects.filter(is_public=True).exclude(pk__in=[league.pk for league in own])
    shown = page_of(request, others, PAGE_SIZE)
    return render(request, "leagues/list.html", {"own": own, "page": shown})


def create(request: HttpRequest) -> HttpResponse:
    def act() -> str:
        division = seasons.league_found(by=signed_in(request), **form.cleaned_data)
        return reverse("leagues:players", args=[division.uuid])

    form = FoundingForm(posted(request))
    said = "The league is founded. Now add its players."
    return submitted(request, form, act, said=said) or render(
        request, "leagues/create.html", {"form": form}
    )


@open_to_visitors
def league(request: HttpRequest, slug: str) -> HttpResponse:
    found, visit = find_league(request, slug)
    if season := current_season(found):
        return overview(request, season, visit)
    return page(request, "season", visit)


def desk(request: HttpRequest, slug: str) -> HttpResponse:
    found, _ = find_league(request, slug, secretary=True)
    season = current_season(found)
    return redirect("leagues:desk", season.uuid) if season else redirect("leagues:new_season", slug)


def settings(request: HttpRequest, slug: str) -> HttpResponse:
    found, visit = find_league(request, slug, secretary=True)
    user, is_adding = signed_in(request), "username" in request.POST
    form = LeagueForm(None if is_adding else posted(request), initial=vars(found))
    adding = SecretaryForm(request.POST if is_adding else None)

    def save() -> None:
        seasons.league_update(League.objects.get(pk=found.pk), by=user, **form.cleaned_data)

    def add() -> None:
        seasons.secretary_add(found, by=user, **adding.cleaned_data)

    secretaries = found.secretaries.select_related("user")
    return (
        submitted(request, form, save, request.path, "Saved.")
        or submitted(request, adding, add, request.path, "They are a secretary now.")
        or page(request, "settings", visit, form=form, adding=adding, secretaries=secretaries)
    )


@require_POST
def remove_secretary(request: HttpRequest, slug: str, uuid: UUID) -> HttpResponse:
    found, _ = find_league(request, slug, secretary=True)
    user, leaver = signed_in(request), one(found.secretaries.all(), uuid=uuid).user
    seasons.secretary_remove(found, by=user, user=leaver)
    to = reverse("leagues:list") if leaver == user else reverse("leagues:settings", args=[slug])
    return done(request, to, f"{leaver} is no longer a secretary.")


def record(request: HttpRequest, slug: str) -> HttpResponse:
    found, visit = find_league(request, slug)
    visit.require_member()
    changes = page_of(request, record_of(found), PAGE_SIZE)
    return page(request, "record", visit, page=changes)
