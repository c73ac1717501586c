from django.apps import AppConfig


class TablesideConfig(AppConfig):
    name = "battles.tableside"

    def ready(self) -> None:
        from battles import hooks
        from battles.tableside.surroundings import surround

        hooks.register_surroundings(surround)
