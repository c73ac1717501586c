"""Who fights whom in a sector, in what order, and who must leave it (CA-9)."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rules.campaign.settings import share
from rules.campaign.theatre.board import Board, Group, by_sector
from rules.campaign.theatre.movement import March
from rules.campaign.theatre.orders import HOLD, Order, OrderKind

T = TypeVar("T")


class Party(Struct, frozen=True, kw_only=True):
    """The groups of one side, allies included."""

    side: str
    groups: tuple[str, ...]
    came_from: dict[str, str] = {}  # for each group that moved in
    defends: bool = False
    dug_in: dict[str, Order] = {}  # the groups on Hold, with what they are to prepare

    @property
    def moved_in(self) -> bool:
        return len(self.came_from) == len(self.groups)

    def only(self, groups: Collection[str]) -> "Party":
        return replace(
            self,
            groups=tuple(key for key in self.groups if key in groups),
            came_from={key: start for key, start in self.came_from.items() if key in groups},
            dug_in={key: order for key, order in self.dug_in.items() if key in groups},
        )


class Repulse(Struct, frozen=True, kw_only=True):
    """A party that must leave the sector once all battles are over."""

    party: Party
    drawn: bool = False
    barred: tuple[str, ...] = ()  # where its enemies came from


class Fight(Struct, frozen=True, kw_only=True):
    """The first two parties in the queue meet next."""

    sector: str
    queue: tuple[Party, ...]
    repulsed: tuple[Repulse, ...] = ()
    rounds: int = 0

    @property
    def is_over(self) -> bool:
        return len(self.queue) < 2

    @property
    def groups(self) -> list[str]:
        """All that are committed to it: fighting, waiting, or about to fall back."""
        parties = (*self.queue, *(repulse.party for repulse in self.repulsed))
        return [key for party in parties for key in party.groups]

    def among_the_living(self, board: Board) -> "Fight":
        return replace(self, queue=tuple(p for p in self.queue if board.points(p.groups)))

    def reopened(self) -> "Fight":
        """As it stood before its first battle, with each side's groups together again."""
        sides: dict[str, Party] = {}
        for party in (*self.queue, *(repulse.party for repulse in self.repulsed)):
            rest = sides.get(party.side, party.only(()))
            sides[party.side] = replace(
                party,
                groups=rest.groups + party.groups,
                came_from=rest.came_from | party.came_from,
                dug_in=rest.dug_in | party.dug_in,
            )
        queue = sorted(sides.values(), key=lambda party: party.defends)
        return Fight(sector=self.sector, queue=tuple(queue))

    def after(self, winner: str | None, parties: int = 2, left: Collection[str] = ()) -> "Fight":
        """Once the first `parties` have met. With no winner, whoever moved in goes back.

        So do the groups that `left` early, whoever has won.
        """
        came, waiting = self.queue[:parties], self.queue[parties:]
        gone = tuple(
            Repulse(party=party.only(left), drawn=True, barred=_approaches(came, party))
            for party in came
            if party.only(left).groups
        )
        met = [party.only({*party.groups} - {*left}) for party in came]
        staying = [p for p in met if (p.side == winner if winner else not p.moved_in)]
        repulsed = tuple(
            Repulse(party=party, drawn=winner is None, barred=_approaches(came, party))
            for party in met
            if party not in staying
        )
        queue = sorted((*staying[-1:], *waiting), key=lambda party: party.defends)
        return Fight(
            sector=self.sector,
            queue=tuple(queue),
            repulsed=self.repulsed + gone + repulsed,
            rounds=self.rounds + 1,
        )


def fights(board: Board, marches: Mapping[str, March], orders: Mapping[str, Order]) -> list[Fight]:
    """One for each sector that hostile groups now share, unless its battle was carried."""
    placed = by_sector((g, marches[g.key].sector) for g in board.fielded if g.key in marches)
    found = []
    for sector, groups in sorted(placed.items()):
        sides: dict[str, list[Group]] = defaultdict(list)
        for group in groups:
            sides[board.side_of(group)].append(group)
        if len(sides) < 2 or sector in board.closed:
            continue
        holders = [s for s, own in sides.items() if any(marches[g.key].stayed_put for g in own)]
        if len(holders) > 1:
            holders = [side for side in holders if board.is_friendly(sector, side)]
        parties = [_party(s, own, marches, orders, s in holders) for s, own in sides.items()]
        parties.sort(key=lambda party: (party.defends, -board.points(party.groups), party.side))
        found.append(Fight(sector=sector, queue=tuple(parties)))
    return found


def overrun(fight: Fight, board: Board) -> tuple[Party, Party] | None:
    """The stronger and the weaker of the next two, if the odds leave no room for a battle."""
    weaker, stronger = sorted(fight.queue[:2], key=lambda party: board.points(party.groups))
    odds = board.settings.overrun_odds
    strong, weak = board.points(stronger.groups), board.points(weaker.groups)
    return (stronger, weaker) if odds and strong > weak and strong >= odds * weak else None


def lost_when_overrun(elements: Sequence[T], percent: int) -> list[T]:
    """The share, rounded up, taken evenly from along the roster."""
    count = share(len(elements), percent)
    return [elements[(place + 1) * len(elements) // count - 1] for place in range(count)]


def _party(
    side: str,
    groups: Sequence[Group],
    marches: Mapping[str, March],
    orders: Mapping[str, Order],
    defends: bool,
) -> Party:
    given = {group.key: orders.get(group.key, HOLD) for group in groups}
    return Party(
        side=side,
        groups=tuple(given),
        came_from={key: start for key in given if (start := marches[key].came_from)},
        defends=defends,
        dug_in={key: o for key, o in given.items() if defends and o.kind is OrderKind.HOLD},
    )


def _approaches(parties: Collection[Party], but: Party) -> tuple[str, ...]:
    enemies = (party for party in parties if party.side != but.side)
    return tuple(sorted({start for party in enemies for start in party.came_from.values()}))
