"""Everything about a war's map that does not add up."""

from collections import Counter
from collections.abc import Iterator

from campaign.atlas.selectors import atlas_of, control_of
from campaign.forces.models import Force, Unit, UnitStatus
from campaign.theatre import work
from campaign.theatre.models import Clash
from campaign.theatre.rosters import groups_on_map
from campaign.war.lineup import FIXTURE
from campaign.war.models import Campaign, Engagement, Phase, Turn
from campaign.war.turns import current_turn
from jobs.models import UNFINISHED, State
from jobs.selectors import jobs_in_scope

_JOB_OF = {Phase.MOVEMENT.value: work.RESOLVE_JOB, Phase.UPKEEP.value: work.UPKEEP_JOB}


def map_faults(campaign: Campaign) -> Iterator[str]:
    if campaign.is_mustering:
        return
    turn = current_turn(campaign)
    yield from _place_faults(campaign)
    yield from _battle_faults(turn)
    if campaign.is_running and turn.phase in _JOB_OF:
        jobs = jobs_in_scope(campaign.scope).filter(state__in=[*UNFINISHED, State.FAILED])
        if not jobs.filter(kind=_JOB_OF[turn.phase], timeline=str(turn.uuid)).exists():
            yield f"Turn {turn.number} is waiting for its {turn.phase}, which nobody has asked for."


def _place_faults(campaign: Campaign) -> Iterator[str]:
    sectors, groups = atlas_of(campaign).by_key, list(groups_on_map(campaign))
    for sector in sorted(control_of(campaign).keys() - sectors.keys()):
        yield f'Someone controls "{sector}", which is not on the map.'
    keys = Counter(group.key for group in groups)
    for group in groups:
        if group.sector not in sectors:
            yield f'{group} is in "{group.sector}", which is not on the map.'
        if not group.key or keys[group.key] > 1:
            yield f"{group} has no key of its own."
    units = Unit.objects.filter(
        force__faction__campaign=campaign,
        force__status=Force.Status.APPROVED,
        status=UnitStatus.ACTIVE,
    )
    for unit in units.select_related("force", "group__force"):
        if not unit.group.sector:
            yield f"{unit} is nowhere on the map."
        if unit.group.force.faction_id != unit.force.faction_id:
            yield f"{unit} is in {unit.group}, a group of another faction."


def _battle_faults(turn: Turn) -> Iterator[str]:
    """No group is in two fights or away from its own, and no element is in two battles."""
    groups = {group.key: group for group in groups_on_map(turn.campaign)}
    clashes = list(turn.clashes.exclude(state=Clash.State.SETTLED))
    fights = Counter(key for clash in clashes for key in clash.fight.groups)
    for clash in clashes:
        for group in (groups[key] for key in clash.fight.groups if key in groups):
            if fights[group.key] > 1:
                yield f"{group} is in two fights at once."
            elif not clash.is_ambush and group.sector != clash.fight.sector:
                yield f"{group} is fighting in a sector that it is not in."
        if clash.state == Clash.State.FIGHTING and clash.engagement is None:
            yield f"{clash} has no battle."
    unfinished = Engagement.objects.filter(turn=turn, applied_at=None, called_off=False)
    fielded: Counter[tuple[str, str]] = Counter(
        (element.key, element.name)
        for engagement in unfinished.select_related("battle")
        for unit in engagement.battle.setup.units
        for element in unit.elements
        if not element.key.startswith(FIXTURE)
    )
    yield from (f"{name} is in two battles at once." for (_, name), n in fielded.items() if n > 1)
