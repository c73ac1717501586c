from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.validators import UnicodeUsernameValidator

from accounts.invitations import LIFETIME, MOST_DAYS
from accounts.leaving import Office
from accounts.models import User
from core.pages import refusals_on
from core.time_zones import time_zone_choices

PASSWORD_HELP = "At least 8 characters, and not a common password."  # noqa: S105


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": "That username and password do not match an account.",
    }

    def clean(self) -> dict[str, Any]:
        with refusals_on(self):
            super().clean()
        return self.cleaned_data


class ProfileForm(forms.Form):
    display_name = forms.CharField(
        label="Name", max_length=60, required=False, help_text="What the other players see."
    )
    time_zone = forms.ChoiceField(
        choices=time_zone_choices, initial="UTC", help_text="Times are shown in this zone."
    )


class SignUpForm(ProfileForm):
    username = auth_forms.UsernameField(
        max_length=40,
        validators=[UnicodeUsernameValidator(message="Use only letters, digits and . _ - + @")],
        help_text="For signing in. No spaces.",
    )
    password = forms.CharField(
        strip=False,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text=PASSWORD_HELP,
    )
    password_again = forms.CharField(
        strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )

    field_order = ["username", "display_name", "password", "password_again", "time_zone"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.is_bound:
            self.fields["time_zone"].widget.attrs["data-guess-time-zone"] = True

    def clean(self) -> None:
        again = self.cleaned_data.pop("password_again", None)
        if again and again != self.cleaned_data.get("password", again):
            self.add_error("password_again", "The two passwords differ.")


def own_password_field(label: str = "Your password") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "current-password"})
    return forms.CharField(label=label, strip=False, widget=widget)


class NewPasswordForm(auth_forms.SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(user, *args, **kwargs)
        self.fields["new_password1"].help_text = PASSWORD_HELP
        self.fields["new_password2"].label = "New password again"
        self.fields["new_password2"].help_text = ""


class PasswordChangeForm(NewPasswordForm):
    old_password = own_password_field("Old password")

    field_order = ["old_password"]


class LeaveForm(forms.Form):
    keep_name = forms.BooleanField(
        label="Keep my name beside my units and results", required=False, initial=True
    )
    password = own_password_field()

    def __init__(self, offices: list[Office], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for office in offices:
            self.fields[office.key] = forms.ChoiceField(
                label=f"Who takes over as {office.title}?",
                choices=[("", "Choose someone"), *((u.uuid, str(u)) for u in office.candidates)],
            )
        self.order_fields([office.key for office in offices])


class SiteInvitationForm(forms.Form):
    days = forms.IntegerField(
        label="Days that it works", min_value=1, max_value=MOST_DAYS, initial=LIFETIME.days
    )
    single_use = forms.BooleanField(label="For one person only", required=False, initial=True)


class TokenForm(forms.Form):
    name = forms.CharField(label="Token name", max_length=60, help_text="What it is for.")
    read_only = forms.BooleanField(label="Read-only", required=False)
