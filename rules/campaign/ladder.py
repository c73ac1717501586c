"""Linked battles: each result picks the next, and pays for it."""

from enum import StrEnum

from msgspec import Struct

from rules.campaign.settings import Settings


class Outcome(StrEnum):
    WIN = "win"
    DRAW = "draw"
    LOSS = "loss"


def outcome_for(side: str, winner: str | None) -> Outcome:
    if winner is None:
        return Outcome.DRAW
    return Outcome.WIN if winner == side else Outcome.LOSS


def income(outcome: Outcome, players: int, settings: Settings) -> int:
    """The computer, or a faction still waiting for its player, is paid as one player."""
    each = settings.income_after_loss if outcome is Outcome.LOSS else settings.income
    return each * max(players, 1)


class RungPlan(Struct, frozen=True):
    """One battle of a ladder. Factions and rungs are counted from 1, and results are the
    attacker's. A result that leads to no rung ends the war."""

    title: str
    scenario: str
    attacker: int
    defender: int
    on_win: int | None = None
    on_draw: int | None = None
    on_loss: int | None = None


class LadderPlan(Struct, frozen=True):
    title: str
    summary: str
    rungs: tuple[RungPlan, ...]


def unreachable(rungs: tuple[RungPlan, ...]) -> list[int]:
    """The rungs that no run of results leads to from the first."""
    reached, frontier = set(), [1]
    while frontier:
        if (number := frontier.pop()) not in reached:
            reached.add(number)
            rung = rungs[number - 1]
            frontier += [n for n in (rung.on_win, rung.on_draw, rung.on_loss) if n]
    return [number for number in range(1, len(rungs) + 1) if number not in reached]


LADDERS = {
    "short-war": LadderPlan(
        "A short war",
        "three battles; the second decides who attacks in the third",
        (
            RungPlan("Across the border", "border-raid", 1, 2, 2, 2, 2),
            RungPlan("The crossroads", "meeting-engagement", 1, 2, 3, 3, 4),
            RungPlan("The last line", "hold-the-line", 1, 2),
            RungPlan("The counterstroke", "counter-attack", 2, 1),
        ),
    ),
    "tug-of-war": LadderPlan(
        "Tug of war",
        "the front moves with each win, until a capital falls or time runs out",
        (
            RungPlan("No man's land", "meeting-engagement", 1, 2, 2, 1, 4),
            RungPlan("The eastern marches", "border-raid", 1, 2, 3, 2, 1),
            RungPlan("The eastern capital", "hold-the-line", 1, 2, None, 2, 2),
            RungPlan("The western marches", "counter-attack", 2, 1, 5, 4, 1),
            RungPlan("The western capital", "hold-the-line", 2, 1, None, 4, 4),
        ),
    ),
    "seesaw": LadderPlan(
        "Seesaw",
        "attack and counter-attack, until time runs out",
        (
            RungPlan("Four Ways", "meeting-engagement", 1, 2, 2, 2, 4),
            RungPlan("The eastern marches", "border-raid", 1, 2, 3, 1, 5),
            RungPlan("The eastern heights", "hold-the-line", 1, 2, 2, 1, 5),
            RungPlan("The western marches", "border-raid", 2, 1, 5, 1, 6),
            RungPlan("The fight for Kestrin", "counter-attack", 2, 1, 4, 1, 6),
            RungPlan("The road back", "counter-attack", 1, 2, 3, 1, 1),
        ),
    ),
    "long-campaign": LadderPlan(
        "A long campaign",
        "seven battles, with two turning points",
        (
            RungPlan("First contact", "meeting-engagement", 1, 2, 2, 2, 2),
            RungPlan("Over the wire", "border-raid", 1, 2, 3, 3, 4),
            RungPlan("The ridge line", "hold-the-line", 1, 2, 5, 5, 5),
            RungPlan("The riposte", "counter-attack", 2, 1, 5, 5, 5),
            RungPlan("The crossroads", "meeting-engagement", 2, 1, 6, 6, 6),
            RungPlan("A raid in return", "border-raid", 2, 1, 7, 7, 7),
            RungPlan("The big push", "counter-attack", 1, 2, 8, 8, 9),
            RungPlan("The gates of the city", "hold-the-line", 1, 2),
            RungPlan("The last stand", "hold-the-line", 2, 1),
        ),
    ),
}
