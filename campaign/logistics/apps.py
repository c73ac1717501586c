from django.apps import AppConfig


class LogisticsConfig(AppConfig):
    name = "campaign.logistics"

    def ready(self) -> None:
        from campaign.logistics import checkpoints
        from campaign.war.checkpoints import register_checkpoint

        register_checkpoint("logistics", take=checkpoints.take, restore=checkpoints.restore)
