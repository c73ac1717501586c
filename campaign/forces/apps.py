from django.apps import AppConfig


class ForcesConfig(AppConfig):
    name = "campaign.forces"

    def ready(self) -> None:
        from accounts import access
        from campaign.forces.access import force_standing
        from campaign.forces.models import Force

        access.register(Force, force_standing)
