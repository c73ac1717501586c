"""What an element of the period carries only so many of, for its printed roster."""

from rules.engine.workshop import Tally
from rules.ww2.spec import Aircraft, Blueprint, Squad


def tallies(blueprint: Blueprint | None, rockets: int = 0, bombs: int = 0) -> tuple[Tally, ...]:
    """With so many fired and dropped."""
    if isinstance(blueprint, Squad) and blueprint.panzerfausts:
        return (Tally("Panzerfausts", blueprint.panzerfausts, rockets),)
    if isinstance(blueprint, Aircraft) and blueprint.bombs:
        return (Tally("Bombs", len(blueprint.bombs), bombs),)
    return ()
