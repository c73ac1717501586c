"""Area defence systems against missiles."""

from msgspec import structs

from rules.dirtside import hit
from rules.dirtside.equipment import Grade
from rules.dirtside.events.fire import InterceptionRolled
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.orders import Intercept
from rules.dirtside.pieces import Element
from rules.dirtside.procedures import Attack, Firing, Intercepting
from rules.dirtside.state import State
from rules.dirtside.weapons import ADS_RADIUS
from rules.engine.decisions import Refused
from rules.engine.dice import Die
from rules.engine.troops import Confidence


def is_manned(state: State, element: Element) -> bool:
    """Fit to fire in the enemy's activation."""
    unit = state.units[element.unit]
    return not (element.systems_down or element.wading or unit.panicked or unit.evading)


def is_active(state: State, ads: Element) -> bool:
    """A Routed crew keeps no watch for others."""
    return (
        ads.sensors
        and is_manned(state, ads)
        and state.units[ads.unit].confidence is not Confidence.ROUTED
    )


def interceptions(
    scene: Scene, firing_unit: str, missiles: dict[int, Attack]
) -> list[Intercepting]:
    """A decision for each active ADS that covers any of the missiles' targets."""
    state = scene.state
    found = []
    for ads in scene.enemies(state.units[firing_unit].side) if missiles else ():
        if is_active(state, ads):
            covered = {
                index: attack
                for index, attack in missiles.items()
                if _covers(scene, ads, state.elements[attack.target])
            }
            found += [Intercepting(ads.side, ads.key, covered)] if covered else []
    return found


def _covers(scene: Scene, ads: Element, target: Element) -> bool:
    table = scene.table
    return ads.key == target.key or (
        table.within(ads, target, ADS_RADIUS) and table.sees(ads, target)
    )


def drop_those_stopped(play: Play, pending: Intercepting) -> bool:
    """A second ADS faces only the missiles that got past the first."""
    stopped = play.latest(Firing).volley.intercepted
    flying = {index: attack for index, attack in pending.missiles.items() if index not in stopped}
    if not flying:
        play.pop()
    elif len(flying) < len(pending.missiles):
        play.revise(Intercepting, missiles=flying)
    return not flying


def ads_grade(ads: Element) -> Grade:
    return ads.vehicle.ads if ads.vehicle else Grade.NONE


def check_intercept(scene: Scene, pending: Intercepting, order: Intercept) -> Die:
    ads = scene.state.elements[pending.ads]
    if (
        len(set(order.missiles)) < len(order.missiles)
        or set(order.missiles) - pending.missiles.keys()
    ):
        message = (
            f'{ads.name} covers only friends in sight within 12". Pick from the missiles listed.'
        )
        raise Refused("not_covered", "DS-7.9", message)
    die = hit.interception_die(ads_grade(ads), max(len(order.missiles), 1))
    if die is None:
        message = f"So many missiles would drop the die of {ads.name} below a D4. Engage fewer."
        raise Refused("below_d4", "DS-7.9", message)
    return die


def intercept(play: Play, pending: Intercepting, order: Intercept) -> None:
    die = check_intercept(play, pending, order)
    ads = play.state.elements[pending.ads]
    grade, extra = ads_grade(ads), len(order.missiles) - 1
    reasons = (
        f"{grade.capitalize()} ADS: {grade.die.name}",
        *[f"Engaging {extra + 1} missiles: {hit.step_words(-extra)}"] * (extra > 0),
    )
    stopped = []
    for index in order.missiles:
        missile = pending.missiles[index]
        roll = play.dice.roll(die, ads.key, "interception")
        opposing = play.dice.roll(missile.die or Die.D4, missile.firer, "missile against ADS")
        downed = hit.beats(roll.score, [opposing.score])
        play.emit(
            InterceptionRolled(
                ads.unit,
                ads.key,
                missile.firer,
                missile.target,
                roll,
                opposing,
                downed,
                (*reasons, missile.reasons[0]),
            )
        )
        stopped += [index] * downed
    play.pop()
    volley = play.latest(Firing).volley
    play.revise(Firing, volley=structs.replace(volley, intercepted=(*volley.intercepted, *stopped)))
