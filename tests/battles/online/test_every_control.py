"""Every order in the engine's dispatch table can be given from the board's page."""

from django.urls import reverse
from msgspec import structs

from battles.models import Mode
from battles.play.forms import read_command
from battles.play.situation import Situation
from rules.dirtside import orders as o
from rules.dirtside import pieces
from rules.dirtside import procedures as p
from rules.dirtside.design.spec import Delivery
from rules.dirtside.design.workshop import shipped_designs
from rules.dirtside.game.dispatch import RULES, is_legal, read_order
from rules.dirtside.game.play import Scene
from rules.dirtside.pieces import Place
from rules.dirtside.scars import Cloud, Danger, Dropship, Hazard
from rules.engine import battle as engine
from rules.engine.battlefield import Terrain
from rules.engine.setup import ObjectiveSetup, Posting
from rules.engine.troops import Confidence
from tests.rules.dirtside.drill import APC, HULL, OBSERVERS, RIFLES, TANK, VTOL, Drill, line
from tests.rules.ww2.period import SHIPPED as PERIOD
from tests.support.skirmish import BLUE, RED, box, unit
from tests.support.tab import parse, submission

D = shipped_designs()
GUN = D["Medium Artillery Vehicle"]
ENEMY = [unit("r", (TANK, (14, 20)), (RIFLES, (14, 22)))]
GUNS = unit("guns", (GUN, None), posting=Posting.OFF_TABLE, munitions={"HEF": 5})
MISSION = p.Mission("guns", None, o.Sheaf.ACROSS, p.Zone((14, 20)))


def acting(*placed, friends=(), terrain=(), **details):
    return Drill([unit("b", *placed, **details), *friends], ENEMY, terrain=terrain).begin("b")


def asked(procedure):
    game = acting((RIFLES, (12, 22)), (D["Area-Defence Vehicle"], (12, 20)), friends=[GUNS])
    game.state.stack.append(procedure)
    return game


def opened(*blue, terms=None, **role):
    game = Drill(blue, ENEMY, roles={BLUE: role}, deploy=False, idlers=False, **terms or {})
    game.do(o.Resolve())
    return game


def setting_up():
    yield opened(unit("b", (HULL, (0, 0))), objectives=2)
    game = opened(
        *(unit(key, (D["Powered Drop Team"], (0, 0))) for key in "abc"), defends=True, minefields=1
    )
    game.do(o.Deploy("a", (10, 10), dug_in=True, hidden=True))
    game.do(o.Deploy("b", (10, 30), dug_in=True, hidden=True))
    yield game
    game.do(o.HoldBack("c"))
    yield game
    yield asked(p.Initiative(BLUE))


def choosing():
    lander = structs.replace(RIFLES, delivery=Delivery.INTERFACE)
    blue = [
        unit("hq", (D["Command Vehicle"], (5, 5)), command=True),
        unit("b", (HULL, (5, 9)), confidence=Confidence.SHAKEN),
        unit("drop", (D["Powered Drop Team"], None)),
        unit("lander", (lander, None)),
        unit("aboard", (lander, None)),
        GUNS,
    ]
    red = [unit(f"r{n}", (HULL, (70, 5 * n))) for n in range(6)]
    game = Drill(blue, red, objectives=(ObjectiveSetup(name="Farm", at=(60, 5), value=1),))
    game.state.amend_unit("drop", place=Place.ALOFT)
    game.state.amend_unit("lander", place=Place.ALOFT)
    game.state.amend_unit("aboard", place=Place.ABOARD, dropship="Ship")
    game.state.dropships["Ship"] = Dropship("Ship", BLUE, (20, 30))
    game.state.amend_objective(0, holder=BLUE)
    yield game
    game.state.missions[BLUE] = MISSION
    yield game


def fighting():
    hill, house = box(Terrain.HILL, 10.5, 10, 11.5, 30), box(Terrain.BUILDING, 3, 19, 4, 21)
    yield acting((TANK, (10, 20)), (D["Area-Defence Vehicle"], (10, 22)), terrain=[hill, house])
    friend = unit("f", (RIFLES, (11, 24)))
    yield acting((APC, (11, 22)), (RIFLES, (11.5, 22)), (RIFLES, None), friends=[friend])
    yield acting((D["VTOL Gunship"], (5, 20)), (VTOL, (5, 22)))
    yield acting((OBSERVERS, (10, 20)), friends=[GUNS])
    yield acting((D["Ground-Attack Fighter"], None), munitions={"MAK": 1})
    guns = [(GUN, None), (D["Counter-Battery Radar"], None)]
    blue = [unit("b", *guns, posting=Posting.OFF_TABLE, munitions={"HEF": 5})]
    game = Drill(blue, [unit("r", (GUN, (60, 20)))]).begin("b")
    game.state.amend_unit("r", fired_mission_in=1, missions_from_spot=1)
    game.state.amend_secrets("b", ready={"HEF": 1})
    yield game


