from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from campaign.atlas.models import Backdrop
from campaign.war.access import find_campaign, one_or_404
from core.pictures import picture_response


@require_safe
def backdrop(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, _ = find_campaign(request, slug)
    return picture_response(one_or_404(Backdrop.objects.all(), war_map__campaign=campaign).jpeg)
