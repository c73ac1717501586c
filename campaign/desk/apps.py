from django.apps import AppConfig


class DeskConfig(AppConfig):
    name = "campaign.desk"

    def ready(self) -> None:
        from accounts.leaving import register_farewell, register_offices
        from battles.hooks import register_surroundings
        from campaign.desk.amendments import amendments_undo
        from campaign.desk.leaving import umpireships, wars_leave
        from campaign.desk.selectors import battle_surroundings
        from campaign.war.checkpoints import register_checkpoint

        register_checkpoint("amendments", take=lambda campaign: None, restore=amendments_undo)
        register_surroundings(battle_surroundings)
        register_offices(umpireships)
        register_farewell(wars_leave)
