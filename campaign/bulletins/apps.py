from django.apps import AppConfig


class BulletinsConfig(AppConfig):
    name = "campaign.bulletins"

    def ready(self) -> None:
        from battles.hooks import register_audience
        from campaign.bulletins import reminders, telling, webhook
        from campaign.history.models import bulletins_published

        bulletins_published.connect(telling.bulletins_tell)
        register_audience(telling.battle_audience)
        reminders.register_job()
        webhook.register_job()
