from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import JsonResponse
from django.urls import include, path

from jobs.models import Job
from jobs.services import job_enqueue
from tests.support.probe.handlers import effects


@login_not_required
def start(request, queue, key):
    job_enqueue(f"probe.{queue}", key=key, payload=request.GET.dict())
    return JsonResponse({})


@login_not_required
def outcome(request):
    states = dict(Job.objects.values_list("key", "state"))
    return JsonResponse({"states": states, "effects": effects(), "key": str(settings.SECRET_KEY)})


urlpatterns = [
    path("probe/", outcome),
    path("probe/start/<queue>/<key>", start),
    path("", include("warroom.urls")),
]
