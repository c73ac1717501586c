from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from accounts.access import signed_in
from battles.referee.ways import WAYS, page_of
from campaign.war.access import find_campaign
from core.errors import RefusedError
from core.pages import refusals_on
from leagues.access import Visit, find_fixture
from leagues.games import bouts, escalation, pacts
from leagues.games.finding import find_escalating, find_pact
from leagues.games.forms import ChangeForm, EnlistForm, PactForm, WayForm
from leagues.games.models import Deed
from leagues.games.muster import keeps, muster_of
from leagues.games.recruits import recruits_on_offer
from leagues.models import Entry


@require_POST
def open_battle(request: HttpRequest, uuid: UUID) -> HttpResponse:
    (fixture, _), form = find_fixture(request, uuid), WayForm(request.POST)
    if not form.is_valid():
        raise RefusedError("no_such_way", "Choose how the battle is to be fought.")
    bout = bouts.bout_open(fixture, by=signed_in(request), way=WAYS[form.cleaned_data["way"]])
    return redirect(page_of(bout.battle) if bout.battle.is_played else bout.battle)


@require_POST
def call_off(request: HttpRequest, uuid: UUID) -> HttpResponse:
    fixture, _ = find_fixture(request, uuid)
    bouts.bout_call_off(fixture, by=signed_in(request), reason=request.POST.get("reason", ""))
    messages.success(request, "The battle is called off. The fixture can be played afresh.")
    return redirect(fixture)


@require_safe
def force(request: HttpRequest, uuid: UUID) -> HttpResponse:
    return _force_page(request, *find_escalating(request, uuid, to_change=False))


@require_POST
def enlist(request: HttpRequest, uuid: UUID) -> HttpResponse:
    (entry, visit), user = find_escalating(request, uuid, to_change=True), signed_in(request)
    form = EnlistForm(request.POST, offers=recruits_on_offer(user, entry.division.ruleset))
    if form.is_valid():
        with refusals_on(form):
            escalation.unit_enlist(entry, by=user, **form.cleaned_data)
            messages.success(request, "The unit has joined your force.")
            return redirect("games:force", uuid)
    return _force_page(request, entry, visit, form)


@require_POST
def change(request: HttpRequest, uuid: UUID) -> HttpResponse:
    (entry, _), form = find_escalating(request, uuid, to_change=True), ChangeForm(request.POST)
    if not form.is_valid():
        raise RefusedError("bad_change", "Choose a unit, and what is to be done with it.")
    said = form.cleaned_data
    escalation.unit_change(entry, Deed(said["deed"]), said["unit"], said["element"] or 0)
    return redirect(f"{reverse('games:force', args=[uuid])}#unit-{said['unit']}")


def campaign_pacts(request: HttpRequest, slug: str) -> HttpResponse:
    (campaign, standing), user = find_campaign(request, slug), signed_in(request)
    form = PactForm(request.POST or None, user=user, campaign=campaign)
    if form.is_valid():
        with refusals_on(form):
            pacts.pact_propose(campaign, form.cleaned_data["division"], form.terms, by=user)
            return redirect("games:pacts", slug)
    runs = set(user.secretaryships.values_list("league", flat=True))
    context = {
        "campaign": campaign,
        "standing": standing,
        "pacts": [
            (pact, standing.is_umpire, pact.division.season.league_id in runs)
            for pact in pacts.pacts_in_full().filter(campaign=campaign)
        ],
        "form": form if standing.is_umpire or runs else None,
    }
    return render(request, "games/pacts.html", context)


@require_POST
def answer_pact(request: HttpRequest, uuid: UUID) -> HttpResponse:
    pact, user = find_pact(request, uuid), signed_in(request)
    if "agree" in request.POST:
        pacts.pact_agree(pact, by=user)
    else:
        pacts.pact_end(pact, by=user)
        messages.success(request, f"{pact.campaign} does not count toward {pact.where}.")
    if "from_league" in request.POST:
        return redirect(pact.division)
    return redirect("games:pacts", pact.campaign.slug)


def _force_page(
    request: HttpRequest, entry: Entry, visit: Visit, form: EnlistForm | None = None
) -> HttpResponse:
    muster = muster_of(entry, visit)
    if form is None and muster and muster.may_change:
        offers = recruits_on_offer(signed_in(request), entry.division.ruleset)
        spare = muster.spare
        form = EnlistForm(offers=[o for o in offers if spare is None or o.points <= spare])
    context = {
        "visit": visit,
        "season": entry.division.season,
        "division": entry.division,
        "entry": entry,
        "muster": muster,
        "is_keeper": keeps(visit, entry),
        "form": form,
    }
    return render(request, "games/force.html", context)
