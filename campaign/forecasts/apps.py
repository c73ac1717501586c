from django.apps import AppConfig


class ForecastsConfig(AppConfig):
    name = "campaign.forecasts"

    def ready(self) -> None:
        from battles import hooks
        from battles.doctrine.selectors import register_standing_doctrines
        from campaign.forecasts.doctrine import standing_doctrines
        from campaign.forecasts.tasks import register_jobs
        from campaign.forecasts.views import surround

        hooks.register_surroundings(surround)
        register_standing_doctrines(standing_doctrines)
        register_jobs()
