"""/healthz, for monitors and container engines."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from jobs.models import Job
from jobs.selectors import duties_unattended
from warroom.worker import supervisor


@login_not_required
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """With `?web`, it asks only whether this process can serve pages."""
    parts = {"database": _database_is_up()}
    if "web" not in request.GET:
        parts["worker"] = parts["database"] and _worker_is_up()
    return JsonResponse(parts, status=200 if all(parts.values()) else 503)


def _database_is_up() -> bool:
    try:
        Job.objects.exists()
    except DatabaseError:
        return False
    return True


def _worker_is_up() -> bool:
    if settings.REDIS_URL and not supervisor.broker_is_up():
        return False
    if supervisor.running:
        return all(each.is_up for each in supervisor.running)
    return not duties_unattended()
