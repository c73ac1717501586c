"""A parachute drop, in which each squad finds the landing zone or misses it by itself."""

from rules.dirtside.events.signals import SquadDropped
from rules.dirtside.game.play import Play
from rules.dirtside.pieces import Element
from rules.engine.dice import Die
from rules.engine.geometry import Point
from rules.ww2.laying import ACCURACY_DIE, scatter_heading
from rules.ww2.tables import OFF_TABLE_NEEDS


def jump(play: Play, squad: Element, aim: Point | None) -> tuple[str, Point | None]:
    """What to call the place where it comes down, and the place, which may be off the table."""
    die = ACCURACY_DIE[play.state.units[squad.unit].quality]
    roll = play.dice.roll(die, squad.key, "parachute drop")
    scatter = () if roll.score <= OFF_TABLE_NEEDS else (Die.D8, Die.D10)
    rolls = tuple(play.dice.roll(each, squad.key, "scatter") for each in scatter)
    event = SquadDropped(squad.unit, squad.key, roll, OFF_TABLE_NEEDS, rolls)
    play.emit(event)
    home = play.state.sides[squad.side].role.baseline.inward + 180
    at = aim
    if rolls:
        at = play.table.shifted(aim, scatter_heading(home, rolls[0].score), rolls[1].score)
    # Players who are asked about it have not yet been shown the dice.
    return f"{squad.name} ({event.where})", at
