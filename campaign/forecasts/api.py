from typing import Any
from uuid import UUID

import msgspec
from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import signed_in
from battles.access import find_battle
from battles.doctrine.api import DoctrineSerializer, doctrine_sent
from campaign.forecasts.attacks import attack_question
from campaign.forecasts.doctrine import doctrine_of, faction_doctrine_leave
from campaign.forecasts.models import Forecast
from campaign.forecasts.questions import Question, battle_question
from campaign.forecasts.selectors import (
    forecast_found,
    forecast_latest,
    outlook_so_far,
    why_stopped,
)
from campaign.forecasts.services import MOST_RUNS, USUAL_RUNS, forecast_ask, forecast_cancel
from campaign.forecasts.showing import assumed
from campaign.war.access import find_campaign, find_faction
from core.documents import document_response, schema_of
from core.endpoints import validated, validated_query
from rules.engine.troops import Quality
from rules.forecast.outlook import Outlook
from rules.forecast.premise import MOST_POINTS, MOST_SPREAD, Assumption, MakeUp


class ForecastDocument(msgspec.Struct):
    uuid: UUID
    status: Forecast.Status
    why_stopped: str
    runs: int
    runs_done: int
    assumption: Assumption | None
    assumed: list[str]
    outlook: Outlook | None


class ForecastAskSerializer(serializers.Serializer[Any]):
    """What is not given of the enemy is as the asker's knowledge suggests."""

    runs = serializers.IntegerField(min_value=1, max_value=MOST_RUNS, default=USUAL_RUNS)
    points = serializers.IntegerField(min_value=1, max_value=MOST_POINTS, required=False)
    spread = serializers.IntegerField(min_value=0, max_value=MOST_SPREAD, required=False)
    quality = serializers.ChoiceField([*map(str, Quality)], required=False, allow_null=True)
    make_up = serializers.ChoiceField([*map(str, MakeUp)], required=False)


class AttackSerializer(serializers.Serializer[Any]):
    group = serializers.CharField(help_text="The key of a group of yours.")
    sector = serializers.CharField(help_text="The key of the sector that it would attack.")


class ForecastAttackSerializer(ForecastAskSerializer, AttackSerializer):
    pass


_FORECAST = {200: schema_of(ForecastDocument)}


class OfBattle(APIView):
    @extend_schema(responses=_FORECAST)
    def get(self, request: Request, uuid: UUID) -> Response:
        """Your latest forecast of this battle, if you have asked for one."""
        return _latest(request, battle_question(*find_battle(request, uuid)))

    @extend_schema(request=ForecastAskSerializer, responses=_FORECAST)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Start a forecast from what you know. It cancels any other that you have running."""
        battle, standing = find_battle(request, uuid)
        sent = validated(ForecastAskSerializer, request)
        return _asked(request, battle_question(battle, standing), **sent)


class OfAttack(APIView):
    @extend_schema(parameters=[AttackSerializer], responses=_FORECAST)
    def get(self, request: Request, slug: str) -> Response:
        """Your latest forecast of this attack, if you have asked for one."""
        campaign, standing = find_campaign(request, slug)
        attack = validated_query(AttackSerializer, request)
        question = attack_question(campaign, standing, attack["group"], attack["sector"])
        return _latest(request, question)

    @extend_schema(request=ForecastAttackSerializer, responses=_FORECAST)
    def post(self, request: Request, slug: str) -> Response:
        """Start a forecast of an attack on the war's map. No order is given."""
        campaign, standing = find_campaign(request, slug)
        given = validated(ForecastAttackSerializer, request)
        question = attack_question(campaign, standing, given.pop("group"), given.pop("sector"))
        return _asked(request, question, **given)


class OneForecast(APIView):
    @extend_schema(responses=_FORECAST)
    def get(self, request: Request, uuid: UUID) -> Response:
        """A forecast of yours, as far as its runs have got."""
        return _shown(forecast_found(signed_in(request), uuid))


class Cancel(APIView):
    @extend_schema(request=None, responses=_FORECAST)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Stop it, and keep the runs so far."""
        forecast = forecast_found(signed_in(request), uuid)
        forecast_cancel(forecast)
        return _shown(forecast)


class OfFaction(APIView):
    @extend_schema(responses=DoctrineSerializer)
    def get(self, request: Request, slug: str, key: str) -> Response:
        """The faction's standing doctrine."""
        return document_response(doctrine_of(find_faction(request, slug, key)[0]))

    @extend_schema(request=DoctrineSerializer, responses=DoctrineSerializer)
    def put(self, request: Request, slug: str, key: str) -> Response:
        """Leave instructions for every battle that has none of its own."""
        faction, _ = find_faction(request, slug, key)
        faction_doctrine_leave(faction, doctrine_sent(request), by=signed_in(request))
        return document_response(doctrine_of(faction))


def _asked(request: Request, question: Question, runs: int, **given: Any) -> Response:
    suggested = msgspec.to_builtins(question.premise.assumption)
    assumption = msgspec.convert(suggested | given, Assumption) if suggested else None
    return _shown(forecast_ask(question, signed_in(request), runs=runs, assumption=assumption))


def _latest(request: Request, question: Question) -> Response:
    if forecast := forecast_latest(question, signed_in(request)):
        return _shown(forecast)
    raise Http404


def _shown(forecast: Forecast) -> Response:
    document = ForecastDocument(
        forecast.uuid,
        Forecast.Status(forecast.status),
        why_stopped(forecast),
        forecast.runs,
        forecast.runs_done,
        forecast.premise.assumption,
        assumed(forecast.premise),
        outlook_so_far(forecast),
    )
    return document_response(document)
