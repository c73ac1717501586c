"""High explosive: how wide it bursts, and what it draws."""

from collections.abc import Sequence
from functools import lru_cache

from rules.dirtside import weapons
from rules.dirtside.chits import KILL_NUMBER, RED, Against, Draw, Validity
from rules.dirtside.design.spec import Design, Team, Vehicle
from rules.dirtside.equipment import Mobility, Munition
from rules.dirtside.game.damage import Blow, Face, armour_of, standing_modules
from rules.dirtside.pieces import Element
from rules.ww2 import tables
from rules.ww2.spec import Cannon, CannonType

HALVED_RED = Validity(RED.colours, 0.5)
_LVC_BLAST = (1.5, 2, 2.5, 3, 4)  # across
_ROCKET_BLAST, _LONG_ROCKET_BLAST = 2, 4


def pieces_of(guns: Sequence[Element]) -> tuple[Cannon, ...]:
    """Empty unless all are of the period: a mixed battery is laid by its future guns."""
    return _pieces_of(*[gun.design for gun in guns])


@lru_cache(256)
def _pieces_of(*guns: Design) -> tuple[Cannon, ...]:
    pieces = [gun.period.piece for gun in guns if isinstance(gun, Vehicle) and gun.period]
    return tuple(filter(None, pieces)) if len(pieces) == len(guns) else ()


def reach(piece: Cannon) -> int | None:
    """None for a gun that reaches the whole table, and may be off it."""
    return tables.ranges(piece)[-1] if piece.mortar or piece.type is CannonType.UR else None


def blast(piece: Cannon, *, long_range: bool = False) -> float:
    if piece.type is CannonType.UR:
        return _LONG_ROCKET_BLAST if long_range else _ROCKET_BLAST
    return _LVC_BLAST[piece.size - 1]


def templates(pieces: Sequence[Cannon], *, converged: bool) -> int:
    """An open sheaf divides its tubes evenly: by three if it can, else by two, else singly."""
    tubes = sum(each.barrels for each in pieces)
    return 1 if converged else next(count for count in (3, 2, tubes) if tubes % count == 0)


def tubes_on_each(pieces: Sequence[Cannon], *, converged: bool) -> int:
    return sum(each.barrels for each in pieces) // templates(pieces, converged=converged)


def draw_on(target: Design, tubes: int, *, dug_in: bool, module: int | None = None) -> Draw | None:
    """One chit a tube, totalled. None for a vehicle that is dug in, which HE cannot harm."""
    validity = weapons.shell_validity(Munition.HEF, team=isinstance(target, Team), dug_in=dug_in)
    if validity is None:
        return None
    if isinstance(target, Team):
        return Draw(tubes, validity, Against.TEAM, KILL_NUMBER[target.troops])
    if target.mobility is Mobility.STATIC and not target.towed:
        return Draw(tubes, HALVED_RED, Against.STRUCTURE, target.armour)
    return Draw(tubes, HALVED_RED, Against.BLAST, armour_of(target, _top(target), module))


def _top(vehicle: Vehicle) -> Face:
    return Face.OPEN_TOP if vehicle.open_top else Face.TOP


def blows_on(target: Element, tubes: int, cause: str = "HE") -> list[Blow]:
    """A modular vehicle draws for each module."""
    reasons = (
        f"{tubes} {'tube' if cause == 'HE' else 'bomb'}{'s' * (tubes > 1)}: a chit each, totalled",
        *["Target dug in"] * target.dug_in,
        *([_top(target.vehicle).struck] if target.vehicle else []),
    )
    modules: list[int | None] = [*standing_modules(target)] or [None]
    draws = {m: draw_on(target.design, tubes, dug_in=target.dug_in, module=m) for m in modules}
    return [Blow(draw, cause, "WW-14", reasons, module) for module, draw in draws.items() if draw]
