import pytest

from campaign.scenarios.services import scenario_create

TEXT = """\
title = "Fog <b>Patrol</b>"
briefing = "Find the <script>mill</script>."
turn_limit = 2

[table]
width = 36
depth = 24

[house_rules]
weather = "fog"

[[objectives]]
name = "The mill"
at = [18, 12]

[[sides]]
name = "Patrol"
baseline = "west"
points = 200

[[sides.units]]
name = "Sabre Troop"
elements = { "Scout Car" = 2 }

[[sides]]
name = "Militia"
baseline = "east"
points = 160
"""


@pytest.fixture
def text():
    return TEXT


@pytest.fixture
def written(umpire):
    return scenario_create(owner=umpire, text=TEXT)
