"""The forms about one game: arranging it, its date and its result."""

from datetime import datetime, time
from typing import Any

from django import forms
from django.utils import timezone

from leagues import limits
from leagues.forms.fields import (
    DayField,
    EntryField,
    MomentField,
    ReasonField,
    count_field,
    seen_field,
)
from leagues.models import Entry, Fixture, Line, Result
from leagues.rulings import version_of
from leagues.scores import with_losses
from rules.campaign.ladder import Outcome
from rules.league.games import How, Stage

WIN, DRAW, LOSS = Outcome.WIN, Outcome.DRAW, Outcome.LOSS
# The ways that a game between two sides can end, in the order offered.
ENDINGS = {
    "first": ("{0} won", How.PLAYED, (WIN, LOSS)),
    "second": ("{1} won", How.PLAYED, (LOSS, WIN)),
    "draw": ("A draw", How.PLAYED, (DRAW, DRAW)),
    "first absent": ("{0} forfeited", How.FORFEIT, (LOSS, WIN)),
    "second absent": ("{1} forfeited", How.FORFEIT, (WIN, LOSS)),
    "both absent": ("Both forfeited", How.FORFEIT, (LOSS, LOSS)),
}
FIGURES = {
    "objectives": ("Objectives held", limits.MOST_OBJECTIVES),
    "destroyed": ("Points destroyed", limits.MOST_POINTS),
    "lost": ("Points lost", limits.MOST_POINTS),
}


class ScoreForm(forms.Form):
    """One choice between two sides, and an outcome for each side when there are more."""

    played_on = DayField("Played on")

    def __init__(self, fixture: Fixture, *args: Any) -> None:
        super().__init__(*args)
        self.old, self.sides = fixture.result, fixture.sides
        self.seats = list(fixture.seats.all())
        names = [" and ".join(map(str, side)) for side in self.sides]
        if len(names) == 2:
            endings = {key: text.format(*names) for key, (text, _, _) in ENDINGS.items()}
            if fixture.stage == Stage.KNOCKOUT:
                del endings["draw"]
            self.fields["ending"] = forms.ChoiceField(
                label="How did it end?", choices=endings.items(), widget=forms.RadioSelect
            )
        else:
            outcomes = [("", "Choose"), (WIN, "Won"), (DRAW, "Drew"), (LOSS, "Lost")]
            for index, name in enumerate(names):
                self.fields[f"side-{index}"] = forms.ChoiceField(label=name, choices=outcomes)
            self.fields["forfeit"] = forms.BooleanField(
                label="It was not played: the losers forfeited", required=False
            )
        self.figures = list(FIGURES)[: 2 if self._losses_follow() else 3]
        for seat in self.seats:
            for figure in self.figures:
                label, most = FIGURES[figure]
                field = count_field(label, 0, most, required=False)
                field.widget.attrs["inputmode"] = "numeric"
                self.fields[f"{figure}-{seat.position}"] = field
        if self.old:
            self._start_from(self.old)

    def endings(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name.startswith(("end", "side", "forfeit"))]

    def columns(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [
            (str(seat), [self[f"{figure}-{seat.position}"] for figure in self.figures])
            for seat in self.seats
        ]

    def score(self) -> dict[str, Any]:
        data = self.cleaned_data
        if "ending" in data:
            _, how, ending = ENDINGS[data["ending"]]
            outcomes = list(ending)
        else:
            how = How.FORFEIT if data["forfeit"] else How.PLAYED
            outcomes = [Outcome(data[f"side-{index}"]) for index in range(len(self.sides))]
        by_side = {side[0].team: each for side, each in zip(self.sides, outcomes, strict=True)}
        figures = self.figures if how is How.PLAYED else []
        lines = [
            Line(by_side[seat.team], *(data[f"{each}-{seat.position}"] or 0 for each in figures))
            for seat in self.seats
        ]
        return {"lines": lines, "how": how, "played_at": self._played_at()}

    def _played_at(self) -> datetime | None:
        day = self.cleaned_data["played_on"]
        if day is None or (self.old and day == timezone.localdate(self.old.played_at)):
            return None
        if day == timezone.localdate():
            return timezone.now()
        return timezone.make_aware(datetime.combine(day, time(12)))

    def _losses_follow(self) -> bool:
        """Between two players they are what the other destroyed, unless a battle said otherwise."""
        lines = list(self.old.lines) if self.old else []
        bare = [Line(line.outcome, line.objectives, line.destroyed) for line in lines]
        return len(self.seats) == 2 and with_losses(bare) == lines

    def _start_from(self, old: Result) -> None:
        outcomes = tuple(old.lines[side[0].position].outcome for side in self.sides)
        ending = next((key for key, end in ENDINGS.items() if end[1:] == (old.how, outcomes)), None)
        self.initial = {
            "ending": ending,
            "forfeit": old.how == How.FORFEIT,
            "played_on": timezone.localdate(old.played_at),
            **{f"side-{index}": outcome for index, outcome in enumerate(outcomes)},
            **{
                f"{figure}-{position}": getattr(line, figure)
                for position, line in enumerate(old.lines)
                for figure in FIGURES
            },
        }


class ReportForm(ScoreForm):
    comment = ReasonField("Comment (optional)", required=False)
    photo = forms.FileField(
        label="Photo (optional)",
        required=False,
        widget=forms.FileInput({"accept": "image/jpeg,image/png,image/webp"}),
    )


class RulingForm(ScoreForm):
    reason = ReasonField(
        "Reason",
        required=False,
        help_text="Needed to change a result or settle a dispute. The players will read it.",
    )
    seen = seen_field()

    def __init__(self, fixture: Fixture, *args: Any) -> None:
        super().__init__(fixture, *args)
        self.initial["seen"] = version_of(fixture)


class DisputeForm(forms.Form):
    reason = ReasonField("What is wrong with it?")


class DateForm(forms.Form):
    scheduled_at = MomentField("Date and time")
    venue = forms.CharField(label="Place or table", max_length=100, required=False)
    postpone = forms.BooleanField(
        label="It is postponed", required=False, help_text="The date can stay empty for now."
    )
    reason = ReasonField("Note to the players (optional)", required=False)


class ArrangeForm(forms.Form):
    """Two sides are needed. A third side and each side's ally are optional."""

    SIDES = (("attacker", "Attacker"), ("defender", "Defender"), ("third", "Third side"))

    def __init__(self, data: Any, entries: list[Entry], *, may_count: bool) -> None:
        super().__init__(data)
        for name, label in self.SIDES:
            is_needed = name != "third"
            self.fields[name] = EntryField(
                label if is_needed else f"{label} (optional)", entries, required=is_needed
            )
            self.fields[f"{name}_ally"] = EntryField(
                "Their ally (optional)", entries, required=False
            )
        if may_count:
            self.fields["counts"] = forms.BooleanField(
                label="It is an extra league game, and counts in the table", required=False
            )

    def sides(self) -> list[list[Entry]]:
        data = self.cleaned_data
        sides = ([e for e in (data[name], data[f"{name}_ally"]) if e] for name, _ in self.SIDES)
        return [side for side in sides if side]
