"""Small Dirtside battles on a real table, and phones to play them on."""

from django.urls import reverse
from msgspec import structs

from battles.door import Accepted
from battles.log import position_of
from rules.engine.battlefield import Battlefield
from rules.engine.setup import (
    DesignSetup,
    ElementSetup,
    Posting,
    Reinforcements,
    TableKind,
    UnitSetup,
)
from rules.registry import ruleset_named
from tests.battles.playing import due, play, reloaded
from tests.support.jobs import run_jobs
from tests.support.tab import Tab
from tests.support.toy import toy_setup

TANK, RIFLES, MISSILES = "Medium Battle Tank", "Line Rifle Team", "Missile Carrier"
GUN, RADAR, FIGHTER = "Medium Artillery Vehicle", "Counter-Battery Radar", "Ground-Attack Fighter"


def unit(name, *designs, **fields):
    key = name.lower()
    elements = tuple(
        ElementSetup(key=f"{key}-{number}", name=f"{name} {number}", design=design)
        for number, design in enumerate(designs, 1)
    )
    return UnitSetup(key=key, name=name, elements=elements, **fields)


def battery(name):
    return unit(name, GUN, GUN, RADAR, posting=Posting.OFF_TABLE, munitions={"HEF": 2, "MAK": 1})


def tabletop(blue, red, *, red_defends=False, turns=2):
    frame = toy_setup(blue=blue, red=red, turns=turns, table=TableKind.DECLARED)
    library = ruleset_named("dirtside").workshop.library()
    arrivals = Reinforcements(from_turn=2, needs=1)
    roles = tuple(
        structs.replace(role, defends=role.defends and red_defends, reinforcements=arrivals)
        for role in frame.scenario.roles
    )
    used = {element.design for each in (*blue, *red) for element in each.elements}
    return structs.replace(
        frame,
        ruleset="dirtside",
        scenario=structs.replace(frame.scenario, battlefield=Battlefield(), roles=roles),
        designs={name: DesignSetup(name=name, points=100, spec=library[name]) for name in used},
    )


def table_url(battle):
    return reverse("tableside:play", args=[battle.uuid])


class Handset(Tab):
    """Counts the taps that a thumb would make, those that open a fold among them."""

    taps = 0

    def tap(self, words, among=None):
        self.taps += 1 + folds_around(self.button(words, among))
        super().tap(words, among)

    @property
    def asks(self):
        return self.part("orders").all(**{"data-focus": ""})[0].text


def folds_around(node):
    fold = node.parent.within("details")
    return ("open" not in fold.attrs) + folds_around(fold) if fold else 0


def set_out(battle, hidden=()):
    """Deploy everything, and let Blue go first."""
    run_jobs()
    while (decision := due(battle)).kind != "activation":
        order = position_of(reloaded(battle)).game.offers(decision)[0].order
        if "unit" in order:
            hides = order["unit"] in hidden
            order |= {"hidden": hides, "dug_in": hides}
        elif order["action"] == "choose_first":
            order |= {"first": "blue"}
        answers = {f"markers:{order.get('unit')}": []}
        assert isinstance(play(battle, order, answers), Accepted)
        run_jobs()
