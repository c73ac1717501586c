"""The pages of the scenario library."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import urlencode
from django.views.decorators.http import require_POST, require_safe

from accounts.access import signed_in
from campaign.scenarios import selectors, services
from campaign.scenarios.battlefields.drawing import LONGEST_SIDE
from campaign.scenarios.entries import Entry, suits_campaigns
from campaign.scenarios.forms import MOST_SEED, USUAL_GROUND, FightForm, GroundForm
from campaign.scenarios.ground import landscape_map, scenario_map
from campaign.scenarios.wording import house_rules_in_words, sides_in_words
from core.pages import attachment, page_of

PAGE_SIZE = 12
BATTLES_SHOWN = 5


@require_safe
def library(request: HttpRequest) -> HttpResponse:
    return _shelf(request, "built in", selectors.built_in_entries())


@require_safe
def written(request: HttpRequest, shelf: str) -> HttpResponse:
    user = signed_in(request)
    rows = selectors.written_visible(user).defer("text")
    rows = rows.filter(owner=user) if shelf == "yours" else rows.filter(shared=True)
    page = page_of(request, rows, PAGE_SIZE)
    return _shelf(request, shelf, [Entry.of(row) for row in page], page=page)


def _shelf(request: HttpRequest, shelf: str, entries: list[Entry], **more: Any) -> HttpResponse:
    cards = [(entry, scenario_map(entry.setup)) for entry in entries]
    return render(request, "scenarios/list.html", {"shelf": shelf, "cards": cards, **more})


def sheet_of(entry: Entry) -> dict[str, Any]:
    """What `scenarios/sheet.html` shows."""
    return {
        "entry": entry,
        "scenario": entry.scenario,
        "map": scenario_map(entry.setup),
        "sides": sides_in_words(entry),
        "house_rules": house_rules_in_words(entry.setup),
        "suits_campaigns": suits_campaigns(entry.scenario),
    }


@require_safe
def detail(request: HttpRequest, key: str) -> HttpResponse:
    user = signed_in(request)
    entry = selectors.entry_seen(user, key)
    context = {
        **sheet_of(entry),
        "is_owner": entry.written is not None and entry.written.owner_id == user.pk,
        "fight_form": FightForm(),
        "battles": selectors.one_offs(user, entry)[:BATTLES_SHOWN],
    }
    return render(request, "scenarios/detail.html", context)


def file_response(entry: Entry) -> HttpResponse:
    return attachment(entry.text, f"{entry.scenario.key}.toml", "application/toml; charset=utf-8")


@require_safe
def download(request: HttpRequest, key: str) -> HttpResponse:
    return file_response(selectors.entry_seen(signed_in(request), key))


@require_POST
def share(request: HttpRequest, uuid: UUID) -> HttpResponse:
    own = selectors.written_owned(signed_in(request), uuid)
    own = services.scenario_update(own, shared=request.POST.get("shared") == "yes")
    messages.success(request, f"{own} is {'shared with the site' if own.shared else 'private'}.")
    return redirect(own)


@require_POST
def delete(request: HttpRequest, uuid: UUID) -> HttpResponse:
    user = signed_in(request)
    # The second click of two finds it gone, and is taken to the same page.
    if selectors.written_visible(user).filter(uuid=uuid).exists():
        own = selectors.written_owned(user, uuid)
        services.scenario_delete(own)
        messages.success(request, f"Deleted {own}.")
    return redirect("scenarios:yours")


@require_POST
def fight(request: HttpRequest, key: str) -> HttpResponse:
    user, form = signed_in(request), FightForm(request.POST)
    token = form.cleaned_data["token"] if form.is_valid() else None
    entry = selectors.entry_seen(user, key)
    return redirect(services.scenario_fight(entry, umpire=user, token=token))


@require_safe
def battlefields(request: HttpRequest) -> HttpResponse:
    form = GroundForm({**USUAL_GROUND, **request.GET.dict()})
    context: dict[str, Any] = {"form": form}
    context["drawn"] = signed_in(request).battlefields.defer("drawing")
    if form.is_valid():
        wanted = form.cleaned_data
        context |= {
            "ground": wanted,
            "may_edit": max(wanted["width"], wanted["depth"]) <= LONGEST_SIDE,
            "map": landscape_map(**wanted),
            "query": urlencode(wanted),
            "another": urlencode({**wanted, "seed": wanted["seed"] % MOST_SEED + 1}),
        }
    return render(request, "scenarios/battlefields.html", context)
