from django.apps import AppConfig


class NoticesConfig(AppConfig):
    name = "notices"

    def ready(self) -> None:
        from accounts.leaving import register_farewell
        from accounts.passwords import password_link_issued
        from notices import postbox, tasks

        tasks.register_jobs()
        register_farewell(postbox.postbox_empty)
        password_link_issued.connect(postbox.password_link_tell)
