from django.apps import AppConfig


class OneOffsConfig(AppConfig):
    name = "campaign.one_offs"
