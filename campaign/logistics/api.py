from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import signed_in
from campaign.forces.access import find_unit
from campaign.inputs import validated
from campaign.logistics import serializers as shapes
from campaign.logistics import services
from campaign.logistics.access import find_element
from campaign.logistics.models import LedgerEntry
from campaign.logistics.selectors import ledger_of, supply_of
from campaign.war.access import find_faction


class SupplyView(APIView):
    @extend_schema(responses=shapes.SupplySerializer)
    def get(self, request: Request, slug: str, key: str) -> Response:
        """A faction's depot, and what each of its units holds and lacks."""
        faction, _ = find_faction(request, slug, key)
        supply = supply_of(faction)
        return Response(shapes.SupplySerializer(supply).data)


class LedgerView(generics.ListAPIView[LedgerEntry]):
    """Every movement of a faction's stores, newest first."""

    serializer_class = shapes.LedgerEntrySerializer
    queryset = LedgerEntry.objects.none()

    def get_queryset(self) -> QuerySet[LedgerEntry]:
        return ledger_of(find_faction(self.request, **self.kwargs)[0])


class PurchaseView(APIView):
    @extend_schema(request=shapes.PurchaseSerializer, responses=shapes.ChangedSerializer)
    def post(self, request: Request, slug: str, key: str) -> Response:
        """Buy stores for the depot, with requisition."""
        faction, _ = find_faction(request, slug, key)
        order = validated(shapes.PurchaseSerializer, request)
        return Response({"changed": services.stores_buy(faction, **order, by=signed_in(request))})


class ResupplyView(APIView):
    @extend_schema(request=shapes.DrawOnStockSerializer, responses=shapes.IssuedSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Fill a unit from the depot."""
        unit, _ = find_unit(request, uuid)
        order = validated(shapes.DrawOnStockSerializer, request)
        return Response({"issued": services.unit_resupply(unit, **order, by=signed_in(request))})


class RepairView(APIView):
    @extend_schema(request=shapes.DrawOnStockSerializer, responses=shapes.ChangedSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Mend an element's damage, or send its wreck to be rebuilt."""
        element = find_element(request, uuid)
        order = validated(shapes.DrawOnStockSerializer, request)
        changed = services.element_repair(element, **order, by=signed_in(request))
        return Response({"changed": changed})


class ReplacementsView(APIView):
    @extend_schema(request=shapes.ReplacementsSerializer, responses=shapes.ChangedSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Buy green replacements for lost elements. This may cost the unit a level of quality."""
        unit, _ = find_unit(request, uuid)
        lost = validated(shapes.ReplacementsSerializer, request)["elements"]
        return Response({"changed": bool(services.unit_replace(unit, lost, by=signed_in(request)))})


class UpkeepView(APIView):
    @extend_schema(request=shapes.UpkeepSerializer, responses=shapes.UpkeepSerializer)
    def put(self, request: Request, uuid: UUID) -> Response:
        """Say whether a unit is resupplied and repaired automatically after each battle."""
        unit, _ = find_unit(request, uuid)
        services.unit_set_upkeep(unit, **validated(shapes.UpkeepSerializer, request))
        return Response(shapes.UpkeepSerializer(unit).data)
