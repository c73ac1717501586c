import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.test import Client
from django.urls import include, path
from rest_framework import serializers

from core.api import exception_handler
from core.errors import RefusedError

pytestmark = pytest.mark.urls(__name__)

EMPTY = RefusedError("depot_empty", "The depot has no shells.", "markers", status=409)
ERRORS = {"refused": EMPTY, "denied": PermissionDenied("Umpires only."), "broken": KeyError("Ace")}


def failing(request, name):
    raise ERRORS[name]


urlpatterns = [path("fail/<name>", failing), path("", include("warroom.urls"))]


def test_a_refused_button_leads_back_with_a_message(client_for, owner):
    headers = {"Referer": "http://testserver/profile/"}
    page = client_for(owner).post("/fail/refused", headers=headers, follow=True)
    assert page.request["PATH_INFO"] == "/profile/"
    assert "The depot has no shells." in page.text


def test_a_refusal_never_leads_to_another_site(client_for, owner):
    headers = {"Referer": "http://elsewhere.invalid/"}
    assert client_for(owner).post("/fail/refused", headers=headers).url == "/"


@pytest.mark.parametrize(
    ("url", "status", "text"),
    [
        ("/fail/refused", 409, "The depot has no shells."),
        ("/fail/denied", 403, "Umpires only."),
        ("/fail/broken", 500, "Something broke"),
        ("/no/such/page", 404, "Page not found"),
    ],
)
def test_error_pages_have_the_sites_look(client_for, owner, url, status, text):
    client = client_for(owner)
    client.raise_request_exception = False
    page = client.get(url)
    assert page.status_code == status
    assert text in page.text
    assert "warroom.css" in page.text


def test_a_stale_form_and_an_unknown_host_are_explained(db):
    assert "form has expired" in Client(enforce_csrf_checks=True).post("/sign-in/").text
    assert "WARROOM_HOSTS" in Client().get("/", headers={"Host": "elsewhere.invalid"}).text


def test_the_api_gives_a_refusal_its_one_shape():
    problem = {"code": "depot_empty", "message": "The depot has no shells.", "field": "markers"}
    response = exception_handler(EMPTY, {})
    assert (response.status_code, response.data) == (409, {**problem, "problems": [problem]})


def test_the_api_names_each_nested_field_at_fault():
    class Unit(serializers.Serializer):
        name = serializers.CharField()

    class Force(serializers.Serializer):
        points = serializers.IntegerField()
        units = Unit(many=True)

    force = Force(data={"points": "many", "units": [{"name": "A"}, {}]})
    force.is_valid()
    body = exception_handler(serializers.ValidationError(force.errors), {}).data
    assert [(each["field"], each["code"]) for each in body["problems"]] == [
        ("points", "invalid"),
        ("units.1.name", "required"),
    ]


@pytest.mark.urls("warroom.urls")
def test_every_api_404_reads_the_same(client, db):
    hidden = exception_handler(Http404("No Battle matches the given query."), {}).data
    assert hidden == client.get("/api/v1/no-such-thing/").json()
