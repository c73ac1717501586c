import pytest

from campaign.logistics.models import Account
from campaign.logistics.services import store_set
from core.errors import RefusedError
from rules.campaign.settings import PRESETS
from rules.campaign.theatre.fog import Detail
from rules.engine.setup import Posting
from rules.engine.troops import Quality
from tests.support.offtable import guns, held, rolls, told
from tests.support.toy import toy_unit

SHELLS = "rounds/light/shell"
ATTACK = {"Lancers": ("blue", "mill", 4), "Hussars": ("red", "ford", 4)}


def postings(war):
    return {unit.name: unit.posting for unit in war.battles()[0].battle.setup.units}


@pytest.mark.rule("CA-11", "CA-3")
@pytest.mark.parametrize(
    ("score", "detail"),
    [(3, None), (4, Detail.SIZE), (6, Detail.TYPES), (8, Detail.ROSTER)],
)
def test_recon_rolls_the_best_units_die_and_learns_by_the_score(make_war, dice, score, detail):
    scouts = [toy_unit("a", "Cubs"), toy_unit("b", "Foxes", quality=Quality.VETERAN)]
    war = make_war({"Scouts": ("blue", "mill", scouts), "Hussars": ("red", "ford", 4)})
    war.order("Scouts", "recon", target="ford")
    dice["recon"] = [score]
    war.publish()

    assert rolls(war, "blue", "recon") == [(10, score, score, 4)]
    assert [s.detail for s in war.known_by("blue").sightings if s.group] == [detail] * bool(detail)
    (line,) = told(war, "blue", "scouted Ford")
    assert ("4 elements, 400 points" in line) == (score >= 4)
    assert ("armour" in line) == (score == 6)
    assert ("Hussars (regular; 4 × Toy tank)" in line) == (score == 8)
    assert not told(war, "red", "scout") + told(war, None, "scout") + rolls(war, "red", "recon")


@pytest.mark.full
def test_scouts_who_are_attacked_do_not_scout(make_war):
    war = make_war(ATTACK)
    war.order("Lancers", "recon", target="wood")
    war.order("Hussars", "move", "mill")
    war.publish()
    assert told(war, "blue", "could not scout")
    assert not rolls(war, "blue", "recon")


@pytest.mark.rule("CA-12")
@pytest.mark.parametrize("target", ["ford", pytest.param("", marks=pytest.mark.full)])
def test_support_lends_its_guns_with_their_real_ammunition(make_war, target):
    park = [guns("Thunder"), toy_unit("t", "Escort")]
    war = make_war(
        ATTACK | {"Park": ("blue", "wood", park), "Far": ("blue", "west", [guns("Far")])}
    )
    war.order("Lancers", "move", "ford")
    war.order("Park", "support", target=target)
    war.order("Far", "support")
    war.publish()

    assert postings(war) == {"Lancers": "table", "Thunder": "off table", "Hussars": "table"}
    lent = next(u for u in war.battles()[0].battle.setup.units if u.name == "Thunder")
    assert lent.munitions == {"shell": 3}
    assert told(war, "blue", "Park lends Thunder to the Battle of Ford")
    assert not told(war, "red", "Thunder") + told(war, None, "Thunder")
    assert not war.turn.fire_missions.exists()
    assert held(war, "Thunder", SHELLS) == 6
    war.play("blue")
    assert war.places()["Park"] == "wood"
    assert not war.faults()


@pytest.mark.rule("CA-12")
def test_support_in_the_battles_own_sector_stands_off_the_table(make_war):
    war = make_war(ATTACK | {"Park": ("red", "ford", [guns("Thunder"), toy_unit("t", "Escort")])})
    war.order("Lancers", "move", "ford")
    war.order("Park", "support")
    war.publish()
    assert (postings(war)["Thunder"], postings(war)["Escort"]) == ("off table", "table")


@pytest.mark.rule("CA-12", "CA-14", "CA-15")
def test_a_dirtside_battle_gets_its_aircraft_its_reserve_and_its_weather(make_war, dice):
    tank, jet = "Medium Battle Tank", "Ground-Attack Fighter"
    war = make_war(
        {
            "Lancers": ("blue", "mill", [toy_unit("a", "Lancers", tank)]),
            "Hussars": ("red", "ford", [toy_unit("a", "Hussars", tank)]),
            "Wing": ("blue", "wood", [toy_unit("a", "Hawks", jet, 2)]),
            "Guards": ("red", "town", [toy_unit("a", "Guards", tank)]),
        },
        ruleset="dirtside",
        weather=True,
    )
    dice["weather"] = [6]
    war.order("Lancers", "move", "ford")
    war.order("Wing", "support", target="ford")
    war.order("Guards", "hold", march_to_guns=True)
    war.publish()

    setup = war.battles()[0].battle.setup
    assert (postings(war)["Hawks"], postings(war)["Guards"]) == ("off table", "reserve")
    terms = setup.scenario.role(setup.sides[1].role).reinforcements
    assert (terms.from_turn, terms.needs) == (2, 8)
    assert setup.options["weather"] == "fog"


@pytest.mark.rule("CA-14")
def test_only_a_neighbour_with_the_order_and_fuel_marches_to_the_guns(make_war, umpire):
    others = {"Near": "wood", "Idle": "town", "Far": "east", "Dry": "town"}
    war = make_war(ATTACK | {name: ("red", at, 3) for name, at in others.items()}, most_groups=5)
    store_set(Account.objects.get(unit=war.unit("Dry")), "fuel", 0, reason="A leak", by=umpire)
    war.order("Lancers", "move", "ford")
    for name in ("Near", "Far", "Dry"):
        war.order(name, "hold", march_to_guns=True)
    war.publish()

    assert postings(war) == {"Lancers": "table", "Hussars": "table", "Near": Posting.RESERVE}
    assert told(war, "red", "Dry had no fuel")
    assert not told(war, "blue", "Near")


def test_the_light_preset_switches_it_all_off_and_its_orders_are_refused(make_war):
    light = PRESETS["light"].settings
    switches = ("recon", "support", "bombardment", "counter_battery", "march_to_guns")
    switches += ("scheduled_reinforcements", "weather", "random_events")
    war = make_war(
        {"Park": ("blue", "mill", [guns("Thunder")]), "Foe": ("red", "ford", 3)},
        **{name: getattr(light, name) for name in switches},
    )
    assert not any(getattr(light, name) for name in switches)
    orders = {"recon": {"target": "ford"}, "support": {}, "hold": {"march_to_guns": True}}
    for kind, arguments in orders.items():
        with pytest.raises(RefusedError, match="switched off"):
            war.order("Park", kind, **arguments)
