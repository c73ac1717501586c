"""The battle pack, the form, and the page on which a report is agreed."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts import access
from battles.access import find_battle, viewer_of
from battles.drawing.field import FieldMap
from battles.frame import frame_of
from battles.log import position_of
from battles.models import Mode
from battles.paper import services
from battles.paper.dossier import Dossier, is_reported
from battles.paper.forms import ReportForm, entries_in
from battles.paper.pack import pack_for
from battles.paper.reading import latest_outlook, outlook_of, readings, telling_of
from core.errors import RefusedError
from core.pages import posted

LOSS_LINES = 10  # the same for every enemy, whose strength is a secret
RULER_STEP = 12  # inches


def find_dossier(request: HttpRequest, uuid: UUID) -> Dossier:
    battle, standing = find_battle(request, uuid)
    return Dossier(battle, access.signed_in(request), standing)


@require_safe
def pack(request: HttpRequest, uuid: UUID) -> HttpResponse:
    battle, standing = find_battle(request, uuid)
    sides = [key for key in battle.side_names if key in viewer_of(battle, standing)]
    side = request.GET.get("side") or next(iter(sides), None)
    if side is None or side not in sides:
        raise Http404
    papers = pack_for(battle, side)
    picture = position_of(battle).game.picture(frozenset({side}))
    field = FieldMap(battle.setup, picture, battle.side_colours)
    marks = range(0, int(papers.width), RULER_STEP)
    context = {
        "pack": papers,
        "packs": [(key, battle.side_names[key]) for key in sides],
        "scenario": battle.setup.scenario,
        "map": field,
        "ruler": [(round(inches / papers.width * field.width), inches) for inches in marks],
        "square": field.grid * battle.rules.clerk.inches,
        "feet": (papers.width / 12, papers.depth / 12),
        "turns": range(1, battle.setup.scenario.turn_limit + 1),
        "loss_lines": range(LOSS_LINES),
    }
    return render(request, "paper/pack.html", frame_of(battle, standing) | context)


@require_http_methods(["GET", "HEAD", "POST"])
def report(request: HttpRequest, uuid: UUID) -> HttpResponse:
    """The latest version, with the ways to answer it."""
    dossier = find_dossier(request, uuid)
    if dossier.battle.mode != Mode.REPORT_ONLY and not dossier.versions:
        return redirect(dossier.battle)
    form = ReportForm(dossier.sheet, posted(request))
    if request.method == "POST":
        with form.refusals():
            _answer(request, dossier, form)
            return _onward(dossier)
        dossier = find_dossier(request, uuid)
    return render(request, "paper/report.html", _report_context(dossier, form))


def _answer(request: HttpRequest, dossier: Dossier, form: ReportForm) -> None:
    battle, user, action = dossier.battle, dossier.user, request.POST.get("action")
    seen, parts = _number(request, "version"), form.reader.own_parts()
    if action == "dispute":
        services.report_dispute(battle, user, seen, request.POST.get("note", ""), parts)
        messages.success(request, "Your dispute is with your opponent and the umpire.")
    elif action == "settle":
        upheld, ruling = _number(request, "upheld"), form.reader.ruling()
        services.report_settle(battle, user, upheld, after=seen, ruling=ruling, parts=parts)
        messages.success(request, "The result is settled.")
    elif action == "confirm":
        services.report_confirm(battle, user, seen, parts)
        messages.success(request, "You have confirmed the report.")
    else:
        raise RefusedError("no_action", "Choose whether to confirm or dispute the report.")


def _report_context(dossier: Dossier, form: ReportForm) -> dict[str, Any]:
    battle, sheet, latest = dossier.battle, dossier.sheet, dossier.latest
    versions, given = readings(dossier), dossier.paperwork.own_parts
    own_rows = [unit for side in form.sides if side.is_own for unit in side.units]
    context = frame_of(battle, dossier.standing) | {
        "dossier": dossier,
        "paperwork": dossier.paperwork,
        "form": form,
        "is_reported": is_reported(battle),
        "versions": versions,
        "upholdable": [each for each in reversed(versions) if each.may_uphold],
        "own_rows": own_rows if dossier.may_write else [],
        # An umpire fills in only for a side that has not spoken for itself.
        "part_rows": [row for row in own_rows if dossier.commands or row.key not in given],
    }
    if latest:
        context |= {
            "latest": versions[-1],
            "telling": telling_of(sheet, dossier.claim_of(latest)),
            "outlook": latest_outlook(dossier),
            "unconfirmed": [battle.side_names[key] for key in sorted(dossier.unconfirmed(latest))],
        }
    return context


@require_POST
def start(request: HttpRequest, uuid: UUID) -> HttpResponse:
    dossier = find_dossier(request, uuid)
    services.report_open(dossier.battle, dossier.user)
    return redirect("paper:write", uuid)


@require_POST
def seen(request: HttpRequest, uuid: UUID) -> HttpResponse:
    dossier = find_dossier(request, uuid)
    services.units_show(dossier.battle, dossier.user, request.POST.getlist("seen"))
    messages.success(request, "Your opponent’s form lists the units that you ticked.")
    return redirect("paper:report", uuid)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def write(request: HttpRequest, uuid: UUID) -> HttpResponse:
    dossier = find_dossier(request, uuid)
    if not (dossier.is_opened and is_reported(dossier.battle)):
        return _onward(dossier)
    if not dossier.may_write:
        raise PermissionDenied("Only the umpire or a player of this battle may report it.")
    if request.method != "POST":
        return _fresh_form(request, dossier)
    form, after = ReportForm(dossier.sheet, request.POST), _number(request, "after")
    with form.refusals():
        if response := _act(request, dossier, form, after):
            return response
    # Whoever was overtaken by another version is now told, and may send theirs again.
    dossier = find_dossier(request, uuid)
    return _form_page(request, dossier, form, overtaken=0 <= after < dossier.number)


def _act(
    request: HttpRequest, dossier: Dossier, form: ReportForm, after: int
) -> HttpResponse | None:
    battle, user, action = dossier.battle, dossier.user, request.POST.get("action", "preview")
    services.draft_save(battle, user, _draft(request), after)
    if action == "call":
        name = services.unit_call_up(battle, user, request.POST.get("call_sign", ""))
        messages.success(request, f"{name} is now on the form.")
    elif action == "save":
        messages.success(request, "Your draft is saved. Only you can see it.")
    if action in ("call", "save", "edit"):
        return redirect("paper:write", battle.uuid)
    if not form.is_valid():
        return None
    if action == "send":
        services.report_send(battle, user, form.said, after=after, note=form.note.value)
        messages.success(request, "Your report is in.")
        return _onward(dossier)
    context = {
        "dossier": dossier,
        "form": form,
        "telling": telling_of(form.sheet, form.claim),
        "outlook": outlook_of(form.sheet, dossier.report_of(form.claim)),
    }
    return render(request, "paper/preview.html", frame_of(battle, dossier.standing) | context)


@require_POST
def draft(request: HttpRequest, uuid: UUID) -> HttpResponse:
    """The form's script saves here as people type."""
    dossier = find_dossier(request, uuid)
    try:
        services.draft_save(
            dossier.battle, dossier.user, _draft(request), _number(request, "after")
        )
    except RefusedError as refusal:
        return HttpResponse(refusal.message, "text/plain; charset=utf-8", status=refusal.status)
    return HttpResponse(status=204)


def _fresh_form(request: HttpRequest, dossier: Dossier) -> HttpResponse:
    saved = dossier.paperwork.drafts.filter(user=dossier.user).first()
    if saved is None or "afresh" in request.GET:
        return _form_page(request, dossier, ReportForm(dossier.sheet))
    form = ReportForm(dossier.sheet, saved.entries)
    return _form_page(request, dossier, form, draft=saved, overtaken=saved.after != dossier.number)


def _form_page(
    request: HttpRequest, dossier: Dossier, form: ReportForm, **more: Any
) -> HttpResponse:
    context = {"dossier": dossier, "form": form, **more}
    return render(request, "paper/write.html", frame_of(dossier.battle, dossier.standing) | context)


def _onward(dossier: Dossier) -> HttpResponse:
    battle = dossier.battle
    return redirect("paper:report", battle.uuid) if is_reported(battle) else redirect(battle)


def _draft(request: HttpRequest) -> dict[str, list[str]]:
    entries = entries_in(request.POST)
    return {name: entries[name] for name in entries if name not in ("action", "after", "call_sign")}


def _number(request: HttpRequest, name: str) -> int:
    text = request.POST.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 10 else -1
