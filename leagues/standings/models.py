from secrets import token_urlsafe

from django.db import models
from django.urls import reverse

from accounts.models import User


def new_secret() -> str:
    return token_urlsafe(24)


class CalendarFeed(models.Model):
    """The address at which a calendar program, which cannot sign in, reads someone's fixtures."""

    user = models.OneToOneField(User, models.CASCADE, related_name="calendar_feed")
    secret = models.CharField(max_length=64, unique=True, default=new_secret)

    def __str__(self) -> str:
        return f"Calendar of {self.user}"

    def get_absolute_url(self) -> str:
        return reverse("standings:feed", args=[self.secret])
