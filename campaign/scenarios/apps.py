from django.apps import AppConfig


class ScenariosConfig(AppConfig):
    name = "campaign.scenarios"

    def ready(self) -> None:
        from accounts import access
        from campaign.scenarios.models import WrittenScenario
        from campaign.scenarios.selectors import written_standing

        access.register(WrittenScenario, written_standing)
