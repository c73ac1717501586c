from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from accounts.access import Role
from campaign.strategy.services import play_out_stop, war_play_out
from campaign.war.access import find_campaign


@require_POST
def play_out(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, _ = find_campaign(request, slug, Role.UMPIRE)
    if "stop" in request.POST:
        play_out_stop(campaign)
        messages.success(request, "The war will wait for you once this turn is over.")
    else:
        war_play_out(campaign)
        messages.success(request, "The computer is playing the war to its end.")
    return redirect(campaign)
