from django.apps import AppConfig


class BattlesConfig(AppConfig):
    name = "battles"

    def ready(self) -> None:
        from accounts import access
        from battles.access import seated_standing
        from battles.models import Battle
        from battles.tasks import register_jobs

        access.register(Battle, seated_standing)
        register_jobs()
