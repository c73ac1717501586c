"""Whatever a test makes without a seed gets the same one on every run."""

import os
from collections import defaultdict
from random import Random

import pytest

SEED_MAKERS = (
    "battles.services",
    "campaign.atlas.services",
    "campaign.war.models",
    "warroom.management.commands.demo",
    "warroom.management.commands.fight",
)


class Repeatable:
    """Stands in for the `secrets` module. Its seeds look like real ones, and differ as they do."""

    def __init__(self, name):
        self._chance = Random(f"{name}/{os.environ.get('WARROOM_TEST_DICE', '')}")

    def token_hex(self, size):
        return self._chance.randbytes(size).hex()

    def randbelow(self, limit):
        return self._chance.randrange(limit)


@pytest.fixture(autouse=True)
def repeatable_seeds():
    from campaign.forces.models import Force

    # Outside a campaign, a force's seed is its random UUID.
    usual, maker = Force.seed.fget, Repeatable("forces")
    stand_ins = defaultdict(lambda: maker.token_hex(16))

    def seed(force):
        return usual(force) if force.faction_id else stand_ins[usual(force)]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Force, "seed", property(seed))
        for module in SEED_MAKERS:
            patch.setattr(f"{module}.secrets", Repeatable(module))
        yield
