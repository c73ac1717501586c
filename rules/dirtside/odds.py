"""Exact odds, found by putting every possible roll and draw through the rules of a battle."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import cache, lru_cache
from itertools import compress, product
from math import comb, prod

from msgspec import Struct, structs

from rules.dirtside import weapons
from rules.dirtside.chits import ALL, STANDARD_POT, Against, Draw, harm_of
from rules.dirtside.design.spec import Gun
from rules.dirtside.equipment import Artillery, Coating, Grade, Missile, Munition
from rules.dirtside.hands import Pot, pot_of
from rules.dirtside.hit import Cover, beats, gun_aim, gun_defence, missile_defence
from rules.dirtside.nerve import levels_lost
from rules.engine.decisions import Refused
from rules.engine.dice import Die
from rules.engine.troops import Quality

NEVER = Fraction(0)
CERTAIN = Fraction(1)


class Odds(Struct, frozen=True, cache_hash=True):
    """Of a whole attack. Damage of any kind counts only targets that are not knocked out."""

    hit: Fraction = CERTAIN
    knocked_out: Fraction = NEVER
    damaged: Fraction = NEVER
    immobilised: Fraction = NEVER
    systems_down: Fraction = NEVER
    firer_systems_down: Fraction = NEVER


class ConfidenceOdds(Struct, frozen=True):
    holds: Fraction
    drops_one: Fraction
    drops_two: Fraction


def shot_odds(
    gun: Gun,
    fire_control: Grade,
    inches: float,
    signature: int,
    armour: int,
    coating: Coating = Coating.NONE,
    *,
    covers: Iterable[Cover] = (),
    moving: bool = False,
    damaged: bool = False,
) -> Odds:
    """One barrel's shot at a vehicle. Raises Refused for a shot that the rules forbid."""
    limits = weapons.range_limits(gun)
    if not limits:
        sizes = ", ".join(map(str, weapons.RANGE_LIMITS[gun.type]))
        message = f"There is no {gun.name}. The {gun.type} is made in classes {sizes}."
        raise Refused("no_such_gun", "DS-3.2", message)
    band = weapons.band_at(gun, inches)
    if band is None:
        message = f'The {gun.name} reaches {limits[-1]}", and the target is at {inches:g}".'
        raise Refused("out_of_range", "DS-7.2", message)
    aim = gun_aim(fire_control, band, signature, moving=moving, damaged=damaged)
    validity = weapons.gun_validity(gun, aim.band, coating)
    draw = Draw(gun.size, validity, Against.ARMOUR, armour, by_vehicle=True)
    return attack_odds(aim.die, gun_defence(signature, covers).dice, draw)


def missile_odds(
    missile: Missile,
    guidance: Grade,
    ecm: Grade,
    pds: Grade,
    armour: int,
    coating: Coating = Coating.NONE,
) -> Odds:
    """One missile from a vehicle, with no area defence in its way."""
    if guidance is Grade.NONE:
        raise Refused("no_guidance", "DS-7.8", "Guidance is basic, enhanced or superior.")
    validity = weapons.warhead_validity(coating)
    draw = Draw(weapons.MISSILE_CHITS[missile], validity, Against.ARMOUR, armour, by_vehicle=True)
    return attack_odds(guidance.die, missile_defence(ecm, pds).dice, draw)


def artillery_odds(
    artillery: Artillery,
    guns: int,
    munition: Munition,
    armour: int,
    *,
    converged: bool,
    dug_in: bool = False,
) -> Odds:
    """One vehicle in the beaten zone."""
    if munition not in (Munition.HEF, Munition.MAK):
        raise Refused("no_draw", "DS-9.9", "Only HEF and MAK draw chits against armour.")
    validity = weapons.shell_validity(munition, team=False, dug_in=dug_in)
    if validity is None:
        return Odds()
    chits = weapons.shell_chits(artillery, team=False)
    one = draw_odds(Draw(chits, validity, Against.ARMOUR, armour))
    return repeated(one, guns if converged else 1)


