from django.apps import AppConfig


class ReplayConfig(AppConfig):
    name = "battles.replay"

    def ready(self) -> None:
        from battles.hooks import register_surroundings
        from battles.replay.views import replay_tab

        register_surroundings(replay_tab)
