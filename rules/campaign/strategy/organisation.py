"""Splitting an army into groups that can cover the ground, and merging what is left of them."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rules.campaign.strategy.briefing import Briefing, is_battery, is_gun_line
from rules.campaign.strategy.estimate import Estimate
from rules.campaign.theatre.board import Group, UnitBrief, by_sector

FIT_TO_FIGHT = 2  # times a small group's points
REMNANT = 0.4  # of the group beside it


class Merge(NamedTuple):
    group: str
    into: str


class Split(NamedTuple):
    group: str
    units: tuple[UnitBrief, ...]


def regroupings(briefing: Briefing) -> list[Merge | Split]:
    """No group is named twice. A place is kept free for the group that new units will form."""
    free = [group for group in briefing.groups if not group.locked]
    merges = list(_merges(briefing, free))
    merged = {key for merge in merges for key in merge}
    forces = Counter(briefing.condition(group).force for group in briefing.groups)
    splits, estimate = [], Estimate(briefing)
    for group in sorted(free, key=lambda group: -group.points):
        force = briefing.condition(group).force
        has_room = forces[force] + 1 < briefing.board.settings.most_groups
        is_safe = group.key not in merged and not estimate.threat(group.sector)
        if has_room and is_safe and (units := _detachment(briefing, group)):
            forces[force] += 1
            splits.append(Split(group.key, units))
    return [*merges, *splits]


def _merges(briefing: Briefing, free: list[Group]) -> Iterator[Merge]:
    """The weakest group in a sector joins the strongest, if it is only a remnant beside it."""
    line = (group for group in free if not is_gun_line(group))
    for _, groups in sorted(by_sector((group, group.sector) for group in line).items()):
        groups.sort(key=lambda group: group.points)
        weakest, strongest = groups[0], groups[-1]
        too_weak = weakest.points < min(_fit_to_fight(briefing), REMNANT * strongest.points)
        if weakest is not strongest and (too_weak or briefing.board.is_small(weakest)):
            yield Merge(weakest.key, strongest.key)


def _detachment(briefing: Briefing, group: Group) -> tuple[UnitBrief, ...]:
    """Half of a large group's line or, once the army has two lines, its guns."""
    if is_gun_line(group):
        return ()
    guns = tuple(unit for unit in group.units if is_battery(unit))
    line = sorted(
        (u for u in group.units if u not in guns), key=lambda u: (not u.command, -u.points)
    )
    half, enough = tuple(line[1::2]), _fit_to_fight(briefing)
    lines = sum(not is_gun_line(each) for each in briefing.groups if each.units)
    if guns and lines > 1 and sum(unit.points for unit in line) >= enough:
        return guns
    kept, detached = (sum(unit.points for unit in part) for part in (line[::2], half))
    return half if min(kept, detached) >= enough * min(lines, 2) else ()


def _fit_to_fight(briefing: Briefing) -> int:
    return max(1, FIT_TO_FIGHT * briefing.board.settings.small_group)
