"""The war map, which is a map war's own page, and the list of its turns."""

from functools import partial

from django.contrib import messages
from django.db.models import Prefetch
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from campaign.theatre.drafting import Draft, Options
from campaign.theatre.drawing import WarDrawing
from campaign.theatre.forms import OrderForm
from campaign.theatre.viewing import Viewing, find_map_war
from campaign.theatre.views import panels
from campaign.theatre.work import deadline_of
from campaign.war import selectors
from core.pages import page_of
from rules.campaign.theatre.board import Group
from rules.campaign.theatre.orders import OrderKind

TURNS_A_PAGE = 20


def war_map(request: HttpRequest, viewing: Viewing, form: OrderForm | None = None) -> HttpResponse:
    """`form` is an order that has just been refused."""
    war, turn, sector = viewing.war, viewing.turn, request.GET.get("sector", "")
    if sector and sector not in war.board.atlas.by_key:
        raise Http404
    draft = _draft(viewing, sector)
    if form and not draft:
        messages.error(request, " ".join(str(e) for each in form.errors.values() for e in each))
    drawing = WarDrawing(
        war,
        war.supply,
        link=partial(_link, viewing, draft),
        group=draft.group.key if draft else "",
        offered=draft.offered if draft else frozenset(),
        draft=draft.possible if draft and draft.is_new else None,
    )
    if draft:
        panel, context = "order", panels.order_panel(viewing, drawing, draft, form)
    elif sector:
        panel, context = "sector", panels.sector_panel(viewing, drawing, sector)
    else:
        panel, context = "briefing", panels.briefing(viewing, drawing)
    sees_all = viewing.campaign.is_finished or len(viewing.standing.sides) > 1
    deadline = deadline_of(turn)
    following = None if turn.number + 1 == viewing.now.number else turn.number + 1
    context |= {
        "viewing": viewing,
        "campaign": viewing.campaign,
        "standing": viewing.standing,
        "turn": turn,
        "map": drawing,
        "panel": panel,
        "chosen": war.board.atlas.by_key.get(sector),
        "deadline": deadline,
        "is_overdue": deadline and deadline <= timezone.now(),
        "map_url": viewing.url(),
        "now_url": viewing.url(turn=None, line=None),
        "earlier_url": turn.number and viewing.url(turn=turn.number - 1, line=None),
        "later_url": turn.number < viewing.now.number and viewing.url(turn=following, line=None),
        "all_url": viewing.url(**{"as": None}),
        "disguises": [(f, viewing.url(**{"as": f.key})) for f in drawing.factions if sees_all],
    }
    return render(request, "theatre/war.html", context)


def _draft(viewing: Viewing, sector: str) -> Draft | None:
    """A group that is not the reader's to command is passed over, as one that has gone is."""
    query = viewing.query
    group = viewing.war.board.groups.get(query.get("group", ""))
    if group is None or group.faction != viewing.commands:
        return None
    options = Options(viewing.war, group.key, late="late" in query)
    return Draft(options, query.get("kind", ""), sector, query.get("via", ""))


def _link(viewing: Viewing, draft: Draft | None, sector: str, group: Group | None) -> str:
    if group and group.faction == viewing.commands:
        return viewing.url(group=group.key)
    if draft is None:
        return viewing.url(sector=sector)
    kind = draft.kind if draft.is_aimed else OrderKind.MOVE
    if kind not in draft.options.kinds:
        return viewing.url(sector=sector)
    return panels.draft_url(viewing, draft, kind=kind, sector=sector)


@require_safe
def pulse(request: HttpRequest, slug: str) -> HttpResponse:
    """204 until there is something new for this reader, and then the new cursor."""
    cursor = find_map_war(request, slug).cursor
    if request.GET.get("cursor") == cursor:
        return HttpResponse(status=204)
    return HttpResponse(cursor, content_type="text/plain")


@require_safe
def turns(request: HttpRequest, slug: str) -> HttpResponse:
    viewing = find_map_war(request, slug)
    campaign = viewing.campaign
    battles = Prefetch("engagements", selectors.engagements_of(campaign))
    page = page_of(request, selectors.turns_of(campaign).prefetch_related(battles), TURNS_A_PAGE)
    context = {"campaign": campaign, "standing": viewing.standing, "page": page, "now": viewing.now}
    return render(request, "theatre/turns.html", context)
