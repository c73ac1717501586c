"""The designer. Every change posts the whole form back, and only its Save button stores it."""

from collections.abc import Callable
from functools import partial
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from accounts.access import signed_in
from campaign.designs import services
from campaign.designs.bench import bench_for, bench_from
from campaign.designs.forms import DesignForm
from campaign.designs.models import Design
from campaign.designs.selectors import marks_of
from campaign.designs.views.lookups import owned, seen, targeting
from core.pages import refusals_on
from rules.engine.design_sheet import NAME_LENGTH
from rules.registry import DEFAULT_RULESET

_COPY = " (copy)"


@require_http_methods(["GET", "HEAD", "POST"])
def create(request: HttpRequest) -> HttpResponse:
    if "copy" in request.GET:
        source = seen(request, request.GET["copy"])
        name = source.name[: NAME_LENGTH - len(_COPY)] + _COPY
        start = Design(ruleset=source.ruleset, name=name, spec=source.spec, notes=source.notes)
    else:
        ruleset = request.GET.get("ruleset", DEFAULT_RULESET).lower()
        start = Design(ruleset=ruleset, spec=services.workshop_of(ruleset).read_designer({}))
    save = partial(services.design_create, owner=signed_in(request), ruleset=start.ruleset)
    return _designer(request, start, save)


@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: HttpRequest, uuid: UUID) -> HttpResponse:
    design = owned(request, uuid)
    if request.method != "POST" and (latest := marks_of(design).latest("mark")) != design:
        return redirect("designs:edit", latest.uuid)
    return _designer(request, design, partial(services.design_update, design))


def _designer(request: HttpRequest, design: Design, save: Callable[..., Design]) -> HttpResponse:
    details = {"name": design.name, "notes": design.notes, "shared": design.shared}
    if request.method == "POST":
        bench = bench_from(design.workshop, dict(request.POST.lists()))
        details = {name: request.POST.get(name, "") for name in details}
    else:
        bench = bench_for(design.workshop, design.spec)
    saving = "save" in request.POST and "HX-Request" not in request.headers
    form = DesignForm(request.POST if saving else None, initial=details)
    if form.is_valid() and not bench.unread:
        with refusals_on(form):
            saved = save(spec=bench.spec, **form.cleaned_data)
            messages.success(request, f"{saved} is saved, at {saved.points} points.")
            return redirect(saved)
    draft = Design(ruleset=design.ruleset, spec=bench.spec, mark=design.mark)
    draft.name, draft.notes = str(details["name"] or "New design"), str(details["notes"])
    draft.mark += design.frozen and bench.spec != design.spec
    draft.describe(draft.profile)
    targets, target = targeting(request, design.ruleset)
    context = {
        "design": design,
        "draft": draft,
        "form": form,
        "bench": bench,
        "targets": targets,
        "target": target,
    }
    page = "_designer_form" if "HX-Request" in request.headers else "designer"
    return render(request, f"designs/{page}.html", context)
