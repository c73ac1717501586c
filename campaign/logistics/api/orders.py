"""Purchases, convoys and regrouping."""

from collections.abc import Collection
from uuid import UUID

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import signed_in
from campaign.forces.access import find_unit_only
from campaign.forces.models import Unit
from campaign.logistics import haulage, purchases, regrouping
from campaign.logistics.access import find_convoy, find_purchase
from campaign.logistics.api import inputs, shapes
from campaign.logistics.catalogue import designs_on_sale
from campaign.logistics.counter import faction_of
from campaign.logistics.intake import intake_of
from campaign.logistics.models import PurchaseKind
from campaign.logistics.selectors import destinations_from, sites_of, staff_to_read
from campaign.logistics.waybills import wants_of, waybills_of
from campaign.war.access import find_faction
from core.endpoints import validated, validated_query
from core.errors import RefusedError


class DesignsView(APIView):
    @extend_schema(responses=shapes.DesignOnSaleSerializer(many=True))
    def get(self, request: Request, slug: str, key: str) -> Response:
        """The designs of which a faction can buy elements and units."""
        faction, _ = find_faction(request, slug, key)
        designs = designs_on_sale(faction, signed_in(request))
        return Response(shapes.DesignOnSaleSerializer(designs, many=True).data)


class ChoicesView(APIView):
    @extend_schema(responses=shapes.SupplyChoicesSerializer)
    def get(self, request: Request, slug: str, key: str) -> Response:
        """Where a depot could be built and a convoy sent, and what each group still needs."""
        staff = staff_to_read(find_faction(request, slug, key)[0])
        choices = {
            "depot_sites": [sector for sector, _ in sites_of(staff)],
            "destinations": {
                origin: [_destination(*each) for each in destinations_from(staff, origin)]
                for origin in (staff.places if staff.rear.has_lines else ())
            },
            "wants": wants_of(staff),
        }
        return Response(shapes.SupplyChoicesSerializer(choices).data)


def _destination(choice: str, description: str) -> dict[str, str]:
    kind, _, key = choice.partition(":")
    group, sector = (key, "") if kind == "group" else ("", key)
    return {"to_group": group, "to_sector": sector, "description": description}


class PurchasesView(APIView):
    @extend_schema(request=inputs.BatchSerializer, responses=shapes.ReceiptsSerializer)
    def post(self, request: Request, slug: str, key: str) -> Response:
        """Spend requisition. Each line is bought or refused by itself, in order."""
        faction, _ = find_faction(request, slug, key)
        batch = validated(inputs.BatchSerializer, request)
        lines = [purchases.Wanted(**line) for line in batch["lines"]]
        receipts = purchases.purchases_make(
            faction, lines, request_key=batch["request_key"], by=signed_in(request)
        )
        return Response(shapes.ReceiptsSerializer({"receipts": receipts}).data)


class PurchaseView(APIView):
    @extend_schema(responses={200: shapes.ChangedSerializer})
    def delete(self, request: Request, uuid: UUID) -> Response:
        """Cancel what has not arrived, for a full refund."""
        purchase = find_purchase(request, uuid)
        return Response({"changed": purchases.purchase_cancel(purchase, by=signed_in(request))})


class FreeDepotView(APIView):
    @extend_schema(request=inputs.FreeDepotSerializer, responses=shapes.ChangedSerializer)
    def post(self, request: Request, slug: str, key: str) -> Response:
        """Name a controlled sector as the depot of a faction that has none."""
        faction, _ = find_faction(request, slug, key)
        sector = validated(inputs.FreeDepotSerializer, request)["sector"]
        return Response({"changed": purchases.depot_name(faction, sector, by=signed_in(request))})


