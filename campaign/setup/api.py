"""Setting up a war on a map."""

from dataclasses import asdict
from typing import Any

import msgspec
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import Role, signed_in
from campaign.atlas import services as maps
from campaign.atlas.models import Backdrop
from campaign.atlas.selectors import atlas_of, map_faults
from campaign.setup import services
from campaign.war.access import find_campaign
from campaign.war.api import inputs, outputs
from campaign.war.api.campaigns import situation
from campaign.war.founding import FactionPlan
from campaign.war.models import MOST_FACTIONS, Campaign, Schedule
from campaign.war.schedules import SchedulePlan, schedule_of, schedule_set
from core.documents import schema_of
from core.endpoints import validated
from core.pictures import picture_response
from rules.campaign.atlas import Atlas
from rules.campaign.maps.generator import SIZES
from rules.campaign.maps.ready_made import ready_made_maps
from rules.campaign.settings import PRESETS
from rules.engine.plain import plain_json


@extend_schema_field(schema_of(Atlas))
class AtlasField(serializers.Field[Atlas, Any, Any, Any]):
    def to_representation(self, value: Atlas) -> Any:
        return plain_json(value)

    def to_internal_value(self, data: Any) -> Atlas:
        try:
            return msgspec.convert(data, Atlas)
        except msgspec.ValidationError as error:
            raise serializers.ValidationError(f"That map cannot be read: {error}.") from None


class WarMapSerializer(serializers.Serializer[Any]):
    atlas = AtlasField()
    faults = serializers.ListField(child=serializers.CharField(), read_only=True)


class MapChoiceSerializer(serializers.Serializer[Any]):
    ready_made = serializers.ChoiceField(list(ready_made_maps()), required=False)
    size = serializers.ChoiceField(list(SIZES), default="medium", help_text="Of a generated map.")
    seed = serializers.CharField(max_length=100, default="", allow_blank=True)


class MapPictureSerializer(serializers.Serializer[Any]):
    picture = serializers.FileField()


class AlliedFactionSerializer(inputs.FactionPlanSerializer):
    alliance = serializers.CharField(max_length=60, default="", allow_blank=True)


class MapWarPlanSerializer(inputs.CampaignPlanSerializer):
    factions = serializers.ListField(child=AlliedFactionSerializer(), max_length=MOST_FACTIONS)
    ladder = ladder_preset = None  # type: ignore[assignment]


class ScheduleSerializer(serializers.ModelSerializer[Schedule]):
    class Meta:
        model = Schedule
        fields = list(asdict(SchedulePlan()))


def _map_war(request: Request, slug: str, *roles: Role) -> Campaign:
    campaign, _ = find_campaign(request, slug, *roles)
    if not campaign.has_map:
        raise Http404
    return campaign


def _map_of(campaign: Campaign) -> Response:
    faults = map_faults(campaign, campaign.factions.all())
    return Response(WarMapSerializer({"atlas": atlas_of(campaign), "faults": faults}).data)


class MapWarsView(APIView):
    @extend_schema(request=MapWarPlanSerializer, responses={201: outputs.SituationSerializer})
    def post(self, request: Request) -> Response:
        """Make a war on a generated map, with you as its umpire."""
        plan = validated(MapWarPlanSerializer, request)
        plan["factions"] = [FactionPlan(**faction) for faction in plan["factions"]]
        plan["settings"] = PRESETS[plan.pop("preset")].settings
        campaign = services.map_war_create(umpire=signed_in(request), **plan)
        return situation(request, campaign, status.HTTP_201_CREATED)


class FactionView(APIView):
    @extend_schema(request=AlliedFactionSerializer, responses={204: None})
    def put(self, request: Request, slug: str, key: str) -> Response:
        """Name a faction, ally it and say who commands it, before the war starts."""
        campaign = _map_war(request, slug, Role.UMPIRE)
        faction = get_object_or_404(campaign.factions.all(), key=key)
        plan = FactionPlan(**validated(AlliedFactionSerializer, request))
        services.factions_arrange(campaign, {faction.key: plan}, by=signed_in(request))
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, key: str) -> Response:
        """Remove a faction that has no player, before the war starts."""
        campaign = _map_war(request, slug, Role.UMPIRE)
        services.faction_remove(get_object_or_404(campaign.factions.all(), key=key))
        return Response(status=status.HTTP_204_NO_CONTENT)


class AtlasView(APIView):
    serializer_class = WarMapSerializer

    def get(self, request: Request, slug: str) -> Response:
        """The sectors and routes, as they stand at the start, and what would stop the war."""
        return _map_of(_map_war(request, slug))

    def put(self, request: Request, slug: str) -> Response:
        """Replace the map with your own, before the war starts."""
        campaign = _map_war(request, slug, Role.UMPIRE)
        maps.map_save(campaign, **validated(WarMapSerializer, request))
        return _map_of(campaign)

    @extend_schema(request=MapChoiceSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Replace the map with a ready-made or a generated one, before the war starts."""
        campaign = _map_war(request, slug, Role.UMPIRE)
        choice = validated(MapChoiceSerializer, request)
        if "ready_made" in choice:
            maps.map_take_ready_made(campaign, choice["ready_made"])
        else:
            maps.map_generate(campaign, **choice)
        return _map_of(campaign)


class PictureView(APIView):
    @extend_schema(responses={(200, "image/jpeg"): OpenApiTypes.BINARY})
    def get(self, request: Request, slug: str) -> HttpResponse:
        """The picture under the map."""
        campaign = _map_war(request, slug)
        return picture_response(get_object_or_404(Backdrop, war_map__campaign=campaign).jpeg)

    @extend_schema(request={"multipart/form-data": MapPictureSerializer}, responses={204: None})
    def put(self, request: Request, slug: str) -> Response:
        """Put a picture under the map, which takes its proportions."""
        campaign = _map_war(request, slug, Role.UMPIRE)
        maps.backdrop_set(campaign, validated(MapPictureSerializer, request)["picture"])
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        """Remove the picture."""
        maps.backdrop_remove(_map_war(request, slug, Role.UMPIRE))
        return Response(status=status.HTTP_204_NO_CONTENT)


class ScheduleView(APIView):
    serializer_class = ScheduleSerializer

    def get(self, request: Request, slug: str) -> Response:
        """When turns end, and what becomes of an unplayed battle."""
        return Response(ScheduleSerializer(schedule_of(_map_war(request, slug))).data)

    def put(self, request: Request, slug: str) -> Response:
        """Set the schedule, from the next turn. For the umpire."""
        campaign = _map_war(request, slug, Role.UMPIRE)
        plan = SchedulePlan(**validated(ScheduleSerializer, request))
        return Response(ScheduleSerializer(schedule_set(campaign, plan)).data)
