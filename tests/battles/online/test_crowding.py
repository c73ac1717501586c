"""Units that are set out by the suggested places, or in a heap, can still be told apart."""

from itertools import combinations

import pytest

from battles.drawing.board import LETTER_WIDTH, MARKERS_WIDTH, Board
from battles.drawing.labels import LINE_HEIGHT, Box
from rules.engine.aide import Sketch
from rules.engine.battle import Battle
from rules.engine.decisions import STAFF_ORDER, Command
from rules.registry import ruleset_named
from rules.scenarios import scenario_named


def deployed(choose, scenario="meeting-engagement"):
    """`choose` picks each unit's place from those that are suggested for it."""
    setup = scenario_named(scenario)
    game = Battle(ruleset_named(setup.ruleset), setup)
    aide, warned = game.ruleset.aide, []
    while not game.turn:
        (due,) = game.pending()
        order = STAFF_ORDER
        if not due.staff:
            view = game.view(frozenset({due.side}))
            tool = aide.kit(view, due).first
            at = choose([each.at for each in aide.plan(view, due, Sketch(tool)).places])
            plan = aide.plan(view, due, Sketch(tool, points=(at,)))
            order = plan.order
            warned += plan.warnings
        game.apply(game.decide(Command(due.key, due.side, order), "seed"))
    return game, game.picture(frozenset(side.key for side in game.setup.sides)), warned


@pytest.mark.parametrize("scenario", ["meeting-engagement", "ww2-meets-future"])
def test_the_first_suggested_place_is_never_one_that_is_taken(scenario):
    _, picture, _ = deployed(lambda places: places[0], scenario)
    spots = [piece.at for piece in picture.pieces if piece.at]
    assert len(set(spots)) == len(spots) > 20


def test_a_unit_that_would_stand_on_another_is_warned_of():
    game, _, warned = deployed(lambda places: (places[0][0], 24))
    assert len(warned) == 8  # all but the first of each side's five
    assert f"It would stand on top of {game.setup.sides[0].units[0].name}." in warned


def test_the_names_of_five_units_in_one_spot_do_not_overlap():
    game, picture, _ = deployed(lambda places: (places[0][0], 24))
    boxes = []
    colours = {side.key: number for number, side in enumerate(game.setup.sides, 1)}
    for flag in Board(game.setup, picture, colours).flags:
        width = MARKERS_WIDTH + len(flag.text) * LETTER_WIDTH
        boxes.append(Box(flag.x + flag.left + width / 2, flag.y + flag.down, width, LINE_HEIGHT))
    assert len(boxes) == 10
    assert not any(first.overlap(second) for first, second in combinations(boxes, 2))
