from collections import Counter
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from accounts.access import signed_in
from campaign.designs import spreadsheets
from campaign.designs.forms import ImportForm
from campaign.designs.models import DesignImport
from campaign.designs.services import workshop_of
from campaign.designs.spreadsheets import Effect
from campaign.designs.views.lookups import listed, ticked
from campaign.downloads import download, format_named
from core.pages import page_of
from rules.engine.design_sheet import sheet_columns
from rules.registry import DEFAULT_RULESET
from rules.sheets.table import Fault, SheetError

PAGE_SIZE = 200


@require_safe
def export(request: HttpRequest, extension: str) -> HttpResponse:
    form, designs = format_named(extension), ticked(request) or listed(request)
    return download(spreadsheets.designs_export(signed_in(request), designs, form), "designs", form)


@require_safe
def template(request: HttpRequest, extension: str) -> HttpResponse:
    return template_download(request.GET.get("ruleset", DEFAULT_RULESET), extension)


def template_download(ruleset: str, extension: str) -> HttpResponse:
    form = format_named(extension)
    return download(spreadsheets.import_template(ruleset, form), "designs-template", form)


@require_http_methods(["GET", "HEAD", "POST"])
def import_file(request: HttpRequest) -> HttpResponse:
    ruleset = request.GET.get("ruleset", DEFAULT_RULESET)
    form = ImportForm(request.POST or None, request.FILES or None, initial={"ruleset": ruleset})
    faults: tuple[Fault, ...] = ()
    if form.is_valid():
        file, ruleset = form.cleaned_data["file"], form.cleaned_data["ruleset"]
        try:
            return redirect(spreadsheets.import_start(signed_in(request), ruleset, file, file.name))
        except SheetError as error:
            faults = error.faults
    columns = sheet_columns(workshop_of(ruleset))
    context = {"form": form, "faults": faults, "ruleset": ruleset, "columns": columns}
    return render(request, "designs/import.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def import_preview(request: HttpRequest, uuid: UUID) -> HttpResponse:
    pending = get_object_or_404(DesignImport, uuid=uuid, owner=signed_in(request))
    if request.method == "POST":
        spreadsheets.import_apply(pending)
    if request.method == "POST" or pending.applied:
        messages.success(request, f"The designs of {pending} are in your library.")
        return redirect(f"{reverse('designs:library')}?source=mine")
    changes = spreadsheets.import_changes(pending)
    effects = Counter(change.effect for change in changes)
    context = {
        "pending": pending,
        "warnings": pending.sheet.warnings,
        "page": page_of(request, changes, PAGE_SIZE),
        "effects": [(effect, effects[effect]) for effect in Effect if effects[effect]],
        "illegal": sum(not change.design.legal for change in changes),
        "to_import": len(changes) - effects[Effect.UNCHANGED],
    }
    return render(request, "designs/import_preview.html", context)
