import pytest

from campaign.forces import approval, building
from campaign.forces.models import Force
from core.errors import RefusedError
from tests.support.forces import imported
from tests.support.races import race


@pytest.mark.django_db(transaction=True)
def test_racing_clicks_add_one_unit(owner, design):
    scout, force = design("Scout Car"), imported(owner)

    def click():
        group = Force.objects.get().groups.get()
        return building.unit_create(group, design=scout, count=2, request_key="click")

    first, second = race(click, click)
    assert first == second
    assert (force.units.count(), first.elements.count()) == (4, 2)


@pytest.mark.django_db(transaction=True)
def test_a_force_is_approved_or_returned_but_never_both(muster):
    approval.force_submit(muster.force)
    outcomes = race(
        lambda: approval.force_approve(Force.objects.get(), submission=1),
        lambda: approval.force_return(Force.objects.get(), submission=1, note="No"),
    )
    assert sum(isinstance(outcome, RefusedError) for outcome in outcomes) == 1
    assert Force.objects.get().status == ("returned" if outcomes[0] else "approved")
