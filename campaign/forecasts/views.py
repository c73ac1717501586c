from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.access import Standing, signed_in
from battles.access import find_battle, may_fight
from battles.doctrine.forms import DoctrineForm, doctrine_in_words
from battles.frame import frame_of
from battles.hooks import Surroundings, Tab
from battles.models import Battle
from campaign.forecasts import services
from campaign.forecasts.attacks import attack_question
from campaign.forecasts.doctrine import faction_doctrine_leave, units_to_spare
from campaign.forecasts.forms import ForecastForm
from campaign.forecasts.models import FactionDoctrine
from campaign.forecasts.questions import Question, battle_question, may_ask, why_no_forecast
from campaign.forecasts.selectors import forecast_found, forecast_latest, why_stopped
from campaign.forecasts.showing import assumed, forecast_context, news_of
from campaign.war.access import find_campaign, find_faction
from core.pages import refusals_on
from rules.engine.doctrine import USUAL_DOCTRINE

TAB_PLACE = 40

page_with_form = require_http_methods(["GET", "HEAD", "POST"])


def surround(battle: Battle, standing: Standing) -> Surroundings | None:
    if why_no_forecast(battle) or not may_ask(battle, standing):
        return None
    url = reverse("forecasts:battle", args=[battle.uuid])
    return Surroundings(tabs=[Tab("Forecast", url, TAB_PLACE)])


@page_with_form
def battle(request: HttpRequest, uuid: UUID) -> HttpResponse:
    battle, standing = find_battle(request, uuid)
    if reason := why_no_forecast(battle):
        messages.info(request, reason)
        return redirect(battle)
    question = battle_question(battle, standing)
    context = {
        "may_fight": battle.awaits_way and may_fight(battle, standing),
        "doctrine_url": reverse("doctrine:battle", args=[uuid]),
    }
    return _page(request, question, "forecasts/battle.html", frame_of(battle, standing) | context)


@page_with_form
def attack(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, standing = find_campaign(request, slug)
    group, sector = request.GET.get("group", ""), request.GET.get("sector", "")
    question = attack_question(campaign, standing, group, sector)
    setup = question.premise.setup
    context = {
        "campaign": campaign,
        "standing": standing,
        "title": setup.scenario.title,
        "doctrine_url": reverse("forecasts:doctrine", args=[slug, setup.sides[0].key]),
    }
    return _page(request, question, "forecasts/attack.html", context)


def _page(
    request: HttpRequest, question: Question, template: str, context: dict[str, Any]
) -> HttpResponse:
    user, suggested = signed_in(request), question.premise
    forecast = forecast_latest(question, user)
    premise = question.assuming(forecast.premise.assumption if forecast else None)
    runs = forecast.runs if forecast else services.USUAL_RUNS
    form = ForecastForm(request.POST or None, premise.assumption, runs)
    if form.is_valid():
        with refusals_on(form):
            runs = form.cleaned_data["runs"]
            return redirect(
                services.forecast_ask(question, user, runs=runs, assumption=form.assumption)
            )
    own = suggested.doctrines[suggested.known[0]]
    context |= {
        "question": question,
        "form": form,
        "assumed": assumed(premise),
        "is_out_of_date": forecast and forecast.premise != premise,
        "in_words": suggested.assumption and doctrine_in_words(own, suggested.setup.names()),
    }
    return render(request, template, context | (forecast_context(forecast) if forecast else {}))


@require_safe
def outlook(request: HttpRequest, uuid: UUID) -> HttpResponse:
    forecast = forecast_found(signed_in(request), uuid)
    if request.GET.get("news") == news_of(forecast, why_stopped(forecast)):
        return HttpResponse(status=204)
    return render(request, "forecasts/outlook.html", forecast_context(forecast))


@require_POST
def cancel(request: HttpRequest, uuid: UUID) -> HttpResponse:
    forecast = forecast_found(signed_in(request), uuid)
    services.forecast_cancel(forecast)
    return redirect(forecast)


@page_with_form
def doctrine(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    faction, standing = find_faction(request, slug, key)
    left = FactionDoctrine.objects.filter(faction=faction).select_related("by").first()
    present = left.doctrine if left else USUAL_DOCTRINE
    form = DoctrineForm(request.POST or None, present, units_to_spare(faction))
    if form.is_valid():
        with refusals_on(form):
            faction_doctrine_leave(faction, form.doctrine, by=signed_in(request))
            messages.success(request, f"The doctrine of {faction} is saved.")
            return redirect(request.path)
    context = {"campaign": faction.campaign, "faction": faction, "standing": standing}
    return render(request, "forecasts/doctrine.html", context | {"form": form, "left": left})
