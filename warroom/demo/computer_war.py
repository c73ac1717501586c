"""A war among computer factions, and the count of what happened in it."""

from itertools import cycle

from django.db import transaction
from django.db.models import Sum
from msgspec.structs import replace

from battles.models import Battle, Status
from battles.selectors import milestones_in
from campaign.designs.services import workshop_of
from campaign.forces.ready_made import ReadyMade, ready_made_forces
from campaign.history.models import Happening, HistoryEntry
from campaign.logistics.models import Cause, LedgerEntry
from campaign.war.founding import Command, FactionPlan, campaign_create
from campaign.war.models import MOST_FACTIONS, Campaign
from campaign.war.muster import force_muster
from campaign.war.services import campaign_start
from core.errors import RefusedError
from rules.campaign.ladder import RungPlan
from rules.campaign.stores import AMMUNITION, is_munition
from rules.engine.setup import Posting
from rules.scenarios import scenarios
from warroom.demo.people import demo_user
from warroom.demo.playing import DEEP_POCKETS, force_season

MOST_GROUPS = 4 * MOST_FACTIONS
FACTIONS = ("Azure", "Crimson", "Viridian", "Amber", "Violet", "Teal", "Magenta", "Slate")


@transaction.atomic
def computer_war_create(*, turns: int, groups: int, seed: int, ruleset: str) -> Campaign:
    workshop_of(ruleset)
    ruleset, factions = ruleset.lower(), min(groups, MOST_FACTIONS)
    forces = _even_match(ruleset)
    campaign = campaign_create(
        umpire=demo_user("demo-umpire", "Umpire of the computer's wars", password=None),
        name=f"The computer's war {seed}"[:80],
        factions=[FactionPlan(f"{name} Army", Command.COMPUTER) for name in FACTIONS[:factions]],
        ladder=_ring(ruleset, factions),
        settings=replace(DEEP_POCKETS, turn_limit=turns),
        ruleset=ruleset,
        points_limit=max(force.points for force in forces),
        seed=f"demo-{seed}"[:100],
    )
    for _, faction, source in zip(range(groups), cycle(campaign.factions.all()), cycle(forces)):
        force_season(force_muster(faction, source, replacing=False), campaign.rules)
    campaign_start(campaign)
    return campaign


def _even_match(ruleset: str) -> list[ReadyMade]:
    """The sides of the scenario with most for the staff to do, and then the fairest."""
    by_scenario: dict[str, list[ReadyMade]] = {}
    for force in ready_made_forces(ruleset).values():
        by_scenario.setdefault(force.setup.scenario.key, []).append(force)
    if not by_scenario:
        raise RefusedError("no_forces", f'The ruleset "{ruleset}" has no ready-made forces.')

    def shortcomings(sides: list[ReadyMade]) -> tuple[int, int]:
        missing = sum(len(set(Posting) - {u.posting for u in each.side.units}) for each in sides)
        return missing, max(each.points for each in sides) - min(each.points for each in sides)

    return min(by_scenario.values(), key=shortcomings)


def _ring(ruleset: str, factions: int) -> list[RungPlan]:
    """Each faction attacks the next in turn, round and round, over each scenario's ground."""
    built_in = (setup.scenario for setup in scenarios() if setup.ruleset == ruleset)
    grounds = [each.key for each in built_in if not any(role.escort for role in each.roles)]
    size = factions * -(-len(grounds) // factions)
    rungs = []
    for place, ground in zip(range(size), cycle(grounds)):
        then = (place + 1) % size + 1
        attacker, defender = place % factions + 1, (place + 1) % factions + 1
        rungs.append(RungPlan("", ground, attacker, defender, then, then, then))
    return rungs


def war_counted(campaign: Campaign) -> dict[str, int]:
    """From what is stored. Ammunition is artillery rounds and ammunition loads together."""
    turns = campaign.turns.filter(abandoned=False, number__gt=0)
    battles = Battle.objects.filter(engagement__turn__in=turns, status=Status.FINISHED)
    milestones = milestones_in(battles.iterator())
    spent = LedgerEntry.objects.filter(turn__in=turns, cause=Cause.BATTLE).order_by()
    by_store = spent.values_list("store").annotate(Sum("quantity"))
    return {
        "turns": turns.count(),
        "battles": battles.count(),
        "promotions": HistoryEntry.objects.filter(turn__in=turns, kind=Happening.PROMOTION).count(),
        "counter_battery_missions": milestones["counter-battery mission"],
        "reinforcement_rolls": milestones["reinforcement roll"],
        "ammunition_spent": sum(n for s, n in by_store if s == AMMUNITION or is_munition(s)),
    }
