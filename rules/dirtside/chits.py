"""The pot of damage chits, and what a draw from it does."""

from collections.abc import Container, Mapping, Sequence
from enum import StrEnum
from itertools import chain

from msgspec import Struct

from rules.dirtside.equipment import Troops
from rules.engine.picture import ShownChit


class Colour(StrEnum):
    RED = "red"
    YELLOW = "yellow"
    GREEN = "green"


# A chit is its name: a colour and a value, such as "red 3", or one of these.
BOOM = "boom"
MOBILITY = "mobility"
TARGET_DOWN = "systems down (target)"
FIRER_DOWN = "systems down (firer)"
SPECIAL_FACES = {BOOM: "BOOM", MOBILITY: "M", TARGET_DOWN: "T", FIRER_DOWN: "F"}

NUMERIC = {f"{colour} {value}": (colour, value) for colour in Colour for value in range(4)}

STANDARD_POT: Mapping[str, int] = {
    **{f"red {value}": count for value, count in enumerate((5, 20, 15, 10))},
    **{f"yellow {value}": count for value, count in enumerate((3, 10, 7, 5))},
    **{f"green {value}": count for value, count in enumerate((3, 10, 7, 5))},
    BOOM: 5,
    MOBILITY: 7,
    TARGET_DOWN: 5,
    FIRER_DOWN: 2,
}

KILL_NUMBER = {Troops.MILITIA: 3, Troops.LINE: 4, Troops.POWERED: 5}
SOFTSKIN_KILL_NUMBER = 5


def filled_pot(mix: Mapping[str, int]) -> tuple[str, ...]:
    return tuple(chain.from_iterable([(chit,) * mix.get(chit, 0) for chit in STANDARD_POT]))


class Validity(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """Which colours count in a draw, and at what multiple of their face value."""

    colours: tuple[Colour, ...]
    factor: float = 1

    def value(self, chit: str) -> float:
        colour, value = NUMERIC.get(chit, (None, 0))
        return value * self.factor if colour in self.colours else 0

    def __str__(self) -> str:
        colours = "all colours" if self.colours == tuple(Colour) else " and ".join(self.colours)
        return colours + {2: ", doubled", 0.5: ", halved"}.get(self.factor, "")


ALL = Validity(tuple(Colour))
RED_YELLOW = Validity((Colour.RED, Colour.YELLOW))
RED = Validity((Colour.RED,))
YELLOW = Validity((Colour.YELLOW,))
GREEN = Validity((Colour.GREEN,))


class Harm(Struct, frozen=True, omit_defaults=True):
    total: float = 0
    killed: bool = False
    catastrophic: bool = False
    damaged: bool = False
    immobilised: bool = False
    systems_down: bool = False
    firer_down: bool = False


class Against(StrEnum):
    """How a draw is read."""

    ARMOUR = "armour"
    TEAM = "team"
    SOFTSKIN = "softskin"  # small arms on an unarmoured vehicle
    RUNNING_GEAR = "running gear"  # fire that can only immobilise an unarmoured vehicle
    BLAST = "blast"  # armour under the HE of WWII, to which a total of 0 is nothing
    MINED = "mined"  # a vehicle, which a mine immobilises instead of damaging
    STRUCTURE = "structure"
    AIRFRAME = "airframe"  # air defence, for which special chits are blanks


class Draw(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """A draw that is about to be made."""

    count: int
    validity: Validity
    against: Against
    resistance: int  # the armour of the face hit, or the total that kills
    by_vehicle: bool = False  # direct fire from a vehicle, whose own systems can fail


def harm_done(draw: Draw, chits: Sequence[str]) -> Harm:
    values = [draw.validity.value(chit) for chit in chits if chit in NUMERIC]
    return harm_of(draw, sum(values) if values else None, chits)


def harm_of(draw: Draw, numbers: float | None, specials: Container[str]) -> Harm:
    """`numbers` is the total of the numbered chits, if any were drawn."""
    total = numbers or 0
    if draw.against is Against.TEAM:
        return Harm(total, killed=total >= draw.resistance)
    if draw.against is Against.AIRFRAME:
        specials = ()
    boom = BOOM in specials
    if draw.against is Against.STRUCTURE:
        return Harm(total, killed=boom or total > draw.resistance, catastrophic=boom)
    if draw.by_vehicle and FIRER_DOWN in specials:
        return Harm(firer_down=True)
    if draw.against is Against.RUNNING_GEAR and not boom:
        stopped = total >= draw.resistance or MOBILITY in specials
        return Harm(total, immobilised=stopped, systems_down=TARGET_DOWN in specials)
    # Special chits alone total 0, but do not thereby equal an armour of 0.
    equalled = numbers == draw.resistance and (total > 0 or draw.against is not Against.BLAST)
    if boom or total > draw.resistance or (equalled and draw.against is Against.SOFTSKIN):
        return Harm(total, killed=True, catastrophic=boom)
    mined = draw.against is Against.MINED
    return Harm(
        total,
        damaged=equalled and not mined,
        immobilised=MOBILITY in specials or (equalled and mined),
        systems_down=TARGET_DOWN in specials,
    )


def shown_chits(draw: Draw, chits: Sequence[str], harm: Harm) -> tuple[ShownChit, ...]:
    def shown(chit: str) -> ShownChit:
        if chit in NUMERIC:
            colour, value = NUMERIC[chit]
            counted = colour in draw.validity.colours and not harm.firer_down
            return ShownChit(str(value), colour, counted)
        acts = harm.firer_down == (chit == FIRER_DOWN)
        if draw.against in (Against.TEAM, Against.STRUCTURE, Against.AIRFRAME):
            acts = draw.against is Against.STRUCTURE and chit == BOOM
        return ShownChit(SPECIAL_FACES[chit], "black", acts)

    return tuple(shown(chit) for chit in chits)
