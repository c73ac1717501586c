from types import SimpleNamespace

import pytest

from campaign.designs.selectors import design_shipped
from tests.support.forces import imported, mustering


@pytest.fixture
def design(db):
    return lambda name: design_shipped("dirtside", name)


@pytest.fixture
def muster(design, umpire, owner, opponent, spectator):
    """A campaign yet to start, in which Blue has a draft."""
    design("Scout Car")  # restocks the library, if a test with real transactions emptied it
    campaign, blue, red = mustering(umpire, owner, opponent, spectator)
    return SimpleNamespace(
        campaign=campaign, blue=blue, red=red, force=imported(owner, faction=blue)
    )
