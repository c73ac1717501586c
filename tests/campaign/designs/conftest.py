import pytest

from campaign.designs.selectors import design_shipped
from campaign.designs.services import design_create


@pytest.fixture
def tank(db):
    return design_shipped("dirtside", "Medium Battle Tank")


@pytest.fixture
def mine(owner, tank):
    """A private design, of 172 points."""
    return design_create(owner=owner, ruleset="dirtside", name="Secret Badger", spec=tank.spec)
