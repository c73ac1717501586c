"""The operator's page, for monitors and scripts."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from jobs.models import Duty, Job, Queue
from jobs.services import job_retry, jobs_retry_failed
from warroom.operations.access import require_operator
from warroom.operations.selectors import Failure, failed_jobs, site_status

DONE = status.HTTP_204_NO_CONTENT


class QueueDepthSerializer(serializers.Serializer[Any]):
    queue = serializers.ChoiceField(Queue.choices)
    waiting = serializers.IntegerField(help_text="Due, and not yet taken by a worker.")
    running = serializers.IntegerField()
    scheduled = serializers.IntegerField(help_text="Not yet due, such as deadlines.")
    waiting_since = serializers.DateTimeField(allow_null=True)


class HeartbeatSerializer(serializers.Serializer[Any]):
    duty = serializers.ChoiceField(Duty.choices)
    host = serializers.CharField()
    seen_at = serializers.DateTimeField()
    is_alive = serializers.BooleanField()


class SiteStatusSerializer(serializers.Serializer[Any]):
    troubles = serializers.ListField(child=serializers.CharField())
    queues = QueueDepthSerializer(many=True)
    workers = HeartbeatSerializer(many=True)
    failed = serializers.IntegerField()


class FailedJobSerializer(serializers.Serializer[Job]):
    uuid = serializers.UUIDField()
    number = serializers.IntegerField(source="pk", help_text="As in the log.")
    title = serializers.SerializerMethodField()
    cause = serializers.SerializerMethodField()
    attempts = serializers.IntegerField()
    finished_at = serializers.DateTimeField(allow_null=True)

    def get_title(self, job: Job) -> str:
        return Failure(job).title

    def get_cause(self, job: Job) -> str:
        return Failure(job).cause


class StatusView(APIView):
    @extend_schema(responses=SiteStatusSerializer)
    def get(self, request: Request) -> Response:
        """The depth of each queue, and each worker's heartbeat. For the site's operators."""
        require_operator(request)
        return Response(SiteStatusSerializer(site_status()).data)


class FailedJobsView(generics.ListAPIView[Job]):
    """The jobs that have given up, latest first. For the site's operators."""

    serializer_class = FailedJobSerializer
    queryset = Job.objects.none()

    def get_queryset(self) -> QuerySet[Job]:
        require_operator(self.request)
        return failed_jobs()


class RetryView(APIView):
    @extend_schema(request=None, responses={DONE: None})
    def post(self, request: Request, uuid: UUID) -> Response:
        """Try a failed job again."""
        require_operator(request)
        job_retry(get_object_or_404(Job, uuid=uuid))
        return Response(status=DONE)


class RetryAllView(APIView):
    @extend_schema(operation_id="operations_retry_all", request=None, responses={DONE: None})
    def post(self, request: Request) -> Response:
        """Try every failed job again."""
        require_operator(request)
        jobs_retry_failed()
        return Response(status=DONE)
