from collections.abc import Sequence
from itertools import groupby
from typing import Any
from uuid import uuid4

from django import forms
from django.core.exceptions import ValidationError

from accounts.models import User
from campaign.scenarios.terms import Choices, terms_on_offer
from campaign.war.founding import MOST_POINTS, MOST_RUNGS, USUAL_FORCE, Command, FactionPlan
from campaign.war.models import Campaign, Faction, Rung, Turn
from campaign.war.rollback import LONGEST_REASON
from rules.campaign.ladder import LADDERS, RungPlan
from rules.campaign.settings import PRESETS, Setting, settings_for
from rules.registry import DEFAULT_RULESET, rulesets

OWN_LADDER = "own"
SPARE_RUNGS = 2


class FoundingForm(forms.Form):
    """What every kind of campaign starts from."""

    uuid = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4, required=False)
    name = forms.CharField(label="Name of the campaign", max_length=80)
    ruleset = forms.ChoiceField(
        label="Battles are fought by",
        choices=lambda: [(key, ruleset.title) for key, ruleset in rulesets().items()],
        initial=DEFAULT_RULESET,
        required=False,
    )
    preset = forms.ChoiceField(
        label="You can change every number later.",
        choices=[(key, f"{preset.title}: {preset.summary}") for key, preset in PRESETS.items()],
        initial=next(iter(PRESETS)),
        widget=forms.RadioSelect,
    )
    points_limit = forms.IntegerField(
        label="Points for each force", required=False, min_value=1, max_value=MOST_POINTS
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        usual = (
            f"{USUAL_FORCE // each.workshop.requisition_a_point:,} in {each.title}"
            for each in rulesets().values()
        )
        self.fields["points_limit"].help_text = f"If left empty: {', '.join(usual)}."

    def plan(self) -> dict[str, Any]:
        """Arguments for `campaign_create`."""
        data = self.cleaned_data
        return {
            "uuid": data["uuid"],
            "name": data["name"],
            "ruleset": data["ruleset"] or DEFAULT_RULESET,
            "settings": PRESETS[data["preset"]].settings,
            "points_limit": data["points_limit"],
        }


class CampaignForm(FoundingForm):
    first = forms.CharField(label="First faction", max_length=60, help_text="It attacks first.")
    first_command = forms.ChoiceField(label="Commanded by", choices=Command.choices)
    second = forms.CharField(label="Second faction", max_length=60)
    second_command = forms.ChoiceField(label="Commanded by", choices=Command.choices)
    ladder = forms.ChoiceField(
        label="Each result picks the next battle. You can change any ladder before the start.",
        choices=[
            *((key, f"{plan.title}: {plan.summary}") for key, plan in LADDERS.items()),
            (OWN_LADDER, "My own: lay out the battles on the next page"),
        ],
        initial=next(iter(LADDERS)),
        widget=forms.RadioSelect,
    )

    def plan(self) -> dict[str, Any]:
        data = self.cleaned_data
        ladder = LADDERS.get(data["ladder"])
        return super().plan() | {
            "factions": [FactionPlan(data[n], data[f"{n}_command"]) for n in ("first", "second")],
            "ladder": ladder.rungs if ladder else [RungPlan("", "meeting-engagement", 1, 2)],
        }


class FactionForm(forms.Form):
    name = forms.CharField(label="Another faction", max_length=60)
    command = forms.ChoiceField(label="Commanded by", choices=Command.choices)


class RungForm(forms.Form):
    LINKS = {
        "on_win": "If the attacker wins",
        "on_draw": "If drawn",
        "on_loss": "If the defender wins",
    }

    def __init__(
        self,
        *args: Any,
        scenarios: Sequence[tuple[str, Choices]],
        factions: Sequence[Faction],
        rows: int,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        sides = [(faction.number, faction.name) for faction in factions]
        links = [("", "The war ends"), *((n, f"Battle {n}") for n in range(1, rows + 1))]
        self.fields["scenario"] = forms.ChoiceField(
            choices=[("", "No battle"), *scenarios],
            required=False,
            error_messages={"invalid_choice": "That scenario has been changed or withdrawn."},
        )
        self.fields["title"] = forms.CharField(label="Name", max_length=80, required=False)
        self.fields["attacker"] = forms.TypedChoiceField(choices=sides, coerce=int, initial=1)
        self.fields["defender"] = forms.TypedChoiceField(choices=sides, coerce=int, initial=2)
        for name, label in self.LINKS.items():
            self.fields[name] = forms.TypedChoiceField(
                label=label, choices=links, coerce=int, empty_value=None, required=False
            )


class BaseLadderForms(forms.BaseFormSet[RungForm]):
    def get_form_kwargs(self, index: int | None) -> dict[str, Any]:
        return {**super().get_form_kwargs(index), "rows": self.total_form_count()}

    def clean(self) -> None:
        rows = self._rows()
        for number, row in rows.items():
            for link in (row.get(name) for name in RungForm.LINKS):
                if link and link not in rows:
                    raise ValidationError(
                        f"Battle {number} leads to battle {link}, which has no scenario."
                    )

    def plans(self) -> list[RungPlan]:
        """The rows that have a scenario, numbered again without the gaps."""
        rows = self._rows()
        numbers = {old: new for new, old in enumerate(rows, 1)}
        return [
            RungPlan(**{**row, **{name: numbers.get(row[name]) for name in RungForm.LINKS}})
            for row in rows.values()
        ]

    def _rows(self) -> dict[int, dict[str, Any]]:
        rows = {number: form.cleaned_data for number, form in enumerate(self.forms, 1)}
        return {number: row for number, row in rows.items() if row.get("scenario")}


LadderForms = forms.formset_factory(
    RungForm, BaseLadderForms, extra=SPARE_RUNGS, max_num=MOST_RUNGS, absolute_max=MOST_RUNGS
)


def scenario_menu(umpire: User, ruleset: str, rungs: Sequence[Rung]) -> list[tuple[str, Choices]]:
    """What the umpire may pick, and the ladder's own copies of any since changed or withdrawn."""
    menu = terms_on_offer(umpire, ruleset)
    offered = {key for choices in menu.values() for key, _ in choices}
    kept = {r.scenario_key: r.scenario_title for r in rungs if r.scenario_key not in offered}
    menu["This campaign's copies"] = [(key, f"{title}, as it was") for key, title in kept.items()]
    return [(heading, choices) for heading, choices in menu.items() if choices]


def rung_as_typed(rung: Rung) -> dict[str, Any]:
    links = {name: getattr(rung, name) for name in RungForm.LINKS}
    return {
        "title": rung.title,
        "scenario": rung.scenario_key,
        "attacker": rung.attacker.number,
        "defender": rung.defender.number,
        **{name: link and link.number for name, link in links.items()},
    }


class RulesForm(forms.Form):
    def __init__(self, *args: Any, campaign: Campaign, section: str = "", sought: str = "") -> None:
        """Only one `section`, or only the settings that mention every word of `sought`."""
        super().__init__(*args)
        settings, used = campaign.rules, settings_for(has_map=campaign.has_map)
        self._settings = [s for s in used if section in ("", s.section) and _mentions(s, sought)]
        for setting in self._settings:
            field: forms.Field = forms.BooleanField(required=False)
            if setting.bounds:
                field = forms.IntegerField(min_value=setting.bounds[0], max_value=setting.bounds[1])
            field.label, field.initial = setting.title, getattr(settings, setting.name)
            field.help_text = setting.help
            self.fields[setting.name] = field

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        grouped = groupby(self._settings, lambda setting: setting.section)
        return [(title, [self[each.name] for each in settings]) for title, settings in grouped]


def _mentions(setting: Setting, sought: str) -> bool:
    text = f"{setting.section} {setting.title} {setting.help}".casefold()
    return all(word.removesuffix("s") in text for word in sought.casefold().split())


class RollbackForm(forms.Form):
    turn = forms.UUIDField()
    reason = forms.CharField(max_length=LONGEST_REASON, help_text="Every member can read it.")

    def __init__(self, *args: Any, turns: Sequence[Turn], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = [(t.uuid, f"Battle {t.number}: {t.rung}" if t.rung else str(t)) for t in turns]
        self.fields["turn"].label = "Go back to before"
        self.fields["turn"].widget = forms.Select(choices=choices)
