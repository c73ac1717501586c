"""Where the enemy is thought to be, and what each sector is worth taking."""

from collections import Counter
from functools import cached_property
from statistics import fmean

from rules.campaign.strategy.briefing import Briefing, is_gun_line
from rules.campaign.theatre.fog import Sighting
from rules.campaign.theatre.victory import worth

MEMORY = 3  # turns for which a group's size is believed
OUT_OF_SIGHT = 2  # and for which it is supposed to stay where it was seen
REBUILDING = 0.05  # what a group is supposed to gain in a turn
DEPOT_WORTH = 3
ENEMY_GROUND = 1.5  # taking it also costs the enemy


class Estimate:
    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        self._board = briefing.board
        self._distances: dict[str, dict[str, int]] = {}
        self._sized = [s for s in briefing.sightings if s.group and self._age(s) <= MEMORY]

    @cached_property
    def enemy(self) -> dict[str, float]:
        """The points in each sector where something is, or lately was."""
        seen = sorted({s.sector for s in self._briefing.sightings if self._is_present(s)})
        points = dict.fromkeys(seen, 0.0)
        for sighting in self._sized:
            if sector := self._whereabouts(sighting, seen):
                points[sector] += sighting.points * (1 + REBUILDING * self._age(sighting))
        return {sector: n or self._usual_group for sector, n in points.items()} | self._in_view

    @cached_property
    def scouted(self) -> set[str]:
        """Where the enemy's size is known, from this turn or last."""
        fresh = {s.sector for s in self._sized if not s.gone and self._age(s) <= 1}
        return (fresh | set(self._in_view)) & set(self.enemy)

    @cached_property
    def is_behind(self) -> bool:
        """Whether it would lose, or draw, if the front never moved again."""
        board, briefing = self._board, self._briefing
        left = max(1, board.settings.turn_limit - briefing.turn + 1)
        totals = Counter(briefing.scores)
        for sector, faction in board.control.items():
            totals[faction] += left * worth(board.atlas.by_key[sector], board.settings)
        ours = [n for key, n in totals.items() if board.sides[key] == briefing.side]
        theirs = [n for key, n in totals.items() if board.sides[key] != briefing.side]
        return max(ours, default=0) <= max(theirs, default=0)

    def threat(self, sector: str) -> float:
        """What could attack it in one move."""
        near = (sector, *self._board.atlas.exits(sector))
        return sum(self.enemy.get(each, 0) for each in near)

    def prize(self, sector: str) -> float:
        """What taking it is worth, or losing it would cost."""
        board, place = self._board, self._board.atlas.by_key[sector]
        prize = max(0.5, worth(place, board.settings)) + DEPOT_WORTH * self.has_depot(sector)
        return prize * (ENEMY_GROUND if self.is_hostile(sector) else 1)

    def has_depot(self, sector: str) -> bool:
        return self._board.atlas.by_key[sector].depot or sector in self._briefing.depots

    def is_hostile(self, sector: str) -> bool:
        board = self._board
        return sector in board.control and not board.is_friendly(sector, self._briefing.side)

    def distances(self, sector: str) -> dict[str, int]:
        if sector not in self._distances:
            self._distances[sector] = self._board.atlas.distances([sector])
        return self._distances[sector]

    def apart(self, one: str, other: str) -> int:
        return self.distances(one).get(other, len(self._board.atlas.sectors))

    def lifeline(self, sector: str) -> tuple[str, ...]:
        """The route by which the enemy there is most likely supplied, if by any."""
        behind = [near for near in self._board.atlas.exits(sector) if near in self._enemy_rear]
        nearest = min(behind, key=self._enemy_rear.__getitem__, default=None)
        return (nearest, sector) if nearest and self._enemy_rear.get(sector, 1) else ()

    @cached_property
    def _enemy_rear(self) -> dict[str, int]:
        """The enemy's sectors, and how far each is from a depot of theirs."""
        atlas = self._board.atlas
        depots = [s.key for s in atlas.sectors if s.depot and self.is_hostile(s.key)]
        return {s: far for s, far in atlas.distances(depots).items() if self.is_hostile(s)}

    @cached_property
    def _in_view(self) -> dict[str, float]:
        """With the fog switched off, enemy groups are on the board."""
        points: dict[str, float] = {}
        for group in self._board.enemies(self._board.fielded, self._briefing.side):
            points[group.sector] = points.get(group.sector, 0) + group.points
        return points

    @cached_property
    def _usual_group(self) -> float:
        """With nothing known, the enemy's groups are taken to be like its own."""
        own = [g.points for g in self._briefing.groups if g.units and not is_gun_line(g)]
        return fmean([s.points for s in self._sized] or own or [1])

    def _whereabouts(self, sighting: Sighting, seen: list[str]) -> str | None:
        """A group that has left is supposed to be next door, if something is."""
        if sighting.sector in seen and not sighting.gone:
            return sighting.sector
        near = self._board.atlas.exits(sighting.sector) if sighting.gone else {}
        theirs = (s for s in seen if s in near and self._board.control.get(s) == sighting.faction)
        return next(theirs, None)

    def _is_present(self, sighting: Sighting) -> bool:
        """Where it has stopped looking, it supposes for a while that nothing has changed."""
        return not sighting.gone and self._age(sighting) <= (0 if sighting.group else OUT_OF_SIGHT)

    def _age(self, sighting: Sighting) -> int:
        return self._briefing.turn - sighting.turn
