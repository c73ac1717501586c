from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from campaign.atlas.models import Backdrop
from campaign.war.access import find_campaign
from core.pictures import picture_response


@require_safe
def backdrop(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, _ = find_campaign(request, slug)
    return picture_response(get_object_or_404(Backdrop, war_map__campaign=campaign).jpeg)
