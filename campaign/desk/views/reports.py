"""Amending, voiding or opening a battle that is over."""

from hashlib import sha256
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts.access import signed_in
from battles.models import as_json
from battles.paper.forms import ReportForm
from campaign.desk.amendments import report_amend
from campaign.desk.forms import ReasonForm
from campaign.desk.secrets import battle_open_early, find_desk, find_reported
from campaign.desk.selectors import report_differences, sheet_to_amend
from core.pages import refusals_on


def amend(request: HttpRequest, slug: str, uuid: UUID) -> HttpResponse:
    """Only the very version whose difference has been shown can be posted."""
    campaign, standing, sight = find_desk(request, slug)
    engagement, posted = find_reported(campaign, uuid), request.POST or None
    sheet, redraw = sheet_to_amend(engagement, sight), "redraw" in request.POST
    shown = request.POST.get("redraw" if redraw else "post", "")
    voiding = "void" in (shown, request.POST.get("show"))
    form, why = ReportForm(sheet, None if voiding else posted), ReasonForm(posted, prefix="why")
    context: dict[str, Any] = {"campaign": campaign, "standing": standing, "form": form, "why": why}
    is_sound = voiding or (posted is not None and form.is_valid())
    if why.is_valid() and is_sound:
        report = None if voiding else form.report
        version = sha256(as_json(report).encode()).hexdigest() if report else "void"
        with refusals_on(why):
            reason, by = why.cleaned_data["reason"], signed_in(request)
            found = report_amend(
                engagement,
                report,
                reason=reason,
                by=by,
                preview=shown != version,
                redraw_map=redraw,
            )
            if shown == version:
                if found and found.loose_ends:
                    messages.warning(request, "Some of it could not be applied. Settle it below.")
                    return redirect("desk:correct", slug)
                return redirect(engagement.battle)
            context |= {
                "version": version,
                "outcome": found.known_to(sight) if found else None,
                "differences": report_differences(sheet, report),
            }
    return render(request, "desk/amend.html", context | {"engagement": engagement})


@require_POST
def open_battle(request: HttpRequest, slug: str, uuid: UUID) -> HttpResponse:
    campaign, _, _ = find_desk(request, slug)
    engagement = find_reported(campaign, uuid)
    battle_open_early(engagement, reason=request.POST.get("reason", ""), by=signed_in(request))
    messages.success(request, "Every member can now see all of this battle.")
    return redirect(engagement.battle)
