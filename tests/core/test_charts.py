import pytest
from django.template.loader import render_to_string

from core.charts import LineChart, Series, round_ticks


@pytest.mark.parametrize(
    ("values", "ticks"),
    [
        ([0, 2350], [0, 500, 1000, 1500, 2000, 2500]),
        ([0, 2], [0, 1, 2]),
        ([0, 0], [0, 1]),
        ([-3, 7], [-4, -2, 0, 2, 4, 6, 8]),
        ([0.1, 0.45], [0.1, 0.2, 0.3, 0.4, 0.5]),
    ],
)
def test_ticks_are_round_and_take_in_every_value(values, ticks):
    assert round_ticks(values) == ticks


def test_a_line_breaks_at_a_gap_and_its_words_stay_text():
    chart = LineChart("Strength", "0123", [Series("<Blue>", [1000, 500, None, 0], 2)], "Turn")
    (trace,) = chart.traces
    assert [(spot.x, spot.y) for spot in trace.spots] == [(0, 0), (33.33, 50), (100, 100)]
    assert len(trace.strokes) == 1
    drawn = render_to_string("charts/line.html", {"chart": chart})
    assert "Strength. &lt;Blue&gt;: from 1,000 to 0." in drawn
    assert "<Blue>" not in drawn


def test_a_chart_with_no_values_draws_nothing():
    chart = LineChart("Strength", [], [Series("Blue", [])])
    assert not render_to_string("charts/line.html", {"chart": chart}).strip()
