"""Experience, leaders, confidence and replacements."""

from typing import Annotated, Any

from rules.campaign.settings.fields import (
    MAP,
    Count,
    Positive,
    Score,
    Section,
)
from rules.campaign.settings.lines import LineRules

TROOPS = Section("Experience and leaders")
NERVE = Section("Confidence and replacements")


class TroopRules(LineRules, frozen=True, kw_only=True, forbid_unknown_fields=True):
    experience: Annotated[
        bool, TROOPS("Units and leaders gain experience", "Otherwise nobody is ever promoted.")
    ] = True
    for_fighting: Annotated[
        Count, TROOPS("Experience for fighting", "Gained by each unit that took part.")
    ] = 1
    for_winning: Annotated[
        Count,
        TROOPS("Experience for a win", "Gained by each unit that fought on the winning side."),
    ] = 1
    for_a_deed: Annotated[
        Count, TROOPS("Experience for an objective or kills", "Gained once a battle, for either.")
    ] = 1
    for_routing: Annotated[
        Count, TROOPS("Experience lost by routing", "It never goes below 0.")
    ] = 1
    deed_percent: Annotated[
        Positive,
        TROOPS(
            "Kills that count, % of own points",
            "What a unit must destroy to gain experience by it.",
        ),
    ] = 50
    honour_percent: Annotated[
        Positive,
        TROOPS(
            "Kills for an honour, % of own points",
            "What it must destroy for a mention in dispatches.",
        ),
    ] = 200
    green_threshold: Annotated[
        Positive,
        TROOPS("A green unit rolls from", "With this much experience it rolls after each battle."),
    ] = 3
    regular_threshold: Annotated[
        Positive,
        TROOPS(
            "A regular unit rolls from", "With this much experience it rolls after each battle."
        ),
    ] = 8
    promotion_needs: Annotated[
        Score, TROOPS("A unit is promoted on", "It adds 1 for each point of experience to spare.")
    ] = 4
    leader_wins: Annotated[
        Positive, TROOPS("Wins for a leader to roll", "A leader rolls again after as many more.")
    ] = 3
    leader_needs: Annotated[
        Score, TROOPS("A leader improves on", "Leadership gets one grade better.")
    ] = 5

    carried_confidence: Annotated[
        bool, NERVE("Confidence carries over", "Otherwise every unit starts each battle Confident.")
    ] = True
    recovery_levels: Annotated[
        Count, NERVE("Levels recovered in a turn", "By each unit that is in supply.")
    ] = 1
    refit_levels: Annotated[
        Count, NERVE("Levels recovered on Refit", "Instead, by each unit that is in supply.", MAP)
    ] = 2
    dilution_percent: Annotated[
        Positive,
        NERVE(
            "Replacements that cost quality, %",
            "With this share of newcomers, a unit drops a level.",
        ),
    ] = 50
    dilution_test_percent: Annotated[
        Positive,
        NERVE(
            "Replacements that risk it, %",
            "With this share, it drops unless it passes a reaction test.",
        ),
    ] = 25
    dilution_threat: Annotated[
        Count, NERVE("Threat level of that test", "The quality die must beat leadership plus this.")
    ] = 1
    most_vehicles: Annotated[
        Positive,
        NERVE(
            "Vehicles in a unit at most", "No capture, transfer or purchase takes a unit past this."
        ),
    ] = 8
    most_teams: Annotated[
        Positive,
        NERVE("Teams in a unit at most", "No transfer or purchase takes a unit past this."),
    ] = 12


LIGHT: dict[str, Any] = {"carried_confidence": False}
