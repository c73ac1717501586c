"""Transfers, splits, merges and captures."""

import pytest

from campaign.forces.chronicle import unit_honour
from campaign.forces.models import Element, Unit
from campaign.history.models import Roll
from campaign.logistics import phases
from campaign.logistics.models import Holding
from campaign.logistics.regrouping import Regrouping, elements_transfer, unit_split, units_merge
from campaign.logistics.selectors import staff_to_read
from campaign.war.rollback import campaign_roll_back
from campaign.war.verify import campaign_faults
from core.errors import RefusedError
from rules.campaign.aftermath import Mettle
from rules.campaign.regrouping import regrouped
from rules.engine.report import Fate
from rules.engine.setup import Posting
from rules.engine.troops import Confidence, Quality
from tests.support.toy import toy_unit
from tests.support.war import SHELLS

GREEN, REGULAR, VETERAN = Quality


@pytest.fixture
def camp(make_front):
    units = [
        toy_unit("o", "Old", size=4, quality=VETERAN, leadership=2),
        toy_unit("n", "New", size=4, quality=REGULAR, leadership=3),
        toy_unit("g", "Guns", "gun", munitions={"shell": 3}),
    ]
    return make_front(
        {"A": ("blue", "west", units), "Far": ("blue", "mill", 8), "H": ("red", "east", 1)}
    )


def uuids(*names):
    return list(Element.objects.filter(name__in=names, status="fit").values_list("uuid", flat=True))


def wear(camp, *names):
    phases.elements_lose(camp.turn, Element.objects.filter(name__in=names), "Lost")


def story(unit):
    return list(unit.history.filter(turn__abandoned=False).values_list("text", flat=True))


@pytest.mark.rule("CA-29")
def test_regrouping_follows_the_books_example_and_rounds_toward_confident():
    old, new = Mettle(VETERAN, 5, Confidence.BROKEN, 2, 1), Mettle(REGULAR, 3, Confidence.STEADY, 3)
    assert regrouped(old, 2, new, 3) == Mettle(REGULAR, 3, Confidence.SHAKEN, 2, 1)
    fresh = Mettle(GREEN, 0, Confidence.CONFIDENT, 3)
    assert regrouped(old, 2, fresh, 2) == Mettle(VETERAN, 5, Confidence.STEADY, 2, 1)


@pytest.mark.rule("CA-29", "CA-32")
def test_a_merge_is_shown_first_keeps_both_histories_and_can_be_rolled_back(camp, umpire):
    with pytest.raises(RefusedError, match="Only worn units can merge"):
        units_merge(camp.unit("Old"), camp.unit("New"))
    wear(camp, "Old 1", "Old 2", "New 1")
    unit_honour(camp.unit("Old"), "The Iron Star")
    Unit.objects.filter(name="Old").update(leader="Lt Old")
    camp.rest()
    turn, old, new = camp.turn, camp.unit("Old"), camp.unit("New")
    preview = Regrouping(staff_to_read(camp.blue), old, new).preview()
    for _ in range(2):
        units_merge(old, new)
    merged = camp.unit("New")
    assert merged.mettle == preview.after == Mettle(REGULAR, 0, Confidence.CONFIDENT, 2)
    assert (merged.points, merged.leader, merged.is_worn) == (500, "Lt Old", False)
    assert (camp.unit("Old").status, camp.held("Old"), camp.held("New")["fuel"]) == (
        "merged",
        {},
        8,
    )
    assert story(old)[-2:] == ["The Iron Star", "Merged into New."]
    assert story(new)[-2:] == ["Lost: New 1.", "Old merged into it. It is regular, under Lt Old."]
    camp.rest()
    assert camp.faults() == []

    campaign_roll_back(turn, reason="A test.", by=umpire)
    both = [camp.unit("Old"), camp.unit("New")]
    assert [(u.status, u.points, u.leadership, len(u.establishment)) for u in both] == [
        ("active", 200, 2, 4),
        ("active", 300, 3, 4),
    ]
    assert (camp.held("Old")["fuel"], camp.faults()) == (4, [])


