"""The war as someone knows it, now or at the end of any turn (CA-11).

Pages, reports, charts and the computer's strategist read the map through this alone.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from msgspec.structs import replace

from accounts.access import Standing
from campaign.atlas.selectors import atlas_of
from campaign.logistics.picture import SupplyPicture, picture_of, supply_pictures
from campaign.logistics.quartermaster import staffs_of
from campaign.logistics.rear import Presence, Rear
from campaign.theatre.boards import board_of, sides_of
from campaign.theatre.models import Conduct, GivenOrder, Situation, StandingOrder
from campaign.theatre.rosters import Rosters
from campaign.war.models import Campaign, Faction, Participant, Phase, Tally, Turn
from campaign.war.turns import current_turn
from core.prepared import Prepared
from rules.campaign.theatre import fog
from rules.campaign.theatre.board import Board, Group
from rules.campaign.theatre.fog import Sighting
from rules.campaign.theatre.orders import HOLD, Order


@dataclass(frozen=True)
class KnownBattle:
    """Every member may know all of this."""

    uuid: UUID  # the battle's
    engagement: UUID
    title: str
    sector: str
    status: str
    sides: dict[str, list[str]]  # the factions on each
    outcomes: dict[str, str]  # by faction, once the report has been applied
    mode: str = ""
    commanders: list[str] = field(default_factory=list)  # who have not left it to the computer


@dataclass(frozen=True)
class KnownMap:
    """The part of a `KnownWar` that says who is where."""

    turn: Turn
    factions: dict[str, Faction]
    board: Board
    sightings: list[Sighting]


@dataclass(frozen=True)
class KnownWar:
    turn: Turn
    factions: dict[str, Faction]
    own: frozenset[str]  # the factions whose orders are known
    board: Board  # with only the groups that are known in full
    sightings: list[Sighting]  # of the rest
    battles: list[KnownBattle]
    orders: dict[str, Order]  # given for this turn, by group
    requests: dict[str, Order]  # late ones that the umpire has not answered
    standing_orders: dict[str, Order]  # only for the present turn
    conduct: dict[str, Conduct]  # what each own group did, once the turn has been resolved
    given_by: dict[str, str] = field(default_factory=dict)  # who gave each of `orders`
    supply: dict[str, SupplyPicture] = field(default_factory=dict)  # only from `war_in_full`

    def order_of(self, group: str) -> Order:
        """What an own group did, or will do as things stand."""
        if group in self.conduct:
            return self.conduct[group].order
        return self.orders.get(group) or self.standing_orders.get(group, HOLD)


@dataclass(frozen=True)
class Figures:
    """A faction at the end of a turn. What the reader may not know is None."""

    turn: int
    faction: str
    sectors: int
    objectives: int
    victory_points: int
    points_destroyed: int
    is_out: bool
    strength: int | None = None
    elements: int | None = None
    groups: int | None = None
    groups_in_supply: int | None = None


def war_known_to(
    campaign: Campaign, standing: Standing, turn: Turn | None = None, *, fuel: bool = False
) -> KnownWar:
    """For a player, the umpire or a spectator. Ask for `fuel` to offer or check orders."""
    return _known(campaign, standing.sides | standing.commands, turn, fuel)


def war_known_by(faction: Faction, turn: Turn | None = None, *, fuel: bool = False) -> KnownWar:
    """One faction's own view, which keeps its fog even when the war is over."""
    return _known(faction.campaign, {faction.key}, turn, fuel, lifting=False)


def war_in_full(turn: Turn, eyes: Collection[str], *, lifting: bool = True) -> KnownWar:
    """What these factions know, with their fuel and supply, in as few queries as a page allows.

    Read the turn with its `situation`.
    """
    rear = Rear(turn)
    if not (lifting and turn.campaign.is_finished):
        rear.factions = [faction for faction in rear.factions if faction.key in eyes]
    return _known(turn.campaign, eyes, turn, fuel=True, lifting=lifting, rear=rear)


def wars_known_by(rear: Rear, factions: Collection[str]) -> dict[str, KnownWar]:
    """The present turn as each of these knows it in full, from one reading of the board."""
    turn = rear.turn
    turn.situation = Situation.objects.get(turn=turn)
    now = _present(turn, rear.factions, fuel=True, rear=rear)
    return {
        key: _known(turn.campaign, {key}, turn, fuel=True, lifting=False, rear=rear, now=now)
        for key in factions
    }


def map_known_to(turn: Turn, eyes: Collection[str], *, as_saved: bool = False) -> KnownMap:
    """Read the turn with its `situation`.

    `as_saved` spares reading the forces, and gives them as the turn's last step left them.
    """
    factions = {faction.key: faction for faction in turn.campaign.factions.all()}
    if as_saved:
        board = _board_as_it_ended(turn, factions, turn.situation)
    else:
        board = board_of(turn, factions.values())
    friends = {board.sides[key] for key in (eyes if turn.rules.fog_of_war else factions)}
    known = replace(board, groups=_groups_known(board, eyes, friends))
    return KnownMap(turn, factions, known, _sightings(board, turn.situation, friends, turn.number))


def war_unfogged(turn: Turn) -> KnownWar:
    return _known(turn.campaign, None, turn, fuel=False)


