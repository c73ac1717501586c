import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from pytest_django.asserts import assertContains

from campaign.designs.services import design_create, designs_freeze

HEADINGS = "name,size,mobility,power,armour\n"


def upload(client, content):
    file = SimpleUploadedFile("army.csv", content.encode() if isinstance(content, str) else content)
    return client.post(
        reverse("designs:import"), {"ruleset": "dirtside", "file": file}, follow=True
    )


def effects(preview):
    return {str(change.design): change.effect for change in preview.context["page"]}


def accept(client, preview):
    return client.post(preview.request["PATH_INFO"])


def test_a_preview_changes_nothing_and_a_double_click_imports_once(client_for, owner, stranger):
    client = client_for(owner)
    preview = upload(client, HEADINGS + "Mule,3,fast tracked,HMT,3\nBrick,1,grav,CFE,0\n")
    assertContains(preview, "Import 2 designs")
    assertContains(preview, "A grav vehicle needs an FGP.")
    assert accept(client_for(stranger), preview).status_code == 404
    assert not owner.designs.exists()
    accept(client, preview)
    owner.designs.filter(name="Brick").delete()
    accept(client, preview)
    assert list(owner.designs.values_list("name", "points", "shared")) == [("Mule", 44, False)]


def test_one_bad_row_stops_them_all_and_every_error_is_shown(client_for, owner):
    rows = "Mule,3,fast tracked,HMT,3\nmule,3,fast traked,HMT,3\n" + "x" * 81 + ",3,grav,FGP,3Z\n"
    page = upload(client_for(owner), HEADINGS + rows)
    places = [(fault.row, fault.column) for fault in page.context["faults"]]
    assert places == [(3, "name"), (3, "mobility"), (4, "name"), (4, "armour")]
    assertContains(page, "Did you mean &quot;fast tracked&quot;?")
    assert not owner.designs.exists()


def test_a_row_replaces_its_namesake_or_makes_the_next_mark(client_for, owner, mine, tank):
    design_create(owner=owner, ruleset="dirtside", name="Mule", spec=tank.spec, notes="Kept")
    designs_freeze([mine])
    client = client_for(owner)
    preview = upload(
        client, HEADINGS + "MULE,3,fast tracked,HMT,3\nSecret Badger,3,fast tracked,HMT,3\n"
    )
    assert effects(preview) == {"Mule": "changed", "Secret Badger Mk 2": "next mark"}
    accept(client, preview)
    assert [(str(each), each.points, each.notes) for each in owner.designs.all()] == [
        ("Mule", 44, "Kept"),
        ("Secret Badger", 172, ""),
        ("Secret Badger Mk 2", 44, ""),
    ]


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_an_export_imports_again_unchanged(client_for, owner, tank, extension):
    for name in ("=1+1", "<b>", tank.name):
        design_create(
            owner=owner, ruleset="dirtside", name=name, spec=tank.spec, notes="-2,\r\nrusty"
        )
    client = client_for(owner)
    export = client.get(reverse("designs:export", args=[extension]), {"q": "HKP/3"})
    assert effects(upload(client, export.content)) == {
        "=1+1": "unchanged",
        "<b>": "unchanged",
        "Medium Battle Tank": "unchanged",
        "Medium Battle Tank (2)": "new",
    }


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_the_template_imports_as_it_is(client_for, owner, extension):
    client = client_for(owner)
    template = client.get(reverse("designs:template", args=[extension]))
    assertContains(upload(client, template.content), "Import 3 designs")
