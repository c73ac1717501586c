"""Designs that change, or fall out of use, while a force is being built."""

import pytest
from django.urls import reverse

from campaign.designs.models import Design
from campaign.designs.services import design_create, design_delete, design_update
from campaign.forces import approval, building, elements, services
from campaign.forces.rosters import Survey
from campaign.forces.selectors import units_of
from core.errors import RefusedError
from tests.support.forces import imported

BADGERS = "unit,design,count,condition\nSett,Badger,1,damaged\n,Badger,2,\n"


@pytest.fixture
def badger(owner, design):
    spec = design("Medium Battle Tank").spec
    return design_create(owner=owner, ruleset="dirtside", name="Badger", spec=spec, shared=True)


def upgraded(design, ecm="superior", shared=True):
    return design_update(design, name=design.name, spec=design.spec | {"ecm": ecm}, shared=shared)


def is_frozen(design):
    return Design.objects.get(pk=design.pk).frozen


def test_a_draft_refits_to_the_latest_mark_and_other_forces_stay(badger, owner, client_for):
    force, other, client = imported(owner, BADGERS), imported(owner, BADGERS), client_for(owner)
    assert "Refit the force" not in client.get(force.get_absolute_url()).text
    second = upgraded(badger)
    assert "187 points, from 172" in client.get(force.get_absolute_url()).text
    for _ in range(2):
        client.post(reverse("forces:refit", args=[force.uuid]))
    assert [Survey(each).audit.points for each in (force, other)] == [3 * 187, 3 * 172]
    assert [e.damage for e in units_of(force)[0].establishment] == [["damaged"], [], []]
    assert is_frozen(second)


def test_a_refit_gives_new_guns_their_ammunition(badger, owner, design, api_for):
    force = imported(owner, BADGERS)
    design_update(badger, name="Badger", spec=design("Medium Artillery Vehicle").spec)
    assert api_for(owner).post(reverse("api:forces:refit", args=[force.uuid])).status_code == 200
    assert Survey(force).audit.points == 3 * 209 + 210


def test_a_mark_that_is_private_is_not_offered_to_others(badger, opponent):
    force = imported(opponent, BADGERS)
    upgraded(badger, shared=False)
    elements.force_refit(force, by=opponent)
    assert Survey(force).audit.points == 3 * 172


def test_a_force_that_has_been_sent_in_cannot_refit(badger, muster, owner):
    force = imported(owner, BADGERS, muster.blue)
    approval.force_submit(force)
    upgraded(badger)
    with pytest.raises(RefusedError, match="Withdraw it first"):
        elements.force_refit(force, by=owner)


@pytest.mark.parametrize(
    "remove",
    [
        services.force_delete,
        lambda force: building.unit_delete(units_of(force)[0]),
        lambda force: [elements.element_delete(e) for e in units_of(force)[0].establishment],
    ],
)
def test_a_design_thaws_when_its_last_element_goes(badger, owner, remove):
    first, last = imported(owner, BADGERS), imported(owner, BADGERS)
    remove(first)
    assert is_frozen(badger)
    remove(last)
    assert upgraded(badger).mark == 1


def test_a_replaced_mark_thaws_only_when_the_next_is_deleted(badger, owner):
    force = imported(owner, BADGERS)
    second = upgraded(badger)
    services.force_delete(force)
    assert is_frozen(badger)
    design_delete(second)
    design_delete(badger)
    assert not owner.designs.exists()
