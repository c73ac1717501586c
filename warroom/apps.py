from importlib import import_module

from django.apps import AppConfig


class WarroomConfig(AppConfig):
    name = "warroom"

    def ready(self) -> None:
        # Not imported by the package itself, so that the commands without a database start fast.
        import_module("warroom.celery")
