from django import forms

from accounts.forms import own_password_field
from notices.models import Kind


class AddressForm(forms.Form):
    address = forms.EmailField(
        label="E-mail address",
        max_length=254,
        required=False,
        help_text="No other player sees it. Leave it empty for no e-mail at all.",
    )
    password = own_password_field()


class KindsForm(forms.Form):
    kinds = forms.MultipleChoiceField(
        label="Also send these by e-mail",
        choices=Kind.choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


class ForgottenForm(forms.Form):
    name = forms.CharField(
        label="Username or e-mail address",
        max_length=254,
        widget=forms.TextInput({"autocapitalize": "none", "autocomplete": "username"}),
    )
