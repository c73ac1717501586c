from django.apps import AppConfig


class ScenariosConfig(AppConfig):
    name = "campaign.scenarios"

    def ready(self) -> None:
        from accounts import access
        from battles.hooks import register_surroundings
        from campaign.scenarios.models import WrittenScenario
        from campaign.scenarios.selectors import one_off_surroundings, written_standing

        access.register(WrittenScenario, written_standing)
        register_surroundings(one_off_surroundings)
