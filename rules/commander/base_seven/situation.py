"""What the commander makes of a view: each formation's task, and the fire between the sides."""

import math
from functools import lru_cache

from rules.base_seven.design import points_of
from rules.base_seven.game.play import Scene
from rules.base_seven.state import FOG_SIGHT, Element, Formation, Objective, State, Weather
from rules.base_seven.table.ground import CM, gap, ground_of
from rules.commander.base_seven.bodies import Body, body_of
from rules.commander.base_seven.detours import detours_to
from rules.engine.battlefield import Battlefield
from rules.engine.caching import cached
from rules.engine.doctrine import Boldness, Doctrine
from rules.engine.geometry import Point, offset

_CAUTION = {Boldness.CAUTIOUS: 1.3, Boldness.BALANCED: 0.6, Boldness.BOLD: 0.25}
ON_IT, _NEAR, _COMING = 4, 30, 45  # centimetres from an objective
_STAKE = 30  # points that clearing an objective is worth
_ENDGAME = 2  # turns
_DRAWN_ANYWAY = 0.8  # how far fire is discounted that would otherwise fall on a friend
_SPARED_BEHIND = 25
_CHEAP = 7  # the price, in turns, of an objective that is worth taking beyond a majority
_LATE, _PRESSED, _AT_LEISURE = 1.2, 0.45, 0.2  # points for a centimetre of progress
# The weights of a task, in turns of travel.
_BY_VALUE, _BY_NEED, _FIRST_THERE, _TOO_LATE, _DUG_IN = 0.7, 4.0, 5.0, 6.0, 6.0
_WEAK_POINT = 4.0
_A_FORCE = 50  # points: a lone scout is shot before it can take an objective, or keep it


