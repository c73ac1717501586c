from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from accounts import access
from battles.access import require_may_fight, takes_part
from battles.models import Battle, Mode
from battles.referee.ways import WAYS, page_of
from battles.services import battle_choose_way
from core.errors import RefusedError


@require_POST
def way(request: HttpRequest, uuid: UUID) -> HttpResponse:
    battle, standing = access.find(request.user, Battle.objects.all(), uuid=uuid)
    if not takes_part(standing):
        raise PermissionDenied("Only the umpire or a player of this battle may do that.")
    chosen = WAYS.get(request.POST.get("way", ""))
    if chosen is None:
        messages.error(request, "Choose one of the ways listed.")
        return redirect(battle)
    if chosen.mode == Mode.AUTOMATIC:
        require_may_fight(battle, standing)
    try:
        battle_choose_way(battle, chosen.mode, typed_dice=chosen.typed_dice)
    except RefusedError as error:
        messages.error(request, error.message)
        return redirect(battle)
    return redirect(page_of(battle))
