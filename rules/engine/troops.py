"""The qualities that a unit carries from battle to battle, whatever the ruleset."""

from enum import StrEnum

from rules.engine.dice import Die


class Quality(StrEnum):
    GREEN = "green"
    REGULAR = "regular"
    VETERAN = "veteran"

    @property
    def die(self) -> Die:
        return {"green": Die.D6, "regular": Die.D8, "veteran": Die.D10}[self.value]

    @property
    def rank(self) -> int:
        return _QUALITIES.index(self)

    def shifted(self, levels: int) -> "Quality":
        return _QUALITIES[min(max(self.rank + levels, 0), len(_QUALITIES) - 1)]


class Confidence(StrEnum):
    ROUTED = "routed"
    BROKEN = "broken"
    SHAKEN = "shaken"
    STEADY = "steady"
    CONFIDENT = "confident"

    @property
    def rank(self) -> int:
        return _CONFIDENCES.index(self)

    def shifted(self, levels: int) -> "Confidence":
        """Positive levels are toward Confident."""
        return _CONFIDENCES[min(max(self.rank + levels, 0), len(_CONFIDENCES) - 1)]


_QUALITIES = tuple(Quality)
_CONFIDENCES = tuple(Confidence)

BEST_LEADERSHIP = 1
WORST_LEADERSHIP = 3
