"""A battle's aftermath, in the words of a unit's history."""

import re
from collections import Counter
from collections.abc import Iterator

from campaign.history.models import Happening
from campaign.history.services import Line
from rules.campaign.aftermath import ElementAftermath, UnitAftermath
from rules.campaign.ladder import Outcome
from rules.campaign.salvage import Sequel
from rules.engine.report import Fate

_RESULTS = {Outcome.WIN: "a victory", Outcome.DRAW: "a draw", Outcome.LOSS: "a defeat"}
_FATES = {
    Fate.SURVIVED: "was left stranded",
    Fate.SURRENDERED: "surrendered",
    Fate.ASTRAY: "missed the drop",
}
_SEQUELS = {
    Sequel.SALVAGED: ", and its wreck was recovered",
    Sequel.RETURNING: ", but will find its way back",
    Sequel.CAPTURED: ", and fell into enemy hands",
}
_TAKES_THE = re.compile(r"([A-Z][a-z]+(?:nd|rd|th|st) )?(Battle|Siege) (of|for) |Ambush near ")


def in_a_sentence(battle: str) -> str:
    """One fights at “the Battle of Ford”, but at “Hill 301”."""
    return f"the {battle}" if _TAKES_THE.match(battle) else battle


def element_story(element: ElementAftermath) -> str:
    """Empty for an element that came through untouched."""
    if element.sequel is Sequel.KEPT:
        if element.fate is Fate.ABANDONED:
            return f"{element.name} was abandoned, and brought back."
        return f"{element.name} came back {' and '.join(element.damage)}." if element.damage else ""
    fate = _FATES.get(element.fate, f"was {element.fate}")
    fate += " and evacuated" * element.evacuated
    return f"{element.name} {fate}{_SEQUELS.get(element.sequel, '')}."


def kills_story(aftermath: UnitAftermath) -> str:
    counts = Counter(kill.design for kill in aftermath.kills)
    victims = ", ".join(f"{count} × {design}" for design, count in counts.items())
    return f"Its kills: {victims} ({aftermath.points_destroyed:,} points)."


def battle_lines(
    aftermath: UnitAftermath, battle: str, outcome: Outcome, leaders: tuple[str, str]
) -> Iterator[Line]:
    """`leaders` are the one who led the unit in, and the one who led it out."""
    battle = in_a_sentence(battle)
    if not aftermath.fought:
        yield Line(Happening.BATTLE, f"Saw no action at {battle}, {_RESULTS[outcome]}.", 0)
    else:
        damage = [element_story(e) for e in aftermath.elements if e.sequel is Sequel.KEPT]
        story = [f"Fought at {battle}, {_RESULTS[outcome]}.", *filter(None, damage)]
        yield Line(Happening.BATTLE, " ".join(story))
    if aftermath.kills:
        yield Line(Happening.KILL, kills_story(aftermath), len(aftermath.kills))
    if losses := [element_story(e) for e in aftermath.elements if e.sequel is not Sequel.KEPT]:
        yield Line(Happening.LOSS, " ".join(losses), len(losses))
    yield from _leader_lines(aftermath, *leaders)
    if aftermath.promoted:
        yield Line(Happening.PROMOTION, f"Promoted to {aftermath.after.quality}.")
    for honour in aftermath.honours:
        yield Line(Happening.HONOUR, honour)


def _leader_lines(aftermath: UnitAftermath, old: str, new: str) -> Iterator[Line]:
    grade = f"leadership {aftermath.after.leadership}"
    if aftermath.leader_lost:
        successor = f" {new} took over, with {grade}." if new else ""
        yield Line(Happening.LEADER, f"{old or 'Its leader'} fell.{successor}")
    elif aftermath.leader_improved:
        wins = aftermath.after.leader_wins
        yield Line(Happening.LEADER, f"After {wins} wins, {new} rose to {grade}.")
