"""A battle's pages. What they show of the battle comes from the viewer's picture and account."""

from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from accounts import access
from accounts.access import Standing
from battles.access import find_battle, require_may_fight, require_may_retry, takes_part, viewer_of
from battles.account import cursor_of, turn_account, turn_ends
from battles.drawing.field import FieldMap
from battles.frame import frame_of
from battles.house_rules import in_force
from battles.log import position_of, steps_of
from battles.models import Battle, Mode, Status
from battles.progress import Progress, progress_of, why_failed
from battles.services import battle_fight, battle_retry
from battles.summary import as_reported, known_objectives, known_sides, result_of
from core.pages import attachment
from rules.engine.log import BattleLog, log_bytes
from rules.engine.picture import Line, Tone


@require_safe
def detail(request: HttpRequest, uuid: UUID) -> HttpResponse:
    """The briefing, then the progress bar, then the report."""
    battle, standing = find_battle(request, uuid)
    viewer = viewer_of(battle, standing)
    picture = as_reported(battle, position_of(battle).game.picture(viewer))
    context = frame_of(battle, standing) | {
        "map": FieldMap(battle.setup, picture, battle.side_colours),
        "sides": known_sides(battle, picture, viewer),
        "objectives": known_objectives(battle, picture),
        "scenario": battle.setup.scenario,
        "house_rules": in_force(battle.rules, battle.setup.options),
        "result": result_of(battle),
        "verdict": _verdict(battle, standing),
        "seed": battle.seed if battle.is_open else None,
        "turns": list(turn_ends(battle)),
        # A player would take "Fight" to mean that they will, so they choose among the ways.
        "may_fight": battle.awaits_way and standing.is_umpire and not standing.commands,
    }
    if battle.is_live:
        context |= _live(battle, standing, progress_of(battle))
    return render(request, "battles/detail.html", context)


@require_safe
def turn(request: HttpRequest, uuid: UUID, number: int) -> HttpResponse:
    """One turn's account, beside the field as that turn left it."""
    battle, standing = find_battle(request, uuid)
    viewer, ends = viewer_of(battle, standing), turn_ends(battle)
    if number == 0 and ends and number not in ends:
        return redirect("battles:turn", battle.uuid, min(ends))
    if number not in ends:
        raise Http404
    picture = position_of(battle, ends[number]).game.picture(viewer)
    lines = turn_account(battle, viewer, number, ends)
    opening = lines.pop(0) if lines and _is_title(lines[0]) else None
    context = frame_of(battle, standing) | {
        "map": FieldMap(battle.setup, picture, battle.side_colours),
        "opening": opening,
        "turns": list(ends),
        "number": number,
        "earlier": max((each for each in ends if each < number), default=None),
        "later": min((each for each in ends if each > number), default=None),
        "passages": _passages(lines),
    }
    return render(request, "battles/turn.html", context)


@require_safe
def progress(request: HttpRequest, uuid: UUID) -> HttpResponse:
    """Polled by the battle's page. It reads neither the set-up nor the log."""
    rows = Battle.objects.defer("setup_json", "report_json")
    battle, standing = access.find(request.user, rows, uuid=uuid)
    news = _news(battle, standing)
    if (request.GET.get("status"), request.GET.get("news", news)) != (battle.status, news):
        return HttpResponseClientRefresh()
    now = progress_of(battle)
    if request.GET.get("cursor") == _cursor(now):
        return HttpResponse(status=204)
    return render(request, "battles/progress.html", _live(battle, standing, now))


@require_POST
def fight(request: HttpRequest, uuid: UUID) -> HttpResponse:
    battle, standing = find_battle(request, uuid)
    require_may_fight(battle, standing)
    battle_fight(battle)
    return redirect(battle)


@require_POST
def retry(request: HttpRequest, uuid: UUID) -> HttpResponse:
    battle, standing = find_battle(request, uuid)
    require_may_retry(standing)
    battle_retry(battle)
    return redirect(battle)


@require_safe
def log_file(request: HttpRequest, uuid: UUID) -> HttpResponse:
    return log_response(find_battle(request, uuid)[0])


def log_response(battle: Battle) -> HttpResponse:
    """The whole battle, for `warroom replay`."""
    if not (battle.is_open and battle.digest):
        raise Http404
    log = BattleLog(battle.setup, battle.seed, steps_of(battle), battle.digest)
    name = f"{slugify(battle.title) or 'battle'}.json"
    return attachment(log_bytes(log), name, "application/json")


def _live(battle: Battle, standing: Standing, now: Progress) -> dict[str, Any]:
    return {
        "battle": battle,
        "progress": now,
        "cursor": _cursor(now),
        "news": _news(battle, standing),
        "is_automatic": battle.mode == Mode.AUTOMATIC,
        "may_retry": takes_part(standing),
        "why_failed": why_failed(battle, viewer_of(battle, standing)) if now.failed else "",
    }


def _verdict(battle: Battle, standing: Standing) -> str:
    if battle.status == Status.ABANDONED:
        return "Void"
    if not battle.winner:
        return "Draw"
    return "Defeat" if standing.commands and battle.winner not in standing.commands else "Victory"


def _news(battle: Battle, standing: Standing) -> str:
    """When it changes the page is loaded afresh. While the computer fights, only the bar moves."""
    fighting = battle.mode == Mode.AUTOMATIC and not battle.awaits_way
    return "" if fighting else cursor_of(battle, viewer_of(battle, standing))


def _cursor(now: Progress) -> str:
    return slugify(now.note)


def _is_title(line: Line) -> bool:
    return line.tone is Tone.TURN and not (line.dice or line.chits or line.reasons)


def _passages(lines: list[Line]) -> list[tuple[Line | None, list[Line]]]:
    """Each activation's heading with the lines under it."""
    passages: list[tuple[Line | None, list[Line]]] = []
    for line in lines:
        if line.tone is Tone.HEADING:
            passages.append((line, []))
        else:
            if not passages:
                passages.append((None, []))
            passages[-1][1].append(line)
    return passages
