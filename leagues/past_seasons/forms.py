from typing import Any

from django import forms

from leagues.limits import NAME_LENGTH
from rules.league.sheet.layout import MOST_PLAYERS
from rules.league.sheet.questions import Answers, Questions
from rules.sheets.dates import Order, in_words
from rules.sheets.limits import MEGABYTE, MOST_BYTES, MOST_ROWS

MOST_POINTS = 100


def _points(label: str, usual: int) -> forms.IntegerField:
    return forms.IntegerField(label=label, initial=usual, min_value=0, max_value=MOST_POINTS)


class UploadForm(forms.Form):
    name = forms.CharField(label="The season's name", max_length=NAME_LENGTH)
    file = forms.FileField(
        label="Its results",
        help_text=f"CSV or xlsx, up to {MOST_BYTES // MEGABYTE} MB, {MOST_ROWS:,} rows and "
        f"{MOST_PLAYERS} players.",
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}),
    )
    win = _points("A win or a bye scored", 3)
    draw = _points("A draw", 1)
    loss = _points("A loss", 0)


class AnswersForm(forms.Form):
    """No answer is chosen in advance."""

    def __init__(self, data: Any, asked: Questions, given: Answers) -> None:
        super().__init__(data, initial={"order": given.order, "undated": given.undated})
        self.asked = asked
        if doubt := asked.order:
            self.fields["order"] = forms.ChoiceField(
                label=f"Row {doubt.row} has the date {doubt.typed}. Which day is that?",
                choices=[(o.value, f"{in_words(day)} ({o})") for o, day in doubt.readings.items()],
                help_text="Every other date is read the same way round.",
                widget=forms.RadioSelect,
            )
        if rows := asked.undated_rows:
            others = f" and {len(rows) - 1} more have" if rows[1:] else " has"
            self.fields["undated"] = forms.DateField(
                label=f"Row {rows[0]}{others} no date. Which day should stand for it?",
                help_text="Ratings follow the order played: by date, then round, then row.",
                input_formats=["%Y-%m-%d"],
                widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
            )
        for number, question in enumerate(asked.names):
            same = [(other, f"The same player as {other}") for other in question.others]
            self.fields[f"name_{number}"] = forms.ChoiceField(
                label=f"Who is {question.name}, in row {question.row}?",
                choices=[*same, (question.name, "A different player")],
                initial=given.names.get(question.name),
                widget=forms.RadioSelect,
            )

    def answers(self) -> Answers:
        data = self.cleaned_data
        return Answers(
            order=Order(data["order"]) if "order" in data else None,
            undated=data.get("undated"),
            names={q.name: data[f"name_{n}"] for n, q in enumerate(self.asked.names)},
        )
