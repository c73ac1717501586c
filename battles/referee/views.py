"""The referee's pages. Each form returns to wherever the battle is played."""

from itertools import groupby
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods, require_POST

from accounts import access
from accounts.access import Standing, signed_in
from battles.access import find_battle_taking_part, viewer_of
from battles.drawing.field import FieldMap
from battles.frame import frame_of
from battles.log import position_of
from battles.models import Battle, Mode, Proposal
from battles.referee import forms, hands, proposals, undo
from battles.referee.floor import MOST_REASON, require_side, require_umpire
from battles.referee.orders import interrupts_of, standing_orders_set
from battles.referee.rulings import ruling_make, rulings_open_to
from battles.referee.ways import WAYS, page_of, way_choose
from battles.selectors import computer_seats
from battles.services import NO_REAL_TABLE
from battles.standing_orders import orders_of
from core.errors import RefusedError
from core.pages import refusals_on

page = require_http_methods(["GET", "HEAD", "POST"])


@require_POST
def way(request: HttpRequest, uuid: UUID) -> HttpResponse:
    battle, _ = find_battle_taking_part(request, uuid)
    chosen = WAYS.get(request.POST.get("way", ""))
    if chosen is None:
        raise RefusedError("no_such_way", "Choose one of the ways listed.")
    waiting = way_choose(battle, chosen, user=signed_in(request))
    return redirect(battle if waiting else page_of(battle))


@require_POST
def answer(request: HttpRequest, uuid: UUID, proposal: UUID) -> HttpResponse:
    battle, _ = find_battle_taking_part(request, uuid)
    agree = request.POST.get("answer") == "agree"
    proposals.proposal_answer(battle, proposal, agree=agree, user=signed_in(request))
    return _back(request, battle) if battle.is_played else _onward(battle)


@require_POST
def take_back(request: HttpRequest, uuid: UUID) -> HttpResponse:
    battle, _ = find_battle_taking_part(request, uuid)
    try:
        undo.move_take_back(battle, request.POST.get("move", ""), user=signed_in(request))
    except RefusedError as refusal:
        if refusal.code != undo.NEEDS_AGREEMENT:
            raise
        return redirect("referee:ask_undo", battle.uuid)
    return _back(request, battle)


@page
def ask_undo(request: HttpRequest, uuid: UUID) -> HttpResponse:
    battle, standing = find_battle_taking_part(request, uuid)
    moves = _listed(battle, standing, undo.own_moves(battle, standing))
    form = forms.UndoForm(request.POST or None, moves)
    if form.is_valid():
        with refusals_on(form):
            user, kind = signed_in(request), Proposal.Kind.UNDO
            proposals.proposal_make(battle, kind, user=user, **form.cleaned_data)
            return _onward(battle)
    return _render(
        request, "undo", battle, standing, {"form": form, "moves": moves, "as_umpire": False}
    )


@page
def overrule(request: HttpRequest, uuid: UUID) -> HttpResponse:
    battle, standing = find_battle_taking_part(request, uuid)
    require_umpire(standing)
    moves = _listed(battle, standing, undo.moves_known(battle, standing))
    form = forms.UndoForm(request.POST or None, moves)
    if form.is_valid():
        with refusals_on(form):
            token, reason = form.cleaned_data["move"], form.cleaned_data["reason"]
            undo.move_overrule(battle, token, user=signed_in(request), reason=reason)
            messages.success(request, "It is taken back.")
            return redirect("referee:rulings", battle.uuid)
    return _render(
        request, "undo", battle, standing, {"form": form, "moves": moves, "as_umpire": True}
    )


@page
def standing_orders(request: HttpRequest, uuid: UUID, side: str) -> HttpResponse:
    battle, standing = find_battle_taking_part(request, uuid)
    if side not in standing.commands:
        raise Http404
    if not battle.is_played:
        return redirect(battle)
    interrupts = interrupts_of(position_of(battle), side)
    form = forms.StandingOrdersForm(request.POST or None, interrupts, orders_of(battle, side))
    if form.is_valid():
        with refusals_on(form):
            standing_orders_set(battle, side, form.orders(), user=signed_in(request))
            messages.success(request, "Your standing orders are in force.")
            return _onward(battle)
    context = {"form": form, "side": side}
    return _render(request, "orders", battle, standing, context)


