import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from campaign.designs.models import Design
from campaign.designs.services import design_create
from campaign.forces import building, elements, services
from campaign.forces.models import Force
from campaign.forces.rosters import Survey
from campaign.forces.selectors import units_of
from campaign.forces.spreadsheets import force_export
from core.errors import RefusedError
from rules.forces.command_markers import Method
from rules.sheets.writer import Format
from tests.support.forces import ROSTER, imported


def editor(client, unit):
    """The unit editor's address, and what a browser would send back untouched."""
    url = reverse("forces:edit_unit", args=[unit.uuid])
    data = {}
    for field in client.get(url).context["form"]:
        if field.value() is not None and field.value() is not False:
            data[field.name] = data[field.html_initial_name] = field.value()
    return url, data


@pytest.mark.rule("DS-2.1")
def test_the_books_sample_units_cost_what_it_says(owner, client_for, design):
    client = client_for(owner)
    client.post(reverse("forces:list"), {"name": "Samples"})
    force = Force.objects.get()
    add = reverse("forces:add_unit", args=[force.groups.get().uuid])
    for name, count in (
        ("Heavy Hover Tank", 4),
        ("Medium Wheeled APC", 4),
        ("Medium Artillery Vehicle", 3),
    ):
        for _ in range(2):
            client.post(add, {"design": design(name).uuid, "count": count, "once": "click"})
    _, platoon, battery = units_of(force)
    spec = design("Line GMS Team").spec | {"guidance": "enhanced"}
    missiles = design_create(owner=owner, ruleset="dirtside", name="GMS/L", spec=spec)
    for unit, added, count in (
        (platoon, design("Line Rifle Team"), 6),
        (platoon, design("Line APSW Team"), 1),
        (platoon, missiles, 1),
        (battery, design("Area-Defence Vehicle"), 1),
    ):
        url, data = editor(client, unit)
        for _ in range(2):
            assert (
                client.post(url, data | {"design": added.uuid, "count": count}).status_code == 302
            )

    page = client.get(force.get_absolute_url())
    costs = [(cost.elements, cost.ammunition) for cost in page.context["survey"].audit.costs]
    assert costs == [(1424, 0), (480, 0), (1020, 210)]
    assert "3,134" in page.text
    assert [e.passengers.count() for e in platoon.elements.all()[:4]] == [2, 2, 2, 2]


@pytest.mark.rule("DS-2.1")
def test_each_group_has_one_command_unit(owner):
    force = imported(owner)
    _, sabre, thunder = units_of(force)
    building.unit_update(sabre, is_command=True)
    building.unit_update(thunder, group=services.group_create(force))
    assert [unit.is_command for unit in units_of(force)] == [False, True, False]
    (finding,) = Survey(force).audit.findings
    assert "Combat Group 2 has no command unit" in finding.message


@pytest.mark.rule("DS-5.1")
def test_markers_are_set_drawn_or_bought(muster, owner, client_for, design):
    def markers(force):
        return [(u.quality, u.leadership, u.confidence) for u in units_of(force)]

    client, force = client_for(owner), muster.force
    url, data = editor(client, units_of(force)[1])
    client.post(url, data | {"quality": "veteran", "leadership": 3, "confidence": "shaken"})
    assert markers(force)[1] == ("veteran", 3, "shaken")

    client.post(reverse("forces:method", args=[force.uuid]), {"method": "drawn"})
    drawn = markers(force)
    services.force_delete(force)
    force = imported(owner, faction=muster.blue)
    for _ in range(2):
        services.force_set_method(force, Method.DRAWN)
        assert markers(force) == drawn
    building.unit_create(force.groups.get(), design=design("Scout Car"))
    assert Survey(force).audit.findings == []

    force.units.update(quality="veteran", leadership=1)
    assert "not those drawn" in Survey(force).audit.findings[0].message
    services.force_set_method(force, Method.BOUGHT)
    assert "cost 24 command points" in Survey(force).audit.findings[0].message
    force.units.update(quality="green", leadership=3)
    assert Survey(force).audit.findings == []


