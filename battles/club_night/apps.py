from django.apps import AppConfig


class ClubNightConfig(AppConfig):
    name = "battles.club_night"

    def ready(self) -> None:
        from accounts.errands import register_errands
        from battles import hooks
        from battles.club_night.notices import plan_errands, surround

        hooks.register_surroundings(surround)
        register_errands(plan_errands)
