from django.apps import AppConfig


class OnlineConfig(AppConfig):
    name = "battles.online"
