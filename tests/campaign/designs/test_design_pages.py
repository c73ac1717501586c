import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from campaign.designs.services import design_create, design_share, designs_freeze

LIBRARY, NEW = reverse("designs:library"), reverse("designs:create")
TANK = {
    "name": "Badger",
    "size": "3",
    "mobility": "fast tracked",
    "power": "HMT",
    "armour": "3",
    "gun1": "HKP/3",
    "gun2": "RFAC/1",
    "fire_control": "superior",
    "ecm": "enhanced",
    "pds": "enhanced",
}


def url(name, design):
    return reverse(f"designs:{name}", args=[design.uuid])


def pages_about(design, other):
    both = f"?design={design.uuid}&design={other.uuid}"
    return [
        url("detail", design),
        f"{NEW}?copy={design.uuid}",
        LIBRARY + both,
        reverse("designs:compare") + both,
        reverse("designs:cards") + both,
        reverse("designs:export", args=["csv"]) + both,
    ]


def test_searching_the_library(client_for, owner, mine):
    def found(**query):
        return [each.name for each in client_for(owner).get(LIBRARY, query).context["designs"]]

    assert found()[0] == "Secret Badger"
    assert found(q="hkp/3 TRACKED") == ["Secret Badger", "Medium Battle Tank"]
    assert found(source="mine") == ["Secret Badger"]
    assert found(kind="team", ruleset="dirtside", sort="points")[0] == "Militia Rifle Team"
    assert found(q="laser", design=mine.uuid) == ["Secret Badger", "Laser Tank"]
    assertContains(
        client_for(owner).get(LIBRARY, {"q": "zeppelin", "sort": "?"}), "No designs found"
    )


def test_a_change_re_costs_and_saves_nothing(client_for, owner):
    page = client_for(owner).post(
        NEW, TANK | {"armour": "4", "save": ""}, headers={"HX-Request": "true"}
    )
    assertContains(page, "<strong>177</strong> points", html=False)
    assertContains(page, 'aria-describedby="problems-armour"')
    assertContains(page, "carries armour 3 at most")
    assertNotContains(page, "<html")
    assert not owner.designs.exists()


def test_the_designer_works_without_javascript(client_for, owner):
    client = client_for(owner)
    assertContains(client.post(NEW, TANK), 'value="Badger"')
    first, second = (client.post(NEW, TANK | {"save": ""}) for _ in range(2))
    design = owner.designs.get()
    assert first.url == second.url == design.get_absolute_url()
    assert (design.points, design.shared) == (172, False)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"name": ""}, "Give the design a name"),
        ({"cargo": "77"}, "is not a whole number from 0 to 50"),
    ],
)
def test_bad_input_keeps_what_was_typed(client_for, owner, change, message):
    page = client_for(owner).post(NEW, TANK | {"save": "", "notes": "Rusty"} | change)
    for text in (message, "Rusty", '<option value="HKP/3" selected>', *change.values()):
        assertContains(page, text)
    assert not owner.designs.exists()


def test_editing_a_design_in_use_leads_to_its_next_mark(client_for, owner, mine):
    designs_freeze([mine])
    client = client_for(owner)
    assertContains(client.get(url("edit", mine)), "makes Mk 2")
    page = client.post(url("edit", mine), TANK | {"ecm": "none", "save": ""}, follow=True)
    assertContains(page, "Badger Mk 2 is saved, at 142 points.")
    assertContains(client.get(url("detail", mine)), "There is a later mark")
    assert client.get(url("edit", mine)).url == url("edit", page.context["design"])


def test_a_private_design_reaches_nobody_else(client_for, stranger, mine, tank):
    client = client_for(stranger)
    assert {
        client.get(page).status_code for page in [*pages_about(mine, tank), url("edit", mine)]
    } == {404}
    assert {client.post(url(name, mine)).status_code for name in ("edit", "share", "delete")} == {
        404
    }
    for page in (
        LIBRARY,
        NEW,
        f"{url('detail', tank)}?target={mine.uuid}",
        reverse("designs:cards") + "?ruleset=dirtside&q=HKP",
        reverse("designs:export", args=["csv"]) + "?ruleset=dirtside",
    ):
        assertNotContains(client.get(page), "Badger")


def test_a_shared_design_can_be_seen_and_copied_but_not_changed(
    client_for, owner, stranger, mine, tank
):
    client_for(owner).post(url("share", mine), {"shared": "yes"})
    client = client_for(stranger)
    for page in pages_about(mine, tank):
        assertContains(client.get(page), "Secret Badger")
    for design in (mine, tank):
        assert {
            client.post(url(name, design)).status_code for name in ("edit", "share", "delete")
        } == {403}


def test_deleting(client_for, owner, mine):
    assertContains(client_for(owner).post(url("delete", mine), follow=True), "is deleted")
    assert not owner.designs.exists()


def test_names_and_notes_stay_text(client_for, owner, tank):
    design = design_create(
        owner=owner, ruleset="dirtside", name='"><i>x', notes="<i>y", spec=tank.spec
    )
    for page in [*pages_about(design, tank)[:-1], url("edit", design)]:
        assertNotContains(client_for(owner).get(page), "<i>")


def test_comparing_marks_what_differs(client_for, owner, tank):
    lighter = design_create(
        owner=owner, ruleset="dirtside", name="Light", spec=tank.spec | {"ecm": "basic"}
    )
    page = client_for(owner).get(reverse("designs:compare"), {"design": [tank.uuid, lighter.uuid]})
    differing = {each.label: each.values for each in page.context["aspects"] if each.differs}
    assert differing == {"Points": ["172", "157"], "ECM": ["Enhanced D8", "Basic D6"]}
    assert client_for(owner).get(reverse("designs:compare")).url == LIBRARY


def test_queries_do_not_grow_with_the_library(client_for, owner, make_user, mine, tank):
    client = client_for(owner)

    def counts():
        for page in (*pages_about(mine, tank), reverse("designs:cards") + "?q=badger"):
            with CaptureQueriesContext(connection) as queries:
                assert client.get(page).status_code == 200
            yield len(queries)

    before = list(counts())
    for name in ("ann", "bob", "cat"):
        design_share(
            design_create(owner=make_user(name), ruleset="dirtside", name="Badger", spec=tank.spec),
            shared=True,
        )
    assert list(counts()) == before
    assert max(before) <= 20
