from django.apps import AppConfig


class DoctrineConfig(AppConfig):
    name = "battles.doctrine"

    def ready(self) -> None:
        from battles import hooks
        from battles.doctrine.views import surround

        hooks.register_surroundings(surround)
