from typing import Any
from uuid import uuid4

from django import forms

from accounts.models import User
from campaign.forces.ready_made import ReadyMade
from campaign.one_offs.armies import BROUGHT, SCENARIOS_OWN, armies_on_offer
from campaign.one_offs.services import Player, SidePlan
from rules.engine.setup import Setup, SideSetup
from rules.registry import ruleset_named
from rules.scenarios.sides import MOST_POINTS_A_SIDE

PLAYERS = [
    (Player.ME.value, "Me"),
    (Player.COMPUTER.value, "The computer"),
    (Player.INVITED.value, "Someone I invite by a link"),
]


def _own_force(setup: Setup, side: SideSetup) -> tuple[str, str]:
    size = f"{len(side.units)} unit{'s' * (len(side.units) != 1)}"
    return SCENARIOS_OWN, f"The scenario’s own: {size}, {ReadyMade(setup, side).points:,} points"


class NewBattleForm(forms.Form):
    token = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4, required=False)
    title = forms.CharField(label="Name of the battle", max_length=200, required=False)
    points_limit = forms.IntegerField(
        min_value=1,
        max_value=MOST_POINTS_A_SIDE,
        required=False,
        help_text="Optional. It applies to any force but the scenario’s own.",
    )

    def __init__(self, *args: Any, setup: Setup, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.setup = setup
        self.fields["title"].initial = setup.scenario.title
        armies = list(armies_on_offer(user, setup.ruleset).items())
        brought = (BROUGHT, "Whoever I invite brings one, in secret")
        for place, side in enumerate(setup.sides):
            self.fields[f"{side.key}-player"] = forms.ChoiceField(
                label="Played by",
                choices=PLAYERS,
                initial=Player.COMPUTER if place else Player.ME,
                widget=forms.RadioSelect,
            )
            self.fields[f"{side.key}-force"] = forms.ChoiceField(
                label="Force", choices=[_own_force(setup, side), brought, *armies]
            )
        self.rules = [rule for rule in ruleset_named(setup.ruleset).house_rules if rule.choices]
        for rule in self.rules:
            self.fields[f"rule-{rule.name}"] = forms.ChoiceField(
                label=rule.label,
                help_text=rule.help,
                choices=[(each.value, each.label) for each in rule.choices],
                initial=setup.options.get(rule.name, rule.choices[0].value),
                required=False,
            )

    @property
    def sides(self) -> list[dict[str, Any]]:
        return [
            {
                "name": side.name,
                "role": self.setup.scenario.role(side.role),
                "player": self[f"{side.key}-player"],
                "force": self[f"{side.key}-force"],
            }
            for side in self.setup.sides
        ]

    @property
    def rule_fields(self) -> list[forms.BoundField]:
        return [self[f"rule-{rule.name}"] for rule in self.rules]

    def wanted(self) -> dict[str, Any]:
        data = self.cleaned_data
        return {
            **{name: data[name] for name in ("token", "title", "points_limit")},
            "sides": {
                side.key: SidePlan(Player(data[f"{side.key}-player"]), data[f"{side.key}-force"])
                for side in self.setup.sides
            },
            "house_rules": {
                rule.name: data[field.name]
                for rule, field in zip(self.rules, self.rule_fields, strict=True)
                if data[field.name] not in ("", str(field.initial))
            },
        }


class BringForm(forms.Form):
    def __init__(self, *args: Any, setup: Setup, side: str, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        own = _own_force(setup, next(each for each in setup.sides if each.key == side))
        self.fields["force"] = forms.ChoiceField(
            label="Your force",
            help_text="The other side learns of it only as the battle reveals it.",
            choices=[own, *armies_on_offer(user, setup.ruleset).items()],
        )