class ConvoysView(APIView):
    @extend_schema(responses=shapes.WaybillSerializer(many=True))
    def get(self, request: Request, slug: str, key: str) -> Response:
        """The latest convoys, newest first, with what became of every load."""
        faction, _ = find_faction(request, slug, key)
        return Response(shapes.WaybillSerializer(waybills_of(faction), many=True).data)

    @extend_schema(request=inputs.NewConvoySerializer, responses=shapes.SentSerializer)
    def post(self, request: Request, slug: str, key: str) -> Response:
        """Load a convoy at a depot, for a group or another depot."""
        faction, _ = find_faction(request, slug, key)
        order = validated(inputs.NewConvoySerializer, request)
        convoy = haulage.convoy_send(faction, **order, by=signed_in(request))
        return Response({"uuid": convoy.uuid, "name": str(convoy)})


class ConvoyView(APIView):
    @extend_schema(request=inputs.ConvoyOrderSerializer, responses={204: None})
    def post(self, request: Request, uuid: UUID) -> Response:
        """Recall a convoy, or say what it does when its way is cut."""
        convoy, by = find_convoy(request, uuid), signed_in(request)
        order = validated(inputs.ConvoyOrderSerializer, request)["order"]
        if order == "recall":
            haulage.convoy_recall(convoy, by=by)
        else:
            haulage.convoy_set_patience(convoy, patient=order == "wait", by=by)
        return Response(status=204)


class NewcomersView(APIView):
    @extend_schema(parameters=[inputs.NewcomersSerializer], responses=shapes.IntakeSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        """What replacements or added elements would cost, and do to a unit. Nothing is bought."""
        unit, _ = find_unit_only(request, uuid)
        if not unit.force.is_at_war:
            raise Http404
        asked = validated_query(inputs.NewcomersSerializer, request)
        staff = staff_to_read(faction_of(unit), signed_in(request))
        fresh = next((each for each in staff.units if each.pk == unit.pk), None)
        if fresh is None:
            raise RefusedError("no_such_unit", f"{unit} is no longer a unit of its own.")
        intake = intake_of(staff, fresh, *_newcomers(unit, **asked))
        return Response(shapes.IntakeSerializer(intake).data)


def _newcomers(
    unit: Unit, quantity: int, design: UUID | None = None, element: Collection[UUID] = ()
) -> list[purchases.Wanted]:
    if design:
        return [purchases.Wanted(PurchaseKind.ELEMENTS, quantity, design=design, unit=unit.uuid)]
    lost = list(unit.elements.filter(uuid__in=element).values_list("uuid", flat=True))
    if len(lost) < len(set(element)):
        message = f"Choose from the elements that {unit} has lost."
        raise RefusedError("nothing_to_replace", message, "element")
    return [purchases.Wanted(PurchaseKind.REPLACEMENT, element=each) for each in lost]


class RegroupView(APIView):
    @extend_schema(request=inputs.RegroupSerializer, responses=shapes.RegroupedSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Transfer `elements` to a unit, split them off, or with none named merge into a unit."""
        unit, _ = find_unit_only(request, uuid)
        order, faction = validated(inputs.RegroupSerializer, request), faction_of(unit)
        elements, by = order.get("elements"), signed_in(request)
        to = Unit.objects.filter(force__faction=faction, uuid=order["to"]).first()
        if to is None and (order["to"] or elements is None):
            raise RefusedError("no_such_unit", f"Choose one of {faction}'s units.", "to")
        if order["preview"]:
            plan = regrouping.Regrouping(staff_to_read(faction), unit, to, elements).preview()
            answer = {"unit": order["to"], "mettle": plan.after, "test": plan.test}
            return Response(shapes.RegroupedSerializer(answer).data)
        if to is None:
            to = regrouping.unit_split(unit, elements or (), order["name"], by=by)
        elif elements is None:
            to = regrouping.units_merge(unit, to, by=by)
        else:
            to = regrouping.elements_transfer(unit, elements, to, by=by)
        answer = {"unit": to.uuid, "mettle": to.mettle, "test": False}
        return Response(shapes.RegroupedSerializer(answer).data)