class Situation:
    def __init__(self, view: State, side: str, doctrine: Doctrine) -> None:
        self.view, self.side, self.doctrine = view, side, doctrine
        self.scene = Scene(view)
        self.ground = ground_of(self.scene.field)
        self.turns_left = view.scenario.turn_limit - view.turn + 1

    def body(self, unit: Formation) -> Body | None:
        standing = self.view.standing(unit.key)
        return body_of(unit, tuple(standing), self.ground) if standing else None

    @cached
    def foes(self) -> list[Body]:
        return [body for unit in self.view.enemies(self.side) if (body := self.body(unit))]

    @cached
    def own(self) -> list[Body]:
        return [body for unit in self.view.posted(self.side) if (body := self.body(unit))]

    @cached
    def prizes(self) -> dict[str, float]:
        """What destroying each enemy is worth: more, near the end, if it is on an objective."""
        prizes = {foe.key: foe.worth for foe in self.foes}
        for objective in self.view.objectives if self.turns_left <= _ENDGAME else ():
            near = [foe for foe in self.foes if math.dist(foe.at, objective.at) * CM < 3 * ON_IT]
            coming = near and any(gap(each.at, objective.at) < _COMING for each in self.own)
            for foe in near if coming else ():
                prizes[foe.key] += _STAKE * objective.value / len(near)
        return prizes

    def in_sight(self, first: Point, second: Point) -> bool:
        fog = self.view.house_rules.weather is Weather.FOG
        return not (fog and gap(first, second) > FOG_SIGHT) and self.ground.is_clear(first, second)

    def best_blow(self, body: Body) -> float:
        """The points that it can expect to destroy from where it stands."""
        blows = (
            (self.prizes[foe.key] * body.blow(foe, gap(body.at, foe.at), foe.cover), foe.at)
            for foe in self.foes
        )
        ranked = sorted(blows, reverse=True)
        return next((blow for blow, at in ranked if blow and self.in_sight(body.at, at)), 0)

    def other_marks(self, body: Body) -> dict[str, float]:
        """The points that each enemy could destroy if it could not fire on this formation."""
        marks = {}
        for foe in self.foes:
            friends = (each for each in self.own if each is not body)
            seen = (each for each in friends if self.in_sight(each.at, foe.at))
            blows = (each.worth * foe.blow(each, gap(each.at, foe.at), each.cover) for each in seen)
            marks[foe.key] = max(blows, default=0)
        return marks

    def exchange(
        self, body: Body, at: Point, cover: int, other_marks: dict[str, float]
    ) -> tuple[float, float]:
        """From this place: its best blow, and the harm that it adds to its side's."""
        best = threat = 0.0
        for foe in self.foes:
            if self.in_sight(at, foe.at):
                far = gap(at, foe.at)
                best = max(best, self.prizes[foe.key] * body.blow(foe, far, foe.cover))
                taken = body.worth * foe.blow(body, far, cover)
                goes = (foe.key in self.view.orders) / 2 + (self.turns_left > 1)
                threat += goes * (taken - _DRAWN_ANYWAY * min(taken, other_marks[foe.key]))
        return best, threat

    def caution(self, unit: str) -> float:
        return _CAUTION[self.doctrine.boldness] * (4 if unit in self.doctrine.spared else 1)

    def withdraws(self, unit: str) -> bool:
        return unit in self.doctrine.spared and _share_lost(self.view.roster(unit)) >= 1 / 3

    def is_beaten(self) -> bool:
        elements = self.view.elements.values()
        own = _share_lost([each for each in elements if each.side == self.side])
        if self.view.turn < 3 or 100 * own < self.doctrine.break_off_at:
            return False
        weaker = sum(each.worth for each in self.own) <= sum(each.worth for each in self.foes)
        held = (o.value * (1 if o.holder == self.side else -1) for o in self._held)
        return weaker and sum(held) <= 0

    @property
    def _held(self) -> list[Objective]:
        return [each for each in self.view.objectives if each.holder]

    def way(self, at: Point, goal: Point) -> float:
        """The centimetres of movement that it takes to be on a goal."""
        return _way(self.scene.field if goal in self._objectives else None, at, goal)

    @cached
    def _objectives(self) -> set[Point]:
        return {each.at for each in self.view.objectives}

    def spare_turns(self, body: Body, goal: Point) -> float:
        goes = self.turns_left - (body.key in self.view.paces and not self._is_acting(body))
        return goes - self.way(body.at, goal) / body.speed

    def _is_acting(self, body: Body) -> bool:
        return bool(self.view.activation and self.view.activation.unit == body.key)

    @cached
    def goals(self) -> dict[str, Point]:
        """A formation for each objective that wants one, and the rest to where the enemy is."""
        spared = self.doctrine.spared
        free = [body for body in self.own if body.key not in spared]
        goals = self._shared_out(free) if self.view.objectives else self._hunts(free)
        behind = self.scene.home(self.side).inward + 180
        line = [body.at for body in self.own if body.key in goals]
        for body in (each for each in self.own if each.key in spared and line):
            ahead = min(line, key=lambda at: math.dist(at, body.at))
            goals[body.key] = offset(ahead, behind, _SPARED_BEHIND / CM)
        return goals

    def _hunts(self, free: list[Body]) -> dict[str, Point]:
        places = [foe.at for foe in self.foes]
        return {b.key: min(places, key=lambda at: math.dist(at, b.at)) for b in free if places}

    def _shared_out(self, free: list[Body]) -> dict[str, Point]:
        opposed = {each: self._opposition(each) for each in self.view.objectives}
        journeys = {each: [self._journey(body, each) for body in free] for each in opposed}
        sent = dict.fromkeys(self._wanted(opposed, journeys), 0.0)
        goals: dict[str, Point] = {}
        while len(goals) < len(free):
            pulls = {each: self._pull(each, opposed[each], sent[each]) for each in sent}
            *_, body, objective = min(
                (cost - pull, body.key, place, body, objective)
                for place, (objective, pull) in enumerate(pulls.items())
                for body, cost in zip(free, journeys[objective], strict=True)
                if body.key not in goals
            )
            goals[body.key] = objective.at
            sent[objective] += body.worth
        return goals

    def _wanted(
        self, opposed: dict[Objective, float], journeys: dict[Objective, list[float]]
    ) -> list[Objective]:
        """The cheapest that make a majority, and any others that are there for the taking."""

        def price(objective: Objective) -> float:
            nearest, held = min(journeys[objective], default=0), objective.holder == self.side
            return (nearest + opposed[objective] / _NEAR - held + 1) / objective.value

        needed, wanted = sum(each.value for each in opposed) / 2, []
        for objective in sorted(opposed, key=price):
            if needed >= 0 or price(objective) < _CHEAP:
                wanted.append(objective)
                needed -= objective.value
        return wanted

    def _opposition(self, objective: Objective) -> float:
        """The enemy's points that are on it, with a share of those that could come."""
        distances = ((foe, gap(foe.at, objective.at)) for foe in self.foes)
        return sum(foe.worth * min(1, (_NEAR / max(far, 1)) ** 2) for foe, far in distances)

    def _pull(self, objective: Objective, opposed: float, sent: float) -> float:
        need = (opposed + 10) / (opposed + 10 + sent)
        safe = objective.holder == self.side and opposed < _NEAR
        first = _FIRST_THERE * (not sent) * (0.3 if safe else 1)
        weak = objective.holder not in (None, self.side) and max(opposed, sent) < _A_FORCE
        return _BY_VALUE * objective.value + _BY_NEED * need + first + _WEAK_POINT * weak

    def _journey(self, body: Body, objective: Objective) -> float:
        way = self.way(body.at, objective.at)
        late = self.spare_turns(body, objective.at) < -0.2
        uproots = bool(body.guide.cover) and way > _NEAR / 2
        return way / body.speed + _TOO_LATE * late + _DUG_IN * uproots

    def urgency(self, body: Body, goal: Point) -> float:
        """The points that a centimetre of progress is worth. It grows as time runs short."""
        if body.guide.cover and self._keeps_its_post(body, goal):
            return 0
        spare = self.spare_turns(body, goal)
        return _LATE if spare < 1.5 else _PRESSED if spare < 4 else _AT_LEISURE

    def _keeps_its_post(self, body: Body, goal: Point) -> bool:
        """Sandbags are left only to take an objective back, or for a fight that is out of sight."""
        if any(each.at == goal and each.holder != self.side for each in self.view.objectives):
            return False
        return bool(self.best_blow(body)) or all(gap(foe.at, goal) > _NEAR for foe in self.foes)


@lru_cache(maxsize=2048)
def _way(field: Battlefield | None, at: Point, goal: Point) -> float:
    """With no field, as the crow flies: a goal that moves is not worth mapping."""
    far = math.dist(at, goal) * CM - ON_IT
    if field and far > _NEAR / 3:
        far += detours_to(field, goal).at(at)
    return max(far, 0)


def _share_lost(elements: list[Element]) -> float:
    fighting = [each for each in elements if not each.design.supports]
    lost = sum(points_of(each.design) for each in fighting if each.health.lost)
    return lost / max(sum(points_of(each.design) for each in fighting), 1)
