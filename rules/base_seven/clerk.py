"""A battle fought with the book."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules.base_seven.design import DAMAGED, symbol_of
from rules.base_seven.game import victory
from rules.base_seven.game.deployment import DELAY
from rules.base_seven.game.muster import muster
from rules.base_seven.play_sheet import play_sheet
from rules.base_seven.report import loss_of, objective_reports, unit_report
from rules.base_seven.state import Formation, Place, State
from rules.base_seven.workshop.cards import tallies
from rules.engine.clerk import Blank, Claim, ClaimError, ElementBlank, Envelope, UnitBlank, Verdict
from rules.engine.dice import Die, SeededDice
from rules.engine.report import Fate, Fault, UnitReport
from rules.engine.setup import Setup, UnitSetup
from rules.engine.troops import Confidence
from rules.engine.workshop import Stat

TIME, AGREED = "time", "agreed"


class BaseSevenClerk:
    inches = 1.0  # the table is laid out in inches, though the rules measure in centimetres
    ground_scale = "Base Seven measures in centimetres, and each stands for 10 metres."

    def begin(self, setup: Setup) -> State:
        return muster(setup)

    def blank(self, setup: Setup, state: State | None = None) -> Blank:
        state = state or muster(setup)
        units = tuple(_so_far(state, unit) for unit in setup.units)
        endings = {TIME: "Out of turns, or out of time"}
        for key, side in state.sides.items():
            endings[f"alone:{key}"] = f"Only {side.name} was left on the field"
            endings[f"conceded:{key}"] = f"{side.name} conceded"
        return Blank(
            Claim(units=units, objectives=objective_reports(state), turns=state.turn),
            {key: _unit_blank(state, unit) for key, unit in state.units.items()},
            {each.name: (each.value,) for each in state.objectives},
            endings | {AGREED: "The sides agreed to break off"},
        )

    def completed(self, setup: Setup, claim: Claim) -> Claim:
        opening = muster(setup)
        return replace(claim, units=tuple(_completed(opening, unit) for unit in claim.units))

    def verdict(self, setup: Setup, claim: Claim) -> Verdict:
        state, (how, _, side) = muster(setup), claim.ending.partition(":")
        if how == AGREED:
            return Verdict(winner=None, holds_field=None, reason="The sides agreed to break off.")
        said, names = claim.elements, setup.names()
        killers = {victim: key for key, each in said.items() for victim in each.kills}
        fallen = [key for key, each in said.items() if each.fate is not Fate.SURVIVED]
        lost = [(state.elements[key], killers.get(key, "")) for key in fallen]
        scores = {
            key: (claim.value_held(key), victory.points_destroyed(state, key, lost))
            for key in state.sides
        }
        if how == "conceded":
            winner = victory.judged(names, scores, [k for k in scores if k != side]).winner
            reason = f"{names[side]} conceded."
            return Verdict(winner=winner, holds_field=winner, reason=reason, conceded=side)
        gone = [e.key for unit in setup.units_of(claim.left_early) for e in state.roster(unit)]
        out = {*fallen, *gone}
        alive = {
            e.side for k, e in state.elements.items() if k not in out and not e.design.supports
        }
        if side and side not in alive:
            raise ClaimError(Fault("ending", f"{names[side]} has nothing left on the field."))
        ending = victory.judged(
            names, scores, [side] if side else [k for k in scores if k in alive]
        )
        return Verdict(winner=ending.winner, holds_field=ending.winner, reason=ending.reason)

    def play_sheet(self, setup: Setup) -> Sequence[Stat]:
        return play_sheet(muster(setup))

    def sealed(self, setup: Setup, side: str, seed: str) -> Sequence[Envelope]:
        """Only reserves are rolled for in secret. The players roll for support themselves."""
        state = muster(setup)
        terms = state.sides[side].role.reinforcements
        if not (terms.needs and state.posted(side, Place.RESERVE)):
            return []
        rolls = []
        for turn in range(max(terms.from_turn, 1), setup.scenario.turn_limit + 1):
            score = SeededDice(seed, turn).roll(Die.D6, side, "sealed reinforcements").score
            total = score + turn - 1
            result = "they arrive" if total >= terms.needs else "not yet"
            if terms.delayed_by and terms.needs <= total < terms.needs + DELAY:
                result += f", unless the enemy holds {terms.delayed_by}"
            rolls.append((f"Turn {turn}", f"D6 of {score}, plus {turn - 1}: {result}."))
        how = f"Unfold one line at the start of each turn. The total needs {terms.needs}."
        return [Envelope("Reinforcements", how, tuple(rolls))]


def _so_far(state: State, unit: UnitSetup) -> UnitReport:
    report = unit_report(state, unit)
    waiting = state.units[unit.key].place is Place.WAITING
    return replace(report, fought=True, seen=True) if waiting else report


def _unit_blank(state: State, unit: Formation) -> UnitBlank:
    """Nothing in a battle can reach support that is off the table."""
    comes_on, elements = unit.place is not Place.OFF_TABLE, {}
    for each in state.roster(unit.key):
        fates = (Fate.SURVIVED, *[loss_of(each.design)] * comes_on)
        damages = (DAMAGED,) * (comes_on or each.health.damaged)
        hits = tallies(each.design, each.health)
        elements[each.key] = ElementBlank(symbol_of(each.design), fates, damages, tallies=hits)
    note = f"morale check point {len(elements) // 2}" * comes_on
    return UnitBlank(elements, has_confidence=comes_on, takes_objectives=comes_on, note=note)


def _completed(opening: State, said: UnitReport) -> UnitReport:
    """Old damage stays unless Reform can mend it. Over its check point, it is at best Shaken."""
    stays = not opening.house_rules.field_repairs
    elements = []
    for each in said.elements:
        damaged = each.damage or (stays and opening.elements[each.key].health.damaged)
        elements.append(
            replace(each, damage=(DAMAGED,) * bool(damaged and each.fate is Fate.SURVIVED))
        )
    losses = sum(bool(each.damage) or each.fate is not Fate.SURVIVED for each in elements)
    on_table = said.fought and opening.units[said.key].place is not Place.OFF_TABLE
    shaken = (
        on_table and losses > len(elements) // 2 and said.confidence.rank > Confidence.SHAKEN.rank
    )
    confidence = Confidence.SHAKEN if shaken else said.confidence
    fired = said.used_ammunition or (on_table and any(each.kills for each in elements))
    return replace(said, elements=tuple(elements), confidence=confidence, used_ammunition=fired)
