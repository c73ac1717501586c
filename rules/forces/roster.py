"""A force as plain data: what is checked, copied, exported and imported."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from itertools import cycle, islice

from msgspec import Struct, field

from rules.engine.setup import DesignSetup, Posting
from rules.engine.troops import Confidence, Quality
from rules.engine.workshop import Profile, Workshop

# Each is far above a real force, and only keeps a page or a file within reason.
MOST_GROUPS = 30
MOST_UNITS = 150
MOST_ELEMENTS = 1500
MOST_IN_A_UNIT = 60
MOST_MARKERS = 99
MOST_COUNT = 999
MOST_PAST = 1000
PAST_LENGTH = 500
NOTES_LENGTH = 5000

FIRST_GROUP = "Combat Group 1"


class Condition(StrEnum):
    FIT = "fit"
    WRECK = "wreck"
    LOST = "lost"


class Deed(StrEnum):
    """What a line of a unit's past may tell of."""

    BATTLE = "battle"
    KILL = "kill"
    LOSS = "loss"
    LEADER = "leader"
    HONOUR = "honour"
    PROMOTION = "promotion"
    DEMOTION = "demotion"
    NOTE = "note"


class PastLine(Struct, frozen=True):
    kind: Deed
    text: str
    count: int = 1


class Remaining(Struct, frozen=True, omit_defaults=True):
    """The stores of a unit that has already been fighting. None stands for a full load."""

    markers: dict[str, int] | None = None
    loads: int | None = None
    fuel: int | None = None


class RosterElement(Struct, kw_only=True):
    name: str
    design: int  # a place in Roster.designs
    carrier: str = ""  # the name of an element of the same unit
    attached: bool = False
    condition: Condition = Condition.FIT
    damage: tuple[str, ...] = ()


class RosterUnit(Struct, kw_only=True):
    group: str
    name: str
    command: bool = False
    posting: Posting = Posting.TABLE
    quality: Quality = Quality.REGULAR
    leadership: int = 2
    confidence: Confidence = Confidence.CONFIDENT
    leader: str = ""
    experience: int = 0
    leader_wins: int = 0
    munitions: dict[str, int] = {}
    remaining: Remaining = field(default_factory=Remaining)
    notes: str = ""
    past: tuple[PastLine, ...] = ()
    elements: list[RosterElement] = []

    @property
    def markers(self) -> dict[str, int]:
        """Those that it has now."""
        left = self.remaining.markers
        if left is None:
            return self.munitions
        return {kind: min(full, left.get(kind, 0)) for kind, full in self.munitions.items()}


class Roster(Struct, kw_only=True):
    groups: list[str] = []
    units: list[RosterUnit] = []
    designs: list[DesignSetup] = []


def usable_munitions(profiles: Iterable[Profile]) -> tuple[str, ...]:
    """What every gun among these elements can fire."""
    guns = [profile.munitions for profile in profiles if profile.munitions]
    return tuple(kind for kind in guns[0] if all(kind in gun for gun in guns)) if guns else ()


def guns_served(guns: Sequence[Profile]) -> int:
    """A battery's marker is a round for every gun, but aircraft and minelayers pool theirs."""
    return 1 if guns and not guns[0].gun_class else len(guns)


def markers_ready(guns: Sequence[Profile]) -> int:
    ready = [gun.ready_markers for gun in guns]
    return min(ready) if guns[0].gun_class else sum(ready)


def usual_load(profiles: Sequence[Profile], workshop: Workshop) -> dict[str, int]:
    """As many markers as the guns hold ready, shared among the ordinary kinds."""
    kinds = usable_munitions(profiles)
    if not kinds:
        return {}
    guns = [profile for profile in profiles if profile.munitions]
    prices = {kind: workshop.marker_points(kind, guns[0].gun_class, 1) for kind in kinds}
    ordinary = [kind for kind in kinds if prices[kind] <= prices[kinds[0]]]
    load = list(islice(cycle(ordinary), markers_ready(guns)))
    return {kind: load.count(kind) for kind in load}


def markers_in_words(markers: Mapping[str, int]) -> str:
    return " + ".join(f"{number} {kind}" for kind, number in sorted(markers.items()) if number)
