from django.apps import AppConfig


class BulletinsConfig(AppConfig):
    name = "campaign.bulletins"

    def ready(self) -> None:
        from battles.hooks import register_audience
        from campaign.bulletins import telling, webhook
        from campaign.history.models import bulletins_published

        bulletins_published.connect(telling.bulletins_tell)
        register_audience(telling.battle_audience)
        webhook.register_job()
