from django.apps import AppConfig
from django.urls import reverse


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        from accounts import invitations

        invitations.register_purpose(
            invitations.SITE,
            describe=lambda invitation: "join this site",
            accept=lambda invitation, user: reverse("home"),
        )
