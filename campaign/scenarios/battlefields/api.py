"""The API of drawn battlefields."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import signed_in
from campaign.scenarios.battlefields import services
from campaign.scenarios.battlefields.drawing import DrawingError, scenario_on
from campaign.scenarios.battlefields.selectors import battlefield_owned
from campaign.scenarios.models import DrawnBattlefield
from core.endpoints import validated


class BattlefieldListingSerializer(serializers.Serializer[Any]):
    uuid = serializers.UUIDField(required=False, help_text="Makes a repeated POST harmless.")
    name = serializers.CharField()
    revision = serializers.IntegerField(
        required=False, help_text="In a PUT, the one that you edited. If it is not the latest: 409."
    )


class DrawnBattlefieldSerializer(BattlefieldListingSerializer):
    drawing = serializers.DictField(
        help_text="A scenario file's `table`, `terrain` and `objectives`, and `baselines`: "
        '"west and east" or "north and south". A `landscape` in the table is generated for you.'
    )


def _wanted(request: Request, without: str) -> dict[str, Any]:
    sent = validated(DrawnBattlefieldSerializer, request)
    return {name: value for name, value in sent.items() if name != without}


class ReadsDrawings(APIView):
    """Each of a drawing's faults is one of the answer's `problems`."""

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, DrawingError):
            faults: dict[str, Any] = {}
            for fault in exc.faults:
                faults.setdefault(fault.field, []).append(fault.message)
            exc = serializers.ValidationError(faults, "faulty_drawing")
        return super().handle_exception(exc)


class Battlefields(ReadsDrawings, generics.ListAPIView[DrawnBattlefield]):
    """The battlefields that you have saved."""

    queryset = DrawnBattlefield.objects.none()
    serializer_class = BattlefieldListingSerializer

    def get_queryset(self) -> QuerySet[DrawnBattlefield]:
        return signed_in(self.request).battlefields.defer("drawing")

    @extend_schema(request=DrawnBattlefieldSerializer, responses={201: DrawnBattlefieldSerializer})
    def post(self, request: Request) -> Response:
        """Save a battlefield. To fight on it, give its uuid as a one-off battle's scenario."""
        wanted = _wanted(request, without="revision")
        drawn = services.battlefield_create(owner=signed_in(request), **wanted)
        return Response(DrawnBattlefieldSerializer(drawn).data, status.HTTP_201_CREATED)


class OneBattlefield(ReadsDrawings):
    serializer_class = DrawnBattlefieldSerializer

    def get(self, request: Request, uuid: UUID) -> Response:
        """One of your battlefields."""
        own = battlefield_owned(signed_in(request), uuid)
        return Response(DrawnBattlefieldSerializer(own).data)

    def put(self, request: Request, uuid: UUID) -> Response:
        """Redraw or rename it. Battles and scenarios keep the copy that they took."""
        own = battlefield_owned(signed_in(request), uuid)
        own = services.battlefield_update(own, **_wanted(request, without="uuid"))
        return Response(DrawnBattlefieldSerializer(own).data)

    def delete(self, request: Request, uuid: UUID) -> Response:
        """Delete it. Battles and scenarios keep their copies."""
        services.battlefield_delete(battlefield_owned(signed_in(request), uuid))
        return Response(status=status.HTTP_204_NO_CONTENT)


class BattlefieldScenario(APIView):
    @extend_schema(responses={(200, "application/toml"): OpenApiTypes.STR})
    def get(self, request: Request, uuid: UUID) -> HttpResponse:
        """A scenario file on this ground, to start from."""
        own = battlefield_owned(signed_in(request), uuid)
        return HttpResponse(scenario_on(own.name, own.drawing), "application/toml; charset=utf-8")
