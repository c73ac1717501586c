from collections.abc import Iterable, Sequence
from typing import Any
from uuid import uuid4

from django import forms
from django.utils.text import capfirst

from campaign.designs.models import Design
from campaign.forces.models import ON_STRENGTH, Unit
from campaign.logistics.models import Account, PurchaseKind
from campaign.logistics.needs import Quote
from campaign.logistics.purchases import LARGEST_PURCHASE, MOST_ELEMENTS, Wanted
from campaign.logistics.selectors import Place, Shelf
from campaign.logistics.services import LONGEST_REASON, MOST_HELD
from rules.campaign.stores import Stock, store_label

Choices = Sequence[tuple[str, str]]


class OnceForm(forms.Form):
    """Sent twice, it acts once."""

    request_key = forms.CharField(widget=forms.HiddenInput, initial=uuid4, max_length=100)


def _amount(label: str, most: int = LARGEST_PURCHASE) -> forms.IntegerField:
    return forms.IntegerField(label=capfirst(label), min_value=0, max_value=most, required=False)


def _place(places: Sequence[Place]) -> forms.ChoiceField:
    choices = [(place.sector, place.name) for place in places]
    widget = forms.Select if len(places) > 1 else forms.HiddenInput
    return forms.ChoiceField(label="Deliver to", choices=choices, required=False, widget=widget)


def _design(designs: Iterable[Design]) -> forms.TypedChoiceField:
    by_uuid = {str(design.uuid): design for design in designs}
    choices = [(uuid, f"{design}, {design.price:,}") for uuid, design in by_uuid.items()]
    return forms.TypedChoiceField(
        label="Design, and the price of each", choices=choices, coerce=by_uuid.__getitem__
    )


def _count(initial: int) -> forms.IntegerField:
    return forms.IntegerField(
        label="How many", min_value=1, max_value=MOST_ELEMENTS, initial=initial
    )


class StoresForm(OnceForm):
    """A field for each store on sale, under the store's own name."""

    def __init__(self, data: Any, *, shelves: Sequence[Shelf], places: Sequence[Place]) -> None:
        super().__init__(data, auto_id="stores-%s")
        self._shelves = [shelf for shelf in shelves if shelf.on_sale]
        self.fields["sector"] = _place(places)
        self.fields |= {shelf.store: _amount(shelf.label) for shelf in self._shelves}

    @property
    def rows(self) -> list[tuple[Shelf, forms.BoundField]]:
        return [(shelf, self[shelf.store]) for shelf in self._shelves]

    @property
    def lines(self) -> list[Wanted]:
        data = self.cleaned_data
        return [
            Wanted(PurchaseKind.STORES, data[shelf.store], shelf.store, data["sector"])
            for shelf in self._shelves
            if data.get(shelf.store)
        ]

    def clean(self) -> None:
        if not self.errors and not self.lines:
            raise forms.ValidationError("Say how much of at least one store you want.")


class NewUnitForm(OnceForm):
    def __init__(self, data: Any, *, designs: Iterable[Design], places: Sequence[Place]) -> None:
        super().__init__(data, auto_id="unit-%s")
        self.fields["design"], self.fields["quantity"] = _design(designs), _count(3)
        self.fields["name"] = forms.CharField(
            max_length=80, required=False, help_text="Leave it empty for a call sign."
        )
        self.fields["sector"] = _place(places)

    @property
    def line(self) -> Wanted:
        data = self.cleaned_data
        return Wanted(
            PurchaseKind.UNIT,
            data["quantity"],
            sector=data["sector"],
            design=data["design"].uuid,
            name=data["name"],
        )


class DepotForm(OnceForm):
    def __init__(self, data: Any, *, sites: Choices) -> None:
        super().__init__(data, auto_id="depot-%s")
        self.fields["sector"] = forms.ChoiceField(label="Where", choices=sites)

    @property
    def line(self) -> Wanted:
        return Wanted(PurchaseKind.DEPOT, sector=self.cleaned_data["sector"])


