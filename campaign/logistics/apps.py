from django.apps import AppConfig


class LogisticsConfig(AppConfig):
    name = "campaign.logistics"
