import pytest
from django.template.loader import render_to_string

from campaign.logistics.picture import supply_picture
from campaign.theatre.drawing import WarDrawing

pytestmark = pytest.mark.django_db


def drawn(war, turn=None):
    known = war.known_by("blue", turn)
    return WarDrawing(known, {"blue": supply_picture(war.blue, known.turn)})


@pytest.mark.rule("CA-11")
def test_the_map_shows_own_groups_orders_supply_and_only_that_something_is_next_door(make_war):
    war = make_war({"Lancers": ("blue", "mill", 4), "Hussars": ("red", "ford", 4)})
    war.order("Lancers", "move", "wood")
    drawing = drawn(war)
    html = render_to_string("theatre/map.html", {"map": drawing})
    assert "Lancers, in Mill: 1 unit, 400 points" in html
    assert "Something is here, in Ford" in html
    assert "Hussars" not in html
    assert drawing.arrow_kinds == ["move"]
    assert drawing.supply_lines == [(1, "300,200 100,200")]


def test_a_past_turn_shows_the_march_the_battle_and_the_retreat(make_attack):
    war = make_attack()
    first = war.turn
    war.play("red")
    first.refresh_from_db()
    drawing = drawn(war, first)
    assert drawing.arrow_kinds == ["march", "retreat"]
    assert len(drawing.places["ford"].battles) == 1
    assert not drawing.places["ford"].is_contested
    assert [c.name for c in drawing.places["ford"].counters] == ["A group of Red"]
