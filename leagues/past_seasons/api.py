"""Importing a past season: upload a sheet, answer its questions, and apply it."""

from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as fields
from rest_framework import status
from rest_framework.exceptions import ValidationError
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import signed_in
from campaign.downloads import EXTENSION, SPREADSHEET
from core.endpoints import FileEndpoint, validated
from leagues.access import find_league
from leagues.limits import NAME_LENGTH
from leagues.past_seasons import services
from leagues.past_seasons.forms import MOST_POINTS
from leagues.past_seasons.models import SeasonImport
from leagues.past_seasons.plans import plan_of
from leagues.past_seasons.views import find_import, imports_applied, sample_download
from leagues.standings.serializers import LeagueNameSerializer, Shape
from rules.league.sheet.questions import Answers
from rules.sheets.dates import Order
from rules.sheets.table import SheetError


class SeasonUploadSerializer(Shape):
    name = fields.CharField(max_length=NAME_LENGTH)
    file = fields.FileField()
    win = fields.IntegerField(min_value=0, max_value=MOST_POINTS, default=3)
    draw = fields.IntegerField(min_value=0, max_value=MOST_POINTS, default=1)
    loss = fields.IntegerField(min_value=0, max_value=MOST_POINTS, default=0)


class ImportAnswersSerializer(Shape):
    order = fields.ChoiceField(list(Order), required=False)
    undated = fields.DateField(required=False, help_text="The day of the rows that give none.")
    names = fields.DictField(
        child=fields.CharField(),
        required=False,
        help_text="For each name asked about: one of its `others`, or itself for a new player.",
    )


class NameQuestionSerializer(Shape):
    name = fields.CharField()
    row = fields.IntegerField()
    others = fields.ListField(child=fields.CharField())


class DateQuestionSerializer(Shape):
    typed = fields.CharField()
    row = fields.IntegerField()
    readings = fields.DictField(child=fields.DateField(), help_text="By order.")


class ImportQuestionsSerializer(Shape):
    names = NameQuestionSerializer(many=True)
    order = DateQuestionSerializer(allow_null=True)
    undated_rows = fields.ListField(child=fields.IntegerField())


class ImportedPlaceSerializer(Shape):
    place = fields.IntegerField()
    player = fields.CharField()
    points = fields.IntegerField()


class ImportedDivisionSerializer(Shape):
    name = fields.CharField()
    format = fields.CharField()
    table = ImportedPlaceSerializer(many=True)


class SeasonImportSerializer(Shape):
    uuid = fields.UUIDField(source="pending.uuid")
    is_ready = fields.BooleanField(source="plan.is_ready")
    questions = ImportQuestionsSerializer(source="plan.unanswered")
    faults = fields.ListField(child=fields.CharField(), source="plan.faults")
    warnings = fields.ListField(child=fields.CharField(), source="pending.sheet.warnings")
    already_in = LeagueNameSerializer(source="plan.already_in", allow_null=True)
    new_players = fields.ListField(child=fields.CharField(), source="plan.new_players")
    divisions = ImportedDivisionSerializer(source="plan.divisions", many=True)


class AppliedImportSerializer(Shape):
    uuid = fields.UUIDField(help_text="Delete it to take the season out again.")
    season = LeagueNameSerializer()


def _preview(pending: SeasonImport, code: int = status.HTTP_200_OK) -> Response:
    return Response(
        SeasonImportSerializer({"pending": pending, "plan": plan_of(pending)}).data, code
    )


class Imports(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(responses=AppliedImportSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The imports that have made seasons."""
        league = find_league(request, slug, secretary=True)[0]
        return Response(AppliedImportSerializer(imports_applied(league), many=True).data)

    @extend_schema(request=SeasonUploadSerializer, responses={201: SeasonImportSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Read a sheet of a past season's results. Nothing changes until it is applied."""
        league = find_league(request, slug, secretary=True)[0]
        upload = validated(SeasonUploadSerializer, request)
        try:
            pending = services.import_start(league, **upload)
        except SheetError as error:
            raise ValidationError({"file": [*map(str, error.faults)]}, "bad_sheet") from error
        return _preview(pending, status.HTTP_201_CREATED)


class Sample(FileEndpoint):
    @extend_schema(
        operation_id="season_imports_sample", parameters=[EXTENSION], responses=SPREADSHEET
    )
    def get(self, request: Request, extension: str) -> HttpResponse:
        """A sheet of results to start from."""
        return sample_download(extension)


class OneImport(APIView):
    serializer_class = SeasonImportSerializer

    def get(self, request: Request, uuid: UUID) -> Response:
        """What an import would do, and the questions that it still has."""
        return _preview(find_import(request, uuid)[0])

    @extend_schema(request=ImportAnswersSerializer)
    def put(self, request: Request, uuid: UUID) -> Response:
        """Answer an import's questions, in place of any earlier answers."""
        pending = find_import(request, uuid)[0]
        answers = validated(ImportAnswersSerializer, request)
        services.import_answer(pending, Answers(**answers))
        return _preview(pending)

    def delete(self, request: Request, uuid: UUID) -> Response:
        """Take the season that an import made out of the league again."""
        services.import_undo(find_import(request, uuid)[0], by=signed_in(request))
        return Response(status=status.HTTP_204_NO_CONTENT)


class Apply(APIView):
    @extend_schema(request=None, responses=LeagueNameSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Make the season, closed: all of it, once."""
        season = services.import_apply(find_import(request, uuid)[0], by=signed_in(request))
        return Response(LeagueNameSerializer(season).data)
