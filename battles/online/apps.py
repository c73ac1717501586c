from django.apps import AppConfig


class OnlineConfig(AppConfig):
    name = "battles.online"

    def ready(self) -> None:
        from battles import hooks
        from battles.online.surroundings import surroundings

        hooks.register_surroundings(surroundings)
