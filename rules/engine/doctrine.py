"""A player's instructions for battles that the computer fights in their absence.

A doctrine is a secret of its side. It is handed to that side's commander, and is no part of the
set-up, the state or the log.
"""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from rules.engine.setup import Document

TO_THE_LAST = 100


class Boldness(StrEnum):
    CAUTIOUS = "cautious"
    BALANCED = "balanced"
    BOLD = "bold"


class Spending(StrEnum):
    NONE = "none"
    SPARING = "sparing"
    NORMAL = "normal"
    FREE = "free"


class Doctrine(Document, frozen=True, kw_only=True):
    boldness: Boldness = Boldness.BALANCED
    break_off_at: Annotated[int, Meta(ge=1, le=TO_THE_LAST)] = 40  # percent of its points lost
    ammunition: Spending = Spending.NORMAL
    spared: tuple[str, ...] = ()  # keys of units; those that are not in the battle are ignored


USUAL_DOCTRINE = Doctrine()


class Setting(Struct, frozen=True):
    """One field of a doctrine, described for a form. Each choice is a value and its label."""

    label: str
    help: str
    choices: tuple[tuple[str | int, str], ...] = ()


SETTINGS = {
    "boldness": Setting(
        "Boldness",
        "How much fire your units will face to gain ground, and at what odds they assault.",
        (
            (Boldness.CAUTIOUS, "Cautious: keep to cover, and give up time to save lives"),
            (Boldness.BALANCED, "Balanced: take the risks that pay"),
            (Boldness.BOLD, "Bold: press on to the objectives under fire"),
        ),
    ),
    "break_off_at": Setting(
        "Break off",
        "Once it has lost this share of its points and is getting the worse of the fight, the "
        "force gives up the field. That loses the battle, and saves the survivors.",
        (
            *((percent, f"After losing {percent}%") for percent in (20, 30, 40, 50, 75)),
            (TO_THE_LAST, "Never: fight to the last"),
        ),
    ),
    "ammunition": Setting(
        "Ammunition",
        "How good a target must be to earn shells and bombs. Direct fire is never held back.",
        (
            (Spending.NONE, "None: keep every shell and bomb"),
            (Spending.SPARING, "Sparing: only the best targets"),
            (Spending.NORMAL, "Normal: good targets, and whatever is left on the last turn"),
            (Spending.FREE, "Free: any target that can be hurt"),
        ),
    ),
    "spared": Setting(
        "Units to spare",
        "They follow behind the line, shun fire, make no assault, and leave the table once they "
        "have lost a third of their points.",
    ),
}
