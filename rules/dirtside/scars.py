"""What a battle leaves on the ground. On a declared table none of it has a position."""

from enum import StrEnum

from msgspec import Struct

from rules.engine.geometry import Point

MINEFIELD_RADIUS = 2
RUBBLE_RADIUS = 2
CRATER_RADIUS = 2
FALLOUT_RADIUS = 6
BRIDGE_SPAN = 2
FIRE_SMOKE = 6


class Mark(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    pass


class Danger(StrEnum):
    MINES = "mines"
    JUMPING_MINES = "jumping mines"
    DUMMY = "dummy"
    PLANTS = "plants"
    BEAST = "beast"


MINES = (Danger.MINES, Danger.JUMPING_MINES)


class Hazard(Mark, frozen=True):
    """A minefield, a marker that might be one, or native life."""

    name: str
    at: Point | None
    danger: Danger | None  # none in the view of a side that has not found out
    side: str | None = None
    face_up: bool = True
    layer: str | None = None  # it is not live until this minelayer has drawn clear


class Cloud(Mark, frozen=True):
    """Smoke, which runs downwind from `at`."""

    at: Point | None
    inches: float
    laid_in: int = 0  # the turn
    fire: str | None = None  # the name of the fire that feeds it


class Bridge(Mark, frozen=True):
    at: Point | None
    axis: float
    bears: int
    layer: str


class Scars(Mark, frozen=True):
    """The changes to the terrain itself. Features go by their place in the battlefield's list."""

    ruined: tuple[int, ...] = ()  # buildings knocked down, and towns razed
    rubble: tuple[Point | None, ...] = ()
    craters: tuple[Point | None, ...] = ()
    blown_bridges: tuple[Point | None, ...] = ()
    bridges: tuple[Bridge, ...] = ()


class Dropship(Mark, frozen=True):
    name: str
    side: str
    at: Point | None
