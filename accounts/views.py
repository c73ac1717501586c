"""Signing in and up, the profile, and the page behind an invitation link."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import messages
from django.contrib.auth import authenticate, login, logout, update_session_auth_hash
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from accounts import forms, founding, invitations, leaving, passwords, services, throttle
from accounts.access import signed_in
from accounts.models import Invitation, User
from core.errors import RefusedError
from core.pages import posted, refusals_on


class SignIn(auth_views.LoginView):
    template_name = "accounts/sign_in.html"
    form_class = forms.SignInForm
    redirect_authenticated_user = True

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if services.site_is_empty():
            return redirect("accounts:sign_up")
        return super().get(request, *args, **kwargs)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(can_sign_up=services.sign_up_is_open(), **kwargs)


class PasswordLink(auth_views.PasswordResetConfirmView):
    """It moves the link's secret into the session at once, so that no later page can leak it."""

    template_name = "accounts/password_link.html"
    form_class = forms.NewPasswordForm

    def get_user(self, uidb64: str) -> User | None:
        return User.objects.filter(uuid=uidb64, is_active=True).first()

    def form_valid(self, form: Any) -> HttpResponse:
        passwords.password_reset(form.user, form.cleaned_data["new_password1"])
        self.request.session.flush()
        login(self.request, form.user)
        messages.success(self.request, "Your new password is set, and you are signed in.")
        return redirect("home")


@never_cache
@sensitive_post_parameters()
def password(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = forms.PasswordChangeForm(user, posted(request))
    if form.is_valid():
        with refusals_on(form):
            typed = form.cleaned_data
            passwords.password_change(user, old=typed["old_password"], new=typed["new_password1"])
            update_session_auth_hash(request, user)
            messages.success(request, "Your password has been changed.")
            return redirect("accounts:profile")
    return render(request, "accounts/password.html", {"form": form})


@never_cache
@sensitive_post_parameters()
def leave(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    offices = leaving.offices_of(user)
    form = forms.LeaveForm(offices, posted(request))
    if form.is_valid():
        with refusals_on(form):
            leaving.account_leave(
                user,
                password=form.cleaned_data["password"],
                keep_name=form.cleaned_data["keep_name"],
                successors={office.key: form.cleaned_data[office.key] for office in offices},
            )
            logout(request)
            messages.success(request, "Your account is closed. Thank you for playing.")
            return redirect("accounts:sign_in")
    return render(request, "accounts/leave.html", {"form": form})


@login_not_required
@sensitive_post_parameters()
def sign_up(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return redirect("home")
    founding.require_founder(request)
    onward = request.GET.get("next", "")
    if not (onward.startswith("/") and url_has_allowed_host_and_scheme(onward, None)):
        onward = reverse("home")
    if not services.sign_up_is_open():
        if user := _already_signed_up(request):
            login(request, user)
            return redirect(onward)
        message = "This site is by invitation only. Ask an umpire for a link."
        raise RefusedError("invitation_only", message, status=403)
    form = forms.SignUpForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            login(request, _signed_up(request, partial(services.user_create, **form.cleaned_data)))
            return redirect(onward)
    context = {"form": form, "is_first": services.site_is_empty()}
    return render(request, "accounts/sign_up.html", context)


@login_not_required
@never_cache
@sensitive_post_parameters()
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    """Opening the link changes nothing, since chat programs open links to preview them."""
    invitation = get_object_or_404(Invitation, token=token)
    user = request.user if isinstance(request.user, User) else None
    if user and (request.method == "POST" or invitation.acceptances.filter(user=user).exists()):
        return redirect(invitations.invitation_accept(invitation, user))
    if obstacle := invitations.invitation_obstacle(invitation):
        user = _already_signed_up(request)
        if user and invitation.acceptances.filter(user=user).exists():
            login(request, user)
            return redirect(invitations.invitation_accept(invitation, user))
        context = {"obstacle": obstacle}
        return render(request, "accounts/invitation_closed.html", context, status=obstacle.status)
    form = forms.SignUpForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            founding.require_founder(request)
            newcomer = _signed_up(request, partial(_enlist, invitation, form))
            landing_url = invitations.invitation_accept(invitation, newcomer)
            login(request, newcomer)
            return redirect(landing_url)
    offer = invitations.invitation_description(invitation)
    return render(
        request,
        "accounts/invitation.html",
        {"invitation": invitation, "offer": offer, "form": form},
    )


def profile(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    initial = {"display_name": user.display_name, "time_zone": user.time_zone}
    form = forms.ProfileForm(posted(request), initial=initial)
    if form.is_valid():
        with refusals_on(form):
            services.profile_update(user, **form.cleaned_data)
            messages.success(request, "Your profile has been saved.")
            return redirect("accounts:profile")
    return render(request, "accounts/profile.html", {"form": form})


@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form, secret = forms.TokenForm(posted(request)), None
    if form.is_valid():
        with refusals_on(form):
            _, secret = services.token_create(user, **form.cleaned_data)
            form = forms.TokenForm()
    context = {
        "form": form,
        "secret": secret,
        "tokens": user.api_tokens.all(),
        "example_url": request.build_absolute_uri(reverse("api:accounts:me")),
    }
    return render(request, "accounts/tokens.html", context)


@require_POST
def token_revoke(request: HttpRequest, uuid: str) -> HttpResponse:
    if token := signed_in(request).api_tokens.filter(uuid=uuid).first():
        services.token_revoke(token)
        messages.success(request, f"The token {token} no longer works.")
    return redirect("accounts:tokens")


@transaction.atomic
def _enlist(invitation: Invitation, form: forms.SignUpForm) -> User:
    newcomer = services.user_create(**form.cleaned_data)
    invitations.invitation_accept(invitation, newcomer)
    return newcomer


def _signed_up(request: HttpRequest, create: Callable[[], User]) -> User:
    """Never called in a transaction, whose rollback would uncount a wrong password."""
    throttle.try_count(throttle.sign_up_limit(request))
    try:
        return create()
    except RefusedError:
        if user := _already_signed_up(request):
            return user
        raise


def _already_signed_up(request: HttpRequest) -> User | None:
    """Whose sign-up this repeats. After a double click, the browser has lost the first answer."""
    username, password = request.POST.get("username"), request.POST.get("password")
    if not (username and password):
        return None
    user = authenticate(request, username=username.strip(), password=password)
    return user if isinstance(user, User) else None
