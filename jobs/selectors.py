"""Reading the state of background work."""

from django.db.models import QuerySet

from jobs.models import Duty, Heartbeat, Job


def jobs_in_scope(scope: str) -> QuerySet[Job]:
    """The jobs of one campaign or battle, newest first."""
    return Job.objects.filter(scope=scope).order_by("-id")


def duties_unattended() -> list[Duty]:
    """Those that no living worker is doing."""
    attended = {each.duty for each in Heartbeat.objects.all() if each.is_alive}
    return [duty for duty in Duty if duty not in attended]
