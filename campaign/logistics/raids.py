"""The convoys' move, and the raiders who lie in wait for it (CA-20)."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from campaign.forces.models import Unit
from campaign.logistics import convoys
from campaign.logistics.convoys import Leg
from campaign.logistics.models import Cause, Convoy
from campaign.logistics.quartermaster import Quartermaster
from rules.campaign.stores import in_words
from rules.campaign.supply import part_of, raid_rolls
from rules.engine.dice import Die
from rules.engine.troops import Quality


class Raid(NamedTuple):
    group: str
    route: tuple[str, str]


class Ambush(NamedTuple):
    """A raid that got through to an escorted convoy, and is to be played as a battle."""

    raiders: str
    escort: str
    route: tuple[str, str]


class Roads:
    """Every faction's convoys in one turn. All choose their way, and then the raids fall."""

    def __init__(
        self, staffs: Sequence[Quartermaster], escorts: Collection[str], as_battles: Collection[str]
    ) -> None:
        self._staffs = staffs
        self._escorts = escorts
        self._as_battles = as_battles
        self._legs = [leg for staff in staffs for leg in convoys.legs(staff, staff.turn.number)]
        self._on_route: dict[frozenset[str], list[Leg]] = defaultdict(list)
        for leg in self._legs:
            for ends in pairwise(leg.way):
                self._on_route[frozenset(ends)].append(leg)
        self.ambushes: list[Ambush] = []

    def raid(self, raid: Raid) -> None:
        raider = next((staff for staff in self._staffs if _best(staff, raid.group)), None)
        if raider is None:
            return
        prey: dict[Quartermaster, list[Convoy]] = defaultdict(list)
        for leg in self._on_route[frozenset(raid.route)]:
            if not (leg.staff.faction.is_friend_of(raider.faction) or leg.convoy.ambushed_by):
                prey[leg.staff].append(leg.convoy)
        if not prey:
            raider.tell(f"{_told(raider, raid)} found no convoy.", raid.route[0])
        for victim, caught in prey.items():
            self._fall_on(raider, raid, victim, caught)

    def travel(self) -> None:
        for staff in self._staffs:
            served = {
                leg.convoy.to_group
                for leg in self._legs
                if leg.staff is staff and not leg.convoy.ambushed_by and convoys.travel(leg)
            }
            if names := [staff.groups[key][0].group.name for key in sorted(served)]:
                staff.tell(f"Convoys reached {', '.join(names)}.")

    def _fall_on(
        self, raider: Quartermaster, raid: Raid, victim: Quartermaster, caught: list[Convoy]
    ) -> None:
        guard, escort = self._escort(victim, raid)
        road, sector = _road(raider, raid), raid.route[0]
        if not self._gets_through(raider, raid, guard, escort):
            raider.tell(f"{_told(raider, raid)} was beaten off.", sector)
            victim.tell(f"Raiders {road} were beaten off.", sector)
        elif escort and raid.group in self._as_battles and self._are_free(raid, escort):
            self.ambushes.append(Ambush(raid.group, escort.group.key, raid.route))
            for convoy in caught:
                self._halt(convoy, raid)
            victim.tell(
                f"Raiders {road} have ambushed a convoy, and its escort must fight.", sector
            )
        else:
            for convoy in caught:
                plunder(victim, convoy, f"Raided {road}")
            haul = "a convoy" if len(caught) == 1 else f"{len(caught)} convoys"
            raider.tell(f"{_told(raider, raid)} caught {haul} of {victim.faction}.", sector)

    def _escort(self, victim: Quartermaster, raid: Raid) -> tuple[Quartermaster, Unit | None]:
        """The best unit of the friendly groups that guard either end of the route."""
        guards = [
            (staff, unit)
            for staff in self._staffs
            if staff.faction.is_friend_of(victim.faction)
            for key, units in sorted(staff.groups.items())
            if key in self._escorts and units[0].group.sector in raid.route
            if (unit := _best(staff, key))
        ]
        return max(guards, key=lambda g: Quality(g[1].quality).rank, default=(victim, None))

    def _gets_through(
        self, raider: Quartermaster, raid: Raid, guard: Quartermaster, escort: Unit | None
    ) -> bool:
        best, journal = _best(raider, raid.group), raider.rear.journal
        assert best is not None
        attack, defence = raid_rolls(
            raider.turn.dice(),
            f"{raid.group}/{guard.faction.key}",
            (best.name, Quality(best.quality).die),
            (escort.name, Quality(escort.quality).die) if escort else ("A convoy", Die.D6),
        )
        journal.rolls(raider.faction, best, [attack])
        journal.rolls(guard.faction, escort, [defence])
        return attack.passed

    def _are_free(self, raid: Raid, escort: Unit) -> bool:
        """A group fights one convoy battle in a turn."""
        busy = {key for ambush in self.ambushes for key in ambush[:2]}
        return not escort.engagement_id and not busy & {raid.group, escort.group.key}

    def _halt(self, convoy: Convoy, raid: Raid) -> None:
        leg = next(leg for leg in self._on_route[frozenset(raid.route)] if leg.convoy is convoy)
        convoy.sector = next(sector for sector in leg.way if sector in raid.route)
        convoy.ambushed_by = raid.group


def plunder(victim: Quartermaster, convoy: Convoy, how: str) -> None:
    books = victim.books
    if lost := part_of(books.held(convoy.account), victim.rules.raid_percent):
        books.move(convoy.account, books.spent, lost, Cause.RAID, how)
        victim.tell(f"{how}, {convoy} lost {in_words(lost)}.", convoy.sector, urgent=True)


def _best(staff: Quartermaster, group: str) -> Unit | None:
    fit = (unit for unit in staff.groups.get(group, ()) if unit.fit_elements)
    return max(fit, key=lambda unit: Quality(unit.quality).rank, default=None)


def _road(staff: Quartermaster, raid: Raid) -> str:
    return "between {} and {}".format(*map(staff.rear.atlas.name, raid.route))


def _told(raider: Quartermaster, raid: Raid) -> str:
    return f"The raid by {raider.groups[raid.group][0].group} {_road(raider, raid)}"
