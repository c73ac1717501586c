"""The unit editor: one form, so that whichever button is pressed, all that was typed is saved."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db import transaction
from django.forms import BoundField

from campaign.choices import choices_of
from campaign.forces import elements
from campaign.forces.building import unit_update
from campaign.forces.forms import Catalogue, OnceForm, count_field, ticks_field
from campaign.forces.models import Element, Unit
from campaign.forces.rosters import Survey
from rules.engine.setup import Posting
from rules.engine.troops import Confidence, Quality
from rules.engine.workshop import Workshop
from rules.forces.cells import POSTINGS, read_past, write_past
from rules.forces.names import LEADER_LENGTH, NAME_LENGTH
from rules.forces.roster import (
    MOST_COUNT,
    MOST_MARKERS,
    Condition,
    PastLine,
    Remaining,
    guns_served,
    usable_munitions,
)
from rules.sheets.cells import CellError

_AS_TYPED = (
    *("name", "leader", "is_command", "posting", "quality", "leadership", "confidence"),
    *("experience", "leader_wins"),
)
_OF_AN_ELEMENT = ("name", "carrier", "attached", "condition")
_FROM_PAPER = ("experience", "leader_wins", "loads", "fuel", "past")


@dataclass(frozen=True)
class ElementRow:
    element: Element
    carrier: Element | None
    fields: list[BoundField]

    @property
    def has_errors(self) -> bool:
        return any(field.errors for field in self.fields)


def _number(label: str, most: int = MOST_COUNT, **options: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=0, max_value=most, **options)


def _left(label: str, most: int = MOST_COUNT, **options: Any) -> forms.IntegerField:
    widget = forms.NumberInput({"placeholder": "Full"})
    return _number(label, most, required=False, widget=widget, **options)


def _quality_field(workshop: Workshop) -> forms.ChoiceField:
    effects = {each: workshop.quality_effect(each) for each in Quality}
    choices = [(q.value, q.capitalize() + f" ({does})" * bool(does)) for q, does in effects.items()]
    return forms.ChoiceField(choices=choices)


class UnitForm(OnceForm):
    name = forms.CharField(max_length=NAME_LENGTH)
    leader = forms.CharField(max_length=LEADER_LENGTH)
    quality = forms.ChoiceField()
    leadership = forms.TypedChoiceField(
        choices=[(1, "1, inspiring"), (2, "2, average"), (3, "3, poor")], coerce=int
    )
    confidence = forms.ChoiceField(choices=choices_of(Confidence)[::-1])
    posting = forms.ChoiceField(
        choices=[(each.value, POSTINGS.name(each).capitalize()) for each in Posting]
    )
    is_command = forms.BooleanField(
        label="The command unit of its combat group",
        required=False,
        help_text="Its command element is the one with a command centre, or else its first.",
    )

    experience = _number("Experience")
    leader_wins = _number("Its leader's wins")
    loads = _left("Ammunition loads left")
    fuel = _left("Fuel left")
    past = forms.CharField(
        label="Its past",
        required=False,
        widget=forms.Textarea({"rows": 4, "placeholder": "battle: Held the ford at Ostrava"}),
        help_text="A line for each event. Start it with battle, kill, loss, leader, honour or "
        "promotion and a colon, and it is counted: “3 kills: Grav tanks at the ford”.",
    )

    def __init__(self, data: Any, *, unit: Unit, survey: Survey, catalogue: Catalogue) -> None:
        initial = {name: getattr(unit, name) for name in _AS_TYPED}
        initial |= {"loads": unit.remaining.loads, "fuel": unit.remaining.fuel}
        super().__init__(data, initial={**initial, "past": write_past(unit.past)})
        self.unit = unit
        self.fields["quality"] = _quality_field(unit.force.workshop)
        self.fields["design"] = catalogue.field("Add", required=False)
        self.fields["count"] = count_field(1)
        self._choose("group", "Combat group", [group for group, _ in survey.groups], unit.group)
        self._visitors = [e for u in survey.units if u != unit for e in u.establishment]
        self._choose("attach", "Attach from another unit", self._visitors, None, blank="Nothing")
        # A page may predate an element or a gun, and what it lacks is left as it is.
        self._elements = [e for e in unit.establishment if self._was_sent(_key("name", e))]
        for element in self._elements:
            self._element_fields(element)
        profiles = elements.profiles_in(unit)
        self._munitions = [k for k in usable_munitions(profiles) if self._was_sent(f"full_{k}")]
        for kind in self._munitions:
            self._marker_fields(kind)

    @property
    def rows(self) -> Iterator[ElementRow]:
        by_pk = {element.pk: element for element in self.unit.establishment}
        for element in self._elements:
            names = (_key(name, element) for name in _OF_AN_ELEMENT)
            fields = [self[name] for name in names if name in self.fields]
            yield ElementRow(element, by_pk.get(element.carrier_id or 0), fields)

    @property
    def markers(self) -> list[BoundField]:
        return [self[f"full_{kind}"] for kind in self._munitions]

    @property
    def markers_left(self) -> list[BoundField]:
        return [self[f"left_{kind}"] for kind in self._munitions]

    @property
    def has_a_past(self) -> bool:
        fields = [*(self[name] for name in _FROM_PAPER), *self.markers_left]
        is_short = self.unit.remaining != Remaining()
        return is_short or any(field.initial or field.errors for field in fields)

    @property
    def can_attach(self) -> bool:
        return bool(self._visitors)

    def clean_past(self) -> tuple[PastLine, ...]:
        try:
            return read_past(self.cleaned_data["past"])
        except CellError as error:
            raise forms.ValidationError(str(error)) from None

    @transaction.atomic
    def save(self) -> None:
        data = self.cleaned_data
        for element in self._elements:
            self._save_element(element)
        changes = {name: data[name] for name in (*_AS_TYPED, "past")}
        unit = unit_update(self.unit, group=data["group"], **changes, **self._stores())
        if design := data["design"]:
            key = self.request_key(design.uuid, data["count"])
            elements.elements_add(unit, design=design, count=data["count"], request_key=key)
        if data["attach"]:
            elements.element_attach(data["attach"], unit)
        for element in self._elements:
            if self.data.get("removed") == str(element.uuid):
                elements.element_delete(element)

    def _stores(self) -> dict[str, Any]:
        data = self.cleaned_data
        full = {kind: data[f"full_{kind}"] for kind in self._munitions}
        left = {kind: data[f"left_{kind}"] for kind in self._munitions}
        is_full = all(number is None for number in left.values())
        markers = None if is_full else {k: full[k] if n is None else n for k, n in left.items()}
        remaining = Remaining(markers, data["loads"], data["fuel"])
        return {"remaining": remaining} | ({"munitions": full} if full else {})

    def _save_element(self, element: Element) -> None:
        changed = [name for name in _OF_AN_ELEMENT if _key(name, element) in self.changed_data]
        changes = {name: self.cleaned_data[_key(name, element)] for name in changed}
        if "condition" in changes:
            changes["condition"] = " + ".join(changes["condition"])
        if changes:
            elements.element_update(element, **changes)

    def _was_sent(self, name: str) -> bool:
        return not self.is_bound or name in self.data

    def _choose(self, name: str, label: str, rows: list[Any], now: Any, blank: str = "") -> None:
        by_uuid = {str(row.uuid): row for row in rows}
        labels = [(uuid, _label(row)) for uuid, row in by_uuid.items()]
        self.fields[name] = _RowField(
            label=label,
            choices=[("", blank), *labels] if blank else labels,
            initial=str(now.uuid) if now else "",
            required=not blank,
            rows=by_uuid,
        )

    def _element_fields(self, element: Element) -> None:
        workshop, spec = self.unit.force.workshop, element.design.spec
        # Only a name that was retyped is saved, since the others follow their unit's.
        self.fields[_key("name", element)] = forms.CharField(
            label="Name", max_length=NAME_LENGTH, initial=element.name, show_hidden_initial=True
        )
        others = [other for other in self.unit.establishment if other != element]
        fits = {d: workshop.can_carry(d.spec, [spec]) for d in {other.design for other in others}}
        now = next((other for other in others if other.pk == element.carrier_id), None)
        if carriers := [other for other in others if fits[other.design] or other == now]:
            self._choose(_key("carrier", element), "Rides in", carriers, now, "Not chosen")
        self.fields[_key("attached", element)] = forms.BooleanField(
            label="Attached from another arm", required=False, initial=element.attached
        )
        damages = workshop.damages(spec)
        words = [*damages, *([Condition.WRECK.value] if damages else []), Condition.LOST.value]
        self.fields[_key("condition", element)] = ticks_field(
            "If it has already fought",
            [(word, word) for word in words],
            [word for word in words if word in (element.status, *element.damage)],
        )

    def _marker_fields(self, kind: str) -> None:
        guns = [p for p in (e.design.profile for e in self.unit.fit_elements) if p.munitions]
        gun_class, left = guns[0].gun_class if guns else "", self.unit.remaining.markers
        price = self.unit.force.workshop.marker_points(kind, gun_class, guns_served(guns))
        title, full = kind[:1].upper() + kind[1:], self.unit.munitions.get(kind, 0)
        self.fields[f"full_{kind}"] = _number(
            title, MOST_MARKERS, initial=full, help_text=f"{price:,} points each"
        )
        now = None if left is None or left.get(kind, 0) >= full else left.get(kind, 0)
        self.fields[f"left_{kind}"] = _left(f"{title} markers left", MOST_MARKERS, initial=now)


class _RowField(forms.ChoiceField):
    """Gives the row that was chosen. One that has since gone counts as no choice."""

    def __init__(self, *, rows: dict[str, Any], **options: Any) -> None:
        super().__init__(**options)
        self._rows = rows

    def clean(self, value: Any) -> Any:
        return self._rows.get(super().clean(value if value in self._rows else ""))


def _key(name: str, element: Element) -> str:
    return f"{name}_{element.uuid.hex}"


def _label(row: Any) -> str:
    return f"{row} ({row.design})" if isinstance(row, Element) else str(row)
