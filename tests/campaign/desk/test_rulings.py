"""An umpire's own dispute."""

import pytest
from django.urls import reverse

from battles.models import Mode
from battles.services import battle_choose_way
from campaign.desk.rulings import own_report_uphold
from campaign.desk.selectors import corrections_of
from core.errors import RefusedError
from tests.season.club import RED_CONCEDED, tanks, told
from tests.support.jobs import run_jobs
from tests.support.paper import answer, send
from tests.support.theatre import MapWar

pytestmark = [pytest.mark.django_db, pytest.mark.full]


@pytest.mark.rule("CA-33")
def test_an_umpire_who_plays_upholds_their_own_disputed_report_in_public(
    umpire, opponent, client_for
):
    groups = {"Van": ("blue", "mill", [tanks("Lancers")]), "Post": ("red", "ford", [tanks("Huns")])}
    war = MapWar(umpire, groups, players={"blue": umpire, "red": opponent}, ruleset="dirtside")
    war.order("Van", "move", "ford")
    (fight,) = war.publish().battles()
    battle_choose_way(fight.battle, Mode.REPORT_ONLY)
    own, desk = client_for(umpire), reverse("desk:turn", args=[war.slug])
    send(own, fight.battle, RED_CONCEDED)
    assert "Uphold mine" not in own.get(desk).text
    with pytest.raises(RefusedError, match="let the other side answer it first"):
        own_report_uphold(fight, reason="Too soon", by=umpire)

    answer(client_for(opponent), fight.battle, "dispute", {"note": "I never conceded."})
    assert "Uphold mine" in own.get(desk).text
    with pytest.raises(RefusedError, match="Give the players a reason"):
        own_report_uphold(fight, reason=" ", by=umpire)
    deed = {"turn": war.turn.uuid, "action": "uphold-own", "target": fight.uuid}
    for _ in range(2):
        own.post(reverse("desk:remedy", args=[war.slug]), deed | {"reason": "Three saw it."})
        run_jobs()
    assert fight.participants.get(faction=war.blue).outcome == "win"
    assert [entry.reason for entry in corrections_of(war.campaign, ())] == ["Three saw it."]
    assert told(opponent, "upheld their own side's disputed report: Three saw it.") == 1
