from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from campaign.forces.access import find_unit
from campaign.forces.models import Element, Unit
from campaign.forces.selectors import units_at_war
from campaign.war.access import find_faction


class ElementSerializer(serializers.ModelSerializer[Element]):
    design = serializers.UUIDField(source="design.uuid")
    design_name = serializers.CharField(source="design")
    points = serializers.IntegerField(source="design.points")
    damage = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Element
        fields = [
            *("uuid", "key", "name", "design", "design_name", "points"),
            *("status", "damage", "captured", "returns_on"),
        ]


class UnitSerializer(serializers.ModelSerializer[Unit]):
    group = serializers.CharField()
    battle_key = serializers.CharField(help_text="Its key in set-ups and reports.")
    points = serializers.IntegerField(help_text="Of the elements fit to fight.")
    munitions = serializers.DictField(
        child=serializers.IntegerField(), help_text="A full load, in markers."
    )
    elements = ElementSerializer(source="establishment", many=True)

    class Meta:
        model = Unit
        fields = [
            *("uuid", "battle_key", "name", "group", "status", "is_command", "posting", "points"),
            *("quality", "experience", "confidence", "leader", "leadership", "leader_wins"),
            *("munitions", "auto_resupply", "auto_repair", "notes", "elements"),
        ]


class RosterView(generics.ListAPIView[Unit]):
    """A faction's units, as they now stand."""

    serializer_class = UnitSerializer
    queryset = Unit.objects.none()

    def get_queryset(self) -> QuerySet[Unit]:
        return units_at_war(find_faction(self.request, **self.kwargs)[0])


class UnitView(generics.GenericAPIView[Any]):
    serializer_class = UnitSerializer

    def get(self, request: Request, uuid: UUID) -> Response:
        """One unit, as it now stands."""
        return Response(UnitSerializer(find_unit(request, uuid)[0]).data)
