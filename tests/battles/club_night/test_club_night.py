from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from accounts.errands import errands_of
from battles.club_night.models import Plan
from battles.club_night.services import plan_agree, plan_propose
from battles.models import Mode
from battles.services import battle_mark_begun
from core.errors import RefusedError
from tests.battles.playing import reloaded
from tests.support.paper import paper_setup, url

NEXT_YEAR = timezone.now().year + 1
SOON = timezone.now() + timedelta(days=3)


@pytest.fixture
def battle(make_battle):
    return make_battle(paper_setup(), mode=Mode.REPORT_ONLY)


@pytest.fixture
def agree_on(battle, owner, opponent):
    def agree(**terms):
        plan_agree(battle, opponent, plan_propose(battle, owner, starts_at=SOON, **terms).uuid)
        return reloaded(battle).setup.scenario

    return agree


def test_each_sees_the_date_in_their_own_zone(battle, client_for, owner, opponent):
    for user, zone in ((owner, "Europe/London"), (opponent, "Australia/Sydney")):
        user.time_zone = zone
        user.save()
    terms = {"starts_at": f"{NEXT_YEAR}-07-14T19:30", "place": "The <b>hall", "width": "5,5"}
    for _ in range(2):
        client_for(owner).post(url("club_night:propose", battle), terms)
    plan = Plan.objects.get()
    assert (plan.width, plan.depth, plan.awaited) == (66, 48, ["red"])
    assert [errand.action for errand in errands_of(owner)] == ["Print or report"]
    assert len(errands_of(opponent)) == 2
    assert reloaded(battle).setup == battle.setup

    page = client_for(opponent).post(url("club_night:agree", battle, plan.uuid), follow=True).text

    assert "15 July, 04:30" in page
    assert "The &lt;b&gt;hall" in page
    assert "14 July, 19:30" in client_for(owner).get(battle.get_absolute_url()).text
    assert "5.5 × 4 feet" in client_for(owner).get(url("paper:pack", battle)).text


def test_the_ground_is_fitted_and_comes_back_whole(battle, agree_on):
    original = battle.setup.scenario
    small = agree_on(width=36, depth=48)

    wood, house = small.battlefield.features
    assert (small.battlefield.width, small.battlefield.depth) == (48, 36)
    assert [each.at for each in small.objectives] == [(24, 18), (40, 9)]
    assert wood.points[0] == (20, 13.5)
    assert house.points[2][0] - house.points[0][0] == pytest.approx(2)
    agree_on(width=25, depth=31)
    assert agree_on(width=72, depth=48) == original


def test_a_replaced_plan_cannot_be_agreed(battle, owner, opponent, spectator):
    first = plan_propose(battle, owner, starts_at=SOON)
    second = plan_propose(battle, owner, starts_at=SOON, width=96)
    with pytest.raises(RefusedError, match="has been replaced"):
        plan_agree(battle, opponent, first.uuid)
    with pytest.raises(PermissionDenied):
        plan_agree(battle, spectator, second.uuid)
    assert plan_agree(battle, owner, second.uuid).state == Plan.State.PROPOSED


def test_once_play_has_begun_only_the_date_changes(battle, owner, opponent):
    plan = plan_propose(battle, owner, starts_at=SOON, width=96)
    battle_mark_begun(battle)
    assert plan_agree(battle, opponent, plan.uuid).table == ""
    assert reloaded(battle).setup.scenario.battlefield.width == 72
    with pytest.raises(RefusedError, match="Play has begun"):
        plan_propose(battle, owner, starts_at=SOON, width=96)


def test_a_bad_proposal_keeps_what_was_typed(battle, client_for, owner):
    terms = {"starts_at": "2001-01-01T19:00", "place": "The hall"}
    page = client_for(owner).post(url("club_night:propose", battle), terms).text
    assert "That time has passed" in page
    assert 'value="The hall"' in page


def test_through_the_api(battle, api_for, owner, opponent):
    plans = url("api:club_night:plans", battle)
    tiny = api_for(owner).post(plans, {"starts_at": SOON, "depth": 6}, format="json")
    assert tiny.json()["field"] == "depth"
    plan = api_for(owner).post(plans, {"starts_at": SOON}, format="json").json()
    api_for(opponent).post(url("api:club_night:agree", battle, plan["uuid"]))
    night = api_for(owner).get(plans).json()
    assert (night["agreed"]["width"], night["agreed"]["depth"], night["proposed"]) == (72, 48, None)
