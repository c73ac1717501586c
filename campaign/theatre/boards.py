"""Reading the whole war into the rules' own terms, in a fixed number of queries."""

from collections.abc import Iterable

from django.db.models import QuerySet

from campaign.atlas.selectors import atlas_of, control_of
from campaign.logistics.rear import Rear
from campaign.theatre.models import Clash
from campaign.theatre.rosters import Rosters
from campaign.war.models import Faction, Turn
from core.prepared import Prepared
from rules.campaign.theatre.board import Board, Group


def sides_of(factions: Iterable[Faction]) -> dict[str, str]:
    """An alliance's side has the key of its first faction."""
    firsts: dict[str, str] = {}
    return {
        f.key: firsts.setdefault(f.alliance, f.key) if f.alliance else f.key
        for f in sorted(factions, key=lambda faction: faction.number)
    }


def board_of(
    turn: Turn,
    factions: Iterable[Faction],
    *,
    fuel: bool = False,
    rear: Rear | None = None,
    rosters: Rosters | None = None,
) -> Board:
    """The war as it stands now, with every secret. Only orders need the groups' `fuel`.

    Pass a `rear` to share its reading of who controls what, and `rosters` if they are read.
    """
    campaign, rosters = turn.campaign, rosters or Rosters(turn)
    open_clashes = _open_clashes.all(turn=turn.pk)
    locked = {key for clash in open_clashes for key in clash.fight.groups}
    rows = rosters.groups
    # Units that were lent to a carried battle cannot fight another, so their sector is closed too.
    carried = {clash.engagement_id for clash in open_clashes if clash.carried or clash.postponed}
    closed = {clash.fight.sector for clash in open_clashes if not clash.is_ambush}
    closed |= {sector for pk, *_, sector in rows if rosters.engaged.get(pk, 0) in carried}
    return Board(
        atlas=atlas_of(campaign),
        settings=turn.rules,
        sides=sides_of(factions),
        control={s: f.key for s, f in rear.control.items()} if rear else control_of(campaign),
        closed=frozenset(closed),
        groups={
            key: Group(
                key=key,
                name=name,
                faction=faction,
                sector=sector,
                fuel=rosters.fuel_range(pk) if fuel else None,
                locked=key in locked or pk in rosters.engaged,
                **rosters.of(pk),
            )
            for pk, key, name, faction, sector in rows
        },
    )


@Prepared
def _open_clashes(turn: Turn) -> QuerySet[Clash]:
    return Clash.objects.filter(turn=turn).exclude(state=Clash.State.SETTLED)