def test_a_refused_edit_keeps_what_was_typed_and_changes_nothing(owner, client_for):
    client, sabre = client_for(owner), units_of(imported(owner))[1]
    url, data = editor(client, sabre)
    first = f"name_{sabre.establishment[0].uuid.hex}"
    page = client.post(url, data | {"name": "keep troop", first: "Old Faithful"})
    assert "already has one called" in page.text
    assert "Old Faithful" in page.text
    assert sabre.elements.first().name == "Sabre 1"

    for _ in range(2):
        client.post(url, data | {"name": "Lance Troop", first: "Old Faithful"})
    assert [e.name for e in sabre.elements.order_by("position")] == [
        "Old Faithful",
        "Lance 2",
        "Lance 3",
    ]


def test_an_attached_gun_brings_its_ammunition_and_the_last_takes_it_away(owner):
    force = imported(owner)
    _, sabre, thunder = units_of(force)
    for gun in thunder.establishment * 2:
        elements.element_attach(gun, sabre)
    _, sabre, thunder = units_of(force)
    assert [element.attached for element in sabre.establishment] == [False] * 3 + [True] * 2
    assert (sabre.munitions, thunder.munitions) == ({"HEF": 1, "MAK": 1, "smoke": 1}, {})


@pytest.mark.parametrize("form", Format)
def test_an_export_imports_unchanged_for_someone_without_its_designs(owner, stranger, design, form):
    spec = design("Medium Battle Tank").spec | {"armour": 2}
    design_create(owner=owner, ruleset="dirtside", name="=1+1", spec=spec)
    force = imported(owner, ROSTER + "<b>,=1+1,2,,,,reserve,\n<b>,Line Rifle Team,1,,,,,\n")
    copy = imported(stranger, force_export(force, form))
    assert force_export(copy, Format.CSV) == force_export(force, Format.CSV)
    assert b'"\'=1+1"' in force_export(copy, Format.CSV)
    imported(stranger, force_export(force, form))
    assert [(d.name, d.spec["armour"]) for d in Design.objects.filter(owner=stranger)] == [
        ("=1+1", 2)
    ]


def test_an_import_previews_first_and_applies_once(owner, client_for):
    client, url = client_for(owner), reverse("forces:import")
    bad = client.post(
        url, {"file": SimpleUploadedFile("a.csv", ROSTER.replace("green", "grean").encode())}
    )
    assert "Did you mean &quot;green&quot;" in bad.text
    template = client.get(reverse("forces:template", args=["xlsx"])).content
    preview = client.post(url, {"file": SimpleUploadedFile("<b>Guard.xlsx", template)}).url
    assert "&lt;b&gt;Guard" in client.get(preview).text
    assert not Force.objects.exists()
    assert (
        client.post(preview).url
        == client.post(preview).url
        == Force.objects.get().get_absolute_url()
    )


def test_a_failed_import_leaves_nothing(owner, monkeypatch):
    def fail(*_):
        raise RefusedError("broken", "The disk is full.")

    monkeypatch.setattr(services, "unit_build", fail)
    with pytest.raises(RefusedError):
        imported(owner, "unit,design,team\nA,Levy,militia rifle")
    assert not Force.objects.exists()
    assert not Design.objects.filter(owner=owner).exists()


def test_a_copy_brought_in_is_its_own_force(muster, owner, client_for):
    own, url = imported(owner, name="Kept"), reverse("forces:enlist", args=["ostrava", "blue"])
    for _ in range(2):
        client_for(owner).post(url, {"source": own.uuid, "once": "click"})
    copy = muster.blue.forces.get(name="Kept")
    assert force_export(copy, Format.CSV) == force_export(own, Format.CSV)
    building.unit_delete(units_of(copy)[0])
    assert (copy.units.count(), own.units.count()) == (2, 3)