def repeated(one: Odds, draws: int) -> Odds:
    """So many like draws that need no roll to hit."""
    survives = (1 - one.knocked_out) ** draws

    def at_least_once(chance: Fraction) -> Fraction:
        return survives - (1 - one.knocked_out - chance) ** draws

    lesser = (one.damaged, one.immobilised, one.systems_down)
    return Odds(CERTAIN, 1 - survives, *map(at_least_once, lesser))


def confidence_odds(quality: Quality, leadership: int, threat: int) -> ConfidenceOdds:
    die = quality.die
    lost = Counter(levels_lost(score, leadership, threat) for score in range(1, die + 1))
    return ConfidenceOdds(*(Fraction(lost[levels], die) for levels in range(3)))


@cache
def attack_odds(die: Die | None, opposing: tuple[Die, ...], draw: Draw) -> Odds:
    """An opposed roll and then a draw. With no die, the attack needs no roll to hit."""
    hit = CERTAIN if die is None else hit_chance(die, opposing)
    drawn = draw_odds(draw)
    return Odds(*(hit * getattr(drawn, name) for name in Odds.__struct_fields__))


@cache
def hit_chance(die: Die, opposing: tuple[Die, ...]) -> Fraction:
    if not opposing:
        return Fraction(sum(beats(score, ()) for score in range(1, die + 1)), die)
    beaten = (prod(min(score, sides) for sides in opposing) for score in range(die))
    return Fraction(sum(beaten), die * prod(opposing))


@cache
def hit_counts(
    die: Die | None, opposing: tuple[Die, ...], barrels: int, bonus: int = 0
) -> tuple[Fraction, ...]:
    """The chance of no hit, of one, and so on. Every barrel rolls against the same defence."""
    if die is None:
        return (NEVER,) * barrels + (CERTAIN,)
    each_barrel = [
        Fraction(sum(beats(score + bonus, rest) for score in range(1, die + 1)), die)
        for rest in product(*(range(1, sides + 1) for sides in opposing))
    ]
    return tuple(
        sum((comb(barrels, n) * hit**n * (1 - hit) ** (barrels - n) for hit in each_barrel), NEVER)
        / len(each_barrel)
        for n in range(barrels + 1)
    )


@lru_cache(maxsize=4096)
def draw_odds(draw: Draw, pot: tuple[tuple[str, int], ...] = tuple(STANDARD_POT.items())) -> Odds:
    """`pot` lists how many there are of each chit."""
    chits = pot_of(pot)
    # Once the chits are totalled, all that matters is the margin, and whether anything resists.
    mark, outcomes = min(draw.resistance, 1), [0] * 5
    read_as = structs.replace(draw, count=0, validity=ALL, resistance=mark)
    for margin, specials, ways in chits.kinds_of_hand(draw):
        total = None if margin is None else mark + margin
        for outcome, more in _outcomes(chits, read_as, total, specials):
            outcomes[outcome] += ways * more
    hands = comb(chits.size, draw.count)
    return Odds(CERTAIN, *(Fraction(ways, hands) if ways else NEVER for ways in outcomes))


_harm_of = lru_cache(maxsize=1 << 13)(harm_of)


@lru_cache(maxsize=1 << 13)
def _outcomes(pot: Pot, draw: Draw, total: float | None, specials: int) -> list[tuple[int, int]]:
    """The ways for so many special chits to go with a total, for each of the `Odds` after a hit."""
    outcomes = [0] * 5
    for found, ways in pot.specials(specials):
        harm = _harm_of(draw, total, found)
        befall = harm.killed, harm.damaged, harm.immobilised, harm.systems_down, harm.firer_down
        for outcome in compress(range(5), befall):
            outcomes[outcome] += ways
    return [(outcome, ways) for outcome, ways in enumerate(outcomes) if ways]
