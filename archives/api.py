from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import signed_in
from archives import transfers
from archives.access import find_subject, find_transfer
from archives.models import Transfer
from archives.people import Vacancy, seats_offer, vacancies_in
from archives.subjects import subject_of
from archives.views import file_response
from core.endpoints import validated
from jobs.models import State


class ArchiveTransferSerializer(serializers.ModelSerializer[Transfer]):
    state = serializers.ChoiceField(State.choices, source="job.state")
    progress = serializers.FloatField(source="job.progress")
    reason = serializers.CharField(source="job.reason", help_text="Why it failed.")

    class Meta:
        model = Transfer
        fields = ["uuid", "way", "title", "state", "progress", "reason", "size", "created_at"]


class ArchiveOutcomeSerializer(ArchiveTransferSerializer):
    kind = serializers.SerializerMethodField(help_text="Once it is done: campaign or league.")
    slug = serializers.SerializerMethodField(help_text="Once it is done: that one's slug.")

    class Meta(ArchiveTransferSerializer.Meta):
        fields = [*ArchiveTransferSerializer.Meta.fields, "kind", "slug"]

    def get_kind(self, transfer: Transfer) -> str | None:
        return transfer.scope.partition(":")[0] if transfer.is_done else None

    def get_slug(self, transfer: Transfer) -> str | None:
        return str(subject_of(transfer.scope).row.slug) if transfer.is_done else None


class ArchiveUploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()
    as_copy = serializers.BooleanField(default=False, help_text="If it is already on this site.")


class VacancySerializer(serializers.Serializer[Any]):
    name = serializers.CharField(source="stand_in")
    seat = serializers.CharField()
    invitation = serializers.SerializerMethodField()

    def get_invitation(self, vacancy: Vacancy) -> str | None:
        return vacancy.link(self.context["request"].build_absolute_uri("/"))


class VacancyOfferSerializer(serializers.Serializer[Any]):
    afresh = serializers.BooleanField(default=False, help_text="Withdraw the present links first.")


class ExportView(APIView):
    @extend_schema(request=None, responses={202: ArchiveOutcomeSerializer})
    def post(self, request: Request, kind: str, slug: str) -> Response:
        """Start an archive, as an umpire or secretary who has no secrets to learn from it."""
        transfer = transfers.export_ask(find_subject(request, kind, slug)[0], by=signed_in(request))
        return Response(ArchiveOutcomeSerializer(transfer).data, status.HTTP_202_ACCEPTED)


class ImportView(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=ArchiveUploadSerializer, responses={202: ArchiveOutcomeSerializer})
    def post(self, request: Request) -> Response:
        """Start to import a campaign or league. You take the place of its umpire or secretary."""
        wanted = validated(ArchiveUploadSerializer, request)
        transfer = transfers.import_ask(**wanted, by=signed_in(request))
        return Response(ArchiveOutcomeSerializer(transfer).data, status.HTTP_202_ACCEPTED)


class TransfersView(ListAPIView[Transfer]):
    """Your exports and imports of the last day, newest first."""

    serializer_class = ArchiveTransferSerializer
    queryset = Transfer.objects.none()

    def get_queryset(self) -> QuerySet[Transfer]:
        return transfers.transfers_of(signed_in(self.request))


class TransferView(APIView):
    @extend_schema(responses=ArchiveOutcomeSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        """How far one of your exports or imports has got."""
        return Response(ArchiveOutcomeSerializer(find_transfer(request, uuid)).data)


class FileView(APIView):
    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, uuid: UUID) -> FileResponse:
        """The archive, once its export is done."""
        return file_response(find_transfer(request, uuid))


class VacanciesView(APIView):
    @extend_schema(responses=VacancySerializer(many=True))
    def get(self, request: Request, kind: str, slug: str) -> Response:
        """The seats that nobody has taken since it was imported."""
        return _listed(request, vacancies_in(find_subject(request, kind, slug)[0]))

    @extend_schema(request=VacancyOfferSerializer, responses=VacancySerializer(many=True))
    def post(self, request: Request, kind: str, slug: str) -> Response:
        """Give each of those seats an invitation link, if it has none."""
        subject, _ = find_subject(request, kind, slug)
        wanted = validated(VacancyOfferSerializer, request)
        return _listed(request, seats_offer(subject, by=signed_in(request), **wanted))


def _listed(request: Request, vacancies: list[Vacancy]) -> Response:
    return Response(VacancySerializer(vacancies, many=True, context={"request": request}).data)
