from collections import Counter, defaultdict
from typing import Any
from uuid import uuid4

import msgspec
from django import forms

from accounts.models import User
from campaign.choices import choices_of
from campaign.designs.models import Design
from campaign.offtable.catalogue import designs_on_offer, ready_units
from campaign.war.models import Faction, Turn
from rules.campaign.offtable import events
from rules.campaign.offtable.events import Effect, Entry
from rules.campaign.stores import store_label
from rules.forces.names import NAME_LENGTH

DESIGN_ROWS = 3
MOST_OF_A_DESIGN = 100


class ReinforcementForm(forms.Form):
    uuid = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4, required=False)
    faction = forms.ChoiceField()
    from_turn = forms.IntegerField(help_text="It is first rolled for as this turn opens.")
    sector = forms.ChoiceField(
        label="Lands at", required=False, help_text="If it cannot, it lands at another."
    )
    name = forms.CharField(
        max_length=NAME_LENGTH, required=False, help_text="Leave it blank to have one made up."
    )
    ready_made = forms.ChoiceField(label="A ready-made unit", required=False)

    def __init__(self, data: Any, *, turn: Turn, sites: dict[str, str], umpire: User) -> None:
        super().__init__(data, initial={"from_turn": turn.number + 1})
        campaign = turn.campaign
        self._ruleset = campaign.ruleset
        self._factions = {faction.key: faction for faction in campaign.factions.all()}
        self._designs = {str(d.uuid): d for d in designs_on_offer(campaign, umpire)}
        self._offer("faction", [(key, each.name) for key, each in self._factions.items()])
        self._offer("sector", [("", "Its main depot"), *sites.items()])
        self._offer("ready_made", [("", "None: build it from designs"), *self._ready_choices()])
        designs = [(key, f"{each} ({each.points:,})") for key, each in self._designs.items()]
        for row in range(1, DESIGN_ROWS + 1):
            self.fields[f"design_{row}"] = forms.ChoiceField(
                label=f"Design {row}", choices=[("", "None"), *designs], required=False
            )
            self.fields[f"quantity_{row}"] = forms.IntegerField(
                label="How many", min_value=1, max_value=MOST_OF_A_DESIGN, required=False
            )

    @property
    def design_rows(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"design_{n}"], self[f"quantity_{n}"]) for n in range(1, DESIGN_ROWS + 1)]

    def clean(self) -> None:
        typed = self.cleaned_data
        for design, quantity in ((d.name, q.name) for d, q in self.design_rows):
            if typed.get(design) and typed.get("ready_made"):
                self.add_error(design, "Choose a ready-made unit or designs, not both.")
            elif typed.get(design) and quantity in typed and not typed[quantity]:
                self.add_error(quantity, "Say how many.")
            elif typed.get(quantity) and design in typed and not typed[design]:
                self.add_error(design, "Choose a design for this number.")

    @property
    def chosen_faction(self) -> Faction:
        return self._factions[self.cleaned_data["faction"]]

    @property
    def chosen_designs(self) -> list[Design]:
        typed = self.cleaned_data
        if typed["ready_made"]:
            return ready_units(self._ruleset)[typed["ready_made"]].designs(self._ruleset)
        rows = ((typed[d.name], typed[q.name]) for d, q in self.design_rows)
        return [self._designs[key] for key, quantity in rows if key for _ in range(quantity)]

    def _offer(self, name: str, choices: list[Any]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices

    def _ready_choices(self) -> list[Any]:
        by_force = defaultdict(list)
        for unit in ready_units(self._ruleset).values():
            make_up = ", ".join(f"{n} × {name}" for name, n in Counter(unit.design_names).items())
            by_force[unit.force].append((unit.key, f"{make_up} ({unit.points:,})"))
        return list(by_force.items())


class EntryForm(forms.Form):
    low = forms.IntegerField(label="From", min_value=1, max_value=events.LARGEST_DIE)
    high = forms.IntegerField(label="To", min_value=1, max_value=events.LARGEST_DIE, required=False)
    words = forms.CharField(label="What happens", max_length=events.LONGEST_WORDS, required=False)
    effect = forms.ChoiceField(choices=choices_of(Effect), initial=Effect.WORDS.value)
    store = forms.ChoiceField(
        choices=[("", "None"), *((key, store_label(key).capitalize()) for key in events.STORES)],
        required=False,
    )
    amount = forms.IntegerField(min_value=0, max_value=events.LARGEST_AMOUNT, required=False)

    @property
    def entry(self) -> Entry:
        typed = self.cleaned_data
        return Entry(
            typed["low"],
            typed["high"] or typed["low"],
            Effect(typed["effect"]),
            typed["words"],
            typed["store"],
            typed["amount"] or 0,
        )


class BaseEventTableForm(forms.BaseFormSet):  # type: ignore[type-arg]
    @property
    def entries(self) -> list[Entry]:
        return [form.entry for form in self._kept()]

    def _kept(self) -> list[Any]:
        return [f for f in self.forms if f.cleaned_data and not f.cleaned_data.get("DELETE")]

    def clean(self) -> None:
        if any(self.errors):
            return
        kept = self._kept()
        faults = list(events.faults_in(self.entries))
        for row, field, reason in faults:
            if row is None:
                raise forms.ValidationError(reason)
            kept[row].add_error(field, reason)
        if faults:
            raise forms.ValidationError("The table was not saved. Its faults are marked below.")


_EventTableForm = forms.formset_factory(
    EntryForm,
    BaseEventTableForm,
    extra=2,
    can_delete=True,
    max_num=events.MOST_ROWS,
    absolute_max=2 * events.MOST_ROWS,
)


def event_table_form(data: Any, table: tuple[Entry, ...]) -> Any:
    """What is posted is the whole table, whatever has been saved since it was shown."""
    rows = [msgspec.to_builtins(entry) | {"amount": entry.amount or None} for entry in table]
    return _EventTableForm(data, initial=None if data else rows)
