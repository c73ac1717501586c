import pytest
from django.db import IntegrityError

from campaign.designs.models import Design
from campaign.designs.selectors import design_shipped, designs_current, marks_of
from campaign.designs.services import design_create, design_delete, design_update, designs_freeze
from campaign.designs.shipped import library_sync
from core.errors import RefusedError
from tests.support.races import race


def without_ecm(design):
    return design.spec | {"ecm": "none"}


def refusal_of(action, *arguments, **options):
    with pytest.raises(RefusedError) as raised:
        action(*arguments, **options)
    return raised.value.code


def test_a_shipped_design_goes_into_a_set_up(tank):
    setup = tank.as_setup()
    assert (setup.name, setup.points, setup.spec["size"]) == ("Medium Battle Tank", 172, 3)
    assert design_shipped("dirtside", "medium battle tank") == tank


def test_syncing_again_changes_nothing(tank):
    before = list(Design.objects.values())
    library_sync("dirtside")
    assert list(Design.objects.values()) == before


@pytest.mark.parametrize(("frozen", "mark"), [(False, 1), (True, 2)])
def test_a_new_release_never_rewrites_a_shipped_design_in_use(tank, frozen, mark):
    Design.objects.filter(pk=tank.pk).update(spec=without_ecm(tank), points=142, frozen=frozen)
    library_sync("dirtside")
    latest = design_shipped("dirtside", tank.name)
    assert (latest.mark, latest.points) == (mark, 172)
    assert Design.objects.get(pk=tank.pk).points == (142 if frozen else 172)


def test_an_unused_design_changes_in_place(mine):
    changed = design_update(mine, name="Stoat", spec=without_ecm(mine))
    assert (changed.pk, changed.name, changed.points) == (mine.pk, "Stoat", 142)


def test_editing_a_frozen_design_makes_its_next_mark_once(mine, owner):
    designs_freeze([Design.objects.get(pk=mine.pk)])
    second, again = (design_update(mine, name=mine.name, spec=without_ecm(mine)) for _ in range(2))
    assert second == again
    assert [(str(each), each.points, each.frozen) for each in marks_of(mine)] == [
        ("Secret Badger", 172, True),
        ("Secret Badger Mk 2", 142, False),
    ]
    assert list(designs_current(owner).filter(owner=owner)) == [second]
    assert refusal_of(design_update, mine, name=mine.name, spec=mine.spec) == "design_superseded"


def test_a_name_and_sharing_belong_to_every_mark(mine):
    designs_freeze([mine])
    second = design_update(mine, name=mine.name, spec=without_ecm(mine))
    designs_freeze([second])
    design_update(second, name="Stoat", spec=second.spec, shared=True)
    assert (
        list(marks_of(Design.objects.get(pk=mine.pk)).values_list("name", "shared"))
        == [("Stoat", True)] * 2
    )


def test_freezing_takes_the_design_as_it_now_is(mine):
    design_update(Design.objects.get(pk=mine.pk), name=mine.name, spec=without_ecm(mine))
    designs_freeze([mine])
    assert (mine.points, mine.frozen) == (142, True)


def test_refusals(mine, tank, owner):
    new = {"owner": owner, "ruleset": "dirtside", "name": "Stoat", "spec": without_ecm(mine)}
    assert refusal_of(design_create, **new | {"name": "secret  badger"}) == "name_taken"
    assert refusal_of(design_create, **new | {"name": " \u200b"}) == "bad_name"
    assert refusal_of(design_create, **new | {"ruleset": "chess"}) == "unknown_ruleset"
    assert refusal_of(design_create, **new | {"spec": {"size": 3}}) == "bad_spec"
    assert (
        refusal_of(design_update, design_create(**new), name=mine.name, spec=mine.spec)
        == "name_taken"
    )
    assert refusal_of(design_update, tank, name="Mine now", spec=tank.spec) == "design_shipped"
    designs_freeze([mine])
    assert refusal_of(design_delete, mine) == "design_in_use"


@pytest.mark.parametrize("change", [{"mark": 0}, {"name": ""}, {"owner": None}, {"kind": "ship"}])
def test_the_database_holds_the_invariants(mine, change):
    with pytest.raises(IntegrityError):
        Design.objects.filter(pk=mine.pk).update(**change)


@pytest.mark.django_db(transaction=True)
def test_a_double_click_saves_one_design_and_one_mark(mine, owner):
    def create():
        return design_create(owner=owner, ruleset="dirtside", name="Stoat", spec=mine.spec)

    def improve():
        return design_update(mine, name=mine.name, spec=without_ecm(mine))

    designs_freeze([mine])
    race(create, create, improve, improve)
    assert [str(each) for each in owner.designs.all()] == [
        "Secret Badger",
        "Secret Badger Mk 2",
        "Stoat",
    ]