@pytest.mark.rule("CA-29")
@pytest.mark.parametrize(
    ("count", "test", "shown"), [(1, False, VETERAN), (2, True, VETERAN), (4, False, REGULAR)]
)
def test_elements_of_lower_quality_count_as_replacements(camp, count, test, shown):
    chosen = uuids(*(f"New {n + 1}" for n in range(count)))
    old, new = camp.unit("Old"), camp.unit("New")
    preview = Regrouping(staff_to_read(camp.blue), new, old, chosen).preview()
    assert (preview.test, preview.after.quality) == (test, shown)
    for _ in range(2):
        elements_transfer(new, chosen, old)
    assert [(roll.die, roll.needs) for roll in Roll.objects.all()] == [(10, 4)] * test
    quality = REGULAR if Roll.objects.filter(score__lt=4).exists() else shown
    old = camp.unit("Old")
    assert (old.quality, old.replacements, old.points) == (quality, count, 400 + 100 * count)
    assert (camp.unit("New").points, camp.faults()) == (400 - 100 * count, [])


@pytest.mark.rule("CA-29")
def test_better_elements_cost_nothing_and_a_unit_that_splits_keeps_the_count(camp):
    elements_transfer(camp.unit("New"), uuids("New 1"), camp.unit("Old"))
    chosen = uuids("Old 1", "Old 2")
    half, again = (unit_split(camp.unit("Old"), chosen, "Half") for _ in range(2))
    assert half == again
    assert [(u.quality, u.replacements) for u in (camp.unit("Old"), half)] == [(VETERAN, 1)] * 2
    assert camp.held("Half") == {"ammunition": 1, "fuel": 2, "rations": 1}
    elements_transfer(half, uuids("Old 1", "Old 2"), camp.unit("New"))
    assert (camp.unit("New").quality, camp.unit("New").replacements) == (REGULAR, 0)
    assert camp.faults() == []


def test_guns_take_their_rounds_and_carriers_their_passengers(camp):
    unit_split(camp.unit("Guns"), uuids("Guns 3"), "Section")
    assert (camp.held("Guns")[SHELLS], camp.held("Section")[SHELLS]) == (6, 3)
    assert camp.unit("Section").munitions == {"shell": 3}
    Element.objects.filter(name="Old 2").update(carrier=Element.objects.get(name="Old 1"))
    unit_split(camp.unit("Old"), uuids("Old 1"), "Riders")
    carrier, rider = camp.unit("Riders").fit_elements
    assert (rider.name, rider.carrier) == ("Old 2", carrier)


@pytest.mark.rule("CA-29")
def test_elements_of_the_same_quality_are_no_replacements(camp):
    Unit.objects.filter(name="New").update(quality=VETERAN)
    old = elements_transfer(camp.unit("New"), uuids("New 1", "New 2"), camp.unit("Old"))
    assert (old.quality, old.replacements) == (VETERAN, 0)


@pytest.mark.rule("CA-29")
def test_an_impossible_transfer_is_refused(camp):
    old, one = camp.unit("Old"), uuids("Old 1")
    for to, chosen, message in (
        ("Far", one, "different sectors"),
        ("H", one, "not serving"),
        ("Old", one, "another unit"),
        ("New", uuids("New 1"), "that Old now has"),
    ):
        with pytest.raises(RefusedError, match=message):
            elements_transfer(old, chosen, camp.unit(to))
    camp.put("Far", "west")
    with pytest.raises(RefusedError, match="Far would have 9 vehicles"):
        elements_transfer(old, one, camp.unit("Far"))
    with pytest.raises(RefusedError, match="Leave at least one"):
        unit_split(old, uuids("Old 1", "Old 2", "Old 3", "Old 4"))


@pytest.mark.rule("CA-16", "CA-25")
@pytest.mark.fault("Duplication on transfer")
def test_capturing_loaded_vehicles_conserves_vehicles_troops_and_rounds(war):
    rider = war.element("Lancers 2")
    Element.objects.filter(pk=rider.pk).update(carrier=war.element("Lancers 1"))
    abandoned = {"fate": Fate.ABANDONED}
    war.by_hand().play("red", elements={"Thunder 1": abandoned, "Lancers 1": abandoned})
    assert (war.held("Thunder")[SHELLS], war.depot(war.red)[SHELLS]) == (6, 3)
    assert sum(holding.quantity for holding in Holding.objects.filter(store=SHELLS)) == 9
    assert (war.unit("Lancers").points, war.unit("Hussars").points) == (300, 500)
    assert war.element("Lancers 2").status == "fit"
    assert campaign_faults(war.campaign) == []


@pytest.mark.full
@pytest.mark.rule("CA-29")
def test_no_element_passes_between_orbit_and_the_ground(camp):
    Unit.objects.filter(name="Guns").update(posting=Posting.ORBIT)
    guns, old = Unit.objects.get(name="Guns"), Unit.objects.get(name="Old")
    for source, target in ((old, guns), (guns, old)):
        with pytest.raises(RefusedError, match="Guns is in orbit"):
            elements_transfer(source, [source.elements.first().uuid], target)
