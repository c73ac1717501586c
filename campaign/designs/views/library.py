from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from campaign.designs import services
from campaign.designs.comparison import MOST_COMPARED, compared
from campaign.designs.forms import SearchForm, ruleset_choices
from campaign.designs.selectors import marks_of
from campaign.designs.views.lookups import MOST_NAMED, listed, owned, seen, targeting, ticked
from core.pages import page_of

PAGE_SIZE = 100


@require_safe
def library(request: HttpRequest) -> HttpResponse:
    # Designs that were ticked before this search stay at the head of the list.
    kept = ticked(request)
    page = page_of(request, listed(request), PAGE_SIZE)
    context = {
        "form": SearchForm(request.GET),
        "page": page,
        "kept": kept,
        "designs": [*kept, *(design for design in page if design not in kept)],
        "rulesets": ruleset_choices(),
    }
    return render(request, "designs/library.html", context)


@require_safe
def detail(request: HttpRequest, uuid: UUID) -> HttpResponse:
    design = seen(request, uuid)
    marks = list(marks_of(design))
    targets, target = targeting(request, design.ruleset)
    context = {
        "design": design,
        "appraisal": design.workshop.appraise(design.spec),
        "marks": marks,
        "latest": marks[-1],
        "is_mine": design.owner_id == request.user.pk,
        "targets": targets,
        "target": target,
    }
    return render(request, "designs/detail.html", context)


@require_safe
def compare(request: HttpRequest) -> HttpResponse:
    designs = ticked(request)
    if not 2 <= len(designs) <= MOST_COMPARED:
        messages.error(request, f"Tick from 2 to {MOST_COMPARED} designs to compare them.")
        return redirect("designs:library")
    targets, target = targeting(request, designs[0].ruleset)
    context = {
        "designs": designs,
        "aspects": compared(designs),
        "targets": targets,
        "target": target,
    }
    return render(request, "designs/compare.html", context)


@require_safe
def cards(request: HttpRequest) -> HttpResponse:
    designs = ticked(request) or list(listed(request)[: MOST_NAMED + 1])
    context = {"designs": designs[:MOST_NAMED], "cut_short": len(designs) > MOST_NAMED}
    return render(request, "designs/cards.html", context)


@require_POST
def share(request: HttpRequest, uuid: UUID) -> HttpResponse:
    design = owned(request, uuid)
    services.design_share(design, shared=request.POST.get("shared") == "yes")
    messages.success(request, f"{design.name} is now {'shared' if design.shared else 'private'}.")
    return redirect(design)


@require_POST
def delete(request: HttpRequest, uuid: UUID) -> HttpResponse:
    design = owned(request, uuid)
    services.design_delete(design)
    messages.success(request, f"{design} is deleted.")
    return redirect("designs:library")
