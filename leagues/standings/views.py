"""The published pages. A public league's need no sign-in; any other's are its members' alone."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from accounts.access import signed_in
from core.pages import page_of
from leagues.access import Visit, find_division, find_league, find_player, find_season, one
from leagues.games.honours import most_decorated
from leagues.models import Division, Format
from leagues.selectors import Sheet
from leagues.standings import downloads, feeds, grids
from leagues.standings.careers import career_of
from leagues.standings.models import CalendarFeed
from leagues.standings.programme import Listing, programme
from leagues.standings.ratings import SURE_AFTER, ratings_of, seasons_rated
from leagues.standings.sheets import as_asked, table_rounds
from leagues.standings.tables import standings, with_moves
from leagues.views.common import open_to_visitors, rendered
from rules.league.ratings import START
from rules.league.reasons import METHODS

FIXTURES_A_PAGE = 200
PLAYERS_A_PAGE = 100
SEASONS_SHOWN = 6


@open_to_visitors
def table(request: HttpRequest, uuid: UUID) -> HttpResponse:
    division, visit = find_division(request, uuid)
    if division.format == Format.KNOCKOUT:
        return redirect("standings:bracket", uuid)
    now = Sheet(division)
    sheet, scoring = as_asked(request, now), division.season.scoring
    counted = {each.fixture.round_id for each in now.counted if not each.fixture.is_bye}
    lines = standings(sheet)
    context = {
        "table": with_moves(lines, division) if sheet is now and counted else lines,
        "rounds": [each for each in table_rounds(now) if each.pk in counted],
        "after": None if sheet is now else sheet.rounds[-1],
        "scoring": scoring,
        "methods": [(tie_break, METHODS[tie_break]) for tie_break in scoring.tie_breaks],
        "champion": grids.champion(sheet),
    }
    page = "ladder" if division.format == Format.LADDER else "table"
    return _division_page(request, page, division, visit, context)


@open_to_visitors
def cross_table(request: HttpRequest, uuid: UUID) -> HttpResponse:
    division, visit = find_division(request, uuid)
    context = {"cross": grids.cross_table(Sheet(division))}
    return _division_page(request, "cross_table", division, visit, context)


@open_to_visitors
def bracket(request: HttpRequest, uuid: UUID) -> HttpResponse:
    division, visit = find_division(request, uuid)
    sheet = Sheet(division)
    context = {"heats": grids.heats(sheet), "champion": grids.champion(sheet)}
    return _division_page(request, "bracket", division, visit, context)


@open_to_visitors
def results(request: HttpRequest, uuid: UUID) -> HttpResponse:
    division, visit = find_division(request, uuid)
    page = page_of(request, programme(division), FIXTURES_A_PAGE)
    context = {"page": page, "listings": [Listing(fixture) for fixture in page]}
    return _division_page(request, "results", division, visit, context)


@open_to_visitors
def player(request: HttpRequest, uuid: UUID) -> HttpResponse:
    found, visit = find_player(request, uuid)
    career = career_of(found)
    against = request.GET.get("against")
    rivalry = next((r for r in career.rivalries if r.opponent.key == against), None)
    games = [g for g in career.games if not rivalry or rivalry.opponent in g.outing.opponents]
    context = {"career": career, "rivalry": rivalry, "games": games}
    return _page(request, "player", visit, context)


@open_to_visitors
def ratings(request: HttpRequest, slug: str) -> HttpResponse:
    league, visit = find_league(request, slug)
    rated = ratings_of(league)
    seasons, page = seasons_rated(rated), page_of(request, rated, PLAYERS_A_PAGE)
    seasons = seasons[-SEASONS_SHOWN:] if len(seasons) > 1 else []
    context = {
        "page": page,
        "lines": [(each, [each.by_season.get(season) for season in seasons]) for each in page],
        "seasons": seasons,
        "start": START,
        "sure_after": SURE_AFTER,
    }
    return _page(request, "ratings", visit, context)


@open_to_visitors
def honours(request: HttpRequest, uuid: UUID) -> HttpResponse:
    season, visit = find_season(request, uuid)
    context = {"season": season, "units": most_decorated(season)}
    return _page(request, "honours", visit, context)


@open_to_visitors
def table_file(request: HttpRequest, uuid: UUID, extension: str) -> HttpResponse:
    sheet = as_asked(request, Sheet(find_division(request, uuid)[0]))
    return downloads.table_file(sheet, extension)


@open_to_visitors
def fixtures_file(request: HttpRequest, uuid: UUID, extension: str) -> HttpResponse:
    return downloads.fixtures_file(find_division(request, uuid)[0], extension)


@open_to_visitors
def results_file(request: HttpRequest, uuid: UUID, extension: str) -> HttpResponse:
    return downloads.results_file(find_season(request, uuid)[0], extension)


@open_to_visitors
def ratings_file(request: HttpRequest, slug: str, extension: str) -> HttpResponse:
    return downloads.ratings_file(find_league(request, slug)[0], extension)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def calendar(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if request.method == "POST":
        if "close" in request.POST:
            feeds.feed_close(user)
            messages.success(request, "Your calendar's address no longer works.")
        else:
            feeds.feed_reset(user)
            messages.success(request, "Your calendar has a new address.")
        return redirect("standings:calendar")
    own = CalendarFeed.objects.filter(user=user).first()
    address = request.build_absolute_uri(own.get_absolute_url()) if own else ""
    context = {"address": address, "subscribe": f"webcal:{address.partition(':')[2]}"}
    return render(request, "standings/calendar.html", context)


@never_cache
@login_not_required
@require_safe
def feed(request: HttpRequest, token: str) -> HttpResponse:
    own = one(CalendarFeed.objects.select_related("user"), secret=token, user__is_active=True)
    content = feeds.calendar_of(own.user, request.build_absolute_uri)
    return HttpResponse(content, "text/calendar; charset=utf-8")


def _division_page(
    request: HttpRequest, name: str, division: Division, visit: Visit, context: dict[str, Any]
) -> HttpResponse:
    return _page(request, name, visit, {"season": division.season, "division": division, **context})


def _page(request: HttpRequest, name: str, visit: Visit, context: dict[str, Any]) -> HttpResponse:
    return rendered(request, f"standings/{name}.html", visit, context)
