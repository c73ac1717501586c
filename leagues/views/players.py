"""Who is in a division: adding, seeding, links, and dropping out."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.access import signed_in
from accounts.invitations import invitations_open
from accounts.models import Invitation
from core.pages import posted
from leagues import entries, fixtures, signup
from leagues.access import Visit, find_division, find_entry
from leagues.forms.players import DropForm, NameForm, PasteForm, SeedingForm
from leagues.models import Division, Entry
from leagues.selectors import Sheet
from leagues.views.common import done, open_to_visitors, page, submitted
from leagues.words import effects


def players_url(division: Division) -> str:
    return reverse("leagues:players", args=[division.uuid])


def entry_url(entry: Entry) -> str:
    return reverse("leagues:entry", args=[entry.uuid])


@open_to_visitors
def players(request: HttpRequest, uuid: UUID) -> HttpResponse:
    return _players(request, *find_division(request, uuid), PasteForm())


@require_POST
def paste(request: HttpRequest, uuid: UUID) -> HttpResponse:
    def act() -> None:
        signup.entries_paste(division, by=signed_in(request), **form.cleaned_data)

    division, visit = find_division(request, uuid, secretary=True)
    form = PasteForm(request.POST)
    return submitted(request, form, act, players_url(division), "They are entered.") or _players(
        request, division, visit, form
    )


@require_POST
def join(request: HttpRequest, uuid: UUID) -> HttpResponse:
    division, _ = find_division(request, uuid, secretary=True)
    entries.entry_add(division, by=signed_in(request), user=signed_in(request))
    return done(request, players_url(division), "You are entered.")


@require_POST
def sign_up_link(request: HttpRequest, uuid: UUID) -> HttpResponse:
    division, _ = find_division(request, uuid, secretary=True)
    if "shut" in request.POST:
        signup.signup_shut(division)
    else:
        signup.signup_open(division, by=signed_in(request))
    return done(request, players_url(division))


def seeding(request: HttpRequest, uuid: UUID) -> HttpResponse:
    def act() -> None:
        entries.entries_seed(division, by=signed_in(request), order=form.order())

    division, visit = find_division(request, uuid, secretary=True)
    form = SeedingForm(posted(request), list(division.entries.select_related("player")))
    lede = "1 is the best. It orders a bracket, a ladder and the first Swiss round."
    return submitted(request, form, act, players_url(division), "The seeding is saved.") or page(
        request, "form", visit, division, form=form, title="Seeding", lede=lede, is_grid=True
    )


def entry(request: HttpRequest, uuid: UUID) -> HttpResponse:
    found, visit = find_entry(request, uuid)
    visit.require_for(found)
    user, division, is_naming = signed_in(request), found.division, "name" in request.POST
    naming = NameForm(request.POST if is_naming else None, initial={"name": found.player.name})
    form = DropForm(None if is_naming else posted(request), initial={"void": found.is_voided})
    if not visit.is_secretary or "void" not in effects(division):
        del form.fields["void"]

    def rename() -> None:
        entries.player_rename(found.player, by=user, **naming.cleaned_data)

    def drop() -> None:
        entries.entry_drop(found, by=user, **{"void": found.is_voided, **form.cleaned_data})

    return (
        submitted(request, naming, rename, request.path, "Saved.")
        or submitted(request, form, drop, players_url(division), f"{found} is out of {division}.")
        or page(
            request,
            "entry",
            visit,
            division,
            entry=found,
            form=form,
            naming=naming,
            is_drawn=found.seats.exists(),
            effects=effects(division),
            targets=fixtures.challengeable(Sheet(division), found),
            link=_link(request, invitations_open(signup.CLAIM, found.key).first()),
        )
    )


@require_POST
def reinstate(request: HttpRequest, uuid: UUID) -> HttpResponse:
    found, _ = find_entry(request, uuid, secretary=True)
    entries.entry_reinstate(found, by=signed_in(request))
    return done(request, players_url(found.division), f"{found} is back.")


@require_POST
def account(request: HttpRequest, uuid: UUID) -> HttpResponse:
    found, _ = find_entry(request, uuid, secretary=True)
    act = entries.player_release if "release" in request.POST else signup.claim_link
    act(found.player, by=signed_in(request))
    return done(request, entry_url(found))


def _players(
    request: HttpRequest, division: Division, visit: Visit, form: PasteForm
) -> HttpResponse:
    listed = list(division.entries.select_related("player"))
    links = invitations_open(signup.SIGN_UP, str(division.uuid))
    return page(
        request,
        "players",
        visit,
        division,
        entries=listed,
        is_entered=any(entry.player_id == visit.player_id for entry in listed),
        has_started=division.rounds.exclude(published_at=None).exists(),
        effects=effects(division),
        form=form,
        link=_link(request, links.first()) if visit.is_secretary else "",
    )


def _link(request: HttpRequest, invitation: Invitation | None) -> str:
    return request.build_absolute_uri(invitation.get_absolute_url()) if invitation else ""
