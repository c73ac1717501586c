"""The rest of the site, as it meets a war on a map."""

from random import Random

import pytest
from django.urls import reverse

from campaign.forces.models import Force
from campaign.forces.ready_made import ReadyMade, force_fill, ready_made_forces
from campaign.forces.services import force_copy
from campaign.logistics.models import Convoy, LedgerEntry
from campaign.theatre.knowledge import war_known_by
from campaign.theatre.orders import orders_give, raid_play_as_battle
from campaign.theatre.start import war_start
from campaign.theatre.steps import Stage, register_step
from campaign.war.muster import force_commission, force_muster
from rules.campaign.theatre.orders import Order, OrderKind, destinations
from rules.engine.troops import Quality
from tests.support.toy import toy_setup, toy_unit


def test_the_campaigns_pages_open_on_a_map_war(make_attack, client_for, umpire, owner):
    war = make_attack()
    (engagement,) = war.battles()
    pages = ["/", war.campaign.get_absolute_url(), engagement.battle.get_absolute_url()]
    for _ in range(2):
        assert {client_for(owner).get(url).status_code for url in pages} == {200}
        assert client_for(umpire).get(reverse("desk:turn", args=[war.slug])).status_code == 200
        if war.battles():
            war.play("blue")


@pytest.mark.rule("CA-36")
def test_a_force_that_joins_late_starts_at_home(war):
    war.publish()
    force = war.blue.forces.create(
        name="Late", ruleset="toy", key="f2", status=Force.Status.APPROVED
    )
    setup = toy_setup(blue=[toy_unit("u", "Latecomers")])
    force_fill(force, ReadyMade(setup, setup.sides[0]), "seed")
    force_commission(force)
    assert (war.places()["Combat Group Latecomers"], war.faults()) == ("west", [])


@pytest.mark.rule("CA-20")
@pytest.mark.parametrize("winner", ["red", "blue"])
def test_the_umpire_has_a_raid_played_as_a_battle(make_war, winner):
    escort = [toy_unit("u", "Escort", quality=Quality.GREEN)]
    raiders = [toy_unit("u", "Raiders", quality=Quality.VETERAN)]
    groups = {"Lancers": ("blue", "mill", 4), "Escort": ("blue", "mill", escort)}
    war = make_war(groups | {"Raiders": ("red", "wood", raiders)}, convoy_speed=1, seed="raid")
    war.order("Lancers", "move", "ford")
    war.publish()
    assert Convoy.objects.exists()
    war.order("Raiders", "raid", route=("west", "mill"))
    raid_play_as_battle(war.turn, war.group("Raiders").key)
    before = war.places()
    (ambush,) = war.publish().battles()
    assert [unit.name for unit in ambush.battle.setup.units] == ["Raiders", "Escort"]
    war.play(winner)
    assert LedgerEntry.objects.filter(cause="raid").exists() == (winner == "red")
    assert (war.places(), war.turn.number, war.faults()) == (before, 3, [])


@pytest.mark.full
@pytest.mark.parametrize("seed", range(2))
def test_computer_factions_fight_a_whole_war_of_dirtside(make_war, seed):
    chance, keys = Random(seed), ("blue", "red", "green")

    def advance(proceedings):
        for faction in proceedings.factions.values():
            board = war_known_by(faction, proceedings.turn, fuel=True).board
            away = board.atlas.distances(["ford"])
            ways = {group.key: destinations(group, board) for group in board.fielded}
            orders = {
                key: Order(OrderKind.MOVE, paths[min(paths, key=away.get)])
                for key, paths in ways.items()
                if paths and board.groups[key].sector != "ford"
            }
            orders_give(proceedings.turn, faction, orders, by=None)

    register_step(Stage.OPENING, "advance", "The computer's orders", advance)
    scouts = {key: (key, "", [toy_unit("u", key, "Scout Car")]) for key in keys}
    war = make_war(scouts, ruleset="dirtside", computer=keys, players={}, start=False, turn_limit=4)
    forces = [force for force in ready_made_forces("dirtside").values() if force.points < 5000]
    for faction in war.factions.values():
        force_muster(faction, chance.choice(forces), replacing=False)
    war_start(war.campaign)
    for _ in range(4):
        assert war.publish().faults() == []
    assert war.turn.campaign.is_finished
    assert sum(" won the " in line for line in war.news()) >= 2


@pytest.mark.rule("CA-6")
def test_veterans_are_carried_into_a_new_war_with_their_histories(make_war, owner):
    def tanks(name):
        return [toy_unit("u", name, "Medium Battle Tank")]

    groups = {
        "Lancers": ("blue", "mill", tanks("Lancers")),
        "Hussars": ("red", "ford", tanks("Hussars")),
    }
    old = make_war(groups, ruleset="dirtside", turn_limit=1)
    old.order("Lancers", "move", "ford")
    old.publish().play("blue")

    new = make_war({"Hussars": groups["Hussars"]}, ruleset="dirtside", start=False)
    new.blue.forces.all().delete()
    force = force_copy(old.blue.forces.get(), owner=owner, faction=new.blue)
    Force.objects.filter(pk=force.pk).update(status=Force.Status.APPROVED)
    war_start(new.campaign)
    lancers = new.unit("Lancers")
    assert (lancers.experience, lancers.group.sector) == (2, "west")
    assert any("Battle of Ford" in entry.text for entry in lancers.history.all())