def figures_known_to(campaign: Campaign, standing: Standing) -> list[Figures]:
    """Turn by turn from the muster, without the turns that were rolled back."""
    rows = Tally.objects.filter(turn__campaign=campaign, turn__abandoned=False)
    sides = sides_of(campaign.factions.all())
    friends = {sides[key] for key in sides if standing.sees(key) or campaign.is_finished}
    public = ("sectors", "objectives", "victory_points", "points_destroyed", "is_out")
    secret = ("strength", "elements", "groups", "groups_in_supply")
    return [
        Figures(
            row["turn__number"],
            row["faction__key"],
            **{
                name: row[name]
                for name in public + secret * (sides[row["faction__key"]] in friends)
            },
        )
        for row in rows.values("turn__number", "faction__key", *public, *secret)
    ]


class _Present(NamedTuple):
    board: Board
    in_being: list[Group]  # a group that is wiped out stays on the board, but draws no stores


def _present(turn: Turn, factions: Iterable[Faction], *, fuel: bool, rear: Rear | None) -> _Present:
    rosters = Rosters(turn)
    board = board_of(turn, factions, fuel=fuel, rear=rear, rosters=rosters)
    return _Present(board, [g for g in board.groups.values() if g.key in rosters.in_being])


def _known(
    campaign: Campaign,
    eyes: Collection[str] | None,
    turn: Turn | None,
    fuel: bool,
    *,
    lifting: bool = True,
    rear: Rear | None = None,
    now: _Present | None = None,
) -> KnownWar:
    turn = turn or current_turn(campaign)
    turn.campaign = campaign
    factions = {f.key: f for f in (rear.everyone.values() if rear else campaign.factions.all())}
    own = frozenset(factions if eyes is None or (lifting and campaign.is_finished) else eyes)
    is_now = not turn.abandoned and turn.phase != Phase.OVER
    stored = getattr(turn, "situation", None) if rear else _situation_afresh(turn)
    situation = stored or Situation()
    if is_now:
        now = now or _present(turn, factions.values(), fuel=fuel, rear=rear)
    board = now.board if now else _board_as_it_ended(turn, factions, situation)
    friends = {board.sides[key] for key in (own if turn.rules.fog_of_war else factions)}
    known = _groups_known(board, own, friends)
    mine = {key for key, group in known.items() if group.faction in own}
    given = list(
        turn.orders.filter(group__force__faction__key__in=own).select_related("group", "by")
    )
    standing = StandingOrder.objects.filter(
        group__force__faction__in=[factions[key] for key in own if is_now]
    )
    return KnownWar(
        turn=turn,
        factions=factions,
        own=own,
        board=replace(board, groups=known),
        sightings=_sightings(board, situation, friends, turn.number),
        battles=_battles(turn),
        orders={o.group.key: o.order for o in given if o.status == GivenOrder.Status.IN_FORCE},
        requests={o.group.key: o.order for o in given if o.status == GivenOrder.Status.REQUESTED},
        standing_orders={row.group.key: row.order for row in standing.select_related("group")},
        conduct={key: each for key, each in situation.conduct.items() if key in mine},
        given_by={
            o.group.key: str(o.by) for o in given if o.by and o.status == GivenOrder.Status.IN_FORCE
        },
        supply=_supply(rear, now, own) if rear and own else {},
    )


def _groups_known(board: Board, own: Collection[str], friends: set[str]) -> dict[str, Group]:
    return {
        key: group if group.faction in own else replace(group, fuel=None)
        for key, group in board.groups.items()
        if board.side_of(group) in friends
    }


def _situation_afresh(turn: Turn) -> Situation | None:
    return Situation.objects.filter(turn=turn).first()


def _supply(rear: Rear, now: _Present | None, own: frozenset[str]) -> dict[str, SupplyPicture]:
    if now is None:
        return supply_pictures(rear.turn, own)
    # The board has already counted what the rear would otherwise ask for.
    pks = {faction.key: pk for pk, faction in rear.everyone.items()}
    rear.presences = [Presence(pks[g.faction], g.sector, g.points) for g in now.board.fielded]
    staffs = {s.faction.key: s for s in staffs_of(rear) if s.faction.key in own}
    for key, staff in staffs.items():
        staff.whereabouts = {g.key: g for g in now.in_being if g.faction == key}
    return {key: picture_of(staff) for key, staff in staffs.items()}


def _board_as_it_ended(turn: Turn, factions: dict[str, Faction], situation: Situation) -> Board:
    return Board(
        atlas=atlas_of(turn.campaign),
        settings=turn.rules,
        sides=sides_of(factions.values()),
        control=situation.control,
        groups=situation.groups,
    )


def _sightings(board: Board, situation: Situation, friends: set[str], turn: int) -> list[Sighting]:
    """Whoever sees every side has no use for them."""
    if friends >= set(board.sides.values()):
        return []
    kept = situation.sightings
    return [s for side in sorted(friends) for s in fog.look(board, side, turn, kept.get(side, ()))]


def _battles(turn: Turn) -> list[KnownBattle]:
    battles: dict[UUID, KnownBattle] = {}
    for faction, side, outcome, left, supporting, *facts in _parts.all(turn=turn.pk):
        uuid, engagement, title, sector, status, mode = facts
        battle = battles.setdefault(
            uuid, KnownBattle(uuid, engagement, title, sector, status, {}, {}, mode)
        )
        battle.sides.setdefault(side, []).append(faction)
        if not (left or supporting):
            battle.commanders.append(faction)
        if outcome:
            battle.outcomes[faction] = outcome
    return list(battles.values())


@Prepared
def _parts(turn: Turn) -> QuerySet[Participant, Any]:
    parts = Participant.objects.filter(engagement__turn=turn, engagement__called_off=False)
    own = ("faction__key", "side", "outcome", "left_to_computer", "supporting")
    columns = ("battle__uuid", "uuid", "title", "sector", "battle__status", "battle__mode")
    return parts.values_list(*own, *(f"engagement__{column}" for column in columns))