def working():
    river, house = line(Terrain.RIVER, (11, 0), (11, 48)), box(Terrain.BUILDING, 8, 21, 9.5, 23)
    sappers = [(D["Engineering Vehicle"], (10, 22)), (D["Bridgelayer"], (10, 20))]
    hurt = unit("hurt", (HULL, (10, 22.8)), damage=("damaged",))
    layer = (D["Minelayer"], (10, 18))
    game = acting(*sappers, layer, friends=[hurt], terrain=[river, house], munitions={"mines": 1})
    game.state.hazards["Minefield"] = Hazard("Minefield", (8, 22), Danger.MINES, RED)
    game.state.clouds = (Cloud((9.5, 22), 6, fire="Fire 1"),)
    yield game


def interrupting():
    game = Drill([unit("b", (TANK, (10, 20)))], ENEMY)
    game.state.stack.append(p.Opportunity(BLUE, "r"))
    yield game
    yield asked(p.Intercepting(BLUE, "b2", {0: p.Attack("r1", "GMS/L", "b2")}))
    yield asked(p.Charging(BLUE, "b", "r"))
    yield asked(p.Melee(BLUE, ("b",), ("r",)))
    yield asked(p.Overrun(BLUE, "b", 1))
    yield asked(p.Measuring(BLUE, MISSION))
    yield asked(p.Attacking(BLUE))
    game = asked(p.Flak(BLUE, "r", ("b2",)))
    game.state.amend_element("r1", design=VTOL, mode=pieces.Mode.HIGH)
    yield game


def signalling():
    guns = unit(
        "guns", (PERIOD["Towed LVC/4"], None), posting=Posting.OFF_TABLE, munitions={"HEF": 3}
    )
    blue = [unit("b", (PERIOD["Forward Observer"], (4, 24))), guns]
    yield Drill(blue, ENEMY, ruleset="ww2").begin("b")
    farm = ObjectiveSetup(name="Farm", at=(60, 5), value=1)
    yield opened(*blue, terms={"ruleset": "ww2", "objectives": (farm,)}, defends=True)
    foot = [unit("r", (PERIOD["Rifle Squad"], (20, 24)))]
    for name, at in (("P-40", None), ("PzKw IV (LVC)", (4, 24))):
        blue = [unit("b", (PERIOD[name], at)), unit("c", (PERIOD["Truck"], (4, 4)))]
        yield Drill(blue, foot, ruleset="ww2").begin("b")


def orders_on_the_page(client, url):
    """Presses each tool's button and takes its suggestions, as someone without JavaScript would."""
    panel = parse(client.get(url).text).all(id="orders")[0]
    assert not panel.all("textarea")
    parts = [panel]
    for tool in panel.all("button", name="tool"):
        query = {"decision": panel.attrs["data-decision"], "tool": tool.attrs["value"]}
        parts.append(sketch := parse(client.get(f"{url}plan/", query).text))
        for place in sketch.all("select", name="place"):
            query["place"] = [each.attrs["value"] for each in place.all("option")][1:][:1]
        query["target"] = [each.attrs["value"] for each in sketch.all("input", name="target")][:1]
        parts.append(parse(client.get(f"{url}plan/", query).text))
    buttons = [
        b for part in parts for f in part.all("form", method="post") for b in f.all("button")
    ]
    return [read_order(read_command(submission(button))[0].order) for button in buttons]


def test_no_decision_or_order_lacks_a_control(make_battle, owner, client_for, monkeypatch):
    client, found = client_for(owner), set()
    for scenes in (setting_up, choosing, fighting, working, interrupting, signalling):
        for drill in scenes():
            battle = make_battle(drill.setup, mode=Mode.ONLINE)
            game = engine.Battle(drill.ruleset, drill.setup)
            game.state, pending = drill.state, drill.state.stack[-1]
            monkeypatch.setattr(Situation, "game", game)
            orders = orders_on_the_page(client, reverse("online:play", args=[battle.uuid]))
            legal = (each for each in orders if is_legal(Scene(drill.state), pending, each))
            found |= {(type(pending).__name__, type(each).__name__) for each in legal}

    wanted = {
        (decision.__name__, order.__name__)
        for decision, orders in RULES.items()
        for order in orders
        if not decision.staff
    }
    assert sorted(wanted - found) == []
