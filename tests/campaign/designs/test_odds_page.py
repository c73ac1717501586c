from fractions import Fraction
from itertools import combinations
from math import comb

import pytest
from django.urls import reverse

from campaign.designs.models import Design
from campaign.designs.selectors import design_shipped
from rules.dirtside import odds
from rules.dirtside.design.spec import Gun
from rules.dirtside.design.workshop import DirtsideWorkshop
from rules.dirtside.equipment import Artillery, Coating, Grade, GunType, Missile, Munition
from rules.dirtside.hit import Cover

PAGE, API = reverse("designs:odds"), reverse("api:designs:odds")
WORKSHOP = DirtsideWorkshop()


def tables(**stated):
    return WORKSHOP.odds({name: [str(value)] for name, value in stated.items()}, None, None).tables


def kills(table):
    return {
        row.cover: [cell.outcomes[0].chance if cell.outcomes else None for cell in row.cells]
        for row in table.rows
    }


def test_a_guns_table_agrees_with_the_command_line_in_every_band_and_cover():
    [table] = tables(weapon="hkp/3", firecon="enhanced", signature=4, armour=4, flank="yes")
    covers = {
        "In the open": [],
        "In soft cover": [Cover.SOFT],
        "Evading": [Cover.EVADING],
        "Hull down or dug in": [Cover.DUG_IN],
        "Turret down": [Cover.TURRET_DOWN],
    }
    gun = Gun(GunType.HKP, 3)
    assert [column.reach for column in table.columns] == [18, 30, 42]
    assert kills(table) == {
        label: [
            odds.shot_odds(gun, Grade.ENHANCED, inches, 4, 3, covers=cover).knocked_out
            for inches in (18, 30, 42)
        ]
        for label, cover in covers.items()
    }
    # A D8 beats a D6 in 27 rolls of 48.
    assert table.rows[0].cells[1].outcomes[-1].chance == Fraction(27, 48)


def test_a_shot_that_the_rules_forbid_says_why():
    [table] = tables(firecon="basic", moving="yes")
    assert "below a D4" in table.rows[0].cells[2].why_not
    [table] = tables(weapon="HKP/3", kind="line")
    assert (table.rows, table.note) == ((), "That HKP/3 cannot fire on infantry.")


def test_missiles_ignore_cover_and_artillery_strikes_the_top():
    [table] = tables(weapon="GMS/H", ecm="basic", pds="basic", coating="reactive")
    defences = Grade.BASIC, Grade.BASIC, 3, Coating.REACTIVE
    assert kills(table) == {
        "In any cover": [odds.missile_odds(Missile.HEAVY, Grade.ENHANCED, *defences).knocked_out]
    }
    _, mak = tables(weapon="medium artillery", armour=3)
    three_guns = odds.artillery_odds(Artillery.MEDIUM, 3, Munition.MAK, 2, converged=True)
    assert kills(mak)["In the open"][2] == three_guns.knocked_out


def test_rifles_on_infantry_by_counting_the_pot():
    """Two chits of 119 must make 4. In soft cover only the red ones count."""
    red = [1] * 20 + [2] * 15 + [3] * 10
    hands = sum(a + b >= 4 for a, b in combinations(red, 2))
    [table] = tables(weapon="line rifles", kind="line")
    assert kills(table)["In soft cover"] == [Fraction(hands, comb(119, 2))]


def test_every_stated_weapon_has_a_table_for_every_kind_of_target():
    sheet = WORKSHOP.odds({}, None, None)
    for weapon in sheet.firer[0].options:
        for kind in ("vehicle", "powered"):
            found = tables(weapon=weapon.value, kind=kind, armour=0, damaged="yes")
            assert found
            assert all(table.rows or table.note for table in found)


@pytest.mark.full
def test_every_design_can_fire_at_every_other():
    designs = WORKSHOP.library().values()
    for firer in designs:
        for target in designs:
            rows = [row for table in WORKSHOP.odds({}, firer, target).tables for row in table.rows]
            assert all(0 <= o.chance <= 1 for row in rows for c in row.cells for o in c.outcomes)


def test_the_page_and_the_api_take_designs_and_give_fractions(owner, client_for, api_for):
    tank = design_shipped("dirtside", "Medium Battle Tank")
    query = {"firer": tank.uuid, "target": tank.uuid}
    gun, *_, apsw = api_for(owner).get(API, query).json()["tables"]
    kill = gun["rows"][0]["cells"][0]["outcomes"][0]["chance"]
    assert "cannot hurt" in apsw["note"]
    assert f"{float(Fraction(kill)):.1%}" in client_for(owner).get(PAGE, query).text
    exact = client_for(owner).get(PAGE, query | {"exact": "yes"}).text
    assert kill in exact.replace("\N{ZERO WIDTH SPACE}", "")


def test_a_bad_value_or_a_private_design_is_named_and_the_rest_is_kept(
    owner, opponent, client_for, api_for
):
    tank = design_shipped("dirtside", "Medium Battle Tank")
    Design.objects.filter(pk=tank.pk).update(owner=opponent, shared=False)
    query = {"weapon": "MDC/4", "armour": "99", "target": tank.uuid, "ruleset": "chess"}
    page = client_for(owner).get(PAGE, query).text
    assert "Front armour cannot be" in page
    assert "not a design that you can see" in page
    assert "<h2>MDC/4</h2>" in page
    assert "Medium Battle Tank" not in page
    assert api_for(owner).get(API, {"armour": "99"}).json()["field"] == "armour"
    hidden, missing = (api_for(owner).get(API, {"firer": each}) for each in (tank.uuid, "x"))
    assert (hidden.status_code, hidden.json()) == (404, missing.json())
