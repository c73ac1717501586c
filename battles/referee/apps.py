from django.apps import AppConfig


class RefereeConfig(AppConfig):
    name = "battles.referee"

    def ready(self) -> None:
        from accounts import errands
        from accounts.leaving import register_farewell
        from battles import hooks
        from battles.referee.errands import battle_errands
        from battles.referee.leaving import battles_concede
        from battles.referee.surroundings import surround

        hooks.register_surroundings(surround)
        errands.register_errands(battle_errands)
        register_farewell(battles_concede)
