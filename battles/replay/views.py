"""The replay's pages: inside the site, and by a shared link."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts import access
from accounts.access import Standing, signed_in
from battles.access import find_battle, takes_part, viewer_of
from battles.frame import frame_of
from battles.hooks import Surroundings, Tab
from battles.models import Battle
from battles.replay import sharing
from battles.replay.selectors import Vantage, replay_of, vantage_named, vantages
from battles.replay.stage import Stage

TAB_PLACE = 80


def replay_tab(battle: Battle, _standing: Standing) -> Surroundings | None:
    if battle.is_live:
        return None
    return Surroundings(tabs=[Tab("Replay", _address(battle), TAB_PLACE)])


@require_safe
def watch(request: HttpRequest, uuid: UUID) -> HttpResponse:
    user = signed_in(request)
    battle, standing = access.find(user, Battle.objects.all(), uuid=uuid)
    if battle.is_live:
        messages.info(request, "The replay opens when the battle is over.")
        return redirect(battle)
    links = list(sharing.links_seen(battle, user, standing))
    context = {
        **frame_of(battle, standing),
        **_showing(request, battle, vantages(battle, viewer_of(battle, standing))),
        "may_share": takes_part(standing),
        "shared_links": links,
        "has_shared": any(link.sharer == user for link in links),
    }
    return render(request, "replay/watch.html", context)


@login_not_required
@never_cache
@require_safe
def shared(request: HttpRequest, token: str) -> HttpResponse:
    response = render(request, "replay/shared.html", _showing(request, *sharing.shared_by(token)))
    response["X-Robots-Tag"] = "noindex"
    return response


@require_POST
def share(request: HttpRequest, uuid: UUID) -> HttpResponse:
    battle, standing = find_battle(request, uuid)
    sharing.replay_share(battle, by=signed_in(request), standing=standing)
    return redirect(f"{_address(battle)}#share")


@require_POST
def unshare(request: HttpRequest, uuid: UUID, link: UUID) -> HttpResponse:
    battle, standing = find_battle(request, uuid)
    sharing.replay_unshare(battle, link, by=signed_in(request), standing=standing)
    messages.success(request, "That link no longer works.")
    return redirect(_address(battle))


def _address(battle: Battle) -> str:
    return reverse("replay:watch", args=[battle.uuid])


def _showing(request: HttpRequest, battle: Battle, offered: list[Vantage]) -> dict[str, Any]:
    vantage = vantage_named(offered, request.GET.get("as"))
    replay = replay_of(battle, vantage.viewer)
    frames, stage = replay.reel.frames, Stage(battle, replay)
    starts = {frame.turn: number for number, frame in reversed(list(enumerate(frames)))}
    turn = _number(request, "turn", 0)
    first = min((number for each, number in starts.items() if each >= turn), default=0)
    number = min(_number(request, "step", first), len(frames) - 1)
    return {
        "battle": battle,
        "replay": replay,
        "stage": stage,
        "still": lambda: stage.still(number),
        "vantages": offered,
        "vantage": vantage,
        "step": number,
        "last": len(frames) - 1,
        "frame": frames[number],
        "turn_starts": sorted(starts.items()),
    }


def _number(request: HttpRequest, name: str, usual: int) -> int:
    try:
        return max(int(request.GET.get(name, "")), 0)
    except ValueError:
        return usual
