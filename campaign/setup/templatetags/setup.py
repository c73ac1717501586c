from collections.abc import Sequence

from django import template

from campaign.atlas.drawing import MapDrawing, opening_drawing
from campaign.atlas.selectors import map_faults
from campaign.setup.steps import steps_of
from campaign.war.models import Campaign, Faction

register = template.Library()
register.simple_tag(steps_of, name="setup_steps")
register.simple_tag(map_faults)


@register.simple_tag
def opening_map(campaign: Campaign, factions: Sequence[Faction]) -> MapDrawing:
    return opening_drawing(campaign.war_map, factions)
