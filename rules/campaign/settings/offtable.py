"""Reconnaissance, fire between battles, reinforcements, weather and random events."""

from typing import Annotated, Any

from rules.campaign.settings.fields import MAP, Count, Positive, Score, Section
from rules.campaign.settings.troops import TroopRules

RECON = Section("Reconnaissance", MAP)
GUNS = Section("Support and bombardment", MAP)
RELIEF = Section("Reinforcements", MAP)
CHANCE = Section("Weather and events", MAP)


class OffTableRules(TroopRules, frozen=True, kw_only=True, forbid_unknown_fields=True):
    recon: Annotated[
        bool, RECON("Recon orders", "A group may scout a sector with its best unit's quality die.")
    ] = True
    recon_size_needs: Annotated[
        Positive, RECON("Scouts learn a group's size on", "Its points, and how many elements.")
    ] = 4
    recon_types_needs: Annotated[
        Positive, RECON("They learn its unit types on", "How many units it has of each arm.")
    ] = 6
    recon_roster_needs: Annotated[
        Positive, RECON("They learn its full roster on", "Every unit, with its designs.")
    ] = 8

    support: Annotated[
        bool, GUNS("Support orders", "A group may lend its guns and aircraft to a nearby battle.")
    ] = True
    bombardment: Annotated[
        bool, GUNS("Bombardment", "With no battle to help, its guns may shell a sighted enemy.")
    ] = True
    sighting_turns: Annotated[
        Count, GUNS("Turns that a sighting stays good", "After the one in which it was made.")
    ] = 1
    bombardment_missions: Annotated[
        Count, GUNS("Missions a battery fires", "At most. Each spends a marker.")
    ] = 2
    scooting_missions: Annotated[
        Count, GUNS("Missions if it shoots and scoots", "Such a battery cannot be located.")
    ] = 1
    elements_shelled: Annotated[
        Positive, GUNS("Elements under a mission", "Drawn at random from one unit.")
    ] = 2
    counter_battery: Annotated[
        bool,
        GUNS("Counter-battery fire", "A battery with radar may locate and strike one that fired."),
    ] = True

    march_to_guns: Annotated[
        bool, RELIEF("Marching to the guns", "A group on Hold may join a battle next to it.")
    ] = True
    march_from_turn: Annotated[
        Positive, RELIEF("It may arrive from battle turn", "It is rolled for in each turn after.")
    ] = 2
    march_needs: Annotated[
        Positive, RELIEF("It arrives on", "A D6, plus the battle turns that have elapsed.")
    ] = 8
    scheduled_reinforcements: Annotated[
        bool, RELIEF("Reinforcements from home", "The umpire schedules them for each faction.")
    ] = True
    reinforcement_needs: Annotated[
        Score, RELIEF("They land on", "A D6, rolled as each turn opens once they are due.")
    ] = 5
    reinforcement_easing: Annotated[
        Count, RELIEF("Added for each turn's wait", "So that they come in the end.")
    ] = 1

    weather: Annotated[
        bool,
        CHANCE("Weather", "A D6 for each region as a turn opens. Its battles are fought in it."),
    ] = True
    rain_from: Annotated[
        Score, CHANCE("It rains on", "Or more, short of fog. Below this it is clear. 7 is never.")
    ] = 5
    fog_from: Annotated[Score, CHANCE("There is fog on", "Or more. 7 is never.")] = 6
    random_events: Annotated[
        bool, CHANCE("Random events", "One faction rolls on the umpire's table as a turn opens.")
    ] = True


LIGHT: dict[str, Any] = {
    "recon": False,
    "support": False,
    "bombardment": False,
    "counter_battery": False,
    "march_to_guns": False,
    "scheduled_reinforcements": False,
    "weather": False,
    "random_events": False,
}
