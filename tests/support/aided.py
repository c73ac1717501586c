"""Asking the aide about a drill, as the side that must decide."""

from fractions import Fraction

from rules.dirtside.game.dispatch import read_order
from rules.engine.aide import Sketch


def kit(game):
    return game.ruleset.aide.kit(game.view(game.pending.side), game.pending)


def plan(game, tool, *points, **sketched):
    sketch = Sketch(tool, points, **sketched)
    return game.ruleset.aide.plan(game.view(game.pending.side), game.pending, sketch)


def give(game, planned, *dice):
    assert planned.refusal is None
    return game.do(read_order(planned.order), *dice)


def drawn(planned, ink):
    return [shape for shape in planned.shapes if shape.ink == ink]


def exactly(chances):
    return {each.label: Fraction(each.numerator, each.denominator) for each in chances}
