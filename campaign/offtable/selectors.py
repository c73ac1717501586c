"""Reading what has happened, and is to happen, off the table."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from accounts.access import Standing
from accounts.models import User
from campaign.atlas.selectors import atlas_of
from campaign.offtable.models import FireMission, Passage, Reinforcement, Weather
from campaign.war.models import Campaign, Faction, Turn


class OffTableCounts(NamedTuple):
    bombardments: int
    counter_battery_missions: int
    reinforcement_rolls: int


def off_table_counts(campaign: Campaign) -> OffTableCounts:
    """Between battles, on the line that stands. A battle's log counts its own."""
    stands = Q(turn__campaign=campaign, turn__abandoned=False)
    missions = FireMission.objects.filter(stands)
    return OffTableCounts(
        missions.filter(kind=FireMission.Kind.BOMBARDMENT).count(),
        missions.filter(kind=FireMission.Kind.COUNTER_BATTERY).count(),
        Passage.objects.filter(stands, rolled=True).count(),
    )


def weather_of(campaign: Campaign) -> QuerySet[Weather]:
    """Newest first, with what rollbacks abandoned."""
    rows = Weather.objects.filter(turn__campaign=campaign).select_related("turn")
    return rows.defer("turn__checkpoint", "turn__settings").order_by("-id")


def missions_known_to(faction: Faction) -> QuerySet[FireMission]:
    """Those that it fired or suffered, newest first. Show it only its own end of each."""
    own = Q(battery__force__faction=faction) | Q(target__force__faction=faction)
    rows = FireMission.objects.filter(own).select_related("turn", "battery__force", "target__force")
    return rows.defer("turn__checkpoint", "turn__settings").order_by("-id")


def with_progress(rows: QuerySet[Reinforcement]) -> QuerySet[Reinforcement]:
    """Each says whether it is `through` its roll, and the turn that it `landed_in`."""
    passages = Passage.objects.filter(reinforcement=OuterRef("pk"), turn__abandoned=False)
    landing = passages.exclude(unit=None).values("turn__number")[:1]
    rows = rows.select_related("faction").prefetch_related("drafts__design")
    return rows.annotate(through=Exists(passages.filter(through=True)), landed_in=Subquery(landing))


def still_to_land(rows: QuerySet[Reinforcement]) -> QuerySet[Reinforcement]:
    landings = Passage.objects.filter(turn__abandoned=False).exclude(unit=None)
    return rows.filter(cancelled=False).exclude(pk__in=landings.values("reinforcement"))


def reinforcements_seen(turn: Turn, standing: Standing, user: User) -> QuerySet[Reinforcement]:
    """An umpire who plays also sees what they scheduled for others, until it is due."""
    seen = Q(faction__key__in=standing.sides | standing.commands)
    if standing.is_umpire:
        seen |= Q(by=user, from_turn__gt=turn.number)
    scheduled = Reinforcement.objects.filter(faction__campaign=turn.campaign_id, cancelled=False)
    return with_progress(scheduled.filter(seen))


def landing_sites(campaign: Campaign, factions: Collection[str]) -> dict[str, str]:
    """The names of the map's depots and spaceports, and of those that these factions have built."""
    built = set(campaign.depots.filter(faction__key__in=factions).values_list("sector", flat=True))
    sectors = atlas_of(campaign).sectors
    return {s.key: s.name for s in sectors if s.depot or s.spaceport or s.key in built}
