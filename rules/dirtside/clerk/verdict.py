"""The victor of a reported battle, on the terms that end a battle in the engine."""

from rules.dirtside.game.escorts import grade
from rules.dirtside.game.objectives import Third, third_of
from rules.dirtside.muster import SIDES
from rules.dirtside.pieces import Place
from rules.dirtside.state import State
from rules.engine.clerk import Claim, ClaimError, Count, Verdict
from rules.engine.report import Fate, Fault
from rules.engine.setup import Escort
from rules.engine.troops import Confidence

TIME, DRAW = "time", "draw"
DECLARED, CONCEDED, SPENT = "declared", "conceded", "spent"
HOME, THROUGH, WITHDREW = "home", "through", "withdrew"

_BACKSTAGE = (Place.OFF_TABLE, Place.ORBIT, Place.AIRFIELD)
_NO_FIGHT_LEFT = "had no unit left that would fight"
_LOSS, _WIN = 0, 2


def endings(state: State) -> dict[str, str]:
    fixed = state.scenario.to_the_last_turn or any(s.role.escort for s in state.sides.values())
    ways = {TIME: "Out of turns, or out of time"}
    for key, side in state.sides.items():
        if not (fixed or side.role.defends):
            ways[f"{DECLARED}:{key}"] = f"{side.name} declared the end"
        if len(state.sides) == SIDES:
            ways[f"{SPENT}:{key}"] = f"{side.name} {_NO_FIGHT_LEFT}"
            ways[f"{CONCEDED}:{key}"] = f"{side.name} conceded"
    if len(state.sides) > SIDES:
        ways[WITHDREW] = "All but one side withdrew or were beaten"
    return ways | {DRAW: "The players agreed a draw"}


def counts_asked(state: State) -> tuple[Count, ...]:
    counts = []
    for key, side in state.sides.items():
        if side.role.must_withdraw:
            label = f"{side.name} got half its raiding units home, unrouted"
            counts.append(Count(f"{HOME}:{key}", label, yes_or_no=True))
        if side.role.escort:
            label = f"Escorted elements of {side.name} that got through"
            counts.append(Count(f"{THROUGH}:{key}", label))
        if len(state.sides) > SIDES:
            label = f"{side.name} withdrew or gave up before the end"
            counts.append(Count(f"{WITHDREW}:{key}", label, yes_or_no=True))
    return tuple(counts)


