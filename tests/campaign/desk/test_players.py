import pytest
from django.urls import reverse

from battles.models import Mode
from battles.selectors import computer_seats
from battles.services import battle_choose_way
from campaign.desk.players import member_leave, player_replace
from campaign.desk.selectors import departures_of
from campaign.offtable.reinforcements import reinforcement_schedule
from campaign.theatre.resolution import turn_preview
from campaign.war.members import campaign_join, invitations_to
from core.errors import RefusedError
from notices.models import Notice
from tests.support.jobs import run_jobs

pytestmark = [pytest.mark.django_db, pytest.mark.rule("CA-36")]


def replace(war, sequel, *, orders_stand=True, **how):
    member = war.campaign.memberships.get(user=war.players["red"])
    player_replace(member, sequel, orders_stand=orders_stand, reason="Away", by=war.umpire, **how)


@pytest.mark.parametrize(("stand", "sector"), [(True, "town"), (False, "east")])
def test_a_substitute_takes_over_and_the_umpire_decides_about_the_orders(
    war, spectator, opponent, client_for, stand, sector
):
    war.order("Hussars", "move", "town")
    war.order("Lancers", "move", "mill")
    history, unit = list(war.unit("Hussars").history.all()), war.unit("Hussars").get_absolute_url()
    replace(war, "substitute", orders_stand=stand, substitute=spectator.username.upper())
    assert (war.turn.number, war.turn.phase) == (1, "orders")
    assert list(war.unit("Hussars").history.all()) == history
    assert [client_for(user).get(unit).status_code for user in (opponent, spectator)] == [404, 200]
    assert war.publish().places() == {"Lancers": "mill", "Hussars": sector}


@pytest.mark.parametrize("name", ["nobody-at-all", "owner", "umpire"])
@pytest.mark.full
def test_a_bad_substitute_changes_nothing(war, opponent, name):
    with pytest.raises(RefusedError):
        replace(war, "substitute", substitute=name)
    assert war.red.memberships.get().user == opponent


def test_a_player_leaves_and_the_desk_asks_what_next(war, opponent, umpire, client_for):
    war.order("Hussars", "move", "town")
    leaver, desk = client_for(opponent), client_for(umpire)
    leaver.post(reverse("desk:leave", args=[war.slug]), {"reason": "Moving house"})
    assert leaver.get(war.campaign.get_absolute_url()).status_code == 404
    assert f"{opponent} has left Red" in desk.get(reverse("desk:turn", args=[war.slug])).text

    url = reverse("desk:departure", args=[war.slug, departures_of(war.campaign).get().uuid])
    for _ in range(2):
        desk.post(url, {"sequel": "substitute", "orders_stand": "cancel", "reason": "Gone"})
    assert (invitations_to(war.campaign).count(), war.known_by("red").orders) == (1, {})


@pytest.mark.full
def test_the_computer_takes_the_leavers_seat_and_a_late_joiner_takes_it_back(
    make_attack, opponent, spectator, client_for
):
    war = make_attack()
    battle = war.battles()[0].battle
    battle_choose_way(battle, Mode.ONLINE)
    battle.seats.create(side="red", user=opponent)
    replace(war, "computer")
    run_jobs()
    assert computer_seats(battle) == {"red"}
    assert client_for(opponent).get(battle.get_absolute_url()).status_code == 404

    campaign_join(war.campaign, spectator, war.red)
    war.red.refresh_from_db()
    assert (computer_seats(battle), war.red.is_computer) == (set(), False)
    assert client_for(spectator).get(reverse("online:play", args=[battle.uuid])).status_code == 200
    war.play("blue")
    assert (war.turn.number, war.faults()) == (2, [])


@pytest.mark.full
def test_a_withdrawn_force_leaves_its_history_and_the_war_goes_on(make_war):
    sides = {"A": ("blue", "west", 4), "B": ("red", "east", 4), "C": ("green", "south", 4)}
    war = make_war(sides)
    war.order("B", "move", "town")
    designs = [war.unit("B").fit_elements[0].design]
    reinforcement_schedule(war.red, designs, from_turn=2, by=war.umpire)
    replace(war, "withdrawn")
    assert war.red.reinforcements.get().cancelled
    assert [entry.kind for entry in war.unit("B").history.all()] == ["muster", "correction"]
    war.publish()
    assert "Red is out of the war." in war.news()
    assert (war.turn.number, war.unit("B").establishment, war.faults()) == (2, [], [])


@pytest.mark.full
@pytest.mark.parametrize("orders_close", [False, True])
def test_a_withdrawn_force_leaves_no_empty_group_on_the_map(make_war, orders_close):
    sides = {"A": ("blue", "west", 4), "B": ("red", "east", 4), "C": ("green", "south", 4)}
    war = make_war(sides)
    war.order("B", "move", "town")
    if orders_close:
        turn_preview(war.turn, by=war.umpire)
    replace(war, "withdrawn")
    assert bool(war.group("B").sector) is orders_close
    war.publish()
    assert (war.group("B").sector, war.turn.number, war.faults()) == ("", 2, [])


def test_a_replaced_player_is_told_why_and_nothing_more(war, opponent, spectator, client_for):
    assert opponent.notices.filter(read_at=None, title="Turn 1 is open for orders")
    replace(war, "substitute", orders_stand=False, substitute=spectator.username)
    notice = opponent.notices.get(read_at=None)
    assert notice.title == "The umpire has relieved you of your command in Red"
    assert notice.body == "Away\nThis war is now closed to you."
    opened = client_for(opponent).post(reverse("notices:open", args=[notice.uuid]), follow=True)
    assert opened.status_code == 200


def test_a_removed_spectator_is_told_but_not_one_who_chose_to_leave(war, opponent, spectator):
    campaign_join(war.campaign, spectator, None)
    member_leave(war.campaign, opponent, reason="Moving house", by=opponent)
    member_leave(war.campaign, spectator, reason="Removed", by=war.umpire)
    told = Notice.objects.filter(key__endswith=":removed").get()
    assert (told.user, told.title) == (spectator, "The umpire has removed you as a spectator")
