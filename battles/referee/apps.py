from django.apps import AppConfig


class RefereeConfig(AppConfig):
    name = "battles.referee"

    def ready(self) -> None:
        from battles import hooks
        from battles.referee.surroundings import surround

        hooks.register_surroundings(surround)
