from django.apps import AppConfig


class ClubNightConfig(AppConfig):
    name = "battles.club_night"
