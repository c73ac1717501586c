"""Making a battle from a sector and the groups as they stand. Callers hold the lock."""

import hmac
from collections import Counter

from battles.models import Mode
from battles.services import battle_create, battle_fight
from campaign.forces.models import Unit, UnitStatus
from campaign.forces.selectors import units_in_full
from campaign.history.models import Heading
from campaign.theatre.models import Clash
from campaign.theatre.plans import BattlePlan, hooks_run
from campaign.theatre.proceedings import Proceedings
from campaign.war.lineup import Army, setup_of
from campaign.war.models import Campaign, Engagement, Faction, Participant
from rules.campaign.theatre.approach import fitted_to_pace
from rules.campaign.theatre.contact import Party
from rules.campaign.theatre.ground import roles_for, scenario_for
from rules.engine.setup import Role

_ORDINALS = ("", "Second ", "Third ", "Fourth ", "Fifth ", "Sixth ", "Seventh ")


def engagement_make(proceedings: Proceedings, clash: Clash) -> Engagement:
    """The clash's next battle. If no side has a player, the computer starts on it at once."""
    turn, plan = proceedings.turn, _plan(proceedings, clash)
    hooks_run(plan)
    roles = [army.role for army in plan.armies]
    scenario = scenario_for(plan.sector, plan.title, roles, ground_seed(turn.campaign), turn.rules)
    key = f"{clash.key}/{'all' if clash.as_one else clash.fight.rounds + 1}"
    owners = [_owners(proceedings, party) for party in plan.parties]
    computer = [own[0].key for own in owners if all(faction.is_computer for faction in own)]
    setup = setup_of(turn.campaign, scenario, plan.armies, plan.options, turn.rules)
    battle = battle_create(
        fitted_to_pace(setup, turn.campaign.workshop),
        seed=turn.battle_seed(key),
        mode=Mode.REPORT_ONLY if clash.as_one else Mode.AUTOMATIC,
        computer=computer,
        scope=turn.campaign.scope,
        timeline=str(turn.uuid),
        colours={own[0].key: own[0].number for own in owners},
    )
    engagement = turn.engagements.create(
        key=key, title=plan.title[:120], battle=battle, sector=plan.sector.key
    )
    for army, own in zip(plan.armies, owners, strict=True):
        _commit(engagement, army, own)
    _announce(plan, owners)
    if len(computer) == len(owners) and not clash.as_one:
        battle_fight(battle)
    return engagement


def ground_seed(campaign: Campaign) -> str:
    """Landscapes are public, and must tell nothing of the campaign's seed."""
    return hmac.new(campaign.seed.encode(), b"ground", "sha256").hexdigest()[:16]


def _plan(proceedings: Proceedings, clash: Clash) -> BattlePlan:
    fight = clash.fight
    parties = fight.queue if clash.as_one else fight.queue[:2]
    sector = proceedings.board.atlas.by_key[fight.sector]
    roles = roles_for(len(parties), defended=parties[-1].defends)
    title = f"Ambush near {sector.name}"
    if not clash.is_ambush:
        fought = proceedings.turn.engagements.filter(key__startswith=f"{clash.key}/")
        title = f"{_ORDINALS[fought.exclude(applied_at=None).count()]}Battle of {sector.name}"
    armies = [_army(proceedings, *each) for each in zip(parties, roles, strict=True)]
    return BattlePlan(proceedings, clash, sector, title, parties, armies)


def _owners(proceedings: Proceedings, party: Party) -> list[Faction]:
    """The strongest first. It gives the side its key and colour, and takes any captures."""
    strengths: Counter[str] = Counter()
    for key in party.groups:
        if group := proceedings.board.groups.get(key):
            strengths[group.faction] += group.points
    present = [faction for key, faction in proceedings.factions.items() if strengths[key]]
    return sorted(present, key=lambda faction: -strengths[faction.key])


def _army(proceedings: Proceedings, party: Party, role: Role) -> Army:
    owners = _owners(proceedings, party)
    rows = units_in_full().filter(
        force__faction__in=owners, group__key__in=party.groups, status=UnitStatus.ACTIVE
    )
    units = [unit for unit in rows if unit.fit_elements and not unit.engagement_id]
    return Army(
        key=owners[0].key,
        name=" and ".join(faction.name for faction in owners),
        role=role,
        units=units,
        unprepared={u.pk for u in units if party.defends and u.group.key not in party.dug_in},
        owners=owners,
    )


def _commit(engagement: Engagement, army: Army, owners: list[Faction]) -> None:
    lenders = {unit.force.faction for unit in army.units} - {*owners}
    helpers = sorted((each for each in lenders if each), key=lambda faction: faction.number)
    Participant.objects.bulk_create(
        Participant(engagement=engagement, faction=f, side=army.key, supporting=f in helpers)
        for f in (*owners, *helpers)
    )
    Unit.objects.filter(pk__in=[unit.pk for unit in army.units]).update(engagement=engagement)


def _announce(plan: BattlePlan, owners: list[list[Faction]]) -> None:
    *others, last = (army.name for army in plan.armies)
    defended = plan.parties[-1].defends
    text = f"{plan.title}: {', '.join(others)} against {last}{', who defends' * defended}."
    plan.proceedings.tell(None, Heading.BATTLE, text, plan.sector.key)
    groups = plan.proceedings.board.groups
    for party, own in zip(plan.parties, owners, strict=True):
        for faction in own:
            names = [groups[k].name for k in party.groups if groups[k].faction == faction.key]
            text = f"{' and '.join(names)} must fight the {plan.title}."
            plan.proceedings.tell(faction.key, Heading.BATTLE, text, plan.sector.key, urgent=True)
