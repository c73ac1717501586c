import pytest
from msgspec.structs import replace

from campaign.history.models import Bulletin
from campaign.logistics.models import Cause, LedgerEntry
from campaign.offtable.models import FireMission
from campaign.offtable.selectors import off_table_counts
from campaign.theatre.resolution import turn_preview
from campaign.war.rollback import campaign_roll_back
from rules.engine.setup import Posting
from tests.support.offtable import guns, held, rolls, told
from tests.support.toy import toy_unit

RADAR = "counter-battery radar"
HARMLESS = [("green",)] * 4


@pytest.fixture
def make_shoot(make_war, dice):
    """Blue's scouts have an eye on the Ford, and its guns in the Wood are to shell it."""

    def make(more=None, battery=None, order=None, **how):
        enemy = [toy_unit("a", "Hussars", size=4), toy_unit("b", "Dragoons", size=4)]
        groups = {
            "Scouts": ("blue", "mill", 3),
            "Park": ("blue", "wood", [battery or guns("Thunder")]),
            "Column": ("red", "ford", enemy),
        }
        war = make_war(groups | (more or {}), **how)
        war.order("Scouts", "recon", target="ford")
        war.order("Park", "support", target="ford", **(order or {}))
        dice["recon"] = [4]
        return war

    return make


def rounds_fired(war, unit):
    entries = LedgerEntry.objects.filter(cause=Cause.BOMBARDMENT, source__unit=war.unit(unit))
    return list(entries.values_list("quantity", flat=True))


def fit(war, unit):
    return [element.name for element in war.unit(unit).fit_elements]


@pytest.mark.rule("CA-12", "CA-3")
def test_two_missions_each_fall_on_two_random_elements_of_a_random_unit(make_shoot, dice):
    war = make_shoot()
    war.order("Column", "refit")
    dice["the unit shelled"] = [2, 1]
    dice["an element shelled"] = [4, 1, 2, 2]
    dice["damage"] = [("red",), ("green",), ("yellow",), ("red",)]
    war.publish()

    assert fit(war, "Dragoons") == ["Dragoons 1", "Dragoons 2", "Dragoons 3"]
    assert fit(war, "Hussars") == ["Hussars 1", "Hussars 2", "Hussars 4"]
    story = [entry.text for entry in war.unit("Hussars").history.all()]
    assert "Came under bombardment in Ford: Hussars 2 is damaged." in story
    assert "Lost to bombardment in Ford: Hussars 3." in story
    assert war.unit("Thunder").history.filter(kind="kill").count() == 2
    assert rounds_fired(war, "Thunder") == [2, 2]
    assert [roll[:2] for roll in rolls(war, "red", "an element shelled")] == [
        *((4, 4), (3, 1), (4, 2), (3, 2))
    ]
    assert told(war, "red", "Hussars 2 was damaged (drew yellow). Hussars 3 was lost (drew red).")
    assert told(war, "blue", "1 element put out of action and 1 element damaged")
    assert not told(war, "blue", "Hussars") + rolls(war, "blue", "the unit shelled")
    assert not told(war, "red", "Thunder") + told(war, "red", "Wood") + told(war, None, "bombard")
    assert not war.faults()


@pytest.mark.rule("CA-12")
def test_a_group_on_hold_is_dug_in_and_a_battery_fires_only_what_it_has(make_shoot, dice):
    war = make_shoot(battery=guns("Thunder", shells=1))
    dice["damage"] = [("yellow",)] * 2
    war.publish()
    assert list(FireMission.objects.values_list("lost", "damaged")) == [(0, 0)]
    assert rounds_fired(war, "Thunder") == [2]


@pytest.mark.rule("CA-12")
@pytest.mark.full
def test_the_enemy_must_have_been_sighted_this_turn_or_last(make_shoot, dice):
    war = make_shoot(battery=guns("Thunder", shells=9))
    dice["damage"] = HARMLESS * 2
    war.publish()
    for _ in range(2):
        war.order("Park", "support", target="ford")
        war.publish()
    assert list(FireMission.objects.values_list("turn__number", flat=True)) == [1, 1, 2, 2]
    assert len(told(war, "blue", "no enemy that has lately been sighted")) == 1


@pytest.mark.full
def test_nothing_is_fired_with_bombardment_off(make_shoot):
    war = make_shoot(bombardment=False).publish()
    assert not FireMission.objects.exists()
    assert told(war, "blue", "Park did not fire on Ford: there is no battle there.")


@pytest.mark.rule("CA-13")
@pytest.mark.parametrize(("score", "left"), [(5, 2), (6, 1)])
def test_counter_battery_locates_on_the_roll_and_costs_real_guns(make_shoot, dice, score, left):
    war = make_shoot({"Reply": ("red", "town", [guns("Anvil", 3)])})
    dice[RADAR], dice["damage"] = [score], [*HARMLESS, ("red",)]
    war.publish()

    assert rolls(war, "red", RADAR) == [(10, score, score, 6)]
    assert len(fit(war, "Thunder")) == left
    assert rounds_fired(war, "Anvil") == [3] * (score == 6)
    assert off_table_counts(war.campaign) == (2, score == 6, 0)
    lost = war.unit("Thunder").history.filter(
        text="Lost to counter-battery fire in Wood: Thunder 1."
    )
    assert lost.exists() == (score == 6)
    assert bool(told(war, "red", "Wood")) == (score == 6)
    assert not told(war, "blue", "Anvil") + rolls(war, "blue", RADAR)
    assert not war.faults()


