from django.apps import AppConfig


class TablesideConfig(AppConfig):
    name = "battles.tableside"
