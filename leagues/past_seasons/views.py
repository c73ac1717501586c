from uuid import UUID

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.access import signed_in
from core.pages import page_of, posted, refusals_on
from leagues.access import Visit, admit, find_league, one
from leagues.models import League
from leagues.past_seasons import services
from leagues.past_seasons.forms import AnswersForm, UploadForm
from leagues.past_seasons.models import SeasonImport
from leagues.past_seasons.plans import plan_of
from leagues.past_seasons.sample import SAMPLE_COLUMNS, SAMPLE_ROWS
from leagues.standings.downloads import spreadsheet
from rules.league.sheet.layout import COLUMNS
from rules.sheets.table import Fault, SheetError

RESULTS_A_PAGE = 100


def find_import(request: HttpRequest, uuid: UUID) -> tuple[SeasonImport, Visit]:
    pending = one(SeasonImport.objects.select_related("league", "season"), uuid=uuid)
    return pending, admit(request, pending.league, secretary=True)


def imports_applied(league: League) -> QuerySet[SeasonImport]:
    return league.imports.exclude(season=None).select_related("season").defer("sheet_json")


@require_http_methods(["GET", "HEAD", "POST"])
def upload(request: HttpRequest, slug: str) -> HttpResponse:
    league, visit = find_league(request, slug, secretary=True)
    form = UploadForm(request.POST or None, request.FILES or None)
    faults: tuple[Fault, ...] = ()
    if form.is_valid():
        try:
            with refusals_on(form):
                return redirect(services.import_start(league, **form.cleaned_data))
        except SheetError as error:
            faults = error.faults
    imported = imports_applied(league)
    context = {"form": form, "faults": faults, "columns": COLUMNS, "imported": imported}
    return render(request, "past_seasons/upload.html", {"visit": visit, **context})


@require_safe
def sample(request: HttpRequest, extension: str) -> HttpResponse:
    return sample_download(extension)


def sample_download(extension: str) -> HttpResponse:
    return spreadsheet(SAMPLE_COLUMNS, SAMPLE_ROWS, extension, "Results", "sample")


@require_http_methods(["GET", "HEAD", "POST"])
def preview(request: HttpRequest, uuid: UUID) -> HttpResponse:
    pending, visit = find_import(request, uuid)
    if pending.season:
        return redirect(pending.season)
    plan = plan_of(pending)
    data = posted(request)
    form = AnswersForm(data, plan.asked, pending.answers)
    if form.is_valid():
        with refusals_on(form):
            services.import_answer(pending, form.answers())
            return redirect(pending)
    page = page_of(request, plan.lines, RESULTS_A_PAGE)
    context = {"visit": visit, "pending": pending, "plan": plan, "form": form, "page": page}
    return render(request, "past_seasons/preview.html", context)


@require_POST
def apply(request: HttpRequest, uuid: UUID) -> HttpResponse:
    season = services.import_apply(find_import(request, uuid)[0], by=signed_in(request))
    messages.success(request, f"These results are in {season}, and count toward the ratings.")
    return redirect(season)


@require_POST
def undo(request: HttpRequest, uuid: UUID) -> HttpResponse:
    pending = find_import(request, uuid)[0]
    services.import_undo(pending, by=signed_in(request))
    messages.success(request, f"{pending.season} is out of the league and its ratings.")
    return redirect("past_seasons:upload", pending.league.slug)
