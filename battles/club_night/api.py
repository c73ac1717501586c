from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts import access
from battles.access import find_battle, takes_part
from battles.club_night.models import Plan
from battles.club_night.services import plan_agree, plan_propose, standing_plans
from core.endpoints import validated


class ClubNightPlanSerializer(serializers.ModelSerializer[Plan]):
    proposer = serializers.CharField(read_only=True)
    awaited = serializers.ListField(
        child=serializers.CharField(), read_only=True, help_text="The sides that have yet to agree."
    )

    class Meta:
        model = Plan
        fields = ["uuid", "proposer", "starts_at", "place", "width", "depth", "awaited"]


class ClubNightSerializer(serializers.Serializer[Any]):
    agreed = ClubNightPlanSerializer(allow_null=True)
    proposed = ClubNightPlanSerializer(allow_null=True)


class ClubNight(APIView):
    @extend_schema(responses=ClubNightSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        """When and where the battle is to be played, and any proposal that is still open."""
        battle, standing = find_battle(request, uuid)
        plans = standing_plans(battle)
        proposed = plans.get(Plan.State.PROPOSED) if takes_part(standing) else None
        night = {"agreed": plans.get(Plan.State.AGREED), "proposed": proposed}
        return Response(ClubNightSerializer(night).data)

    @extend_schema(request=ClubNightPlanSerializer, responses=ClubNightPlanSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Propose a time, a place and a table, which is 72 by 48 inches unless you say."""
        battle, _ = find_battle(request, uuid)
        sent = validated(ClubNightPlanSerializer, request)
        plan = plan_propose(battle, access.signed_in(request), **sent)
        return Response(ClubNightPlanSerializer(plan).data)


class Agree(APIView):
    @extend_schema(request=None, responses=ClubNightPlanSerializer)
    def post(self, request: Request, uuid: UUID, plan: UUID) -> Response:
        """Agree to a proposal. Once all have, a battle not yet begun is fitted to its table."""
        battle, _ = find_battle(request, uuid)
        agreed = plan_agree(battle, access.signed_in(request), plan)
        return Response(ClubNightPlanSerializer(agreed).data)
