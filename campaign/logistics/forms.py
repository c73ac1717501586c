from collections.abc import Sequence
from typing import Any
from uuid import uuid4

from django import forms
from django.utils.text import capfirst

from campaign.logistics.purchases import LARGEST_PURCHASE
from campaign.logistics.selectors import Shelf


class PurchaseForm(forms.Form):
    store = forms.ChoiceField()
    quantity = forms.IntegerField(min_value=1, max_value=LARGEST_PURCHASE)
    request_key = forms.CharField(widget=forms.HiddenInput, initial=uuid4, max_length=100)

    def __init__(self, *args: Any, shelves: Sequence[Shelf], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["store"] = forms.ChoiceField(
            choices=[(each.store, f"{capfirst(each.label)}, at {each.price}") for each in shelves]
        )
