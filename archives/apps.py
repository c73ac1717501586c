from django.apps import AppConfig


class ArchivesConfig(AppConfig):
    name = "archives"

    def ready(self) -> None:
        from accounts import invitations
        from archives import people, transfers

        transfers.register_jobs()
        invitations.register_purpose(people.PURPOSE, describe=people.describe, accept=people.accept)
