from uuid import UUID

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from accounts.access import Role, Standing, signed_in
from campaign.offtable.models import Reinforcement
from campaign.offtable.selectors import reinforcements_seen
from campaign.war.access import find_campaign
from campaign.war.models import Campaign
from campaign.war.turns import current_turn


def find_map_war(request: HttpRequest, slug: str, *roles: Role) -> tuple[Campaign, Standing]:
    campaign, standing = find_campaign(request, slug, *roles)
    if not campaign.has_map:
        raise Http404
    return campaign, standing


def find_reinforcement(request: HttpRequest, slug: str, uuid: UUID, *roles: Role) -> Reinforcement:
    campaign, standing = find_map_war(request, slug, *roles)
    seen = reinforcements_seen(current_turn(campaign), standing, signed_in(request))
    return get_object_or_404(seen, uuid=uuid)
