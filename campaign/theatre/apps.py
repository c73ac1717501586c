from django.apps import AppConfig


class TheatreConfig(AppConfig):
    name = "campaign.theatre"

    def ready(self) -> None:
        from campaign.theatre.start import war_start
        from campaign.war import hooks

        hooks.register_map_war(hooks.MapWar(start=war_start))
