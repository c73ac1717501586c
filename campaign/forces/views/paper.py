"""Spreadsheets in and out, and printing."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from accounts.access import signed_in
from campaign.downloads import download, format_named
from campaign.forces import spreadsheets
from campaign.forces.access import find_force, find_import
from campaign.forces.forms import ImportForm
from campaign.forces.models import Force
from campaign.forces.printing import LEVELS, sheets_of
from campaign.forces.views.builder import setting_of
from campaign.war.access import find_faction
from core.pages import posted, refusals_on
from rules.forces.sheet import COLUMNS
from rules.registry import DEFAULT_RULESET
from rules.sheets.table import Fault, SheetError


def import_file(request: HttpRequest, slug: str = "", key: str = "") -> HttpResponse:
    faction = find_faction(request, slug, key)[0] if slug else None
    form = ImportForm(posted(request), request.FILES or None)
    faults: tuple[Fault, ...] = ()
    if faction:
        del form.fields["ruleset"]
    if form.is_valid():
        file, name = form.cleaned_data["file"], form.cleaned_data["name"]
        game = form.cleaned_data.get("ruleset") or DEFAULT_RULESET
        try:
            with refusals_on(form):
                return redirect(
                    spreadsheets.import_start(
                        file,
                        file.name,
                        owner=signed_in(request),
                        name=name,
                        faction=faction,
                        ruleset=game,
                    )
                )
        except SheetError as error:
            faults = error.faults
    context = {
        "form": form,
        "faults": faults,
        "columns": COLUMNS,
        "faction": faction,
        "campaign": faction and faction.campaign,
        "ruleset": faction.campaign.ruleset if faction else DEFAULT_RULESET,
    }
    return render(request, "forces/import.html", context)


def import_preview(request: HttpRequest, uuid: UUID) -> HttpResponse:
    pending = find_import(request, uuid)
    if request.method == "POST":
        messages.success(request, f"Imported {spreadsheets.import_apply(pending)}.")
    if force := spreadsheets.force_imported_by(pending):
        return redirect(force)
    context = {
        "pending": pending,
        "faction": pending.faction,
        "campaign": pending.faction and pending.faction.campaign,
        "preview": spreadsheets.import_preview(pending),
    }
    return render(request, "forces/import_preview.html", context)


def force_download(force: Force, extension: str) -> HttpResponse:
    form = format_named(extension)
    return download(spreadsheets.force_export(force, form), slugify(force.name) or "roster", form)


def template_download(ruleset: str, extension: str) -> HttpResponse:
    form = format_named(extension)
    return download(spreadsheets.roster_template(ruleset, form), "roster-template", form)


@require_safe
def export(request: HttpRequest, uuid: UUID, extension: str) -> HttpResponse:
    return force_download(find_force(request, uuid)[0], extension)


@require_safe
def template(request: HttpRequest, extension: str) -> HttpResponse:
    return template_download(request.GET.get("ruleset", DEFAULT_RULESET), extension)


@require_safe
def print_force(request: HttpRequest, uuid: UUID) -> HttpResponse:
    force, standing = find_force(request, uuid)
    sheets, only = sheets_of(force), request.GET.get("only")
    context = {
        "sheets": sheets,
        "levels": LEVELS,
        "designs": list(dict.fromkeys(line.element.design for s in sheets for line in s.lines)),
        "only": only if only in ("sheets", "cards") else "",
    }
    return render(request, "forces/print.html", setting_of(force, standing) | context)
