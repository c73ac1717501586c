"""How the scores of confidence, reaction and fire-effectiveness rolls are read."""

from enum import StrEnum

from rules.engine.troops import BEST_LEADERSHIP, WORST_LEADERSHIP


class Effectiveness(StrEnum):
    INEFFECTIVE = "ineffective"
    PARTIAL = "partly effective"
    FULL = "fully effective"


def levels_lost(score: int, leadership: int, threat: int) -> int:
    """A reaction test is passed when this is 0."""
    to_beat = leadership + threat
    if score > to_beat:
        return 0
    return 2 if 2 * score <= to_beat else 1


def effectiveness(score: int, leadership: int) -> Effectiveness:
    if score < leadership:
        return Effectiveness.INEFFECTIVE
    return Effectiveness.PARTIAL if score < 2 * leadership else Effectiveness.FULL


def successor_leadership(score: int, leadership: int) -> int:
    change = {4: 0, 5: 0, 6: -1}.get(score, 1)
    return min(max(leadership + change, BEST_LEADERSHIP), WORST_LEADERSHIP)
