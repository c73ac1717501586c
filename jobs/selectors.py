"""Reading the state of background work."""

from django.db.models import QuerySet

from jobs.models import Job


def jobs_in_scope(scope: str) -> QuerySet[Job]:
    """The jobs of one campaign or battle, newest first."""
    return Job.objects.filter(scope=scope).order_by("-id")
