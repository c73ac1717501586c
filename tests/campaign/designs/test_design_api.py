from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from campaign.designs.services import designs_freeze


def url(name, *arguments):
    return reverse(f"api:designs:{name}", args=arguments)


def test_a_designs_life(api_for, owner, tank):
    api = api_for(owner)
    made = api.post(url("list"), {"name": "Badger", "spec": tank.spec}).json()
    assert (made["points"], made["owner"], made["shared"]) == (172, "Owner", False)
    designs_freeze(owner.designs.all())
    second = api.patch(url("detail", made["uuid"]), {"spec": tank.spec | {"ecm": "none"}}).json()
    assert [
        (each["mark"], each["points"])
        for each in api.get(url("marks", made["uuid"])).json()["results"]
    ] == [(1, 172), (2, 142)]
    assert [
        each["uuid"] for each in api.get(url("list"), {"source": "mine"}).json()["results"]
    ] == [second["uuid"]]
    assert api.delete(url("detail", made["uuid"])).json()["code"] == "design_in_use"
    assert api.delete(url("detail", second["uuid"])).status_code == 204
    assert api.post(url("copy", tank.uuid), {"name": "Stoat"}).json()["points"] == 172


def test_costing_a_draft(api_for, owner, tank):
    api = api_for(owner)
    costed = api.post(url("costing"), {"spec": tank.spec | {"armour": 4}}).json()
    assert (costed["points"], costed["capacity_used"], costed["legal"]) == (177, 14, False)
    assert (costed["problems"][0]["field"], costed["lines"][1]["points"]) == ("armour", 12)
    assert api.post(url("costing"), {"spec": {"kind": "ship"}}).json()["field"] == "spec"


def test_the_card_and_the_chart(api_for, owner, tank):
    api = api_for(owner)
    assert {"label": "Target die", "value": "D8"} in api.get(url("card", tank.uuid)).json()["stats"]
    curve = api.get(url("kill_chart", tank.uuid), {"target": tank.uuid}).json()["curves"][0]
    assert [step["reach"] for step in curve["steps"]] == [18, 30, 42]
    assert "/" in curve["steps"][0]["chance"]


def test_a_private_design_is_not_found(api_for, stranger, mine, tank):
    api = api_for(stranger)
    answers = [
        *(api.get(url(name, mine.uuid)) for name in ("detail", "marks", "card")),
        api.get(url("kill_chart", tank.uuid), {"target": mine.uuid}),
        api.post(url("copy", mine.uuid), {"name": "Stolen"}),
        api.patch(url("detail", mine.uuid), {"shared": True}),
        api.delete(url("detail", mine.uuid)),
    ]
    assert {answer.status_code for answer in answers} == {404}
    assert api.get(url("list"), {"q": "badger"}).json()["count"] == 0


def test_spreadsheets(api_for, owner, stranger, mine):
    def upload(content):
        file = SimpleUploadedFile("army.csv", content)
        return api_for(stranger).post(url("imports"), {"file": file}, format="multipart").json()

    export = api_for(owner).get(url("export", "csv"), {"source": "mine"}, HTTP_ACCEPT="text/csv")
    preview = upload(export.content)
    assert preview["designs"] == [
        {"name": "Secret Badger", "points": 172, "legal": True, "effect": "new"}
    ]
    assert api_for(stranger).post(url("apply_import", preview["uuid"])).status_code == 204
    assert stranger.designs.get().spec == mine.spec
    problems = upload(b"name,size,mobility,power\nA,x,grav,y")["problems"]
    assert [each["message"][:19] for each in problems] == [
        "Row 2, column size:",
        "Row 2, column power",
    ]


def test_the_template_imports_as_it_is(api_for, owner):
    api = api_for(owner)
    file = SimpleUploadedFile("t.csv", api.get(url("template", "csv")).content)
    preview = api.post(url("imports"), {"file": file}, format="multipart").json()
    assert {each["legal"] for each in preview["designs"]} == {True}
    assert api.get(url("template", "csv"), {"ruleset": "chess"}).json()["field"] == "ruleset"
