"""What two people with the book must be told, since its text is only a draft about vehicles."""

from rules.base_seven.numbers import CLOSE_COMBAT, SANDBAGS
from rules.base_seven.state import State
from rules.engine.workshop import Stat

_RULES = {
    "Measuring": "Measure in centimetres, from base to base. The map is in inches, of 2.54 cm.",
    "Deployment": "Deploy unseen, within 20 cm of your edge unless your orders give a depth.",
    "Defending": "A defender deploys first, in its own half unless its orders give a depth. "
    f"If it has had time to dig in, each element has cover {SANDBAGS} until it moves.",
    "Reserves": "They come on before orders are placed, within 10 cm of their edge.",
    "Terrain": "Cover is 1 in scrub or crops, 2 in light woods, and 4 in dense woods, a town or a "
    "building (5 if its armour is 6 or more). Crops, rough, swamp, dense woods, towns and "
    "buildings cost double to cross. A river costs 3 cm, or 1 at a ford. Mountains and open water "
    "are impassable.",
    "Hits": "For each unsaved hit, cross the element’s next box from the left. Once damaged, it "
    "uses the values after the slash.",
    "Quality": "Green adds 1 to the numbers for hits and morale, and cannot split its fire. "
    "Veteran takes 1 off both.",
    "Morale": "Check after each attack that raises a formation’s damaged and lost elements beyond "
    "its check point; Shaken or worse adds 1. Failure suppresses it, and turns its unrevealed "
    "Advance or Assault into Fall-Back. It rallies by passing a check on Reform, in coherency. "
    "A formation that is Broken or Routed starts suppressed.",
    "Infantry": "Coherency is 2 cm and sight 100 cm. Both kinds of fire harm a squad. It may start "
    "in any vehicle of its formation that has room. Passengers neither fire nor are fired on, and "
    "each gets out of a wreck with one unsaved hit.",
    "Assault": "Only infantry assault: they move, and do not fire. Squads within 2 cm of an enemy "
    f"roll Firefight at {CLOSE_COMBAT}+, both sides at once, ignoring cover. It harms vehicles, "
    "which cannot reply. The side with more unsaved hits retires 5 cm, suppressed. On a tie the "
    "attacker just retires.",
    "Support": "An unsuppressed formation gives up its fire to call on a formation that it sees. "
    "On Engage it may call only if it has no shot. Roll at the turn’s end, and cross one HE "
    "marker. Each battery or flight fires once a turn.",
    "Shortages": "Out of ammunition, fire is reduced and 1 harder. Out of fuel, vehicles move half "
    "as far.",
    "Victory": "An objective goes to the only side within 5 cm, and stays with it. The greater "
    "value of objectives wins, and failing that the most points destroyed.",
    "Afterwards": "Mark a formation Broken if it ends suppressed, and Routed if it left the table "
    "so. Cross “Used ammunition” if it fired. Capacity returns, and is not reported.",
}


def play_sheet(state: State) -> list[Stat]:
    """Only the scenario decides what is left out, so that it tells nothing of the enemy's force."""
    defended = any(side.role.defends for side in state.sides.values())
    return [Stat(*rule) for rule in _RULES.items() if defended or rule[0] != "Defending"]
