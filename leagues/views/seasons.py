"""A season: its page, its settings, the secretary's desk, and its end."""

from uuid import UUID

from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from accounts.access import signed_in
from core.pages import posted
from leagues import closing, seasons
from leagues.access import Visit, find_league, find_season
from leagues.agenda import Desk
from leagues.forms.fields import ReasonForm
from leagues.forms.seasons import CloseForm, NextSeasonForm, SeasonForm
from leagues.models import Season
from leagues.selectors import own_games, unsettled_in
from leagues.views.common import open_to_visitors, page, submitted
from rules.league.table import Scoring


def desk_url(season: Season) -> str:
    return reverse("leagues:desk", args=[season.uuid])


def overview(request: HttpRequest, season: Season, visit: Visit) -> HttpResponse:
    playing = Count("entries", filter=Q(entries__dropped_at=None))
    return page(
        request,
        "season",
        visit,
        season,
        divisions=season.divisions.annotate(playing=playing).order_by("level", "id"),
        own_games=own_games(season, visit.player_id),
        seasons=visit.league.seasons.all(),
        secretaries=visit.league.secretaries.select_related("user"),
    )


@open_to_visitors
def show(request: HttpRequest, uuid: UUID) -> HttpResponse:
    return overview(request, *find_season(request, uuid))


def create(request: HttpRequest, slug: str) -> HttpResponse:
    def act() -> str:
        made = seasons.season_create(league, by=signed_in(request), **form.settings())
        return reverse("leagues:new_division", args=[made.uuid])

    league, visit = find_league(request, slug, secretary=True)
    form = SeasonForm(posted(request), scoring=Scoring())
    return submitted(request, form, act) or page(request, "season_form", visit, form=form)


def edit(request: HttpRequest, uuid: UUID) -> HttpResponse:
    def act() -> None:
        seasons.season_update(season, by=signed_in(request), **form.settings())

    season, visit = find_season(request, uuid, secretary=True)
    form = SeasonForm(posted(request), initial=vars(season), scoring=season.scoring)
    return submitted(request, form, act, desk_url(season), "Saved.") or page(
        request, "season_form", visit, season, form=form
    )


def desk(request: HttpRequest, uuid: UUID) -> HttpResponse:
    season, visit = find_season(request, uuid, secretary=True)
    following = Season.objects.filter(follows=season).first()
    return page(request, "desk", visit, season, desk=Desk(season), following=following)


def close(request: HttpRequest, uuid: UUID) -> HttpResponse:
    def act() -> None:
        closing.season_close(season, by=signed_in(request), **form.cleaned_data)

    season, visit = find_season(request, uuid, secretary=True)
    if season.is_closed:
        return redirect(desk_url(season))
    form, left = CloseForm(posted(request)), list(unsettled_in(season))
    if not left:
        del form.fields["unplayed"]
    return submitted(request, form, act, desk_url(season), f"{season} is closed.") or page(
        request, "close", visit, season, form=form, left=left, moves=closing.moves_of(season)
    )


def reopen(request: HttpRequest, uuid: UUID) -> HttpResponse:
    def act() -> None:
        closing.season_reopen(season, by=signed_in(request), reason=form.cleaned_data["reason"])

    season, visit = find_season(request, uuid, secretary=True)
    form, title = ReasonForm(posted(request)), "Open the season again"
    lede = "Its results can then be corrected. A season that follows it keeps its divisions."
    return submitted(request, form, act, desk_url(season), f"{season} is open again.") or page(
        request, "form", visit, season, form=form, title=title, lede=lede, button=title
    )


def follow(request: HttpRequest, uuid: UUID) -> HttpResponse:
    def act() -> str:
        named = {name: form.cleaned_data[name] for name in ("name", "starts_on")}
        user = signed_in(request)
        return desk_url(closing.season_follow(season, by=user, choices=form.choices(), **named))

    season, visit = find_season(request, uuid, secretary=True)
    if following := Season.objects.filter(follows=season).first():
        return redirect(desk_url(following))
    form = NextSeasonForm(posted(request), closing.moves_of(season), season.divisions.all())
    return submitted(request, form, act, said="The next season is open.") or page(
        request, "follow", visit, season, form=form
    )
