"""One game: its page, its report, the answer to that, and the secretary's ruling."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from accounts.access import signed_in
from accounts.models import User
from core.pages import posted
from core.pictures import picture_response
from leagues import fixtures, results, rulings
from leagues.access import Visit, find_fixture, find_result, one
from leagues.forms.fields import ReasonForm
from leagues.forms.games import DateForm, DisputeForm, ReportForm, RulingForm
from leagues.models import Fixture, ResultPhoto
from leagues.views.common import done, open_to_visitors, page, submitted
from leagues.words import effects


@open_to_visitors
def show(request: HttpRequest, uuid: UUID) -> HttpResponse:
    fixture, visit = find_fixture(request, uuid)
    user, result = request.user, fixture.result
    seat = fixture.seat_of(user) if isinstance(user, User) else None
    if result and not (result.is_confirmed or visit.is_member):
        result = None
    seats = list(fixture.seats.all())
    photos = ResultPhoto.objects.filter(result__fixture=fixture).defer("jpeg").order_by("id")
    return page(
        request,
        "fixture",
        visit,
        fixture.division,
        fixture=fixture,
        result=result,
        seat=seat,
        scores=list(zip(seats, result.lines, strict=True)) if result else [],
        awaited=[each for each in seats if not each.has_agreed],
        stands_aside=_stands_aside(request, fixture, visit),
        photos=photos.select_related("result") if visit.is_member else [],
        changes=fixture.changes.select_related("by") if visit.is_member else [],
        effects=effects(fixture.division),
    )


def report(request: HttpRequest, uuid: UUID) -> HttpResponse:
    def act() -> None:
        extras = {name: form.cleaned_data[name] for name in ("comment", "photo")}
        results.result_report(fixture, by=signed_in(request), **form.score(), **extras)

    fixture, visit = find_fixture(request, uuid)
    visit.require_for(*(seat.entry for seat in fixture.seats.all()))
    if fixture.result or fixture.is_void:
        if request.method == "POST":
            messages.warning(request, "This game is already reported, so nothing was added.")
        return redirect(fixture)
    form = ReportForm(fixture, posted(request), request.FILES or None)
    return submitted(request, form, act, fixture, "The result is reported.") or _score_page(
        request, fixture, visit, form, "Report the result"
    )


def rule(request: HttpRequest, uuid: UUID) -> HttpResponse:
    def act() -> None:
        extras = {name: form.cleaned_data[name] for name in ("reason", "seen")}
        rulings.result_rule(fixture, by=signed_in(request), **form.score(), **extras)

    fixture, visit = find_fixture(request, uuid, secretary=True)
    if fixture.is_bye:
        return redirect(fixture)
    form, title = RulingForm(fixture, posted(request)), "Enter the result"
    if fixture.result:
        title = "Correct the result" if fixture.result.is_confirmed else "Settle the result"
    # Someone who types in a pile of score sheets goes back to the round for the next one.
    to = fixture if fixture.result else fixture.round or fixture
    return submitted(request, form, act, to, f"The result of {fixture} stands.") or _score_page(
        request, fixture, visit, form, title
    )


@require_POST
def confirm(request: HttpRequest, uuid: UUID) -> HttpResponse:
    result, _ = find_result(request, uuid)
    results.result_confirm(result, by=signed_in(request))
    return done(request, result.fixture, "You have confirmed the result.")


def dispute(request: HttpRequest, uuid: UUID) -> HttpResponse:
    def act() -> None:
        results.result_dispute(result, by=signed_in(request), **form.cleaned_data)

    result, visit = find_result(request, uuid)
    fixture, form = result.fixture, DisputeForm(posted(request))
    words = {
        "title": "Dispute the result",
        "lede": "It then counts for nothing until you both agree or a secretary rules.",
        "button": "Send to the secretary",
    }
    return submitted(request, form, act, fixture, "The secretary has been told.") or page(
        request, "form", visit, fixture.division, form=form, about=fixture, **words
    )


@require_POST
def withdraw(request: HttpRequest, uuid: UUID) -> HttpResponse:
    result, _ = find_result(request, uuid)
    results.result_withdraw(result, by=signed_in(request))
    return done(request, result.fixture, "Your report is withdrawn.")


def photo(request: HttpRequest, uuid: UUID) -> HttpResponse:
    result, _ = find_result(request, uuid)
    return picture_response(one(ResultPhoto.objects.all(), result=result).jpeg)


def date(request: HttpRequest, uuid: UUID) -> HttpResponse:
    def act() -> None:
        fixtures.fixture_schedule(fixture, by=signed_in(request), **form.cleaned_data)

    fixture, visit = find_fixture(request, uuid)
    visit.require_for(*(seat.entry for seat in fixture.seats.all()))
    form = DateForm(posted(request), initial={**vars(fixture), "postpone": fixture.is_postponed})
    words = {"title": "Set a date, or postpone", "lede": "The other players will be told."}
    return submitted(request, form, act, fixture, "Saved.") or page(
        request, "form", visit, fixture.division, form=form, about=fixture, **words
    )


def take_back(request: HttpRequest, uuid: UUID) -> HttpResponse:
    def act() -> None:
        rulings.result_take_back(fixture, by=signed_in(request), **form.cleaned_data)

    fixture, visit = find_fixture(request, uuid, secretary=True)
    form = ReasonForm(posted(request), initial={"seen": rulings.version_of(fixture)})
    words = {
        "title": "Take back the result",
        "lede": "The game is then open again, to be replayed or reported afresh.",
        "button": "Take it back",
    }
    return submitted(request, form, act, fixture, "The result is taken back.") or page(
        request, "form", visit, fixture.division, form=form, about=fixture, **words
    )


def call_off(request: HttpRequest, uuid: UUID) -> HttpResponse:
    def act() -> None:
        rulings.fixture_call_off(fixture, by=signed_in(request), reason=form.cleaned_data["reason"])

    fixture, visit = find_fixture(request, uuid)
    visit.require_for(*(seat.entry for seat in fixture.seats.all()))
    form = ReasonForm(posted(request))
    words = {
        "title": "Call off the game",
        "lede": "It then scores nothing for anyone. A secretary can still give it a result later.",
        "button": "Call it off",
    }
    return submitted(request, form, act, fixture, "The game is called off.") or page(
        request, "form", visit, fixture.division, form=form, about=fixture, **words
    )


def _stands_aside(request: HttpRequest, fixture: Fixture, visit: Visit) -> bool:
    return visit.is_secretary and rulings.must_stand_aside(fixture, signed_in(request))


def _score_page(
    request: HttpRequest, fixture: Fixture, visit: Visit, form: ReportForm | RulingForm, title: str
) -> HttpResponse:
    context = {
        "fixture": fixture,
        "form": form,
        "title": title,
        "effects": effects(fixture.division),
    }
    return page(request, "score", visit, fixture.division, **context)
