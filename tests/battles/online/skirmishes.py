"""Small stored battles for the board's tests. Blue attacks from the west, and Red deploys first."""

from django.urls import reverse
from msgspec import structs

from battles.models import Mode
from rules.dirtside import orders
from rules.dirtside.design.workshop import shipped_designs
from rules.dirtside.game.dispatch import write_order
from rules.engine.battlefield import Terrain
from rules.engine.setup import ObjectiveSetup, Posting
from tests.battles.playing import due, play, reloaded
from tests.rules.dirtside.drill import HULL, TANK, abreast
from tests.support.jobs import run_jobs
from tests.support.skirmish import BLUE, RED, Skirmish, box, unit

D = shipped_designs()
WOOD = box(Terrain.LIGHT_WOODS, 56, 34, 70, 46)
LURKERS = "Zanzibar"


def setup_of(blue, red, **terms):
    roles = {BLUE: {"depth": 30}, RED: {"defends": True}}
    return Skirmish(blue, red, roles=roles, terrain=[WOOD], deploy=False, **terms).setup


def duel():
    return setup_of([unit("b", *abreast(TANK, 2, 0))], [unit("r", *abreast(HULL, 2, 0))])


def ambush():
    """Every key and name of the lurking unit holds LURKERS."""
    red = [unit("r", (HULL, (0, 0))), unit(LURKERS, (D["Line GMS Team"], (0, 0)))]
    return setup_of([unit("b", (TANK, (0, 0)))], red)


def combined_arms():
    def several(name, count=2):
        return abreast(D[name], count, 0)

    guns = several("Medium Artillery Vehicle")
    blue = [
        unit("rifles", *several("Line Rifle Team"), *several("Line Observer Team", 1)),
        unit("missiles", *several("Missile Carrier")),
        unit("guns", *guns, posting=Posting.OFF_TABLE, munitions={"HEF": 3}),
        unit("flight", *several("Ground-Attack Fighter", 1), munitions={"MAK": 3}),
    ]
    red = [
        unit("tanks", *several("Medium Battle Tank", 4)),
        unit("foot", *several("Line Rifle Team", 4)),
    ]
    farm = ObjectiveSetup(name="Farm", at=(36, 24), value=2)
    return setup_of(blue, red, turn_limit=3, to_the_last_turn=True, objectives=(farm,))


def give(battle, *given):
    for order in given:
        play(battle, write_order(order)).step  # noqa: B018  # only an accepted order has one
    return reloaded(battle)


def begun(make_battle, setup, **options):
    battle = make_battle(setup, mode=Mode.ONLINE, **options)
    run_jobs()
    return reloaded(battle)


def to_blues_go(battle, *deployments):
    battle = give(battle, *deployments)
    return give(battle, orders.ChooseFirst(BLUE)) if due(battle).kind == "initiative" else battle


def facing_off(make_battle):
    deployments = orders.Deploy("r", (50, 20)), orders.Deploy("b", (20, 20))
    return to_blues_go(begun(make_battle, duel()), *deployments)


def url_of(battle, name="play"):
    return reverse(f"online:{name}", args=[battle.uuid])


def named(setup, name):
    """With every unit and element called this."""

    def renamed(side):
        units = (
            structs.replace(
                u, name=name, elements=tuple(structs.replace(e, name=name) for e in u.elements)
            )
            for u in side.units
        )
        return structs.replace(side, units=tuple(units))

    return structs.replace(setup, sides=tuple(map(renamed, setup.sides)))
