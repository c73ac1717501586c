"""A war among computer factions, on a generated map, and the count of what happened in it."""

from django.db import transaction
from django.db.models import Sum
from msgspec.structs import replace

from battles.models import Battle, Status
from battles.selectors import milestones_in
from campaign.atlas.services import map_generate
from campaign.designs.services import workshop_of
from campaign.forces.models import Force
from campaign.history.models import Happening, HistoryEntry
from campaign.logistics.models import Cause, LedgerEntry
from campaign.offtable.reinforcements import reinforcement_schedule
from campaign.offtable.selectors import off_table_counts
from campaign.strategy.services import war_play_out
from campaign.theatre.start import war_start
from campaign.war.founding import Command, FactionPlan, campaign_create
from campaign.war.models import MOST_FACTIONS, Campaign
from rules.campaign.settings import Settings
from rules.campaign.stores import AMMUNITION, is_munition
from warroom.demo.armies import GROUP_POINTS, army_muster, force_season, plan_of
from warroom.demo.people import demo_user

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


@transaction.atomic
def computer_war_launch(*, turns: int, groups: int, seed: int, ruleset: str) -> Campaign:
    """A worker will play it to its end. Its units have a past, since a demo is short."""
    settings = Settings(turn_limit=turns)
    campaign = computer_war_muster(groups=groups, seed=seed, ruleset=ruleset, settings=settings)
    for force in Force.objects.filter(faction__campaign=campaign):
        force_season(force, campaign.rules)
        _reinforce(force)
    war_start(campaign)
    war_play_out(campaign)
    return campaign


def _reinforce(force: Force) -> None:
    """Another unit like its first is on its way from home."""
    assert force.faction is not None
    designs = [element.design for element in force.units.earliest("position").elements.all()]
    umpire = force.faction.campaign.memberships.get().user
    reinforcement_schedule(force.faction, designs, from_turn=1, by=umpire)


def war_counted(campaign: Campaign) -> dict[str, int]:
    """From what is stored. Ammunition is artillery rounds and ammunition loads together."""
    turns = campaign.turns.filter(abandoned=False, number__gt=0)
    battles = Battle.objects.filter(engagement__turn__in=turns, status=Status.FINISHED)
    milestones = milestones_in(battles.iterator())
    between = off_table_counts(campaign)
    milestones["counter-battery mission"] += between.counter_battery_missions
    milestones["reinforcement roll"] += between.reinforcement_rolls
    fired = (Cause.BATTLE, Cause.BOMBARDMENT)
    spent = LedgerEntry.objects.filter(turn__in=turns, cause__in=fired).order_by()
    by_store = spent.values_list("store").annotate(Sum("quantity"))
    return {
        "turns": turns.count(),
        "battles": battles.count(),
        "promotions": HistoryEntry.objects.filter(turn__in=turns, kind=Happening.PROMOTION).count(),
        "counter_battery_missions": milestones["counter-battery mission"],
        "reinforcement_rolls": milestones["reinforcement roll"],
        "ammunition_spent": sum(n for s, n in by_store if s == AMMUNITION or is_munition(s)),
    }
