"""Reading a faction's stores, and seeing to one unit."""

from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import signed_in
from campaign.forces.access import find_element, find_unit
from campaign.logistics import selectors, services
from campaign.logistics.access import find_faction_in_sight, find_faction_to_correct
from campaign.logistics.api import inputs, shapes
from campaign.logistics.models import LedgerEntry
from campaign.logistics.picture import supply_by_turn, supply_picture
from campaign.war.access import find_faction, find_faction_to_read
from campaign.war.models import Faction
from campaign.war.turns import current_turn
from core.endpoints import validated
from core.errors import RefusedError
from core.filters import ByTurn
from core.pagination import KeysFirstPagination


class SupplyView(APIView):
    @extend_schema(responses=shapes.SupplySerializer)
    def get(self, request: Request, slug: str, key: str) -> Response:
        """A faction's depots, convoys and orders, and what each unit holds and will lack."""
        faction, _ = find_faction(request, slug, key)
        return Response(shapes.SupplySerializer(selectors.supply_of(faction)).data)


class PictureView(APIView):
    @extend_schema(
        parameters=[OpenApiParameter("turn", int, description="As this turn closed.")],
        responses=shapes.SupplyPictureSerializer,
    )
    def get(self, request: Request, slug: str, key: str) -> Response:
        """A faction's supply lines, depots and convoys."""
        faction, _ = find_faction(request, slug, key)
        turn = current_turn(faction.campaign)
        if asked := request.query_params.get("turn"):
            turns = faction.campaign.turns.filter(abandoned=False).defer("checkpoint")
            if not (asked.isdecimal() and len(asked) < 9 and int(asked) <= turn.number):
                raise Http404
            turn = turns.get(number=int(asked))
        return Response(shapes.SupplyPictureSerializer(supply_picture(faction, turn)).data)


class ByTurnView(APIView):
    @extend_schema(responses=shapes.SupplyReturnSerializer(many=True))
    def get(self, request: Request, slug: str, key: str) -> Response:
        """A faction's supply as each turn closed."""
        faction, _ = find_faction(request, slug, key)
        returns = supply_by_turn(faction.campaign, faction)
        return Response(shapes.SupplyReturnSerializer(returns, many=True).data)


class LedgerFilter(ByTurn):
    class Meta:
        model = LedgerEntry
        fields = ["cause"]


@extend_schema(parameters=[OpenApiParameter("store", str, description="Only this store.")])
class LedgerView(generics.ListAPIView[LedgerEntry]):
    """Every movement of a faction's stores, newest first."""

    serializer_class = shapes.LedgerEntrySerializer
    queryset = LedgerEntry.objects.none()
    filterset_class = LedgerFilter
    pagination_class = KeysFirstPagination

    def get_queryset(self) -> QuerySet[LedgerEntry]:
        faction, _ = find_faction_to_read(self.request, **self.kwargs)
        store = self.request.query_params.get("store", "")
        return selectors.ledger_of(faction, _had(faction, store) if store else "")


class StatementView(APIView):
    @extend_schema(
        parameters=[OpenApiParameter("store", str, required=True)],
        responses=shapes.StatementSerializer,
    )
    def get(self, request: Request, slug: str, key: str) -> Response:
        """Where one store came from and went, with totals."""
        faction, _ = find_faction_to_read(request, slug, key)
        store = _had(faction, request.query_params.get("store", ""))
        return Response(shapes.StatementSerializer(selectors.statement_of(faction, store)).data)


def _had(faction: Faction, store: str) -> str:
    if store not in (moved := selectors.stores_moved(faction)):
        message = f"Choose a store that {faction} has had: {', '.join(moved) or 'there is none'}."
        raise RefusedError("no_such_store", message, "store")
    return store


class HoldersView(APIView):
    @extend_schema(responses=shapes.HolderSerializer(many=True))
    def get(self, request: Request, slug: str, key: str) -> Response:
        """Everything that can hold a faction's stores, and what it holds."""
        faction, _ = find_faction_in_sight(request, slug, key)
        holders = selectors.holders_of(faction)
        context = {"books": selectors.staff_to_read(faction).books}
        return Response(shapes.HolderSerializer(holders, many=True, context=context).data)

    @extend_schema(request=inputs.StoreCorrectionSerializer, responses=shapes.CorrectedSerializer)
    def post(self, request: Request, slug: str, key: str) -> Response:
        """The umpire sets what one of them holds of a store."""
        faction, _ = find_faction_to_correct(request, slug, key)
        order = validated(inputs.StoreCorrectionSerializer, request)
        holder = faction.accounts.filter(uuid=order.pop("holder")).first()
        if holder is None:
            raise RefusedError("no_such_holder", f"Choose one of {faction}'s holders.", "holder")
        return Response({"change": services.store_set(holder, **order, by=signed_in(request))})


class PrioritiesView(APIView):
    @extend_schema(request=inputs.PrioritiesSerializer, responses={204: None})
    def post(self, request: Request, slug: str, key: str) -> Response:
        """Say which units come first when stores or routes are short."""
        faction, _ = find_faction(request, slug, key)
        chosen = validated(inputs.PrioritiesSerializer, request)["priorities"]
        services.priorities_set(faction, {each["unit"]: each["priority"] for each in chosen})
        return Response(status=204)


class ResupplyView(APIView):
    @extend_schema(request=inputs.DrawOnStockSerializer, responses=shapes.IssuedSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Fill a unit from the depot that it is at."""
        unit, _ = find_unit(request, uuid)
        order = validated(inputs.DrawOnStockSerializer, request)
        return Response({"issued": services.unit_resupply(unit, **order, by=signed_in(request))})


class RepairView(APIView):
    @extend_schema(request=inputs.DrawOnStockSerializer, responses=shapes.ChangedSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Mend an element's damage, or send its wreck to be rebuilt. On a map, at upkeep."""
        element = find_element(request, uuid)
        order = validated(inputs.DrawOnStockSerializer, request)
        changed = services.element_repair(element, **order, by=signed_in(request))
        return Response({"changed": changed})


class ReplacementsView(APIView):
    @extend_schema(request=inputs.ReplacementsSerializer, responses=shapes.ChangedSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Buy green replacements for lost elements. This may cost the unit a level of quality."""
        unit, _ = find_unit(request, uuid)
        lost = validated(inputs.ReplacementsSerializer, request)["elements"]
        return Response({"changed": bool(services.unit_replace(unit, lost, by=signed_in(request)))})


class UpkeepView(APIView):
    @extend_schema(request=inputs.UpkeepSerializer, responses=inputs.UpkeepSerializer)
    def put(self, request: Request, uuid: UUID) -> Response:
        """Say whether a unit is resupplied and repaired automatically at upkeep."""
        unit, _ = find_unit(request, uuid)
        services.unit_set_upkeep(unit, **validated(inputs.UpkeepSerializer, request))
        return Response(inputs.UpkeepSerializer(unit).data)
