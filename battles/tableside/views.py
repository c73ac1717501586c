"""The page for a phone beside the table."""

from typing import Any, cast
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from accounts import access
from accounts.access import Standing
from accounts.forms import SignInForm
from battles.access import find_battle, takes_part
from battles.frame import frame_of
from battles.models import Battle, Mode, Proposal
from battles.play.controls import Kept
from battles.play.page import PlayPage
from battles.play.situation import Situation
from battles.referee.hands import battle_concede
from battles.referee.proposals import proposal_answer, proposal_make
from battles.services import battle_choose_way, battle_lock
from battles.tableside import services
from battles.tableside.latest import latest_of
from battles.tableside.menu import menu_of
from battles.tableside.phone import Phone, phone_of, take_in_hand
from battles.tableside.roster import cards_of
from core.errors import RefusedError
from rules.engine.decisions import Refusal


class TablePage(PlayPage):
    template = "tableside/play.html"
    live_template = "tableside/live.html"
    mode = Mode.TABLE_SIDE

    def situation(self, battle: Battle, standing: Standing) -> Phone:
        return phone_of(battle, standing, access.signed_in(self.request), self.request.session)

    def obey(self, now: Situation, posted: Kept) -> Refusal | None:
        if "take" not in posted:
            return super().obey(now, posted)
        take_in_hand(cast("Phone", now), str(posted["take"]), self.request.session)
        return None

    def context(self, now: Situation) -> dict[str, Any]:
        sides = sorted(now.battle.sides, key=lambda side: side["key"] not in now.standing.commands)
        asking = now.question is not None
        return {
            "standing": cast("Phone", now).own,
            "menu": None if asking else menu_of(now.forms),
            "latest": None if asking else latest_of(now.battle, now.viewer, now.game),
            "rosters": [(side, cards_of(now.picture, side["key"])) for side in sides],
        }

    def page_context(self, now: Situation) -> dict[str, Any]:
        return frame_of(now.battle, cast("Phone", now).own)


@require_POST
@transaction.atomic
def dice(request: HttpRequest, uuid: UUID) -> HttpResponse:
    """Switch between the players' own dice and the engine's."""
    battle, standing = find_battle(request, uuid)
    if not takes_part(standing):
        raise PermissionDenied("Only a player or the umpire may choose the dice.")
    battle_lock(battle)
    if battle.mode == Mode.TABLE_SIDE:
        battle_choose_way(battle, Mode.TABLE_SIDE, typed_dice=request.POST.get("dice") == "ours")
    return redirect("tableside:play", battle.uuid)


@require_POST
def sharing(request: HttpRequest, uuid: UUID) -> HttpResponse:
    """Offer this phone, agree to play on another, or go back to one each."""
    battle, _ = find_battle(request, uuid)
    user = access.signed_in(request)
    if "offer" in request.POST:
        services.phone_offer(battle, user)
        return redirect("tableside:consent", battle.uuid)
    if "accept" in request.POST:
        services.phone_accept(battle, user, owner=request.POST["accept"])
    else:
        services.phone_part(battle, user)
    return redirect("tableside:play", battle.uuid)


@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def consent(request: HttpRequest, uuid: UUID) -> HttpResponse:
    """An opponent with no phone of their own agrees on this one, by their password."""
    battle, standing = find_battle(request, uuid)
    phone, user = services.shared_phone(battle), access.signed_in(request)
    if phone is None or phone.owner != user or phone.guest:
        return redirect("tableside:play", battle.uuid)
    counted = None
    if request.POST:
        try:
            counted = services.password_try_count(user)
        except RefusedError as refusal:
            messages.error(request, str(refusal))
    form = SignInForm(request, request.POST if counted else None)
    for field in form.fields.values():
        field.widget.attrs["autocomplete"] = "off"
    if counted and form.is_valid():
        try:
            services.phone_accept(battle, form.get_user(), owner=user.username)
        except (RefusedError, PermissionDenied) as refusal:
            form.add_error(None, str(refusal))
        else:
            counted.delete()
            messages.success(request, f"{form.get_user()} now plays on this phone too.")
            return redirect("tableside:play", battle.uuid)
    return render(request, "tableside/consent.html", frame_of(battle, standing) | {"form": form})


@require_POST
def answer(request: HttpRequest, uuid: UUID, proposal: UUID) -> HttpResponse:
    """On a shared phone, the side that was asked answers whoever's go it is."""
    phone = _shared(request, uuid)
    user = phone.sender(request.POST.get("side", ""))
    proposal_answer(phone.battle, proposal, agree=request.POST.get("answer") == "agree", user=user)
    return redirect("tableside:play", uuid)


@require_POST
def guest_deed(request: HttpRequest, uuid: UUID) -> HttpResponse:
    phone = _shared(request, uuid)
    side, deed = request.POST.get("side", ""), request.POST.get("deed")
    if side not in phone.standing.commands:
        raise RefusedError("not_in_hand", "That side no longer has the phone.", status=409)
    battle, guest = phone.battle, phone.sender(side)
    if deed == "concede":
        battle_concede(battle, side, user=guest)
    elif deed == "draw":
        proposal_make(battle, Proposal.Kind.DRAW, user=guest)
    else:
        services.move_take_back_or_ask(battle, request.POST.get("move", ""), user=guest)
    return redirect("tableside:play", uuid)


def _shared(request: HttpRequest, uuid: UUID) -> Phone:
    battle, standing = find_battle(request, uuid)
    phone = phone_of(battle, standing, access.signed_in(request), request.session)
    if not phone.own.commands:
        raise PermissionDenied("Only a player of this battle may do that.")
    if not phone.is_shared:
        raise RefusedError("not_shared", "This phone is no longer shared.", status=409)
    return phone