@page
def change_hands(request: HttpRequest, uuid: UUID) -> HttpResponse:
    battle, standing = find_battle_taking_part(request, uuid)
    if not battle.is_live:
        return redirect(battle)
    side, deed = request.POST.get("side", ""), request.POST.get("deed")
    own = [key for key in battle.side_names if key in standing.commands or standing.is_umpire]
    heirs = {
        key: forms.HeirForm(request.POST if (key, "player") == (side, deed) else None, prefix=key)
        for key in own
    }
    if deed == "player":
        require_side(battle, standing, side, or_umpire=True)
        if (form := heirs[side]).is_valid():
            with refusals_on(form):
                heir, share = form.cleaned_data["player"], form.cleaned_data["share"]
                hands.side_hand_to_player(battle, side, heir, user=signed_in(request), share=share)
                messages.success(request, f"{heir} now commands {battle.side_names[side]}.")
                stays = access.standing_of(request.user, battle).role is not access.Role.STRANGER
                return redirect(battle if stays else "home")
    elif request.method == "POST":
        _do(request, battle, standing, deed or "", side)
        return _onward(battle)
    computer = computer_seats(battle)
    context = {
        "hands": [(key, key in computer, heirs[key]) for key in own],
        "no_computer": NO_REAL_TABLE if battle.mode == Mode.TABLE_SIDE else "",
        "is_on_paper": battle.mode == Mode.REPORT_ONLY,
    }
    return _render(request, "hands", battle, standing, context)


@page
def rulings(request: HttpRequest, uuid: UUID) -> HttpResponse:
    """The list of what can be set, or with `?subject=` the form for one of them."""
    battle, standing = find_battle_taking_part(request, uuid)
    require_umpire(standing)
    if not battle.is_played:
        return redirect(battle)
    position = position_of(battle)
    subjects = rulings_open_to(position, standing)
    if "subject" not in request.GET:
        groups = [(group, list(each)) for group, each in groupby(subjects, lambda r: r.group)]
        return _render(request, "rulings", battle, standing, {"groups": groups})
    ruling = next((each for each in subjects if each.subject == request.GET["subject"]), None)
    if ruling is None:
        messages.error(request, "That is no longer on the table. Choose from the list.")
        return redirect("referee:rulings", battle.uuid)
    form = forms.RulingForm(request.POST or None, ruling)
    if form.is_valid():
        with refusals_on(form):
            said = {name: form.cleaned_data[name] for name in ("reason", "key")}
            ruling_make(battle, ruling.subject, form.values(), user=signed_in(request), **said)
            messages.success(request, f"Your ruling on {ruling.label} stands.")
            return redirect("referee:rulings", battle.uuid)
    picture = position.game.picture(viewer_of(battle, standing))
    context = {"form": form, "map": FieldMap(battle.setup, picture, battle.side_colours)}
    return _render(request, "ruling", battle, standing, context)


def _do(request: HttpRequest, battle: Battle, standing: Standing, deed: str, side: str) -> None:
    user, reason = signed_in(request), request.POST.get("reason", "")[:MOST_REASON]
    reason = reason.replace("\x00", "")
    if deed == "hand over":
        hands.side_hand_to_computer(battle, side, user=user)
    elif deed == "take back":
        hands.side_take_from_computer(battle, side, user=user)
    elif deed == "concede":
        hands.battle_concede(battle, side, user=user, reason=reason)
    elif deed not in Proposal.Kind.values:
        raise RefusedError("no_such_deed", "Choose one of the things listed.")
    elif standing.commands and "as_umpire" not in request.GET:
        proposals.proposal_make(battle, Proposal.Kind(deed), user=user, reason=reason)
    else:
        proposals.umpire_decide(battle, Proposal.Kind(deed), user=user, reason=reason)


def _listed(battle: Battle, standing: Standing, moves: list[undo.Move]) -> list[tuple[str, str]]:
    viewer = viewer_of(battle, standing)
    return [(move.token, undo.in_words(battle, move.step, viewer)) for move in moves]


def _render(
    request: HttpRequest, name: str, battle: Battle, standing: Standing, context: dict[str, Any]
) -> HttpResponse:
    context |= frame_of(battle, standing) | {"played_at": page_of(battle)}
    return render(request, f"referee/{name}.html", context)


def _onward(battle: Battle) -> HttpResponse:
    return redirect(page_of(battle) if battle.is_live else battle)


def _back(request: HttpRequest, battle: Battle) -> HttpResponse:
    came_from = request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(came_from, allowed_hosts={request.get_host()})
    return redirect(came_from) if is_ours else _onward(battle)
