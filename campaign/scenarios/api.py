"""The API of the scenario library."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import signed_in
from campaign.scenarios import selectors, services
from campaign.scenarios import serializers as shapes
from campaign.scenarios.entries import Entry
from campaign.scenarios.models import WrittenScenario
from campaign.scenarios.views import file_response
from core.endpoints import validated, validated_query
from rules.scenarios import ScenarioError
from rules.scenarios.landscapes import Landscape, generate_battlefield


def _owned(request: Request, key: str) -> WrittenScenario:
    user = signed_in(request)
    written = selectors.entry_seen(user, key).written
    if written is None or written.owner_id != user.pk:
        raise PermissionDenied("Only its author may change a scenario. Save a copy instead.")
    return written


class ReadsFiles(APIView):
    """Each of a file's faults is one of the answer's `problems`."""

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, ScenarioError):
            exc = serializers.ValidationError({"text": exc.faults}, "faulty_scenario")
        return super().handle_exception(exc)


class Scenarios(ReadsFiles, generics.GenericAPIView[Any]):
    filter_backends = ()
    serializer_class = shapes.ScenarioListingSerializer

    @extend_schema(
        operation_id="scenarios_list", responses=shapes.ScenarioListingSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        """The built-in scenarios, and then yours and those that others share."""
        rows = selectors.written_visible(signed_in(request)).defer("text", "setup_json")
        listings: Any = [shapes.listing(entry) for entry in selectors.built_in_entries()]
        listings += [
            {
                "key": str(row.uuid),
                "author": str(row.owner),
                **{name: getattr(row, name) for name in ("title", "ruleset", "shared", "revision")},
            }
            for row in rows
        ]
        return self.get_paginated_response(self.paginate_queryset(listings))

    @extend_schema(
        request=shapes.NewScenarioSerializer, responses={201: shapes.ScenarioDetailSerializer}
    )
    def post(self, request: Request) -> Response:
        """Save a scenario of your own. Each fault in it is listed, with its place."""
        wanted = validated(shapes.NewScenarioSerializer, request)
        written = services.scenario_create(owner=signed_in(request), **wanted)
        return Response(shapes.in_full(Entry.of(written)), status.HTTP_201_CREATED)


class Check(ReadsFiles):
    @extend_schema(request=shapes.ScenarioTextSerializer, responses=shapes.ScenarioDetailSerializer)
    def post(self, request: Request) -> Response:
        """Read a scenario without keeping it."""
        text = validated(shapes.ScenarioTextSerializer, request)["text"]
        return Response(shapes.in_full(services.scenario_check(text)))


class OneScenario(ReadsFiles):
    serializer_class = shapes.ScenarioDetailSerializer

    def get(self, request: Request, key: str) -> Response:
        """A scenario's ground, terms and forces."""
        return Response(shapes.in_full(selectors.entry_seen(signed_in(request), key)))

    @extend_schema(request=shapes.ScenarioChangeSerializer)
    def patch(self, request: Request, key: str) -> Response:
        """Rewrite, share or unshare your scenario. Campaigns keep the copy that they took."""
        own = _owned(request, key)
        changes = validated(shapes.ScenarioChangeSerializer, request, partial=True)
        return Response(shapes.in_full(Entry.of(services.scenario_update(own, **changes))))

    def delete(self, request: Request, key: str) -> Response:
        """Delete your scenario. Campaigns and battles keep their copies."""
        services.scenario_delete(_owned(request, key))
        return Response(status=status.HTTP_204_NO_CONTENT)


class File(APIView):
    @extend_schema(responses={(200, "application/toml"): OpenApiTypes.STR})
    def get(self, request: Request, key: str) -> HttpResponse:
        """The scenario as a file to start from."""
        return file_response(selectors.entry_seen(signed_in(request), key))


class Fight(APIView):
    @extend_schema(request=shapes.OneOffWantedSerializer, responses={202: shapes.OneOffSerializer})
    def post(self, request: Request, key: str) -> Response:
        """Have the computer fight both sides, as a one-off battle."""
        user, wanted = signed_in(request), validated(shapes.OneOffWantedSerializer, request)
        battle = services.scenario_fight(selectors.entry_seen(user, key), umpire=user, **wanted)
        return Response(shapes.OneOffSerializer(battle).data, status.HTTP_202_ACCEPTED)


class GeneratedBattlefield(APIView):
    @extend_schema(
        parameters=[shapes.GroundWantedSerializer], responses=shapes.ScenarioGroundSerializer
    )
    def get(self, request: Request) -> Response:
        """The battlefield that a scenario gets by naming this landscape and seed."""
        wanted = validated_query(shapes.GroundWantedSerializer, request)
        field = generate_battlefield(
            Landscape(wanted["landscape"]), str(wanted["seed"]), wanted["width"], wanted["depth"]
        )
        return Response(shapes.ScenarioGroundSerializer(field).data)
