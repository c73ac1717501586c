"""A division's fixtures, its settings, and the games that are arranged in it."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.access import signed_in
from core.pages import posted
from leagues import fixtures, seasons
from leagues.access import Visit, find_division, find_entry, find_season
from leagues.forms.games import ArrangeForm
from leagues.forms.seasons import DivisionForm
from leagues.models import Entry, Fixture, Format, Round
from leagues.pairing import Drawer
from leagues.selectors import Sheet
from leagues.views.common import done, open_to_visitors, page, submitted
from leagues.views.seasons import desk_url
from leagues.words import effects

MOST_SHOWN = 150  # with more fixtures than this, only the present round is spelt out


def own_entry(sheet: Sheet, visit: Visit) -> Entry | None:
    return next((e for e in sheet.entries.values() if e.player_id == visit.player_id), None)


def by_round(sheet: Sheet) -> dict[Round | None, list[Fixture]]:
    games: dict[Round | None, list[Fixture]] = {round_: [] for round_ in sheet.rounds}
    for fixture in sheet.fixtures:
        games.setdefault(fixture.round, []).append(fixture)
    return games


@open_to_visitors
def show(request: HttpRequest, uuid: UUID) -> HttpResponse:
    division, visit = find_division(request, uuid)
    drawer = Drawer(division)
    own, rounds = own_entry(drawer, visit), by_round(drawer)
    own_games = [
        fixture
        for fixture in drawer.fixtures
        if not fixture.is_settled and any(seat.entry == own for seat in fixture.seats.all())
    ]
    return page(
        request,
        "division",
        visit,
        division,
        drawer=drawer,
        own=own,
        own_games=own_games,
        other_games=rounds.pop(None, []),
        rounds=rounds.items(),
        present=next((round_ for round_ in reversed(drawer.rounds) if round_.has_started), None),
        shows_all=len(drawer.fixtures) <= MOST_SHOWN,
        targets=fixtures.challengeable(drawer, own) if own else [],
        effects=effects(division),
    )


@open_to_visitors
def printed(request: HttpRequest, uuid: UUID) -> HttpResponse:
    division, visit = find_division(request, uuid)
    wanted = request.GET.get("round")
    rounds = [
        (round_, [fixture for fixture in games if not fixture.is_void])
        for round_, games in by_round(Sheet(division)).items()
        if round_ and games and wanted in (None, str(round_.number))
    ]
    return page(request, "print", visit, division, rounds=rounds)


def create(request: HttpRequest, uuid: UUID) -> HttpResponse:
    def act() -> str:
        made = seasons.division_create(season, by=signed_in(request), **form.cleaned_data)
        return reverse("leagues:players", args=[made.uuid])

    season, visit = find_season(request, uuid, secretary=True)
    form = DivisionForm(posted(request), signed_in(request))
    return submitted(request, form, act) or page(request, "division_form", visit, season, form=form)


def edit(request: HttpRequest, uuid: UUID) -> HttpResponse:
    def act() -> None:
        seasons.division_update(division, by=signed_in(request), **form.cleaned_data)

    division, visit = find_division(request, uuid, secretary=True)
    form = DivisionForm(posted(request), signed_in(request), division)
    return submitted(request, form, act, desk_url(division.season), "Saved.") or page(
        request, "division_form", visit, division, form=form
    )


@require_POST
def delete(request: HttpRequest, uuid: UUID) -> HttpResponse:
    division, _ = find_division(request, uuid, secretary=True)
    seasons.division_delete(division, by=signed_in(request))
    return done(request, desk_url(division.season), f"{division} is removed.")


def arrange(request: HttpRequest, uuid: UUID) -> HttpResponse:
    def act() -> Fixture:
        sides, counts = form.sides(), form.cleaned_data.get("counts", False)
        visit.require_for(*(entry for side in sides for entry in side))
        return fixtures.fixture_arrange(division, by=signed_in(request), sides=sides, counts=counts)

    division, visit = find_division(request, uuid)
    visit.require_member()
    sheet = Sheet(division)
    entries = [entry for entry in sheet.entries.values() if not entry.has_dropped]
    may_count = visit.is_secretary and division.format != Format.KNOCKOUT
    form = ArrangeForm(posted(request), entries, may_count=may_count)
    if own := own_entry(sheet, visit):
        form.initial["attacker"] = own.uuid
    return submitted(request, form, act) or page(request, "arrange", visit, division, form=form)


@require_POST
def challenge(request: HttpRequest, uuid: UUID, defender: UUID) -> HttpResponse:
    challenger, visit = find_entry(request, uuid)
    visit.require_for(challenger)
    target, _ = find_entry(request, defender)
    fixture = fixtures.challenge_make(challenger, by=signed_in(request), defender=target)
    return done(request, fixture, f"{target} is challenged.")
