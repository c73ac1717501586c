"""One burst of HEF or MAK on an element: from a gun, a bomb load, or a beast's claws."""

from msgspec import Struct

from rules.dirtside import weapons
from rules.dirtside.chits import Validity
from rules.dirtside.equipment import Munition
from rules.dirtside.game.damage import (
    Blow,
    Face,
    anti_personnel_draw,
    armour_draw,
    standing_modules,
    strike,
)
from rules.dirtside.game.toll import Toll
from rules.dirtside.pieces import Element


class Burst(Struct, frozen=True):
    munition: Munition
    count: int
    cause: str
    rule: str
    reasons: tuple[str, ...] = ()


def burst(toll: Toll, firer: Element | None, target_key: str, shell: Burst) -> None:
    """An immune target draws nothing."""
    target = toll.play.state.elements[target_key]
    validity = weapons.shell_validity(
        shell.munition, team=target.team is not None, dug_in=target.dug_in
    )
    if validity:
        from_above(toll, firer, target_key, shell, validity)


def from_above(
    toll: Toll, firer: Element | None, target_key: str, shell: Burst, validity: Validity
) -> None:
    state = toll.play.state
    for blow in blows_from_above(state.elements[target_key], shell, validity):
        if state.elements[target_key].present:
            strike(toll, firer, target_key, blow)


def blows_from_above(target: Element, shell: Burst, validity: Validity) -> list[Blow]:
    """A modular vehicle draws for each module."""
    reasons = (*shell.reasons, *["Target dug in"] * target.dug_in)
    if target.vehicle is None:
        draw = anti_personnel_draw(shell.count, validity, target)
        return [Blow(draw, shell.cause, shell.rule, reasons)]
    open_top = target.vehicle.open_top and shell.munition is not Munition.NUKE
    all_round = target.airborne or target.fortification
    face = Face.ANY if all_round else Face.OPEN_TOP if open_top else Face.TOP
    modules: list[int | None] = [*standing_modules(target)] or [None]
    draws = {each: armour_draw(shell.count, validity, target, face, each) for each in modules}
    return [
        Blow(draw, shell.cause, shell.rule, (*reasons, face.struck), module)
        for module, draw in draws.items()
    ]
