"""Victory, orders and movement."""

from typing import Annotated

from msgspec import Meta, Struct

from rules.campaign.settings.fields import MAP, Amount, Count, Positive, Score, Section

WAR = Section("The war")
MOVEMENT = Section("Movement and contact", MAP)
FIELD = Section("Battles on the map", MAP)
FORFEITS = Section("Forfeits")


class TurnRules(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    turn_limit: Annotated[
        Positive, WAR("Turns at most", "The war ends after this turn, and the highest total wins.")
    ] = 12
    victory_points: Annotated[
        Count, WAR("Victory points for a win", "Scored for each battle that a faction wins.")
    ] = 2
    sector_points: Annotated[
        Count,
        WAR("Victory points for a sector", "Scored at each upkeep by whoever controls it.", MAP),
    ] = 1
    objective_points: Annotated[
        Count,
        WAR(
            "Victory points for an objective", "Scored at each upkeep, in place of a sector's.", MAP
        ),
    ] = 3
    home_points: Annotated[
        Count,
        WAR(
            "Victory points for a home sector",
            "Scored at each upkeep, in place of a sector's.",
            MAP,
        ),
    ] = 0
    points_to_win: Annotated[
        Amount,
        WAR(
            "Victory points that end the war",
            "The war ends once a faction has this many. 0 is never.",
            MAP,
        ),
    ] = 0
    objectives_to_win: Annotated[
        Count,
        WAR(
            "Objectives that win the war",
            "A faction or alliance that holds this many wins. 0 is never.",
            MAP,
        ),
    ] = 0
    objective_turns: Annotated[
        Positive,
        WAR("Turns to hold those objectives", "How many upkeeps in a row they must be held.", MAP),
    ] = 1

    most_groups: Annotated[
        Positive,
        MOVEMENT(
            "Combat groups a player", "A group cannot be split once its player has this many."
        ),
    ] = 4
    fast_moves: Annotated[
        bool,
        MOVEMENT(
            "Moves of two routes", "By road through a friendly sector, or all GEV, grav and VTOL."
        ),
    ] = True
    small_group: Annotated[
        Amount,
        MOVEMENT(
            "A small group is under, in points",
            "It cannot take a sector, cut supply or block a retreat.",
        ),
    ] = 300
    withdraw_threat: Annotated[
        Count,
        MOVEMENT(
            "Threat level of a withdrawal",
            "The commander's quality die must beat leadership plus this.",
        ),
    ] = 0
    overrun_odds: Annotated[
        Count,
        MOVEMENT(
            "Odds that overrun, to 1", "At these odds in points there is no battle. 0 is never."
        ),
    ] = 5
    overrun_loss_percent: Annotated[
        Count,
        MOVEMENT(
            "Elements lost when overrun, %", "The weaker side loses this share, and falls back."
        ),
    ] = 25
    break_out_needs: Annotated[
        Score,
        MOVEMENT(
            "An element breaks out on", "Rolled for each element of a group with no way to retreat."
        ),
    ] = 3
    fog_of_war: Annotated[
        bool,
        MOVEMENT("Fog of war", "Without it, every member sees every group. Orders stay secret."),
    ] = True

    battle_turns: Annotated[
        Positive,
        FIELD("Game turns in a battle", "A battle that is still undecided ends after this many."),
    ] = 8
    battle_objectives: Annotated[
        int,
        Meta(ge=1, le=5),
        FIELD("Objective markers in a battle", "The battle is fought for these."),
    ] = 5
    fortified_works: Annotated[
        Count,
        FIELD(
            "Strongpoints in a fortified sector", "They stand on the defender's side of the table."
        ),
    ] = 3
    most_works: Annotated[
        Count,
        FIELD(
            "Works that engineers can prepare",
            "Minefields and strongpoints together, for one group on Hold.",
        ),
    ] = 6

    early_concession: Annotated[
        Count,
        FORFEITS(
            "A concession is a forfeit before turn",
            "Conceding before this game turn costs what a forfeit does.",
        ),
    ] = 3
    forfeit_needs: Annotated[
        Score,
        FORFEITS(
            "An element survives a forfeit on", "Rolled for each element of the side that forfeits."
        ),
    ] = 2
    forfeit_levels: Annotated[
        Count,
        FORFEITS("Confidence levels lost by a forfeit", "For each unit of the side that forfeits."),
    ] = 1
