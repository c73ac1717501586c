"""Forces and their combat groups, and rosters as spreadsheets."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse
from django_filters.rest_framework import FilterSet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, status
from rest_framework.exceptions import ValidationError
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import signed_in
from campaign.downloads import EXTENSION, SPREADSHEET
from campaign.forces import elements, services, spreadsheets
from campaign.forces.access import find_force, find_group, find_import
from campaign.forces.api import inputs, outputs
from campaign.forces.models import Force
from campaign.forces.rosters import Survey
from campaign.forces.selectors import forces_of
from campaign.forces.views.paper import force_download, template_download
from campaign.war.access import find_faction
from campaign.war.models import Faction
from core.endpoints import FileEndpoint, validated
from core.filters import containing
from rules.forces.command_markers import Method
from rules.registry import DEFAULT_RULESET
from rules.sheets.table import SheetError

CREATED = {201: outputs.SurveySerializer}


def surveyed(force: Force, code: int = status.HTTP_200_OK) -> Response:
    return Response(outputs.SurveySerializer(Survey(force)).data, code)


def _faction(request: Request, wanted: dict[str, Any]) -> Faction | None:
    slug, key = wanted.pop("campaign"), wanted.pop("faction")
    if bool(slug) != bool(key):
        raise ValidationError({"faction": "Name both the campaign and the faction, or neither."})
    return find_faction(request, slug, key)[0] if slug else None


class ForceFilter(FilterSet):
    q = containing("name")

    class Meta:
        model = Force
        fields = ["ruleset", "status"]


class ForcesView(generics.ListAPIView[Force]):
    """Your own forces, and those of the factions that you command."""

    serializer_class = outputs.ForceSerializer
    queryset = Force.objects.none()
    filterset_class = ForceFilter

    def get_queryset(self) -> QuerySet[Force]:
        return forces_of(signed_in(self.request))

    @extend_schema(request=inputs.NewForceSerializer, responses=CREATED)
    def post(self, request: Request) -> Response:
        """Start an empty force."""
        wanted = validated(inputs.NewForceSerializer, request)
        if faction := _faction(request, wanted):
            wanted["ruleset"] = faction.campaign.ruleset
        force = services.force_create(owner=signed_in(request), faction=faction, **wanted)
        return surveyed(force, status.HTTP_201_CREATED)


class ForceView(APIView):
    serializer_class = outputs.SurveySerializer

    def get(self, request: Request, uuid: UUID) -> Response:
        """A force with its units, its cost and its faults."""
        return surveyed(find_force(request, uuid)[0])

    @extend_schema(request=inputs.RenameSerializer)
    def patch(self, request: Request, uuid: UUID) -> Response:
        """Rename a force."""
        force, _ = find_force(request, uuid)
        services.force_rename(force, **validated(inputs.RenameSerializer, request))
        return surveyed(force)

    def delete(self, request: Request, uuid: UUID) -> Response:
        """Delete a draft or a returned force."""
        services.force_delete(find_force(request, uuid)[0])
        return Response(status=status.HTTP_204_NO_CONTENT)


class CopyView(APIView):
    @extend_schema(request=inputs.ForceCopySerializer, responses=CREATED)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Copy a force as it now stands: into a campaign, or to keep."""
        source, _ = find_force(request, uuid)
        wanted = validated(inputs.ForceCopySerializer, request)
        faction = _faction(request, wanted)
        made = services.force_copy(source, owner=signed_in(request), faction=faction, **wanted)
        return surveyed(made, status.HTTP_201_CREATED)


class MethodView(APIView):
    @extend_schema(request=inputs.MethodSerializer, responses=outputs.SurveySerializer)
    def put(self, request: Request, uuid: UUID) -> Response:
        """Set, draw or buy the units' command markers. A force always draws the same."""
        force, _ = find_force(request, uuid)
        method = Method(validated(inputs.MethodSerializer, request)["method"])
        services.force_set_method(force, method)
        return surveyed(force)


class RefitView(APIView):
    @extend_schema(request=None, responses=outputs.SurveySerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Rebuild a draft's elements to the latest marks of their designs."""
        force, _ = find_force(request, uuid)
        elements.force_refit(force, by=signed_in(request))
        return surveyed(force)


class GroupsView(APIView):
    @extend_schema(
        request=inputs.NewGroupSerializer, responses={201: outputs.CombatGroupSerializer}
    )
    def post(self, request: Request, uuid: UUID) -> Response:
        """Add a combat group."""
        force, _ = find_force(request, uuid)
        group = services.group_create(force, **validated(inputs.NewGroupSerializer, request))
        return Response(outputs.CombatGroupSerializer(group).data, status.HTTP_201_CREATED)


class GroupView(APIView):
    serializer_class = outputs.CombatGroupSerializer

    @extend_schema(request=inputs.RenameSerializer)
    def patch(self, request: Request, uuid: UUID) -> Response:
        """Rename a combat group."""
        group = find_group(request, uuid)
        services.group_rename(group, **validated(inputs.RenameSerializer, request))
        return Response(outputs.CombatGroupSerializer(group).data)

    def delete(self, request: Request, uuid: UUID) -> Response:
        """Delete an empty combat group."""
        services.group_delete(find_group(request, uuid))
        return Response(status=status.HTTP_204_NO_CONTENT)


class ExportView(FileEndpoint):
    @extend_schema(operation_id="forces_export", parameters=[EXTENSION], responses=SPREADSHEET)
    def get(self, request: Request, uuid: UUID, extension: str) -> HttpResponse:
        """A force as it now stands, with its designs, as a spreadsheet."""
        return force_download(find_force(request, uuid)[0], extension)


class TemplateView(FileEndpoint):
    @extend_schema(
        operation_id="forces_template",
        parameters=[EXTENSION, OpenApiParameter("ruleset", str)],
        responses=SPREADSHEET,
    )
    def get(self, request: Request, extension: str) -> HttpResponse:
        """A roster to fill in."""
        return template_download(request.query_params.get("ruleset", DEFAULT_RULESET), extension)


class ImportsView(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        request=inputs.RosterUploadSerializer, responses={201: outputs.RosterPreviewSerializer}
    )
    def post(self, request: Request) -> Response:
        """Read a roster and preview it. No force is made until it is applied."""
        wanted = validated(inputs.RosterUploadSerializer, request)
        faction, file = _faction(request, wanted), wanted.pop("file")
        try:
            pending = spreadsheets.import_start(
                file, file.name, owner=signed_in(request), faction=faction, **wanted
            )
        except SheetError as error:
            raise ValidationError({"file": [*map(str, error.faults)]}, "bad_sheet") from error
        preview = spreadsheets.import_preview(pending)
        return Response(outputs.RosterPreviewSerializer(preview).data, status.HTTP_201_CREATED)


class ApplyImportView(APIView):
    @extend_schema(request=None, responses=CREATED)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Make the previewed force: all of it, once."""
        force = spreadsheets.import_apply(find_import(request, uuid))
        return surveyed(force, status.HTTP_201_CREATED)
