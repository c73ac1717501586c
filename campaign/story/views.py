"""The war's story: reports, the gazette, charts, dispatches and the replay."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.access import Standing, signed_in
from campaign.story import dispatches as post
from campaign.story.charts import charts_of
from campaign.story.editions import Edition, bulletins_for, latest_edition, readable, turns_told
from campaign.story.forms import DispatchForm
from campaign.theatre.drawing import WarDrawing
from campaign.theatre.knowledge import war_known_by, war_known_to
from campaign.war.access import find_campaign, find_campaign_with_map
from campaign.war.models import Campaign, Faction, Turn
from core.pages import page_of, refusals_on

DISPATCHES_A_PAGE = 20


@require_safe
def news(request: HttpRequest, slug: str) -> HttpResponse:
    _, standing = find_campaign(request, slug)
    for key in standing.commands:
        return redirect("story:report", slug, key)
    return redirect("story:gazette", slug)


@require_safe
def edition(request: HttpRequest, slug: str, key: str = "") -> HttpResponse:
    """A faction's situation report or, with none, the gazette."""
    campaign, standing = find_campaign(request, slug)
    context = _frame(campaign, standing)
    faction = _faction(context["readable"], key) if key else None
    if turns := turns_told(campaign):
        turn = _chosen(request, turns) or latest_edition(turns)
        context |= _turning(turns, turn) | {"edition": Edition(campaign, turn, faction)}
        if "turn" not in request.GET and turn != turns[-1]:
            context["since"] = bulletins_for(campaign, faction).filter(turn=turns[-1])
    template = "story/report.html" if faction else "story/gazette.html"
    return render(request, template, context | {"reader": faction})


@require_safe
def charts(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, standing = find_campaign_with_map(request, slug)
    context = _frame(campaign, standing) | {"charts": charts_of(campaign, standing)}
    return render(request, "story/charts.html", context)


@require_safe
def replay(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, standing = find_campaign_with_map(request, slug)
    context = _frame(campaign, standing)
    standing_turns = campaign.turns.filter(abandoned=False, situation__isnull=False)
    if turns := list(standing_turns.defer("checkpoint")):
        turn, key = _chosen(request, turns) or turns[0], request.GET.get("as")
        eyes = _faction(context["readable"], key) if key else None
        war = war_known_by(eyes, turn) if eyes else war_known_to(campaign, standing, turn)
        context |= {
            "map": WarDrawing(war),
            "edition": Edition(campaign, turn),
            "eyes": eyes,
            "last": turns[-1],
        }
    return render(request, "story/replay.html", context)


def dispatches(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, standing = find_campaign(request, slug)
    user, addressees = signed_in(request), post.addressees(list(campaign.factions.all()), standing)
    form = DispatchForm(request.POST or None, addressees=addressees, standing=standing)
    form.initial = {"to": request.GET.get("to")}
    if form.is_valid():
        with refusals_on(form):
            post.dispatch_send(campaign, user, **form.cleaned_data)
            return redirect(f"{request.path}#main")
    page = page_of(request, post.dispatches_seen(campaign, standing), DISPATCHES_A_PAGE)
    context = _frame(campaign, standing) | {
        "form": form,
        "addressees": addressees,
        "page": page,
        "read_up_to": post.dispatches_mark_read(user, page[0]) if len(page) else 0,
    }
    return render(request, "story/dispatches.html", context)


def _frame(campaign: Campaign, standing: Standing) -> dict[str, Any]:
    factions = readable(campaign, standing)
    own = next(
        (f for f in factions if f.key in standing.commands), factions[0] if factions else None
    )
    return {"campaign": campaign, "standing": standing, "readable": factions, "own": own}


def _faction(factions: list[Faction], key: str) -> Faction:
    if faction := next((each for each in factions if each.key == key), None):
        return faction
    raise Http404


def _chosen(request: HttpRequest, turns: list[Turn]) -> Turn | None:
    """`?turn=3` is the turn that stands, and `&line=1` the one on that timeline."""
    number, line = request.GET.get("turn"), request.GET.get("line")
    for turn in turns:
        if str(turn.number) == number and (
            str(turn.timeline) == line if line else not turn.abandoned
        ):
            return turn
    if number:
        raise Http404
    return None


def _turning(turns: list[Turn], turn: Turn) -> dict[str, Any]:
    stands = {each.number: each for each in turns if not each.abandoned}
    return {
        "earlier": stands.get(turn.number - 1),
        "later": stands.get(turn.number + 1),
        "turns": list(stands.values()),
        "undone": [each for each in turns if each.abandoned],
    }
