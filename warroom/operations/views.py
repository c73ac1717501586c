"""The operator's page."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from core.pages import page_of
from jobs.models import Job
from jobs.services import job_retry, jobs_retry_failed
from warroom.operations.access import require_operator
from warroom.operations.selectors import Failure, failed_jobs, site_status

FAILURES_A_PAGE = 25


@require_safe
def status(request: HttpRequest) -> HttpResponse:
    require_operator(request)
    page = page_of(request, failed_jobs(), FAILURES_A_PAGE)
    context = {"status": site_status(), "page": page, "failures": [Failure(job) for job in page]}
    return render(request, "operations/status.html", context)


@require_POST
def retry(request: HttpRequest, uuid: UUID) -> HttpResponse:
    require_operator(request)
    job = get_object_or_404(Job, uuid=uuid)
    job_retry(job)
    messages.success(request, f"Job {job.pk} is waiting for a worker again.")
    return redirect("operations:status")


@require_POST
def retry_all(request: HttpRequest) -> HttpResponse:
    require_operator(request)
    jobs_retry_failed()
    messages.success(request, "Every failed job is waiting for a worker again.")
    return redirect("operations:status")
