import io
import json

import pytest
from django.core.management import call_command
from django.db.models import F, QuerySet

from battles.models import Battle, LogEntry
from campaign.forces.models import Element
from campaign.history.models import Effect
from campaign.logistics.models import Holding, LedgerEntry
from campaign.war.models import Engagement
from tests.support.war import War


def verify():
    out, status = io.StringIO(), 0
    try:
        call_command("verify", "--json", stdout=out)
    except SystemExit as stop:
        status = stop.code
    return status, json.loads(out.getvalue())


@pytest.fixture
def war(umpire, monkeypatch):
    monkeypatch.setattr("warroom.database.database_prepare", lambda: None)
    war = War(umpire)
    war.fight()
    return war


def test_a_sound_war_has_no_faults(war):
    assert verify() == (0, {"battles": 1, "ledger_entries": war.records()[1], "faults": []})


# A plain QuerySet gets past the records' guard, as a hand in the database would.
PLANTS = {
    'holds 999 of "spares"': lambda war: Holding.objects.filter(store="spares").update(
        quantity=999
    ),
    "did not have": lambda war: QuerySet(LedgerEntry).filter(cause="muster").delete(),
    "Lancers of Blue has experience": lambda war: war.units.update(experience=F("experience") + 1),
    "has strength 0": lambda war: Element.objects.update(status="lost", returns_on=None),
    "reached 0 of its 4 units": lambda war: QuerySet(Effect).delete(),
    "has not been applied": lambda war: Engagement.objects.update(applied_at=None),
    "never reversed": lambda war: war.campaign.turns.filter(number=1).update(abandoned=True),
    "Its log holds": lambda war: LogEntry.objects.filter(sequence=2).delete(),
    "Its seed does not match": lambda war: Battle.objects.update(seed="another"),
}


@pytest.mark.parametrize("named", PLANTS)
def test_a_planted_fault_is_named(war, named):
    PLANTS[named](war)
    status, output = verify()
    assert status == 1
    assert any(named in fault for fault in output["faults"]), output["faults"]
