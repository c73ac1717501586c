from django.apps import AppConfig


class PaperConfig(AppConfig):
    name = "battles.paper"

    def ready(self) -> None:
        from accounts.errands import register_errands
        from battles import hooks
        from battles.paper.notices import report_errands, surround

        hooks.register_surroundings(surround)
        register_errands(report_errands)
