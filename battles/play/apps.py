from django.apps import AppConfig


class PlayConfig(AppConfig):
    name = "battles.play"
