"""Each control, drawn and then posted as a browser would."""

import pytest
from django.template.loader import render_to_string
from django.utils.datastructures import MultiValueDict

from battles.play.forms import is_unfinished, offer_form, question_form, read_command
from rules.engine.decisions import (
    Command,
    Control,
    Decision,
    Field,
    Offer,
    Option,
    Question,
    Refused,
)
from tests.support.tab import fill, find, parse, submission, tick

DUE = Decision("blue", "orders", "Decide", key="blue:1:orders")
PLACES = (Option([3, 4], "The hill"), Option([20.5, 8], "The <b>ford</b>"))
TWO = (Option("a", "Able"), Option({"way": [1, 2]}, "Baker"))

# For each control: a field, what a person does with it, and the value that they mean.
USES = {
    Control.CHOICE: ({"options": TWO}, lambda page: "Baker", {"way": [1, 2]}),
    Control.UNIT: ({"options": TWO}, lambda page: "Able", "a"),
    Control.NUMBER: ({"low": 0}, lambda page: fill(page, "number.it", '7,5"'), 7.5),
    Control.POINT: ({"options": PLACES}, lambda page: tick(page, "The <b>ford"), [20.5, 8]),
    Control.TEMPLATE: (
        {"options": PLACES},
        lambda page: fill(page, "x.it", "9") or fill(page, "y.it", "1.5"),
        [9, 1.5],
    ),
    Control.PATH: ({"options": TWO}, lambda page: tick(page, "Baker"), {"way": [1, 2]}),
    Control.DICE: ({"low": 1, "high": 8}, lambda page: "8", 8),
}


def drawn(form):
    return parse(render_to_string("play/form.html", {"form": form, "csrf_token": "t"}))


def offered(field, posted=None):
    return drawn(offer_form(DUE, Offer("Go", {"action": "go"}, (field,)), {"t1": "Tank"}, posted))


def asked(question, posted=None):
    return drawn(question_form(DUE, Command(DUE.key, "blue", {}), question, {}, posted))


def press(page, words):
    return submission(find(page.all("button"), words))


@pytest.mark.parametrize("control", Control)
def test_every_control_gives_back_the_value_that_was_meant(control):
    shape, use, meant = USES[control]
    page = offered(Field(control, "it", "Which", **shape))
    command, _ = read_command(press(page, use(page) or "Go"))
    assert command == Command(DUE.key, "blue", {"action": "go", "it": meant})
    assert not page.all("textarea")
    assert "{" not in page.text


def test_several_may_be_ticked_or_none():
    page = offered(Field(Control.CHOICE, "it", "Which", TWO, many=True))
    assert read_command(press(page, "Go"))[0].order["it"] == []
    tick(page, "Able")
    tick(page, "Baker")
    assert read_command(press(page, "Go"))[0].order["it"] == ["a", {"way": [1, 2]}]


def test_a_group_takes_one_choice_at_most():
    options = (Option(1, "Gun", "t1"), Option(2, "Gun", "t2"), Option(3, "Missile", "t1"))
    page = offered(Field(Control.CHOICE, "it", "Shots", options, many=True, default=[3]))
    assert [each.text for each in page.all("label")] == ["Tank None Gun Missile", "t2 None Gun"]
    assert read_command(press(page, "Go"))[0].order["it"] == [3]


def test_a_refused_form_keeps_what_was_chosen():
    field = Field(Control.POINT, "it", "Where", PLACES)
    page = offered(field)
    tick(page, "The <b>ford")
    fill(page, "x.it", "far")
    posted = press(page, "Go")
    with pytest.raises(Refused) as refused:
        read_command(posted)
    assert refused.value.refusal.message.startswith("“far” is not a number")
    again = press(offered(field, posted), "Go")
    assert (again["pick.it"], again["x.it"]) == ("[20.5,8]", "far")


def test_an_answer_serves_its_topic_unless_it_is_given_alone():
    field = Field(Control.CHOICE, "answer", "Its range?", TWO)
    page = asked(Question("range:1", field, "range", whole="Their range?"))
    assert read_command(press(page, "Able"))[0].answers == {"range": "a"}
    tick(page, "They differ")
    assert read_command(press(page, "Able"))[0].answers == {"range:1": "a"}


def test_of_a_list_only_none_serves_the_topic():
    field = Field(Control.CHOICE, "answer", "Who is near?", TWO, many=True)
    page = asked(Question("near:1", field, "near", whole="None near any"))
    tick(page, "Able")
    assert read_command(press(page, "Answer"))[0].answers == {"near:1": ["a"]}
    assert read_command(press(page, "None near any"))[0].answers == {"near": []}


def test_chits_are_tapped_in_one_by_one():
    pot = (Option("red 1", "red 1"), Option("boom", "boom"))
    question = Question("draw", Field(Control.DICE, "chits", "Draw 2", pot, many=True, count=2))
    first = press(asked(question), "boom")
    assert is_unfinished(first)
    second = press(asked(question, first), "red 1")
    assert not is_unfinished(second)
    assert read_command(second)[0].answers == {"draw": ["boom", "red 1"]}


@pytest.mark.parametrize(
    "spoilt",
    [
        {"key": ""},
        {"order": "[]"},
        {"order": "{"},
        {"order": "[" * 5000},
        {"pick.it": "able"},
        {"number.it": "inf"},
        {"decision": "a\0"},
        {"label": "x" * 100_001},
    ],
)
def test_a_spoilt_form_is_refused(spoilt):
    posted = {"key": "k", "decision": DUE.key, "side": "blue", "order": "{}"} | spoilt
    with pytest.raises(Refused):
        read_command(MultiValueDict({name: [value] for name, value in posted.items()}))