class ConvoyForm(OnceForm):
    """For one depot. A destination is `group:` or `depot:`, and a key."""

    def __init__(self, data: Any, *, origin: Place, destinations: Choices) -> None:
        super().__init__(data)
        self._stores = sorted(origin.stock)
        self._stock = origin.stock
        self.fields["destination"] = forms.ChoiceField(label="To", choices=destinations)
        self.fields |= {store: _amount(store_label(store), MOST_HELD) for store in self._stores}
        self.fields["patient"] = forms.BooleanField(
            label="If its way is cut, wait for as long as it takes", required=False
        )

    def suggest(self, group: str, wanted: Stock) -> None:
        """Fill it in for a group, as far as the stock goes."""
        cargo = {store: min(held, wanted.get(store, 0)) for store, held in self._stock.items()}
        self.initial = {"destination": f"group:{group}", **{s: n for s, n in cargo.items() if n}}

    @property
    def rows(self) -> list[tuple[int, forms.BoundField]]:
        return [(self._stock[store], self[store]) for store in self._stores]

    @property
    def order(self) -> dict[str, Any]:
        data = self.cleaned_data
        kind, _, key = data["destination"].partition(":")
        return {
            "to_group" if kind == "group" else "to_sector": key,
            "cargo": {store: data[store] or 0 for store in self._stores},
            "patient": data["patient"],
            "request_key": data["request_key"],
        }


def _unit(label: str, units: Iterable[Unit], *, or_new: bool = False) -> forms.TypedChoiceField:
    by_uuid = {str(unit.uuid): unit for unit in units}
    choices = [
        (uuid, f"{unit} ({unit.quality}, {len(unit.fit_elements)} fit)")
        for uuid, unit in by_uuid.items()
    ]
    return forms.TypedChoiceField(
        label=label,
        choices=[("", "A new unit"), *choices] if or_new else choices,
        coerce=by_uuid.__getitem__,
        empty_value=None,
        required=not or_new,
    )


class TransferForm(forms.Form):
    def __init__(self, data: Any, *, unit: Unit, neighbours: Sequence[Unit]) -> None:
        super().__init__(data, auto_id="transfer-%s")
        serving = {str(e.uuid): e for e in unit.elements_that_are(*ON_STRENGTH)}
        self.fields["elements"] = forms.TypedMultipleChoiceField(
            choices=[(uuid, f"{element}, {element.design}") for uuid, element in serving.items()],
            coerce=lambda uuid: serving[uuid].uuid,
            widget=forms.CheckboxSelectMultiple,
            error_messages={"required": "Tick at least one element."},
        )
        self.fields["to"] = _unit("To", neighbours, or_new=True)
        self.fields["name"] = forms.CharField(
            label="A new unit's name", max_length=80, required=False
        )


class MergeForm(forms.Form):
    def __init__(self, data: Any, *, neighbours: Sequence[Unit]) -> None:
        super().__init__(data, auto_id="merge-%s")
        self.fields["to"] = _unit("Merge into", neighbours)


class ReplaceForm(forms.Form):
    def __init__(self, data: Any, *, vacancies: Sequence[Quote]) -> None:
        super().__init__(data, auto_id="replace-%s")
        lost = {str(quote.element.uuid): quote for quote in vacancies}
        self.fields["elements"] = forms.TypedMultipleChoiceField(
            label="Losses, and the price of each",
            choices=[(k, f"{q.element}, {q.element.design}, {q.cost:,}") for k, q in lost.items()],
            coerce=lambda uuid: lost[uuid].element,
            widget=forms.CheckboxSelectMultiple,
            error_messages={
                "required": "Tick at least one loss.",
                "invalid_choice": "One of those places has been seen to already.",
            },
        )


class ReinforceForm(OnceForm):
    def __init__(self, data: Any, *, designs: Iterable[Design], usual: Design | None) -> None:
        super().__init__(data, auto_id="add-%s", initial={"design": usual and usual.uuid})
        self.fields["design"], self.fields["quantity"] = _design(designs), _count(1)


class CorrectionForm(forms.Form):
    def __init__(self, data: Any, *, holders: Sequence[Account], stores: Iterable[str]) -> None:
        super().__init__(data)
        by_uuid = {str(account.uuid): account for account in holders}
        self.fields["holder"] = forms.TypedChoiceField(
            label="Where",
            choices=[(uuid, str(account)) for uuid, account in by_uuid.items()],
            coerce=by_uuid.__getitem__,
        )
        self.fields["store"] = forms.ChoiceField(
            choices=[(store, capfirst(store_label(store))) for store in stores]
        )
        self.fields["quantity"] = forms.IntegerField(
            label="It should hold", min_value=0, max_value=MOST_HELD
        )
        self.fields["reason"] = forms.CharField(
            max_length=LONGEST_REASON, help_text="The faction's players will read it."
        )
