from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver, reverse
from PIL import Image

from campaign.forces import approval, building, photos, services
from campaign.forces.models import RosterImport
from campaign.forces.selectors import units_of
from tests.support.forces import ROSTER, imported


def picture():
    file = BytesIO()
    Image.new("RGBA", (8, 8)).save(file, "PNG")
    return SimpleUploadedFile("models.png", file.getvalue())


def routes(patterns, prefix=""):
    for each in patterns:
        if hasattr(each, "url_patterns"):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        elif each.callback.__module__.startswith("campaign.forces"):
            yield prefix + str(each.pattern)


def secret_addresses(force):
    """Every page and endpoint that names a force, a part of one, or its faction."""
    unit = units_of(force)[0]
    rows = {
        **dict.fromkeys(("forces", "submissions"), force),
        **dict.fromkeys(("import", "imports"), RosterImport.objects.first()),
        "groups": unit.group,
        "units": unit,
        "elements": unit.establishment[0],
    }
    for route in routes(get_resolver().url_patterns):
        if "<uuid:uuid>" in route:
            row = rows[route.partition("/<uuid")[0].rpartition("/")[2]]
            route = route.replace("<uuid:uuid>", str(row.uuid))  # noqa: PLW2901
        elif "<slug:key>" not in route:
            continue
        filled = route.replace("<slug:slug>", "ostrava").replace("<slug:key>", "blue")
        yield "/" + filled.replace("<slug:extension>", "csv")


@pytest.mark.parametrize("who", ["opponent", "spectator", "stranger"])
def test_nobody_else_reaches_a_force_by_any_page_or_endpoint(muster, who, request, api_for):
    user = request.getfixturevalue(who)
    client = api_for(user)
    client.force_login(user)
    photos.photo_set(units_of(muster.force)[0], picture())
    addresses = list(secret_addresses(muster.force))
    assert len(addresses) > 40
    for url in addresses:
        is_the_umpires = who != "stranger" and ("/ruling/" in url or "/submissions/" in url)
        answers = {
            client.generic(verb, url).status_code
            for verb in ("GET", "POST", "PUT", "PATCH", "DELETE")
        }
        assert answers - {405} == {403 if is_the_umpires else 404}, url
    limits = reverse("api:forces:limits", args=["ostrava"])
    for url in (reverse("forces:muster", args=["ostrava"]), limits):
        assert client.get(url).status_code == (404 if who == "stranger" else 200)
        assert "Iron Guard" not in client.get(url).text
    assert client.put(limits, {"points_limit": 1}).status_code in (403, 404)
    assert client.post(reverse("forces:muster", args=["ostrava"])).status_code in (403, 404)


def test_a_force_outside_any_campaign_is_its_owners_alone(muster, owner, umpire, client_for):
    url = imported(owner).get_absolute_url()
    assert [client_for(who).get(url).status_code for who in (owner, umpire)] == [200, 404]


def test_pages_take_as_many_queries_for_a_large_force(muster, owner, opponent, umpire, client_for):
    force, unit = muster.force, units_of(muster.force)[2]
    urls = [
        *(reverse("forces:list"), reverse("api:forces:list"), "/campaigns/ostrava/forces/"),
        *(
            reverse(name, args=[force.uuid])
            for name in ("forces:force", "forces:print", "api:forces:force")
        ),
        *(reverse(name, args=[unit.uuid]) for name in ("forces:unit", "forces:edit_unit")),
        reverse("forces:export", args=[force.uuid, "csv"]),
    ]

    def counts():
        approval.force_submit(imported(opponent, faction=muster.red))
        for client in (client_for(owner), client_for(umpire)):
            for url in urls:
                with CaptureQueriesContext(connection) as queries:
                    assert client.get(url).status_code == 200, url
                yield url, len(queries)

    imported(owner), imported(umpire)
    small = list(counts())
    for _ in range(3):
        building.unit_update(building.unit_duplicate(unit), group=services.group_create(force))
        imported(owner)
    assert list(counts()) == small
    assert max(count for _, count in small) <= 20


def test_a_force_is_built_and_approved_through_the_api(muster, owner, umpire, api_for, design):
    api, desk = api_for(owner), api_for(umpire)

    def send(verb, name, /, *args, client=api, **data):
        answer = getattr(client, verb)(reverse(f"api:forces:{name}", args=args), data)
        assert answer.status_code < 300, answer.text
        return answer.json() if answer.content else None

    own = send("post", "list", name="Mine")
    force, group = own["force"]["uuid"], own["groups"][0]["uuid"]
    spare = send("post", "groups", force)["uuid"]
    assert send("patch", "group", spare, name="Rear")["name"] == "Rear"
    send("delete", "group", spare)
    unit = send("post", "units", group, design=design("Medium Wheeled APC").uuid, count=2)["uuid"]
    first, second, team = send("post", "elements", unit, design=design("Line Rifle Team").uuid)[
        "elements"
    ]
    assert team["carrier"] == first["uuid"]
    moved = send("patch", "element", team["uuid"], carrier=second["uuid"], name="Jo")["elements"][2]
    assert (moved["carrier"], moved["name"]) == (second["uuid"], "Jo")
    send("delete", "element", first["uuid"])
    send("delete", "unit", send("post", "duplicate", unit)["uuid"])
    send(
        "patch",
        "unit",
        unit,
        is_command=True,
        past=[{"kind": "kill", "text": "Two", "count": 2}],
        remaining={"fuel": 1},
    )
    send("post", "notes", unit, text="Primed")
    assert send("get", "story", unit)["kills"] == 2
    assert send("put", "method", force, method="bought")["command_budget"]["spent"] == 4
    api.put(reverse("api:forces:photo", args=[unit]), {"photo": picture()}, "multipart")

    copy = send("post", "copy", force, campaign="ostrava", faction="blue")
    assert (copy["points"], copy["findings"]) == (70 + 20, [])
    photo = api.get(reverse("api:forces:photo", args=[copy["units"][0]["uuid"]]))
    assert photo["Content-Type"] == "image/jpeg"
    force = copy["force"]["uuid"]
    assert send("put", "limits", "ostrava", client=desk, points_limit=80)["points_limit"] == 80
    send("post", "submit", force)
    send("post", "return", "ostrava", force, client=desk, submission=1, note="Too dear")
    send("post", "submit", force)
    send("post", "approve", "ostrava", force, client=desk, submission=2, waiving=True)
    assert send("get", "force", force)["force"]["status"] == "approved"
    assert send("post", "withdraw", force)["force"]["status"] == "draft"
    send("delete", "force", force)

    upload = {"file": SimpleUploadedFile("Guard.csv", ROSTER.encode())}
    preview = api.post(reverse("api:forces:imports"), upload, "multipart").json()
    assert preview["units"][2]["points"] == 2 * 209 + 2 * 60 + 20
    assert send("post", "apply_import", preview["uuid"]) == send(
        "post", "apply_import", preview["uuid"]
    )
