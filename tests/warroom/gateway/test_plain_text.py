import pytest


def patch(api, text):
    return api.patch("/api/v1/me/", text, content_type="application/json")


@pytest.mark.parametrize(
    ("text", "field"),
    [
        (r'{"units": [{"name": "A\u0000"}]}', "units.0.name"),
        (r'{"order": {"to": "\ud800"}}', "order.to"),
        (r'{"order": {"\u0000": 1}}', "order"),
        (r'"\u0000"', None),
    ],
)
def test_what_no_database_can_hold_is_refused_by_its_place(api_for, owner, text, field):
    answer = patch(api_for(owner), text)
    assert answer.status_code == 400
    assert (answer.json()["code"], answer.json()["field"]) == ("not_text", field)


def test_a_whole_unicode_pair_is_text(api_for, owner):
    answer = patch(api_for(owner), r'{"display_name": "\ud83d\ude00"}')
    assert answer.json()["display_name"] == "\N{GRINNING FACE}"


@pytest.mark.parametrize("depth", [42, 50_000])
def test_json_nested_without_end_is_refused(api_for, owner, depth):
    assert patch(api_for(owner), "[" * depth + "]" * depth).json()["code"] == "too_deep"


def test_an_oversized_body_is_refused_unread(api_for, owner):
    assert patch(api_for(owner), " " * 3_000_000).json()["code"] == "bad_request"


def test_a_null_character_in_an_address_is_a_bad_request(client_for, owner):
    browser = client_for(owner)
    assert browser.get("/designs/?q=a%00").status_code == 400
    assert browser.get("/api/v1/scenarios/a%00/").json()["code"] == "bad_request"
