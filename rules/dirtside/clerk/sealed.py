"""The staff's rolls for one side, made beforehand for every turn in which they might be needed."""

from collections.abc import Iterator

from rules.dirtside.equipment import Grade
from rules.dirtside.game.artillery import RADAR_NEEDS
from rules.dirtside.game.batteries import best_radar, calibre
from rules.dirtside.game.deployment import DELAY, reserves
from rules.dirtside.pieces import Place, Unit
from rules.dirtside.state import State
from rules.engine.clerk import Envelope
from rules.engine.dice import Die, SeededDice
from rules.ww2.laying import ACCURACY_DIE, scatter_heading
from rules.ww2.shells import pieces_of
from rules.ww2.tables import OFF_TABLE_NEEDS


class _Roller:
    def __init__(self, seed: str, last_turn: int) -> None:
        self._seed = seed
        self.turns = range(1, last_turn + 1)

    def roll(self, turn: int, die: Die, actor: str, purpose: str) -> int:
        """Its purposes are not the engine's, in case the battle is played there after all."""
        return SeededDice(self._seed, turn).roll(die, actor, f"sealed {purpose}").score


def envelopes(state: State, side: str, seed: str) -> Iterator[Envelope]:
    roller = _Roller(seed, state.scenario.turn_limit)
    if reserves(state, side) and state.sides[side].role.reinforcements.needs:
        yield _reinforcements(state, side, roller)
    for unit in state.units.values():
        if unit.side == side and (guns := [*filter(calibre, state.members(unit.key))]):
            if (radar := best_radar(state, unit.key)) is not Grade.NONE:
                yield _counter_battery(unit, radar, roller)
            if pieces_of(guns):
                yield from [_accuracy(unit, roller)] * (unit.place is Place.OFF_TABLE)
            elif unit.place is Place.ORBIT or state.house_rules.all_shot_drifts:
                yield _drift(unit, roller)


def _reinforcements(state: State, side: str, roller: _Roller) -> Envelope:
    terms = state.sides[side].role.reinforcements
    rolls = []
    for turn in roller.turns[max(terms.from_turn, 1) - 1 :]:
        score = roller.roll(turn, Die.D6, side, "reinforcements")
        total = score + turn - 1
        result = "they arrive" if total >= terms.needs else "not yet"
        if terms.delayed_by and terms.needs <= total < terms.needs + DELAY:
            result = f"they arrive, unless the enemy holds {terms.delayed_by}"
        rolls.append((f"Turn {turn}", f"D6 of {score}, plus {turn - 1}, makes {total}: {result}."))
    instructions = (
        "Unfold one line at the start of each turn until your reserves arrive. "
        f"A D6 plus the turns elapsed needs {terms.needs}."
    )
    return Envelope("Reinforcements", instructions, tuple(rolls))


def _counter_battery(unit: Unit, radar: Grade, roller: _Roller) -> Envelope:
    def attempt(turn: int, die: Die) -> str:
        score = roller.roll(turn, die, unit.key, f"counter-battery {die.name}")
        return f"{die.name} of {score}, {'located' if score >= RADAR_NEEDS else 'not located'}"

    better = radar.die.shifted(1) or radar.die
    rolls = tuple(
        (f"Turn {turn}", f"{attempt(turn, radar.die)}. If it stayed put: {attempt(turn, better)}.")
        for turn in roller.turns
    )
    instructions = (
        "Unfold the turn's line when this battery tries to locate one that has fired. "
        f"It needs {RADAR_NEEDS}, on a larger die if the target stayed put and fired again."
    )
    return Envelope(f"Counter-battery radar: {unit.name}", instructions, rolls)


def _drift(unit: Unit, roller: _Roller) -> Envelope:
    rolls = []
    for turn in roller.turns:
        hour, d8, d6 = (
            roller.roll(turn, die, unit.key, f"drift {die.name}")
            for die in (Die.D12, Die.D8, Die.D6)
        )
        result = f'{d8 - d6}" toward {hour} o’clock' if d8 > d6 else "on target"
        rolls.append((f"Turn {turn}", f"D8 of {d8} less D6 of {d6}: {result}."))
    instructions = "Unfold the turn's line when its shells land. North is 12 o’clock."
    return Envelope(f"Fall of shot: {unit.name}", instructions, tuple(rolls))


def _accuracy(unit: Unit, roller: _Roller) -> Envelope:
    """Off-table guns of WWII or Korea, which never drift."""
    die, rolls = ACCURACY_DIE[unit.quality], []
    for turn in roller.turns:
        score = roller.roll(turn, die, unit.key, "accuracy")
        way = scatter_heading(0, roller.roll(turn, Die.D8, unit.key, "scatter direction"))
        inches = roller.roll(turn, Die.D10, unit.key, "scatter distance")
        miss = f"{way:g}° clockwise from the way to the guns" if way else "toward the guns"
        rolls.append((f"Turn {turn}", f'{die.name} of {score}. A miss falls {inches}" {miss}.'))
    instructions = (
        f"Unfold the turn's line when its shells land. It needs {OFF_TABLE_NEEDS} or less. Add 1 "
        "for a company officer, 2 for an observer, 1 for each correction and 3 if pre-plotted; "
        "take 1 for conscripts."
    )
    return Envelope(f"Fall of shot: {unit.name}", instructions, tuple(rolls))
