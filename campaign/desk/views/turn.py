"""The desk itself: what holds the turn up, its preview, and rolling back."""

from django.contrib import messages
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import Role, signed_in
from campaign.desk.blockers import Desk
from campaign.desk.events import pending_events
from campaign.desk.forms import RemedyForm
from campaign.desk.remedies import Deed, remedy_apply
from campaign.desk.secrets import turn_look_ahead
from campaign.desk.selectors import lately_fought
from campaign.theatre.drawing import WarDrawing
from campaign.war.access import find_campaign
from campaign.war.forms import RollbackForm
from campaign.war.models import Campaign, Engagement, Turn
from campaign.war.rollback import campaign_roll_back
from campaign.war.selectors import turns_of
from core.errors import RefusedError
from core.pages import refusals_on

_BATTLES = Engagement.objects.select_related("battle").only("turn", "title", "battle__uuid")


def desk(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, standing = find_campaign(request, slug, Role.UMPIRE)
    desk = Desk(campaign, standing)
    context = {
        "campaign": campaign,
        "standing": standing,
        "desk": desk,
        "events": pending_events(desk, signed_in(request)),
        "fought": lately_fought(desk.turn),
    }
    return render(request, "desk/turn.html", context)


@require_POST
def remedy(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, standing = find_campaign(request, slug, Role.UMPIRE)
    form = RemedyForm(request.POST)
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise RefusedError("invalid", f"{form[name].label}: {errors[0]}", name)
    turn = get_object_or_404(campaign.turns.all(), uuid=form.cleaned_data.pop("turn"))
    deed = Deed(turn, standing, signed_in(request), **form.cleaned_data)
    messages.success(request, remedy_apply(deed))
    return redirect("desk:turn", slug)


def preview(request: HttpRequest, slug: str, turn: str) -> HttpResponse:
    """Only a POST shows it, since looking closes the orders."""
    campaign, standing = find_campaign(request, slug, Role.UMPIRE)
    if request.method != "POST":
        return redirect("desk:turn", slug)
    seen = turn_look_ahead(
        get_object_or_404(campaign.turns.all(), uuid=turn), by=signed_in(request)
    )
    desk = Desk(campaign, standing)
    context = {
        "campaign": campaign,
        "standing": standing,
        "desk": desk,
        "map": WarDrawing(seen.war),
        "news": sorted(seen.bulletins, key=lambda line: line.faction_id or 0),
        "rolls": seen.rolls,
        "raids": desk.raids(all_seeing=True),
    }
    return render(request, "desk/preview.html", context)


def rollback(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, standing = find_campaign(request, slug, Role.UMPIRE)
    turns = list(turns_of(campaign).prefetch_related(Prefetch("engagements", _BATTLES)))
    standing_turns = [turn for turn in turns if not turn.abandoned]
    initial = {"turn": _likeliest(campaign, standing_turns)}
    form = RollbackForm(request.POST or None, turns=standing_turns, initial=initial)
    if form.is_valid():
        with refusals_on(form):
            to = get_object_or_404(campaign.turns.all(), uuid=form.cleaned_data["turn"])
            campaign_roll_back(to, reason=form.cleaned_data["reason"], by=signed_in(request))
            return redirect(campaign)
    context = {
        "campaign": campaign,
        "standing": standing,
        "form": form,
        "rollbacks": [turn for turn in turns if hasattr(turn, "rollback")],
        "abandoned": [turn for turn in turns if turn.abandoned],
    }
    return render(request, "desk/rollback.html", context)


def _likeliest(campaign: Campaign, turns: list[Turn]) -> object:
    """The last turn in which anything happened."""
    played = (t for t in turns if (t.is_resolved if campaign.has_map else t.engagements.all()))
    return next((turn.uuid for turn in played), None)
