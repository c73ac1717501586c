from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from accounts import access
from battles.access import find_battle
from battles.club_night.models import Plan
from battles.club_night.notices import plan_context
from battles.club_night.services import plan_agree, plan_propose
from battles.frame import frame_of
from battles.models import Battle
from core.pages import refusals_on


@require_http_methods(["GET", "HEAD", "POST"])
def propose(request: HttpRequest, uuid: UUID) -> HttpResponse:
    """The form is on the battle's page. It has this one to come back on with its errors."""
    battle, standing = find_battle(request, uuid)
    if request.method != "POST":
        return redirect(battle)
    panel = plan_context(battle, standing, request.POST)
    if not (form := panel["form"]):
        raise PermissionDenied("Only the umpire or a player of this battle may arrange it.")
    if form.is_valid():
        with refusals_on(form):
            plan = plan_propose(battle, access.signed_in(request), **form.cleaned_data)
            return _told(request, battle, plan)
    return render(request, "club_night/propose.html", frame_of(battle, standing) | {"panel": panel})


@require_POST
def agree(request: HttpRequest, uuid: UUID, plan: UUID) -> HttpResponse:
    battle, _ = find_battle(request, uuid)
    return _told(request, battle, plan_agree(battle, access.signed_in(request), plan))


def _told(request: HttpRequest, battle: Battle, plan: Plan) -> HttpResponse:
    if plan.awaited:
        names = " and ".join(battle.side_names[side] for side in plan.awaited)
        messages.success(request, f"The date now waits for {names} to agree.")
    else:
        table = f" The battlefield is laid out on {plan.table}." if plan.table else ""
        messages.success(request, f"The date is agreed.{table}")
    return redirect(battle)
