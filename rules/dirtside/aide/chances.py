"""The exact odds of a declared shot, from the dice and the draw that would resolve it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import prod

from rules.dirtside import nerve, weapons
from rules.dirtside.arms import armoury
from rules.dirtside.equipment import Munition
from rules.dirtside.game.blows import blow_of
from rules.dirtside.game.bombardment import burst_of
from rules.dirtside.game.damage import standing_modules
from rules.dirtside.game.play import Scene
from rules.dirtside.game.shells import blows_from_above
from rules.dirtside.odds import CERTAIN, NEVER, draw_odds, hit_counts
from rules.dirtside.pieces import Element
from rules.dirtside.procedures import Attack
from rules.engine.aide import Chance
from rules.engine.dice import Die
from rules.ww2.shells import blows_on


def chance(label: str, odds: Fraction) -> Chance:
    return Chance(label, odds.numerator, odds.denominator)


def at_least_one(independent: Iterable[Chance]) -> Chance:
    failures = (1 - Fraction(each.numerator, each.denominator) for each in independent)
    return chance("At least one", 1 - prod(failures, start=CERTAIN))


def shot_chances(scene: Scene, firer: Element, attacks: Sequence[Attack]) -> tuple[Chance, ...]:
    """Of one weapon system: every barrel of a mount, or every missile of a salvo."""
    target = scene.state.elements[attacks[0].target]
    outcomes = [_escapes(scene, firer, target, attack) for attack in attacks]
    missed, alive, unhurt = (prod(each, start=CERTAIN) for each in zip(*outcomes, strict=True))
    fate = "Module lost" if standing_modules(target) else "Kill"
    found = [chance(fate, 1 - alive)]
    if alive > unhurt:
        found.append(chance("Damage", alive - unhurt))
    return (*found, chance("Hit", 1 - missed)) if attacks[0].die else tuple(found)


def _escapes(
    scene: Scene, firer: Element, target: Element, attack: Attack
) -> tuple[Fraction, Fraction, Fraction]:
    """The chances that the target is not hit, that it survives, and that it is not even damaged."""
    if firer.carrier:
        return CERTAIN, CERTAIN, CERTAIN  # passengers' fire only keeps heads down
    arms = armoury(firer.design)[attack.weapon]
    by_chance = standing_modules(target) if attack.module is None else []
    modules: Sequence[int | None] = by_chance or [attack.module]
    pot = tuple(scene.state.house_rules.mix.items())
    draws = [draw_odds(blow_of(scene, firer, arms, attack, module).draw, pot) for module in modules]
    kill, damage, failure = (
        sum((getattr(each, name) for each in draws), NEVER) / len(draws)
        for name in ("knocked_out", "damaged", "firer_systems_down")
    )
    hits = hit_counts(attack.die, attack.opposing, arms.barrels, attack.bonus)

    def spared(harm: Fraction) -> Fraction:
        """A failure of the firer's systems ends the draws."""
        total, escape = NEVER, CERTAIN
        for odds in hits:
            total += odds * escape
            escape = failure + (1 - harm - failure) * escape
        return total

    return hits[0], spared(kill), spared(kill + damage)


def shelling_chance(
    scene: Scene, guns: Sequence[Element], munition: Munition, target: Element, tubes: int = 0
) -> Chance:
    """Of a kill, when a burst from each of these guns or bomb loads falls on the target.

    Guns of WWII or Korea give the `tubes` whose chits are totalled on it.
    """
    team, pot = target.team is not None, tuple(scene.state.house_rules.mix.items())
    validity = weapons.shell_validity(munition, team=team, dug_in=target.dug_in)
    bursts = (burst_of(gun, munition, team=team) for gun in guns)
    blows = (b for burst in bursts if validity for b in blows_from_above(target, burst, validity))
    struck = blows_on(target, tubes) if tubes else blows
    return at_least_one(chance("Kill", draw_odds(blow.draw, pot).knocked_out) for blow in struck)


def effectiveness_chances(die: Die, leadership: int) -> tuple[Chance, ...]:
    results = Counter(nerve.effectiveness(score, leadership) for score in range(1, die + 1))
    kinds = zip(("None aim", "Half aim", "All aim"), nerve.Effectiveness, strict=True)
    return tuple(chance(label, Fraction(results[kind], die)) for label, kind in kinds)[::-1]
