"""A turn's news: a faction's situation report, or the gazette that every member may read."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from accounts.access import Standing
from campaign.forces.models import Unit
from campaign.history.models import Bulletin, Happening, Heading, HistoryEntry
from campaign.war.models import Campaign, Engagement, Faction, Phase, Tally, Turn
from campaign.war.selectors import engagements_of

_NEWSWORTHY = set(Happening) - {Happening.MUSTER, Happening.REST, Happening.NOTE}
_FIGURES = {
    "victory_points": "Victory points",
    "sectors": "Sectors",
    "objectives": "Objectives",
    "strength": "Strength, in points",
    "groups_in_supply": "Groups in supply",
}


@dataclass(frozen=True)
class Figure:
    label: str
    value: int
    change: int


def readable(campaign: Campaign, standing: Standing) -> list[Faction]:
    """The factions whose reports someone may read. The fog lifts when the war ends."""
    return [f for f in campaign.factions.all() if standing.sees(f.key) or campaign.is_finished]


def turns_told(campaign: Campaign) -> list[Turn]:
    """In the order that they opened, with those that were rolled back, and without the muster."""
    return list(campaign.turns.filter(number__gt=0).defer("checkpoint", "settings"))


def latest_edition(turns: list[Turn]) -> Turn:
    """While orders are being given, the news is of the turn before."""
    *earlier, now = [turn for turn in turns if not turn.abandoned]
    return earlier[-1] if earlier and now.phase in (Phase.ORDERS, Phase.CLOSED) else now


def bulletins_for(campaign: Campaign, faction: Faction | None) -> QuerySet[Bulletin]:
    """What was told to that faction alone or, with none, to everyone."""
    return Bulletin.objects.filter(turn__campaign=campaign, faction=faction)


class Edition:
    """With no faction, it holds only what every member may know."""

    def __init__(self, campaign: Campaign, turn: Turn, faction: Faction | None = None) -> None:
        self.campaign, self.turn, self.faction = campaign, turn, faction

    @cached_property
    def bulletins(self) -> list[Bulletin]:
        return list(bulletins_for(self.campaign, self.faction).filter(turn=self.turn))

    @property
    def urgent(self) -> list[Bulletin]:
        """A call to battle is urgent only while its turn lasts."""
        lapsed = Heading.BATTLE if self.turn.phase == Phase.OVER else None
        return [each for each in self.bulletins if each.urgent and each.heading != lapsed]

    @property
    def sections(self) -> list[tuple[str, list[Bulletin]]]:
        under, urgent = defaultdict(list), set(self.urgent)
        for bulletin in self.bulletins:
            if bulletin not in urgent:
                under[bulletin.heading].append(bulletin)
        return [(heading.label, under[heading]) for heading in Heading if under[heading]]

    @cached_property
    def battles(self) -> list[Engagement]:
        """The bloodiest first."""
        fought = engagements_of(self.campaign).filter(turn=self.turn)
        if self.faction:
            fought = fought.filter(participants__faction=self.faction)
        return sorted(fought, key=lambda e: -sum(p.points_lost for p in e.participants.all()))

    @property
    def headline(self) -> str:
        if lead := next((battle for battle in self.battles if battle.applied_at), None):
            return f"{lead.title}: {f'victory for {lead.winner}' if lead.winner else 'no decision'}"
        if self.battles:
            return f"{self.battles[0].title}: the armies meet"
        gains = [(row["sectors"].change, faction.name) for faction, row in self.standings]
        most, name = max(gains, key=lambda gain: gain[0], default=(0, ""))
        if most > 0:
            sole = [gain for gain, _ in gains].count(most) == 1
            return f"{name} gains ground" if sole else "The armies advance"
        return "All quiet" if self.standings or self.turn.abandoned else "The armies stand ready"

    @cached_property
    def standings(self) -> list[tuple[Faction, dict[str, Figure]]]:
        """The leader first, once the turn has closed. Secret figures are only a faction's own."""
        rows = Tally.objects.filter(turn__campaign=self.campaign).select_related("faction")
        rows = rows.filter(faction=self.faction) if self.faction else rows
        earlier = rows.filter(
            turn__number=self.turn.number - 1, turn__timeline__lte=self.turn.timeline
        )
        before = {tally.faction_id: tally for tally in earlier.order_by("turn__timeline")}
        names = list(_FIGURES)[: None if self.faction else 3]

        def figure(tally: Tally, name: str) -> Figure:
            value = getattr(tally, name)
            return Figure(
                _FIGURES[name], value, value - getattr(before.get(tally.faction_id), name, 0)
            )

        now = rows.filter(turn=self.turn).order_by("-victory_points", "-points_destroyed")
        return [(tally.faction, {name: figure(tally, name) for name in names}) for tally in now]

    @cached_property
    def units(self) -> list[tuple[Unit, list[HistoryEntry]]]:
        if self.faction is None:
            return []
        entries = HistoryEntry.objects.filter(
            turn=self.turn, unit__force__faction=self.faction, kind__in=_NEWSWORTHY
        )
        stories = defaultdict(list)
        for entry in entries.select_related("unit"):
            stories[entry.unit].append(entry)
        return list(stories.items())
