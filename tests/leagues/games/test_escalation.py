"""A force that keeps its experience and losses while the limit grows."""

from uuid import uuid4

import pytest
from django.urls import reverse

from battles.referee.ways import WAYS
from core.errors import RefusedError
from leagues.fixtures import fixture_arrange
from leagues.games.bouts import bout_open
from leagues.games.escalation import force_of, unit_change, unit_enlist
from leagues.games.models import Deed
from leagues.rulings import result_take_back
from rules.engine.report import Fate
from rules.engine.troops import Quality
from rules.league.games import Stage
from tests.support.league import settle
from tests.support.league_games import Duel, force_of_toys
from tests.support.toy import toy_unit

pytestmark = [pytest.mark.django_db, pytest.mark.rule("LG-1")]
GONE = {"fate": Fate.DESTROYED}
MAULED = {"Lancers 1": GONE, "Lancers 3": GONE, "Lancers 2": {"damage": ("damaged",)}}


@pytest.fixture
def duel(umpire, owner, opponent):
    """The limits are 500 and 700."""
    return Duel(umpire, owner, opponent, escalation=200)


def lancers(duel):
    return force_of(duel.ours).veterans.roster.units[0]


def conditions(unit):
    return [element.condition for element in unit.elements]


def model(user, name, size):
    return str(force_of_toys(user, name, toy_unit("u", name, size=size)).units.get().uuid)


def test_losses_damage_and_experience_go_on_to_the_next_round(duel, owner):
    duel.fight(owner, elements=MAULED)
    assert lancers(duel).experience == 2  # for fighting, and for winning
    assert "Lancers 1 was destroyed. Lancers 3 was destroyed." in [
        p.text for p in lancers(duel).past
    ]
    battle = duel.open(number=2)
    (unit,) = (unit for unit in battle.setup.units if unit.name == "Lancers")
    fielded = [(element.name, element.damage) for element in unit.elements]
    assert fielded == [("Lancers 2", ("damaged",)), ("Lancers 4", ())]
    with pytest.raises(RefusedError, match="is in a battle"):
        unit_change(duel.ours, Deed.REPLACE, 1, 1)
    duel.fight(None, number=2, elements={"Lancers 4": GONE})
    assert conditions(lancers(duel)) == ["lost", "fit", "lost", "lost"]
    assert lancers(duel).experience == 3


@pytest.mark.rule("CA-29")
def test_units_replacements_and_repairs_come_out_of_the_new_limit(duel, owner):
    duel.fight(owner, elements=MAULED)
    for _ in range(2):
        unit_change(duel.ours, Deed.REPLACE, 1, 1)
        unit_change(duel.ours, Deed.REPLACE, 1, 3)
        unit_change(duel.ours, Deed.REPAIR, 1, 2)
    assert (lancers(duel).quality, lancers(duel).experience) == (Quality.GREEN, 0)
    # Four tanks, and a tenth of one for the repair.
    with pytest.raises(RefusedError, match=r"takes 300 points, and .* has 290 to spare"):
        unit_enlist(duel.ours, by=owner, unit=model(owner, "Dragoons", 3))
    scouts, token = model(owner, "Scouts", 1), uuid4()
    for _ in range(2):
        unit_enlist(duel.ours, by=owner, unit=scouts, token=token)
    (side,) = (side for side in duel.open(number=2).setup.sides if side.name == "Owner")
    assert [(u.name, u.quality, len(u.elements)) for u in side.units] == [
        ("Lancers", Quality.GREEN, 4),
        ("Scouts", Quality.GREEN, 1),
    ]


def test_a_copy_of_a_unit_is_told_apart_from_it(duel, owner):
    unit_enlist(duel.ours, by=owner, unit=model(owner, "Lancers", 1))
    copy = force_of(duel.ours).veterans.roster.units[1]
    assert (copy.name, copy.elements[0].name) == ("Lancers (2)", "Lancers 1 (2)")


@pytest.mark.full
def test_a_bare_score_leaves_a_force_as_it_was(duel, owner):
    settle(duel.fixture(), owner)
    assert (lancers(duel).experience, lancers(duel).past) == (0, ())
    unit_enlist(duel.ours, by=owner, unit=model(owner, "Dragoons", 3))


def test_a_corrected_winner_changes_experience_and_a_withdrawn_game_everything(
    duel, umpire, owner, opponent
):
    duel.fight(owner, elements=MAULED)
    settle(duel.fixture(), opponent)
    assert (lancers(duel).experience, conditions(lancers(duel)).count("lost")) == (1, 2)
    assert force_of(duel.theirs).veterans.roster.units[0].experience == 2
    unit_change(duel.ours, Deed.REPLACE, 1, 1)
    unit_enlist(duel.ours, by=owner, unit=model(owner, "Dragoons", 4))
    result_take_back(duel.fixture(), by=umpire, reason="The wrong lists were used.")
    assert (lancers(duel).past, conditions(lancers(duel))) == ((), ["fit"] * 4)
    # The first round's limit has no room for the unit that was bought for the second.
    assert "Dragoons" not in duel.open().setup.names().values()


@pytest.mark.full
def test_opponents_see_a_force_only_as_its_last_battle_left_it(
    duel, owner, opponent, stranger, client_for, api_for
):
    duel.fight(owner, elements=MAULED)
    page, ours = reverse("games:force", args=[duel.ours.uuid]), client_for(owner)
    ours.post(f"{page}units/", {"unit": model(owner, "Dragoons", 3)})
    ours.post(f"{page}changes/", {"deed": "repair", "unit": 1, "element": 2})
    text = ours.get(page).text
    assert "Joined as a green unit" in text
    assert "Lancers 2 was repaired." in text
    assert "drops it to green unless it passes a reaction test" in text
    seen = client_for(opponent).get(page).text
    assert "Lancers 1 was destroyed." in seen
    assert "Dragoons" not in seen
    api, change = f"/api/v1{page}", {"deed": "disband", "unit": 1}
    assert [unit["name"] for unit in api_for(opponent).get(api).json()["units"]] == ["Lancers"]
    assert api_for(opponent).post(f"{api}changes/", change).status_code == 403
    assert api_for(stranger).get(api).status_code == 404
    assert api_for(owner).post(f"{api}changes/", change | {"unit": 9}).json()["field"] == "unit"
    assert api_for(owner).post(f"{api}changes/", change).json()["points"] == 310


@pytest.mark.full
def test_a_friendly_neither_trains_nor_wears_a_force(duel, owner):
    duel.division.fixtures.update(stage=Stage.FRIENDLY)
    duel.fight(owner, elements=MAULED)
    assert (lancers(duel).experience, conditions(lancers(duel))) == (0, ["fit"] * 4)


def test_a_friendly_shows_nothing_that_was_added_since_the_last_battle(duel, owner, opponent):
    unit_enlist(duel.ours, by=owner, unit=model(owner, "Dragoons", 1))
    friendly = fixture_arrange(duel.division, by=opponent, sides=[[duel.theirs], [duel.ours]])
    setup = bout_open(friendly, by=opponent, way=WAYS["report-only"]).battle.setup
    assert {unit.name for unit in setup.units} == {"Hussars", "Nightjars", "Lancers"}
