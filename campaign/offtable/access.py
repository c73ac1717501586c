from uuid import UUID

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from accounts.access import Role, signed_in
from campaign.offtable.models import Reinforcement
from campaign.offtable.selectors import reinforcements_seen
from campaign.war.access import find_campaign_with_map
from campaign.war.turns import current_turn


def find_reinforcement(request: HttpRequest, slug: str, uuid: UUID, *roles: Role) -> Reinforcement:
    campaign, standing = find_campaign_with_map(request, slug, *roles)
    seen = reinforcements_seen(current_turn(campaign), standing, signed_in(request))
    return get_object_or_404(seen, uuid=uuid)