@pytest.mark.rule("CA-13")
@pytest.mark.parametrize(
    ("how", "radar_in", "missions"),
    [
        ({"order": {"shoot_and_scoot": True}}, "town", 1),
        ({"battery": guns("Thunder", posting=Posting.ORBIT)}, "town", 2),
        ({"battery": guns("Thunder", shells=0)}, "town", 0),
        ({"counter_battery": False}, "town", 2),
        ({}, "east", 2),
    ],
    ids=["scooting", "in orbit", "silent", "switched off", "too far"],
)
def test_a_battery_that_cannot_be_located_is_not_rolled_for(make_shoot, how, radar_in, missions):
    war = make_shoot({"Reply": ("red", radar_in, [guns("Anvil")])}, **how).publish()
    assert off_table_counts(war.campaign) == (missions, 0, 0)
    assert not rolls(war, "red", RADAR)


@pytest.mark.rule("CA-13", "CA-12")
@pytest.mark.full
def test_a_dirtside_battery_answers_by_the_book(make_war, dice):
    gun = "Medium Artillery Vehicle"
    anvil = toy_unit("a", "Anvil", gun, 1, munitions={"HEF": 1, "MAK": 2})
    radar = toy_unit("r", "Ears", "Counter-Battery Radar", 1)
    war = make_war(
        {
            "Scouts": ("blue", "mill", [toy_unit("s", "Scouts", "Medium Battle Tank")]),
            "Park": ("blue", "wood", [toy_unit("t", "Thunder", gun, 2, munitions={"MAK": 3})]),
            "Column": ("red", "ford", [toy_unit("h", "Hussars", gun, 2)]),
            "Reply": ("red", "town", [replace(anvil, elements=anvil.elements + radar.elements)]),
        },
        ruleset="dirtside",
    )
    war.order("Scouts", "recon", target="ford")
    war.order("Park", "support", target="ford", munition="MAK")
    # Its top is armour 2. Dug in only red counts, and in the open yellow does too.
    dice |= {"recon": [4], RADAR: [6]}
    dice["damage"] = [("yellow 3", "red 1")] * 4 + [("yellow 3", "green 0"), ("red 2", "green 3")]
    war.publish()

    assert rolls(war, "red", RADAR) == [(10, 6, 6, 6)]
    assert list(FireMission.objects.values_list("munition", "lost", "damaged")) == [
        *[("MAK", 0, 0)] * 2,
        ("MAK", 1, 1),
    ]
    assert (fit(war, "Thunder"), rounds_fired(war, "Anvil")) == (["Thunder 2"], [1])
    assert not war.faults()


def duel(make_war, dice, names, **how):
    groups = {
        "Park": ("blue", "mill", [guns("Thunder")]),
        "Eyes": ("blue", "mill", 1),
        "Reply": ("red", "ford", [guns("Anvil")]),
        "Ears": ("red", "wood", 1),
    }
    orders = {
        "Park": ("support", "ford"),
        "Eyes": ("recon", "ford"),
        "Reply": ("support", "mill"),
        "Ears": ("recon", "mill"),
    }
    war = make_war(groups, **how)
    for name in names:
        war.order(name, orders[name][0], target=orders[name][1])
    dice["recon"] = [4, 4]
    return war


@pytest.mark.full
def test_both_sides_fire_before_either_is_hit(make_war, dice):
    war = duel(make_war, dice, ["Park", "Eyes", "Reply", "Ears"])
    dice["the unit shelled"], dice["damage"] = [2, 2], [("red",)] * 8
    war.publish()
    assert rounds_fired(war, "Thunder") == [2]
    assert rounds_fired(war, "Anvil") == [2, 2]
    assert fit(war, "Anvil") == fit(war, "Thunder") == []
    assert not war.faults()


@pytest.mark.rule("CA-2")
@pytest.mark.full
def test_the_order_of_entry_changes_nothing(make_war, dice):
    names, stories = ["Park", "Eyes", "Reply", "Ears"], []
    for entered in (names, names[::-1]):
        war = duel(make_war, dice, entered).publish()
        lines = Bulletin.objects.filter(turn__campaign=war.campaign, heading="artillery")
        stories.append(list(lines.values_list("faction__key", "text")))
    assert len(stories[0]) >= 4
    assert stories[0] == stories[1]


def test_a_preview_leaves_nothing_and_a_rollback_undoes_the_shelling(make_shoot, dice, umpire):
    war = make_shoot()
    first, dice["damage"] = war.turn, [("red",)] * 8
    preview = turn_preview(first, by=umpire)
    assert sum("came under bombardment" in line.text for line in preview.bulletins) == 2
    assert not FireMission.objects.exists()
    assert held(war, "Thunder", "rounds/light/shell") == 6

    dice["recon"] = [4]
    war.publish()
    assert len(fit(war, "Hussars") + fit(war, "Dragoons")) == 4
    campaign_roll_back(first, reason="A mistake", by=umpire)
    assert len(fit(war, "Hussars") + fit(war, "Dragoons")) == 8
    assert held(war, "Thunder", "rounds/light/shell") == 6
    assert off_table_counts(war.campaign) == (0, 0, 0)
    assert not war.faults()


@pytest.mark.full
def test_the_api_shows_a_faction_only_its_own_end_of_a_mission(make_shoot, client, owner, opponent):
    war = make_shoot().publish()
    url = f"/api/v1/campaigns/{war.slug}/factions/%s/fire-missions/"
    client.force_login(owner)
    fired = client.get(url % "blue").json()["results"][0]
    assert (fired["battery"], fired["target"]) == (str(war.unit("Thunder").uuid), None)
    assert not fired["account"]
    assert client.get(url % "red").status_code == 404
    client.force_login(opponent)
    suffered = client.get(url % "red").json()["results"][0]
    assert suffered["battery"] is None
    assert "drew" in suffered["account"]
