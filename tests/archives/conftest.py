from io import BytesIO

import pytest
from PIL import Image

from campaign.forces.photos import photo_set
from campaign.theatre.clock import turn_publish
from campaign.war.rollback import campaign_roll_back
from campaign.war.schedules import SchedulePlan
from tests.campaign.theatre.conftest import clock  # noqa: F401
from tests.support.jobs import run_jobs
from tests.support.theatre import MapWar


def war_in_mid_turn(umpire, owner, opponent):
    """Rolled back once, with a photo, a deadline, and a battle that has yet to be fought."""
    groups = {"Lancers": ("blue", "mill", 4), "Hussars": ("red", "ford", 3)}
    players = {"blue": owner, "red": opponent}
    war = MapWar(umpire, groups, players=players, schedule=SchedulePlan(), weather=True)
    Image.new("RGB", (8, 8), "olive").save(photo := BytesIO(), "PNG")
    photo_set(war.unit("Lancers"), BytesIO(photo.getvalue()))
    run_jobs()
    war.publish()
    campaign_roll_back(war.turn, reason="A slip", by=umpire)
    run_jobs()
    war.order("Lancers", "move", "ford")
    turn_publish(war.turn)
    run_jobs()
    return war


@pytest.fixture
def make_war(clock, umpire, owner, opponent):  # noqa: F811
    return lambda: war_in_mid_turn(umpire, owner, opponent)
