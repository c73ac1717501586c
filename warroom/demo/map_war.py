"""A war among computer factions, on a generated map."""

from django.db import transaction
from msgspec.structs import replace

from campaign.atlas.services import map_generate
from campaign.designs.services import workshop_of
from campaign.war.founding import Command, FactionPlan, campaign_create
from campaign.war.models import MOST_FACTIONS, Campaign
from rules.campaign.settings import Settings
from warroom.demo.people import demo_user
from warroom.demo.stock import GROUP_POINTS, army_muster, plan_of

MOST_GROUPS = 100 * MOST_FACTIONS
FACTIONS = ("Azure", "Crimson", "Viridian", "Amber", "Violet", "Teal", "Magenta", "Slate")
GROUPS_A_FACTION = 3  # until there are eight factions


@transaction.atomic
def computer_war_muster(
    *, groups: int, seed: int, ruleset: str, settings: Settings, points: int = GROUP_POINTS
) -> Campaign:
    """Ready to start. `points` are for each group of the line."""
    workshop_of(ruleset)
    ruleset, factions = ruleset.lower(), min(max(2, groups // GROUPS_A_FACTION), MOST_FACTIONS)
    shares = [len(range(place, groups, factions)) for place in range(factions)]
    plans = [plan_of(ruleset, share, points) for share in shares]
    campaign = campaign_create(
        umpire=demo_user("demo-umpire", "Umpire of the computer's wars", password=None),
        name=f"The computer's war {seed}"[:80],
        factions=[FactionPlan(f"{name} Army", Command.COMPUTER) for name in FACTIONS[:factions]],
        ladder=None,
        settings=replace(settings, most_groups=max(settings.most_groups, shares[0] + 1)),
        ruleset=ruleset,
        points_limit=max(4000, 3 * GROUP_POINTS * shares[0]),
        seed=f"demo-{seed}"[:100],
    )
    map_generate(campaign, "small" if shares[0] <= GROUPS_A_FACTION + 1 else "large", str(seed))
    for faction, plan in zip(campaign.factions.all(), plans, strict=True):
        army_muster(faction, plan)
    return campaign
