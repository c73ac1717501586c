import secrets
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import make_password
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone

from core.models import UUIDModel


class UserManager(BaseUserManager["User"]):
    def create_user(self, username: str, *, password: str | None = None, **fields: Any) -> "User":
        """Without a password, nobody can sign in as this user."""
        return self.create(username=username, password=make_password(password), **fields)

    def get_by_natural_key(self, username: str | None) -> "User":
        """Phones capitalise the first letter, so signing in ignores case."""
        return self.get(username__iexact=username)


class User(UUIDModel, AbstractBaseUser):
    username = models.CharField(max_length=40, unique=True, validators=[UnicodeUsernameValidator()])
    display_name = models.CharField(max_length=60, blank=True)
    email = models.EmailField(blank=True)
    time_zone = models.CharField(max_length=64, default="UTC")
    is_active = models.BooleanField(default=True)
    is_staff = models.BooleanField(default=False, help_text="Runs the site. Sees no war's secrets.")
    date_joined = models.DateTimeField(default=timezone.now)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="username_any_case")]

    def __str__(self) -> str:
        return self.display_name or self.username


def _invitation_token() -> str:
    return secrets.token_urlsafe(24)


class Invitation(UUIDModel):
    """A link that lets its holder join something. Its purpose says what `target` names."""

    token = models.CharField(max_length=64, unique=True, default=_invitation_token)
    purpose = models.CharField(max_length=60)
    target = models.CharField(max_length=100)
    details = models.JSONField(default=dict, blank=True)
    offer = models.CharField(max_length=300, blank=True, help_text="As first worded, for lists.")
    single_use = models.BooleanField(default=True)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="invitations_sent")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [models.Index(fields=["purpose", "target"])]

    def __str__(self) -> str:
        return f"Invitation from {self.created_by}"

    def get_absolute_url(self) -> str:
        return reverse("accounts:invitation", args=[self.token])


class Acceptance(UUIDModel):
    invitation = models.ForeignKey(Invitation, models.CASCADE, related_name="acceptances")
    user = models.ForeignKey(User, models.CASCADE, related_name="acceptances")
    landing_url = models.CharField(max_length=300)
    accepted_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["invitation", "user"], name="accepted_once")]

    def __str__(self) -> str:
        return f"{self.user} accepted"


class ApiToken(UUIDModel):
    """A personal key to the API. Only its hash is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True)
    read_only = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["user", "name"], name="token_name_once")]

    def __str__(self) -> str:
        return self.name


class Door(models.Model):
    """Who may sign up, once the operator has chosen. There is at most one row."""

    invitation_only = models.BooleanField()

    def __str__(self) -> str:
        return "By invitation only" if self.invitation_only else "Open to anyone"


class Tally(models.Model):
    """How often something has been tried lately. Every web process counts in this one table."""

    key = models.CharField(max_length=64, unique=True)
    count = models.PositiveIntegerField(default=0)
    lapses_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.count} tries"