class Judge:
    def __init__(self, opening: State, claim: Claim, gone: set[str]) -> None:
        """`gone` holds the units of the allies that left early."""
        self._state, self._claim, self._gone = opening, claim, gone
        self._sides = opening.sides
        self._how, _, self._who = claim.ending.partition(":")

    def verdict(self) -> Verdict:
        if self._how == DRAW:
            return Verdict(winner=None, holds_field=None, reason="The players agreed a draw.")
        if self._how == CONCEDED:
            other, reason = self._state.enemy_of(self._who), f"{self._name(self._who)} conceded."
            return Verdict(winner=other, holds_field=other, reason=reason, conceded=self._who)
        if self._how == DECLARED:
            self._check_declaration(self._who)
        beaten = {side: why for side in self._sides if (why := self._why_beaten(side))}
        for key, side in self._sides.items():
            if side.role.escort and (verdict := self._on_escort(key, side.role.escort, beaten)):
                return verdict
        left = [side for side in self._sides if side not in beaten]
        if len(left) == 1:
            reason = ", and ".join(f"{self._name(side)} {why}" for side, why in beaten.items())
            return Verdict(winner=left[0], holds_field=left[0], reason=f"{reason}.")
        if self._how == WITHDREW and left:
            names = " and ".join(map(self._name, left))
            raise ClaimError(Fault("ending", f"{names} were still fighting. Tick who withdrew."))
        return self._on_objectives(left or list(self._sides), anyone_left=bool(left))

    def _why_beaten(self, side: str) -> str:
        if self._count(WITHDREW, side):
            return "withdrew"
        spent = (self._how, self._who) == (SPENT, side) or not self._has_fight_left(side)
        if self._sides[side].role.must_withdraw:
            if self._count(HOME, side):
                self._check_homecoming(side)
                return ""
            if not spent:
                return "did not get half of the raiding units home in time"
        return _NO_FIGHT_LEFT if spent else ""

    def _fighting(self, side: str) -> dict[str, bool]:
        """Each of its units that could hold ground, and whether it still would."""
        fighting = {}
        for said in self._claim.units:
            unit = self._state.units[said.key]
            if unit.side == side and unit.place not in _BACKSTAGE and not unit.noncombatant:
                survivors = any(element.fate is Fate.SURVIVED for element in said.elements)
                fighting[said.key] = survivors and said.confidence is not Confidence.ROUTED
        return fighting

    def _has_fight_left(self, side: str) -> bool:
        return any(fit for key, fit in self._fighting(side).items() if key not in self._gone)

    def _check_homecoming(self, side: str) -> None:
        came = {unit.key for unit in self._claim.units if unit.fought}
        raiders = [fit for key, fit in self._fighting(side).items() if key in came]
        if 2 * sum(raiders) < len(raiders):
            message = f"{self._name(side)} has too few unrouted units left for half to be home."
            raise ClaimError(Fault(f"{HOME}:{side}", message))

    def _check_declaration(self, side: str) -> None:
        name, objectives = self._name(side), self._claim.objectives
        if self._sides[side].role.must_withdraw and not self._count(HOME, side):
            message = f"{name} could declare the end only with half its raiding units home."
            raise ClaimError(Fault("ending", message))
        if any(each.role.defends for each in self._sides.values()):
            return
        held = [each.name for each in objectives if each.holder == side]
        if 2 * len(held) <= len(objectives):
            message = f"{name} could declare the end only with more than half the objectives"
            count = f"{len(held)} of {len(objectives)}"
            raise ClaimError(Fault("ending", f"{message}, and holds {count}."))
        if not any(self._may_be_deep(side, objective) for objective in held):
            message = (
                f"{name} could declare the end only with an objective in the enemy's rear third"
            )
            raise ClaimError(Fault("ending", f"{message}, and holds none there."))

    def _may_be_deep(self, side: str, objective: str) -> bool:
        """Only the players know where they placed their own markers."""
        at = next((o.at for o in self._state.scenario.objectives if o.name == objective), None)
        enemies = self._sides.keys() - {side}
        return at is None or any(third_of(self._state, e, at) is Third.REAR for e in enemies)

    def _on_escort(self, side: str, terms: Escort, beaten: dict[str, str]) -> Verdict | None:
        """None where it is not the escort that settles it."""
        escorted = [e.key for e in self._state.elements.values() if e.side == side and e.escorted]
        elements = self._claim.elements
        able = sum(elements[k].fate is Fate.SURVIVED and not elements[k].stranded for k in escorted)
        through = self._count(THROUGH, side)
        if through > able:
            message = f"{self._name(side)} cannot have got {through} through: {able} could move."
            raise ClaimError(Fault(f"{THROUGH}:{side}", message))
        result = grade(terms, through, len(escorted))
        unopposed = beaten.keys() == self._sides.keys() - {side}
        if unopposed and result != grade(terms, able, len(escorted)):
            return None
        why = f"got {through} of {len(escorted)} through"
        if result == _LOSS and len(self._sides) > SIDES:
            beaten[side] = why
            return None
        winner = {_LOSS: self._state.enemy_of(side), _WIN: side}.get(result)
        return self._won(winner, f"{self._name(side)} {why}.")

    def _on_objectives(self, sides: list[str], *, anyone_left: bool) -> Verdict:
        ranked = sorted(((self._claim.value_held(side), side) for side in sides), reverse=True)
        (high, leader), (low, _) = ranked[:2]
        why = self._occasion() if anyone_left else "No side had a unit left to fight"
        if high == low:
            who = "each side" if len(self._sides) == SIDES else "the leading sides each"
            return self._won(None, f"{why}, and {who} held objectives worth {high}.")
        held = f"held objectives worth {high} against {low}"
        return self._won(leader, f"{why}, and {self._name(leader)} {held}.")

    def _occasion(self) -> str:
        if self._how == DECLARED:
            return f"{self._name(self._who)} declared the end"
        if self._how == SPENT:
            return "The raiders had gone home"
        return f"Turn {self._claim.turns} was the last"

    def _won(self, winner: str | None, reason: str) -> Verdict:
        """A raider that wins has left the field to its enemy, if it has only one."""
        holder = winner
        if winner and self._sides[winner].role.must_withdraw:
            holder = self._state.enemy_of(winner) if len(self._sides) == SIDES else None
        return Verdict(winner=winner, holds_field=holder, reason=reason)

    def _count(self, kind: str, side: str) -> int:
        return self._claim.counts.get(f"{kind}:{side}", 0)

    def _name(self, side: str) -> str:
        return self._sides[side].name
