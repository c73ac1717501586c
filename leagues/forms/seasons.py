"""The forms that set up a league, its seasons, their divisions and each round's terms."""

from collections.abc import Iterable
from typing import Any

import msgspec
from django import forms
from django.utils import timezone

from accounts.models import User
from campaign.scenarios.selectors import built_in_entries, written_visible
from core.time_zones import time_zone_choices
from leagues import limits
from leagues.closing import Move, Unplayed
from leagues.forms.fields import (
    DayField,
    MomentField,
    count_field,
)
from leagues.limits import NAME_LENGTH
from leagues.models import Division, Entry, Format, Terms
from rules.league.challenge_ladder import USUAL_REACH
from rules.league.table import Scoring, TieBreak
from rules.registry import DEFAULT_RULESET, rulesets

SCORES = ("win", "draw", "loss", "bye", "forfeit_win", "forfeit_loss", "missed_round")
ORDINALS = ("First", "Second", "Third", "Fourth")


class LeagueForm(forms.Form):
    name = forms.CharField(label="League name", max_length=NAME_LENGTH)
    description = forms.CharField(
        required=False, max_length=limits.LONGEST_DESCRIPTION, widget=forms.Textarea({"rows": 3})
    )
    time_zone = forms.ChoiceField(
        choices=time_zone_choices,
        help_text="For the record and for visitors. Members see times in their own zone.",
    )
    is_public = forms.BooleanField(
        label="Anyone may see the table and fixtures, without signing in",
        required=False,
        help_text="Force lists, photos, comments and the record stay with the members.",
    )


class FoundingForm(forms.Form):
    name = LeagueForm.base_fields["name"]
    season = forms.CharField(label="First season", max_length=NAME_LENGTH, initial="Season 1")
    format = forms.ChoiceField(
        choices=Format.choices, help_text="You can change it, and add divisions, before the draw."
    )
    points_limit = count_field("Points limit", 1, limits.MOST_POINTS, required=False)
    is_public = LeagueForm.base_fields["is_public"]


class SecretaryForm(forms.Form):
    username = forms.CharField(label="Username of a new secretary", max_length=41)


class SeasonForm(forms.Form):
    name = forms.CharField(label="Season name", max_length=NAME_LENGTH)
    starts_on = DayField("First day")
    confirm_hours = count_field(
        "Hours to answer a report",
        0,
        limits.MOST_HOURS,
        initial=72,
        help_text="Then it confirms itself. With 0, it waits for the opponent or a secretary.",
    )
    secret_lists = forms.BooleanField(
        label="Keep force lists secret until their round starts", required=False, initial=True
    )

    def __init__(self, *args: Any, scoring: Scoring, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in SCORES:
            label, most = name.replace("_", " ").capitalize(), limits.MOST_SCORE
            self.fields[name] = count_field(label, -most, most, initial=getattr(scoring, name))
        choices = [("", "None"), *((each.value, each.capitalize()) for each in TieBreak)]
        chosen = iter(scoring.tie_breaks)
        for ordinal in ORDINALS:
            self.fields[ordinal.lower()] = forms.ChoiceField(
                label=ordinal, choices=choices, required=False, initial=next(chosen, "")
            )

    def scores(self) -> list[forms.BoundField]:
        return [self[name] for name in SCORES]

    def tie_breaks(self) -> list[forms.BoundField]:
        return [self[ordinal.lower()] for ordinal in ORDINALS]

    def settings(self) -> dict[str, Any]:
        data = dict(self.cleaned_data)
        scoring = {name: data.pop(name) for name in SCORES}
        scoring["tie_breaks"] = [kind for each in ORDINALS if (kind := data.pop(each.lower()))]
        data["starts_on"] = data["starts_on"] or timezone.localdate()
        return {**data, "scoring": msgspec.convert(scoring, Scoring)}


class TermsForm(forms.Form):
    points_limit = count_field("Points limit", 1, limits.MOST_POINTS, required=False)
    ruleset = forms.ChoiceField(
        choices=lambda: [(key, each.title) for key, each in rulesets().items()],
        initial=DEFAULT_RULESET,
    )

    def __init__(self, data: Any, user: User, terms: Terms | None = None) -> None:
        super().__init__(data, initial=vars(terms) if terms else None)
        titles = {entry.key: entry.scenario.title for entry in built_in_entries()}
        titles |= {str(key): t for key, t in written_visible(user).values_list("uuid", "title")}
        if terms and terms.scenario:
            titles[terms.scenario] = terms.scenario_title
        choices = [("", "Any: in Warroom, an even fight"), *titles.items()]
        self.fields["scenario"] = forms.ChoiceField(choices=choices, required=False)
        self.order_fields(self.field_order)


class DivisionForm(TermsForm):
    name = forms.CharField(label="Division name", max_length=NAME_LENGTH)
    format = forms.ChoiceField(choices=Format.choices)
    swiss_rounds = count_field(
        "Swiss rounds",
        1,
        limits.MOST_SWISS_ROUNDS,
        required=False,
        help_text="For Swiss. If empty, enough to leave one player unbeaten.",
    )
    reach = count_field(
        "Reach",
        1,
        limits.MOST_ENTRIES,
        initial=USUAL_REACH,
        help_text="For a ladder: how many rungs up a challenge may go.",
    )
    escalation = count_field(
        "Escalation",
        0,
        limits.MOST_POINTS,
        required=False,
        help_text="Points added to the limit each round. Any figure, 0 too, makes each force "
        "keep its experience and losses.",
    )
    promoted = count_field("Players promoted", 0, limits.MOST_ENTRIES, initial=0)
    relegated = count_field("Players relegated", 0, limits.MOST_ENTRIES, initial=0)

    field_order = ["name", "format", "points_limit", "ruleset", "scenario"]


class RoundForm(TermsForm):
    starts_at = MomentField("Starts", "Force lists lock and open then.")
    ends_at = MomentField("Play by")

    field_order = ["points_limit", "ruleset", "scenario"]


class CloseForm(forms.Form):
    unplayed = forms.ChoiceField(
        label="Games not yet played", choices=Unplayed.choices, widget=forms.RadioSelect
    )


class NextSeasonForm(forms.Form):
    name = forms.CharField(label="Name of the next season", max_length=NAME_LENGTH)
    starts_on = DayField("First day")

    def __init__(self, data: Any, moves: list[Move], divisions: Iterable[Division]) -> None:
        super().__init__(data)
        self.moves = moves
        self.divisions: dict[str, Division | None] = {str(each.uuid): each for each in divisions}
        choices = [*((key, str(d)) for key, d in self.divisions.items()), ("out", "Not playing")]
        for move in moves:
            usual = str(move.to.uuid) if move.to else "out"
            self.fields[str(move.entry.uuid)] = forms.ChoiceField(
                choices=[("", "Choose"), *choices] if move.is_tied else choices,
                initial="" if move.is_tied else usual,
                widget=forms.Select({"aria-label": f"Next division of {move.entry}"}),
            )

    def rows(self) -> list[tuple[Move, forms.BoundField]]:
        return [(move, self[str(move.entry.uuid)]) for move in self.moves]

    def choices(self) -> dict[Entry, Division | None]:
        chosen = ((move.entry, self.cleaned_data[str(move.entry.uuid)]) for move in self.moves)
        return {entry: self.divisions.get(key) for entry, key in chosen}
