"""What can be corrected, and what has been.

An umpire who plays reads an opened faction here. Its own endpoints stay closed to them.
"""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import signed_in
from campaign.desk import secrets, selectors
from campaign.desk.units import TRAITS
from campaign.forces.models import CombatGroup, Element, Unit
from campaign.history.api import CampaignRollSerializer
from campaign.history.models import Roll
from campaign.war.access import find_campaign
from core.filters import ByTurn


class DeskGroupSerializer(serializers.ModelSerializer[CombatGroup]):
    class Meta:
        model = CombatGroup
        fields = ["key", "name", "sector"]


class DeskElementSerializer(serializers.ModelSerializer[Element]):
    damage = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Element
        fields = ["key", "name", "status", "damage"]


class DeskUnitSerializer(serializers.ModelSerializer[Unit]):
    group = DeskGroupSerializer()
    elements = DeskElementSerializer(source="establishment", many=True)

    class Meta:
        model = Unit
        fields = ["uuid", "name", "status", "group", *TRAITS, "elements"]


class CorrectionChangeSerializer(serializers.Serializer[Any]):
    subject = serializers.CharField()
    was = serializers.CharField()
    now = serializers.CharField()


class CorrectionSerializer(serializers.Serializer[Any]):
    at = serializers.DateTimeField()
    turn = serializers.IntegerField()
    by = serializers.CharField()
    kind = serializers.CharField()
    summary = serializers.CharField()
    reason = serializers.CharField()
    undone = serializers.BooleanField()
    changes = CorrectionChangeSerializer(many=True)


class UnitsView(generics.ListAPIView[Unit]):
    """The units of a faction that you may correct, with their groups' places."""

    serializer_class = DeskUnitSerializer
    queryset = Unit.objects.none()

    def get_queryset(self) -> QuerySet[Unit]:
        faction = secrets.find_faction_at_desk(self.request, **self.kwargs)
        units = selectors.units_to_correct(faction)
        return units.select_related("group").prefetch_related("elements")


class RollsView(generics.ListAPIView[Roll]):
    """The rolls of a faction that you may correct, newest first."""

    serializer_class = CampaignRollSerializer
    queryset = Roll.objects.none()
    filterset_class = ByTurn

    def get_queryset(self) -> QuerySet[Roll]:
        return selectors.rolls_to_correct(secrets.find_faction_at_desk(self.request, **self.kwargs))


class CorrectionsView(generics.GenericAPIView[Any]):
    serializer_class = CorrectionSerializer
    filter_backends = ()

    @extend_schema(responses=CorrectionSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Every correction that you may know of, newest first. For any member."""
        campaign, standing = find_campaign(request, slug)
        sight = secrets.sight_of(campaign, standing, signed_in(request))
        entries: Any = selectors.corrections_of(campaign, sight)
        page = self.paginate_queryset(entries)
        return self.get_paginated_response(self.get_serializer(page, many=True).data)
