from django.apps import AppConfig


class StoryConfig(AppConfig):
    name = "campaign.story"

    def ready(self) -> None:
        from accounts.errands import register_errands
        from campaign.story.dispatches import dispatch_errands

        register_errands(dispatch_errands)
