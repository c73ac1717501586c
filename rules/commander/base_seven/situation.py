"""What the commander makes of a view: each formation's worth, its task, and the fire between."""

import math
from functools import lru_cache
from typing import NamedTuple

from rules.base_seven.design import AntiVehicle, Design, points_of
from rules.base_seven.game.play import Scene
from rules.base_seven.game.routes import guide_of
from rules.base_seven.numbers import (
    Weapon,
    can_harm,
    dice_of,
    health_of,
    hit_number,
    ranges_of,
    save_number,
)
from rules.base_seven.state import Element, Formation, State
from rules.base_seven.table.ground import CM, gap, ground_of
from rules.base_seven.table.mapped import spot
from rules.engine.caching import cached
from rules.engine.doctrine import Boldness, Doctrine
from rules.engine.geometry import Point, offset
from rules.engine.troops import Quality

_CAUTION = {Boldness.CAUTIOUS: 1.3, Boldness.BALANCED: 0.6, Boldness.BOLD: 0.25}
_FAR = 40  # inches added to an objective's distance for each formation already sent there


@lru_cache(maxsize=4096)
def hit_chance(firer: Design, weapon: Weapon, distance: int) -> float:
    band = ranges_of(firer, weapon).band(distance)
    return _chance_in(band) if band else 0


@lru_cache(maxsize=16)
def _chance_in(band: tuple[str, int]) -> float:
    return float(hit_number(Quality.REGULAR, band).chance)


@lru_cache(maxsize=1024)
def hit_worth(target: Design, cover: int) -> float:
    """The points that a hit takes off it, on average."""
    fails = 1 - float(save_number(target, cover, AntiVehicle.STANDARD).chance)
    return fails * points_of(target) / health_of(target).hits_left


class Body(NamedTuple):
    """A formation, reckoned as if it all stood where its middle element does."""

    unit: Formation
    guide: Element
    at: Point
    cover: int
    heavy: int
    firefight: int

    def blow(self, target: "Body", distance: float, cover: int) -> float:
        """The points that its fire can expect to destroy."""
        own, far, mark = self.guide.design, math.ceil(distance), target.guide.design
        hits = self.heavy * hit_chance(own, Weapon.HEAVY, far)
        if can_harm(Weapon.FIREFIGHT, mark):
            hits += self.firefight * hit_chance(own, Weapon.FIREFIGHT, far)
        return hits * hit_worth(mark, cover)


class Situation:
    def __init__(self, view: State, side: str, doctrine: Doctrine) -> None:
        self.view, self.side, self.doctrine = view, side, doctrine
        self.scene = Scene(view)
        self.ground = ground_of(self.scene.field)
        self.turns_left = view.scenario.turn_limit - view.turn + 1

    def body(self, unit: Formation) -> Body | None:
        if not (standing := self.view.standing(unit.key)):
            return None
        guide = guide_of(standing)
        heavy, firefight = (
            sum(dice_of(each.design, weapon, reduced=each.health.damaged) for each in standing)
            for weapon in (Weapon.HEAVY, Weapon.FIREFIGHT)
        )
        return Body(unit, guide, spot(guide), self.scene.table.cover(guide), heavy, firefight)

    @cached
    def foes(self) -> list[Body]:
        return [body for unit in self.view.enemies(self.side) if (body := self.body(unit))]

    @cached
    def own(self) -> list[Body]:
        return [body for unit in self.view.posted(self.side) if (body := self.body(unit))]

    def exchange(self, body: Body, at: Point, cover: int) -> tuple[float, float]:
        """From this place: its best blow, and the blows that it invites."""
        best = threat = 0.0
        for foe in self.foes:
            far = gap(at, foe.at)
            given, taken = body.blow(foe, far, foe.cover), foe.blow(body, far, cover)
            if (given or taken) and self.ground.is_clear(at, foe.at):
                best, threat = max(best, given), threat + taken
        return best, threat

    def caution(self, unit: str) -> float:
        return _CAUTION[self.doctrine.boldness] * (4 if unit in self.doctrine.spared else 1)

    def share_lost(self, elements: list[Element]) -> float:
        fighting = [each for each in elements if not each.design.supports]
        lost = sum(points_of(each.design) for each in fighting if each.health.lost)
        return lost / max(sum(points_of(each.design) for each in fighting), 1)

    def withdraws(self, unit: str) -> bool:
        return unit in self.doctrine.spared and self.share_lost(self.view.roster(unit)) >= 1 / 3

    def is_beaten(self) -> bool:
        elements = self.view.elements.values()
        own = self.share_lost([each for each in elements if each.side == self.side])
        theirs = self.share_lost([each for each in elements if each.side != self.side])
        held = [
            o.value * (1 if o.holder == self.side else -1) for o in self.view.objectives if o.holder
        ]
        worse = own > theirs and sum(held) <= 0
        return self.view.turn >= 3 and worse and 100 * own >= self.doctrine.break_off_at

    @cached
    def goals(self) -> dict[str, Point]:
        """Each objective that wants taking or guarding goes to whoever is nearest, in turn."""
        spared = self.doctrine.spared
        free = [body for body in self.own if body.unit.key not in spared]
        pull = {}
        for objective in self.view.objectives:
            menaced = any(gap(foe.at, objective.at) < 35 for foe in self.foes)
            safe = objective.holder == self.side and not menaced
            pull[objective.at] = 4.0 * objective.value - 1.5 * _FAR * safe
        pull = pull or {foe.at: 0.0 for foe in self.foes}
        goals = {}
        while free and pull:
            _, place, at = min(
                (math.dist(body.at, at) * (1 + body.guide.design.infantry / 2) - wish, place, at)
                for place, body in enumerate(free)
                for at, wish in pull.items()
            )
            goals[free.pop(place).unit.key] = at
            pull[at] -= _FAR
        behind = self.scene.home(self.side).inward + 180
        line = [body.at for body in self.own if body.unit.key in goals]
        for body in (each for each in self.own if each.unit.key in spared and line):
            ahead = min(line, key=lambda at: math.dist(at, body.at))
            goals[body.unit.key] = offset(ahead, behind, 25 / CM)
        return goals

    def urgency(self, body: Body, distance: float) -> float:
        """The points that a centimetre of progress is worth. It grows as time runs short."""
        turns = distance / (body.guide.design.movement + 4)
        spare = self.turns_left - turns
        return 0.45 if spare < 2 else 0.22 if spare < 4 else 0.12
