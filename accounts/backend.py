"""The one place where a username and password are checked, so that every form is throttled."""

from typing import Any

from django.contrib.auth.backends import BaseBackend
from django.contrib.auth.hashers import make_password
from django.http import HttpRequest

from accounts import throttle
from accounts.models import User


class ThrottledBackend(BaseBackend):
    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **others: Any,
    ) -> User | None:
        """Raises `RefusedError` after too many wrong passwords."""
        if username is None or password is None or "\0" in username:
            return None
        user = User.objects.filter(username__iexact=username, is_active=True).first()
        limits = throttle.sign_in_limits(request, username, user)
        throttle.try_count(*limits)
        if user is None:
            make_password(password)  # An unknown name takes as long as a known one.
        elif user.check_password(password):
            throttle.try_forgive(*limits)
            return user
        return None

    def get_user(self, user_id: Any) -> User | None:
        return User.objects.filter(pk=user_id, is_active=True).first()
