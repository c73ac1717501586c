from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from accounts import access
from accounts.access import Standing
from battles.access import find_battle
from battles.doctrine import selectors
from battles.doctrine.forms import DoctrineForm, doctrine_in_words
from battles.doctrine.services import doctrine_leave, doctrine_withdraw
from battles.frame import frame_of
from battles.hooks import Surroundings, Tab
from battles.models import Battle, Mode
from core.pages import refusals_on

TAB_PLACE = 41


def surround(battle: Battle, standing: Standing) -> Surroundings | None:
    beyond_the_computer = battle.begun and battle.mode == Mode.TABLE_SIDE
    if battle.is_live and selectors.sides_instructed(battle, standing) and not beyond_the_computer:
        url = reverse("doctrine:battle", args=[battle.uuid])
        return Surroundings(tabs=[Tab("Doctrine", url, TAB_PLACE)])
    return None


@require_http_methods(["GET", "HEAD", "POST"])
def battle_doctrine(request: HttpRequest, uuid: UUID) -> HttpResponse:
    battle, standing = find_battle(request, uuid)
    sides = selectors.sides_instructed(battle, standing)
    side = request.GET.get("side") or next(iter(sides), "")
    selectors.require_instructs(battle, standing, side)
    if "withdraw" in request.POST:
        doctrine_withdraw(battle, side)
        messages.success(request, "This battle no longer has a doctrine of its own.")
        return redirect(request.get_full_path())
    present = selectors.doctrines_in_force(battle, [side])[side]
    units = selectors.units_of(battle, side)
    form = DoctrineForm(request.POST or None, present, units)
    if form.is_valid():
        with refusals_on(form):
            doctrine_leave(battle, side, form.doctrine, by=access.signed_in(request))
            messages.success(request, "The doctrine for this battle is saved.")
            return redirect(request.get_full_path())
    context = {
        "form": form,
        "side": side,
        "side_name": battle.side_names[side],
        "sides": [(key, battle.side_names[key]) for key in sides],
        "left": battle.doctrines.filter(side=side).select_related("by").first(),
        "why_fixed": selectors.why_fixed(battle, side),
        "in_words": doctrine_in_words(present, units),
    }
    return render(request, "doctrine/battle.html", frame_of(battle, standing) | context)
