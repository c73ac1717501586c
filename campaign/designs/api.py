"""The API of the design library."""

from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import generics, status
from rest_framework.exceptions import ValidationError
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import signed_in
from campaign.designs import serializers as shapes
from campaign.designs import services, spreadsheets
from campaign.designs.models import Design, DesignImport
from campaign.designs.selectors import designs_found, marks_of
from campaign.designs.views.lookups import owned, seen
from campaign.designs.views.spreadsheets import template_download
from campaign.downloads import EXTENSION, SPREADSHEET, download, format_named
from core.endpoints import FileEndpoint, validated, validated_query
from core.errors import RefusedError
from rules.admission import admitted
from rules.engine.workshop import SpecError
from rules.registry import DEFAULT_RULESET
from rules.sheets.table import SheetError


def _found(request: Request) -> QuerySet[Design]:
    wanted = validated_query(shapes.DesignSearchSerializer, request)
    return designs_found(signed_in(request), **wanted)


@extend_schema_view(get=extend_schema(parameters=[shapes.DesignSearchSerializer]))
class Designs(generics.ListAPIView[Design]):
    """The latest mark of each design that you can see."""

    queryset = Design.objects.none()
    serializer_class = shapes.DesignSerializer

    def get_queryset(self) -> QuerySet[Design]:
        return _found(self.request)

    @extend_schema(request=shapes.NewDesignSerializer, responses={201: shapes.DesignSerializer})
    def post(self, request: Request) -> Response:
        """Add a design to your library. An illegal one is kept, and flagged."""
        wanted = validated(shapes.NewDesignSerializer, request)
        design = services.design_create(owner=signed_in(request), **wanted)
        return Response(shapes.DesignSerializer(design).data, status.HTTP_201_CREATED)


class OneDesign(APIView):
    serializer_class = shapes.DesignSerializer

    def get(self, request: Request, uuid: UUID) -> Response:
        """One mark of a design."""
        return Response(shapes.DesignSerializer(seen(request, uuid)).data)

    @extend_schema(request=shapes.DesignChangeSerializer)
    def patch(self, request: Request, uuid: UUID) -> Response:
        """Change your design. A new spec for one in use makes its next mark, which is returned."""
        design = owned(request, uuid)
        fields = {name: getattr(design, name) for name in ("name", "spec", "notes", "shared")}
        fields |= validated(shapes.DesignChangeSerializer, request, partial=True)
        return Response(shapes.DesignSerializer(services.design_update(design, **fields)).data)

    def delete(self, request: Request, uuid: UUID) -> Response:
        """Delete a design of yours that is not in use."""
        services.design_delete(owned(request, uuid))
        return Response(status=status.HTTP_204_NO_CONTENT)


class Marks(generics.ListAPIView[Design]):
    """All the marks of a design, first to last."""

    queryset = Design.objects.none()
    serializer_class = shapes.DesignSerializer

    def get_queryset(self) -> QuerySet[Design]:
        return marks_of(seen(self.request, self.kwargs["uuid"])).select_related("owner")


class Copy(APIView):
    @extend_schema(request=shapes.DesignCopySerializer, responses={201: shapes.DesignSerializer})
    def post(self, request: Request, uuid: UUID) -> Response:
        """Copy a design into your library."""
        source = seen(request, uuid)
        design = services.design_create(
            owner=signed_in(request),
            ruleset=source.ruleset,
            spec=source.spec,
            notes=source.notes,
            **validated(shapes.DesignCopySerializer, request),
        )
        return Response(shapes.DesignSerializer(design).data, status.HTTP_201_CREATED)


class Costing(APIView):
    @extend_schema(request=shapes.DraftDesignSerializer, responses=shapes.AppraisalSerializer)
    def post(self, request: Request) -> Response:
        """Cost and check a spec, line by line, without keeping it."""
        draft = validated(shapes.DraftDesignSerializer, request)
        try:
            appraisal = services.workshop_of(draft["ruleset"]).appraise(draft["spec"])
        except SpecError as error:
            raise RefusedError("bad_spec", str(error), "spec") from error
        return Response(shapes.AppraisalSerializer(appraisal).data)


class Card(APIView):
    @extend_schema(responses=shapes.RecordCardSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        """A design's record card."""
        design = seen(request, uuid)
        return Response(shapes.RecordCardSerializer(design.workshop.record_card(design.spec)).data)


class Kills(APIView):
    @extend_schema(parameters=[shapes.KillTargetSerializer], responses=shapes.KillChartSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        """The chance that each of a design's weapons kills a target, by range."""
        design = seen(request, uuid)
        target = seen(request, validated_query(shapes.KillTargetSerializer, request)["target"])
        if target.ruleset not in admitted(design.ruleset):
            raise RefusedError("mixed_rulesets", f"{target} is of another ruleset.", "target")
        chart = design.workshop.kill_chart(design.spec, target.spec)
        return Response(shapes.KillChartSerializer(chart).data)


class Export(FileEndpoint):
    @extend_schema(
        operation_id="designs_export",
        parameters=[
            shapes.DesignSearchSerializer,
            EXTENSION,
        ],
        responses=SPREADSHEET,
    )
    def get(self, request: Request, extension: str) -> HttpResponse:
        """The designs that a search finds, as a spreadsheet."""
        form = format_named(extension)
        content = spreadsheets.designs_export(signed_in(request), _found(request), form)
        return download(content, "designs", form)


class Template(FileEndpoint):
    @extend_schema(
        operation_id="designs_template",
        parameters=[EXTENSION, OpenApiParameter("ruleset", str)],
        responses=SPREADSHEET,
    )
    def get(self, request: Request, extension: str) -> HttpResponse:
        """A spreadsheet of designs to fill in."""
        return template_download(request.query_params.get("ruleset", DEFAULT_RULESET), extension)


class Imports(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        request=shapes.DesignUploadSerializer, responses={201: shapes.DesignImportSerializer}
    )
    def post(self, request: Request) -> Response:
        """Read a spreadsheet and preview what it would change. Nothing changes until applied."""
        upload = validated(shapes.DesignUploadSerializer, request)
        file = upload["file"]
        try:
            pending = spreadsheets.import_start(
                signed_in(request), upload["ruleset"], file, file.name
            )
        except SheetError as error:
            raise ValidationError({"file": [*map(str, error.faults)]}, "bad_sheet") from error
        preview = {
            "uuid": pending.uuid,
            "warnings": pending.sheet.warnings,
            "designs": spreadsheets.import_changes(pending),
        }
        return Response(shapes.DesignImportSerializer(preview).data, status.HTTP_201_CREATED)


class ApplyImport(APIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, uuid: UUID) -> Response:
        """Apply a previewed import: all of it, once."""
        pending = get_object_or_404(DesignImport, uuid=uuid, owner=signed_in(request))
        spreadsheets.import_apply(pending)
        return Response(status=status.HTTP_204_NO_CONTENT)
