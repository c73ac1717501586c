import calendar
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from campaign.war.forms import FoundingForm
from campaign.war.founding import Command, FactionPlan
from campaign.war.models import MOST_FACTIONS, Faction, Schedule
from campaign.war.schedules import SchedulePlan
from core.time_zones import time_zone_choices

LONGEST_NAME = 60


class MapWarForm(FoundingForm):
    factions = forms.CharField(
        label=f"Factions, from 2 to {MOST_FACTIONS}",
        help_text=(
            "One to a line. A faction can have several players, or be the computer's. Their "
            "colours go in this order: blue, red, green, gold, purple, teal, pink and grey."
        ),
        max_length=2000,
        widget=forms.Textarea({"rows": 4, "placeholder": "Northern League\nSouthern Compact"}),
    )

    def clean_factions(self) -> list[FactionPlan]:
        lines = self.cleaned_data["factions"].splitlines()
        typed = lines[0].split(",") if len(lines) == 1 else lines
        names = [" ".join(name.split()) for name in typed if name.strip()]
        if long := next((name for name in names if len(name) > LONGEST_NAME), None):
            raise ValidationError(f'"{long[:20]}…" is longer than {LONGEST_NAME} characters.')
        return [FactionPlan(name) for name in names]

    def plan(self) -> dict[str, Any]:
        return super().plan() | {"factions": self.cleaned_data["factions"]}


class FactionsForm(forms.Form):
    """A row for each faction."""

    def __init__(self, *args: Any, factions: Sequence[Faction], own: frozenset[str]) -> None:
        super().__init__(*args)
        self._factions = factions
        for faction in factions:
            command = Command.COMPUTER if faction.is_computer else Command.PLAYER
            row = {
                "name": forms.CharField(max_length=LONGEST_NAME, initial=faction.name),
                "command": forms.ChoiceField(
                    choices=Command.choices,
                    initial=Command.UMPIRE if faction.key in own else command,
                ),
                "alliance": forms.CharField(
                    max_length=LONGEST_NAME,
                    required=False,
                    initial=faction.alliance,
                    widget=forms.TextInput({"placeholder": "None"}),
                ),
            }
            for (name, field), label in zip(row.items(), _LABELS, strict=True):
                field.label = label
                self.fields[f"{faction.key}-{name}"] = field

    def rows(self) -> list[tuple[Faction, list[forms.BoundField]]]:
        return [(f, [self[f"{f.key}-{name}"] for name in _COLUMNS]) for f in self._factions]

    def plans(self) -> dict[str, FactionPlan]:
        return {
            faction.key: FactionPlan(*(self.cleaned_data[f"{faction.key}-{n}"] for n in _COLUMNS))
            for faction in self._factions
        }


_COLUMNS = ("name", "command", "alliance")
_LABELS = ("Name", "Commanded by", "Alliance")


class ScheduleForm(forms.Form):
    has_deadlines = forms.BooleanField(
        label="Keep deadlines",
        required=False,
        help_text="Without them, a turn moves on when everyone is ready, or when you say.",
    )
    time_zone = forms.ChoiceField(
        choices=time_zone_choices, help_text="Each member sees the deadlines in their own."
    )
    weekday = forms.TypedChoiceField(
        label="A turn ends on", choices=list(enumerate(calendar.day_name)), coerce=int
    )
    time = forms.TimeField(label="At", widget=forms.TimeInput({"type": "time"}, "%H:%M"))
    orders_day = forms.IntegerField(
        label="Orders close on day", help_text="Day 1 is the day after a turn ends."
    )
    reports_day = forms.IntegerField(
        label="Reports are due on day", help_text="A turn's last day: 7 for a week, or 14."
    )
    waits_for_umpire = forms.BooleanField(
        label="Wait for me to publish each turn",
        required=False,
        help_text="Otherwise the groups move as soon as everyone is ready, with no preview.",
    )
    unplayed = forms.ChoiceField(
        label="When a battle is unplayed at its deadline", choices=Schedule.Unplayed.choices
    )

    def __init__(self, *args: Any, schedule: Schedule, time_zone: str) -> None:
        initial = {each.name: getattr(schedule, each.name) for each in fields(SchedulePlan)}
        if schedule.pk is None:
            initial |= {"has_deadlines": True, "time_zone": time_zone}
        super().__init__(*args)
        self.initial = initial
