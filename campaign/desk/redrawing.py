"""How the map would stand had a battle ended as its amended report says (CA-34).

Only what is still as that battle left it is changed. Callers hold the campaign's lock.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from campaign.desk.models import Change
from campaign.desk.positions import NOBODY, control_set, group_place
from campaign.desk.record import Pen
from campaign.logistics import phases
from campaign.records import STANDING
from campaign.theatre.fighting import fight_after
from campaign.theatre.models import Clash, Situation
from campaign.theatre.proceedings import Proceedings
from campaign.war.models import Engagement
from rules.campaign.theatre.board import Board, Group
from rules.campaign.theatre.contact import Fight
from rules.campaign.theatre.retreats import Way, retreats
from rules.campaign.theatre.victory import sectors_taken
from rules.engine.report import Report


@dataclass
class Redrawing:
    proceedings: Proceedings
    clash: Clash
    fight: Fight  # as the new report leaves it
    moves: dict[str, str] = field(default_factory=dict)  # the sector for each group
    holder: str | None = None  # none if the control stands; empty for nobody

    @property
    def does_anything(self) -> bool:
        return (
            self.clash.state == Clash.State.DECIDED or bool(self.moves) or self.holder is not None
        )

    def is_hidden_from(self, sight: Collection[str]) -> bool:
        """Who falls back where, and whether anyone can, depends on where every enemy stands."""
        board = self.proceedings.board
        if self.clash.state == Clash.State.DECIDED or not board.settings.fog_of_war:
            return False
        return {board.sides[key] for key in sight} != set(board.sides.values())

    def changes(self, sight: Collection[str]) -> Iterator[Change]:
        """Where a group stands is its faction's secret."""
        board, factions = self.proceedings.board, self.proceedings.factions
        name, sector = board.atlas.name, self.fight.sector
        if self.clash.state == Clash.State.DECIDED:
            was, now = (self._who_leaves(each) for each in (self.clash.fight, self.fight))
            yield Change(f"Leaves {name(sector)} as the turn ends", was, now)
        if self.holder is not None:
            holders = (board.control.get(sector, ""), self.holder)
            was, now = (str(factions.get(key, NOBODY)) for key in holders)
            yield Change(f"{name(sector)}, held by", was, now)
        for key, to in self.moves.items():
            group = board.groups[key]
            if group.faction in sight:
                subject = f"{group.name} of {factions[group.faction]}"
                yield Change(subject, name(group.sector), name(to))

    def apply(self, pen: Pen) -> None:
        if self.clash.state == Clash.State.DECIDED:
            self.clash.set_fight(self.fight)
            self.clash.save(update_fields=["fight_json"])
        for key, to in self.moves.items():
            faction = self.proceedings.factions[self.proceedings.board.groups[key].faction]
            group_place(faction, key, to, reason=pen.reason, by=pen.by)
        if self.holder is not None:
            campaign, sector = pen.turn.campaign, self.fight.sector
            control_set(campaign, sector, self.holder, reason=pen.reason, by=pen.by)

    def _who_leaves(self, fight: Fight) -> str:
        return self.proceedings.names(_leaving(fight)) or NOBODY


def redrawing_of(pen: Pen, engagement: Engagement, report: Report | None) -> Redrawing | None:
    """None if what every member knows rules it out. A void battle counts as a draw."""
    clashes = Clash.objects.filter(
        turn__campaign=pen.turn.campaign,
        turn__abandoned=False,
        key=engagement.key.rpartition("/")[0],
    )
    clash = clashes.exclude(state=Clash.State.FIGHTING).first()
    if clash is None or clash.is_ambush or clash.fight.rounds != 1:
        return None
    proceedings, before = Proceedings(pen.turn), clash.fight.reopened()
    board = proceedings.board
    fight = fight_after(before, board, report) if report else before.after(None, len(before.queue))
    if clash.state == Clash.State.DECIDED:
        differs = _leaving(fight) != _leaving(clash.fight)
        return Redrawing(proceedings, clash, fight) if differs else None
    if _is_fought_over_again(engagement):
        return None
    left = _where_it_left_them(proceedings, clash, engagement)
    if (moves := _moves(proceedings, left, fight)) is None:
        return Redrawing(proceedings, clash, fight)
    return Redrawing(proceedings, clash, fight, moves, _holder(_moved(board, moves), clash, fight))


def _is_fought_over_again(engagement: Engagement) -> bool:
    return Engagement.objects.filter(
        turn__campaign=engagement.turn.campaign_id,
        turn__abandoned=False,
        sector=engagement.sector,
        pk__gt=engagement.pk,
    ).exists()


def _where_it_left_them(
    proceedings: Proceedings, clash: Clash, engagement: Engagement
) -> Mapping[str, Group]:
    """Until the groups next march, that is where any earlier amendment has put them."""
    turn = proceedings.turn
    nobody_has_marched = turn.number == clash.turn.number + 1 and not turn.is_resolved
    if nobody_has_marched and engagement.amendments.filter(STANDING).exists():
        return proceedings.board.groups
    return clash.turn.situation.groups


def _moves(
    proceedings: Proceedings, then: Mapping[str, Group], fight: Fight
) -> dict[str, str] | None:
    """None if the beaten could not simply fall back, or if enemies would be left together."""
    board, sector = proceedings.board, fight.sector
    free = {key: group.sector for key, group in board.groups.items() if not group.locked}
    moves = {
        key: sector
        for key in _staying(fight)
        if key in then and free.get(key) == then[key].sector != sector
    }
    here = [key for key in free if free[key] == sector]
    beaten = tuple(replace(each, party=each.party.only(here)) for each in fight.repulsed)
    supply = phases.supply_distances(proceedings.turn)
    for retreat in retreats(_moved(board, moves), [replace(fight, repulsed=beaten)], supply):
        if retreat.way not in (Way.WENT_BACK, Way.FELL_BACK):
            return None
        moves[retreat.group] = retreat.to
    sides = {board.side_of(group) for group in _moved(board, moves).occupants.get(sector, ())}
    return moves if len(sides) < 2 and sector not in board.closed else None


def _holder(board: Board, clash: Clash, fight: Fight) -> str | None:
    """Whoever would have held the sector at that upkeep, unless others have taken it since."""
    sector, turn = fight.sector, clash.turn
    before = Situation.objects.get(
        turn__campaign=turn.campaign_id, turn__number=turn.number - 1, turn__abandoned=False
    ).control
    stayed = {k: replace(g, sector=sector) for k, g in board.groups.items() if k in _staying(fight)}
    taken = sectors_taken(replace(board, control=before, groups=stayed))
    due: str = taken.get(sector, before.get(sector, ""))
    today = board.control.get(sector, "")
    fought = {board.groups[key].faction for key in fight.groups if key in board.groups}
    is_as_left = today in (turn.situation.control.get(sector, ""), *fought)
    is_occupied = board.blocked(board.occupants.get(sector, ()), board.sides.get(due, ""))
    return due if due != today and is_as_left and not is_occupied else None


def _moved(board: Board, moves: Mapping[str, str]) -> Board:
    moved = {key: replace(board.groups[key], sector=to) for key, to in moves.items()}
    return replace(board, groups={**board.groups, **moved})


def _staying(fight: Fight) -> list[str]:
    return [key for party in fight.queue for key in party.groups]


def _leaving(fight: Fight) -> set[str]:
    return {key for repulse in fight.repulsed for key in repulse.party.groups}
