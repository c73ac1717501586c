"""Eight players with small Dirtside forces, and the words by which an umpire finds things."""

from msgspec.structs import replace

from rules.campaign.atlas import Route, Sector
from tests.support.theatre import COLOURS, VALLEY, MapWar
from tests.support.toy import toy_unit

PLAYERS = dict(zip(COLOURS, ("ann", "ben", "cat", "dan", "eve", "fay", "gus", "hal"), strict=True))
OBJECTIVES = {
    f"Point {name}": worth
    for name, worth in zip(("Alpha", "Bravo", "Charlie", "Delta", "Echo"), "11223", strict=True)
}
RED_CONCEDED = {"ending": "conceded:red", "turns": "5"} | {
    f"value:{name}": worth for name, worth in OBJECTIVES.items()
}
_CAMPS = tuple(
    Sector(
        key=f"{key}-camp",
        name=f"{key.title()} Camp",
        at=(160 * number - 380, 650),
        held_by=number,
        home=True,
        depot=True,
    )
    for number, key in enumerate(COLOURS[2:], 3)
)
ATLAS = replace(
    VALLEY,
    sectors=(*VALLEY.sectors, *_CAMPS),
    routes=(*VALLEY.routes, *(Route(("wood", camp.key)) for camp in _CAMPS)),
)


def tanks(name, size=3, design="Medium Battle Tank", **fields):
    return toy_unit("u", name, design, size, **fields)


def battery(name, *, radar=False):
    unit = toy_unit("g", name, "Medium Artillery Vehicle", 2, munitions={"HEF": 3})
    mast = replace(unit.elements[0], name=f"{name} Radar", design="Counter-Battery Radar")
    return replace(unit, elements=(*unit.elements, *[mast] * radar))


def club_war(umpire, players, groups=None, **how):
    """A faction that `groups` leaves out has a troop of tanks at home."""
    groups = groups or {}
    placed = {key for key, _, _ in groups.values()}
    homes = {COLOURS[s.held_by - 1]: s.key for s in ATLAS.sectors if s.home}
    guards = {
        f"{key.title()} Guard": (key, home, [tanks(f"{key.title()} Troop")])
        for key, home in homes.items()
        if key not in placed
    }
    return MapWar(umpire, groups | guards, atlas=ATLAS, players=players, ruleset="dirtside", **how)


def press(within, name):
    within.get_by_role("button", name=name).first.click()


def follow(within, name):
    within.get_by_role("link", name=name).first.click()


def item(page, words):
    return page.get_by_role("main").get_by_role("listitem").filter(has_text=words)


def told(user, words):
    """How many of their notices say so."""
    return sum(words in f"{notice.title} {notice.body}" for notice in user.notices.all())
