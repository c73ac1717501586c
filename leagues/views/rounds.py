"""A round: its terms, its draft, its games and its force lists."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.access import signed_in
from core.pages import posted
from leagues import draws, lists, seasons
from leagues.access import Visit, find_division, find_round
from leagues.forms.rounds import ListForm, PlayoffForm, PublishForm, SwapForm
from leagues.forms.seasons import RoundForm
from leagues.models import Format, Round
from leagues.pairing import Drawer
from leagues.selectors import fixtures_in_full
from leagues.views.common import done, open_to_visitors, page, submitted
from leagues.views.seasons import desk_url
from leagues.words import effects

TIME_TO_REINFORCE = (
    "No battle can open before then, so leave the players time to add to their forces. "
    "If empty, it starts now."
)


def draft_url(round_: Round) -> str:
    return reverse("leagues:draft", args=[round_.uuid])


@open_to_visitors
def show(request: HttpRequest, uuid: UUID) -> HttpResponse:
    return _round(request, *find_round(request, uuid))


@require_POST
def hand_in(request: HttpRequest, uuid: UUID) -> HttpResponse:
    round_, visit = find_round(request, uuid)
    visit.require_member()
    return _round(request, round_, visit)


def force_list(request: HttpRequest, uuid: UUID) -> HttpResponse:
    listed, visit = lists.find_list(request, uuid)
    units = lists.units_listed(listed)
    return page(request, "force_list", visit, listed.round.division, listed=listed, units=units)


@require_POST
def plan(request: HttpRequest, uuid: UUID, number: int) -> HttpResponse:
    division, _ = find_division(request, uuid, secretary=True)
    return redirect("leagues:edit_round", seasons.round_plan(division, number=number).uuid)


def edit(request: HttpRequest, uuid: UUID) -> HttpResponse:
    def act() -> Round:
        changed = {name: form.cleaned_data[name] for name in form.changed_data}
        return seasons.round_update(round_, by=signed_in(request), **changed)

    round_, visit = find_round(request, uuid, secretary=True)
    form, title = (
        RoundForm(posted(request), signed_in(request), round_),
        f"{round_}: terms and dates",
    )
    return submitted(request, form, act, said="Saved.") or page(
        request, "form", visit, round_.division, form=form, title=title
    )


@require_POST
def draw(request: HttpRequest, uuid: UUID) -> HttpResponse:
    division, _ = find_division(request, uuid, secretary=True)
    if "discard" in request.POST:
        draws.draw_discard(division)
        return done(request, desk_url(division.season), "The draft is discarded.")
    round_ = draws.draw_preview(division, by=signed_in(request), afresh="afresh" in request.POST)
    return redirect(draft_url(round_))


def playoff(request: HttpRequest, uuid: UUID) -> HttpResponse:
    def act() -> str:
        user = signed_in(request)
        return draft_url(draws.playoff_preview(division, by=user, **form.cleaned_data))

    division, visit = find_division(request, uuid, secretary=True)
    form = PlayoffForm(posted(request))
    words = {
        "title": "A play-off or final",
        "lede": "Its games count for ratings, but never for the table or its tie-breaks.",
        "button": "Preview the draw",
    }
    return submitted(request, form, act) or page(
        request, "form", visit, division, form=form, **words
    )


def draft(request: HttpRequest, uuid: UUID) -> HttpResponse:
    round_, visit = find_round(request, uuid, secretary=True)
    if round_.is_published:
        return redirect(round_)
    user, drawer, seen = signed_in(request), Drawer(round_.division), draws.draft_mark(round_)
    lines, is_swapping = drawer.draft(round_), "one" in request.POST
    drawn = [entry for line in lines for entry in line.entries]
    idle = [] if drawer.is_knockout else [e for e in drawer.entries.values() if e not in drawn]
    idle = [entry for entry in idle if not entry.has_dropped]
    swap = SwapForm(request.POST if is_swapping else None, drawn + idle, seen)
    form = PublishForm(
        None if is_swapping else posted(request), initial={**vars(round_), "seen": seen}
    )
    if drawer.is_knockout or not round_.division.legs:
        del form.fields["days_apart"]
    if round_.division.escalates and round_.number > 1:
        form.fields["starts_at"].help_text = TIME_TO_REINFORCE

    def change() -> None:
        draws.draw_swap(round_, by=user, **swap.cleaned_data)

    def publish() -> Round:
        draws.draw_publish(round_, by=user, **form.cleaned_data)
        later = round_.division.rounds.filter(number__gt=round_.number).exclude(published_at=None)
        rest = ", and every round after it" if later.exists() else ""
        messages.success(request, f"Published: {round_}{rest}.")
        return round_

    points = {row.player: row.points for row in drawer.table}
    return (
        submitted(request, swap, change, request.path)
        or submitted(request, form, publish)
        or page(
            request,
            "draft",
            visit,
            round_.division,
            round=round_,
            drawer=drawer,
            lines=[(line, [(e, points.get(e.key)) for e in line.entries]) for line in lines],
            shows_points=round_.division.format == Format.SWISS and not drawer.is_knockout,
            idle=idle,
            swap=swap,
            form=form,
            effects=effects(round_.division),
        )
    )


def _round(request: HttpRequest, round_: Round, visit: Visit) -> HttpResponse:
    context: dict[str, Any] = {"round": round_, "games": fixtures_in_full().filter(round=round_)}
    if visit.is_member:
        context |= _lists(request, round_, visit)
        form, user = context["form"], signed_in(request)

        def act() -> None:
            lists.list_submit(round_=round_, by=user, **form.cleaned_data)

        if response := submitted(request, form, act, round_, "The list is handed in."):
            return response
    return page(request, "round", visit, round_.division, **context)


def _lists(request: HttpRequest, round_: Round, visit: Visit) -> dict[str, Any]:
    """A player hands in their own list, and a secretary those of players with no account."""
    rows = lists.listings(round_, visit)
    mine = [
        row.entry
        for row in rows
        if row.takes_list or request.method == "POST"  # so that a refusal can say why
        if row.entry.player_id == visit.player_id
        or (visit.is_secretary and row.entry.player.user_id is None)
    ]
    forces = signed_in(request).forces.filter(faction=None).order_by("-id")
    return {
        "lists": rows,
        "form": ListForm(posted(request), forces, mine),
        "takes_lists": bool(mine),
    }
