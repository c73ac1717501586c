from django.apps import AppConfig


class ForecastsConfig(AppConfig):
    name = "campaign.forecasts"
