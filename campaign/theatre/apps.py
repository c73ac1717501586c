from django.apps import AppConfig


class TheatreConfig(AppConfig):
    name = "campaign.theatre"

    def ready(self) -> None:
        from accounts.errands import register_errands
        from campaign.logistics.outlook import register_intentions
        from campaign.theatre import checkpoints, start, tasks
        from campaign.theatre.convoys import convoys_and_raids
        from campaign.theatre.errands import map_errands
        from campaign.theatre.fighting import battle_reported
        from campaign.theatre.orders import intentions_of
        from campaign.theatre.plans import register_battle_hook
        from campaign.theatre.steps import Stage, register_step
        from campaign.theatre.verify import map_faults
        from campaign.theatre.works import works_add
        from campaign.war import hooks
        from campaign.war.checkpoints import register_checkpoint

        hooks.register_map_war(
            hooks.MapWar(
                start=start.war_start,
                deploy=start.groups_deploy,
                reported=battle_reported,
                reopen=checkpoints.turn_reopen,
                faults=map_faults,
            )
        )
        register_checkpoint("map", take=checkpoints.map_take, restore=checkpoints.map_restore)
        register_step(Stage.AFTER_MOVEMENT, "convoys", "Convoys and raids", convoys_and_raids)
        register_battle_hook("works", works_add, place=10)
        register_intentions(intentions_of)
        register_errands(map_errands)
        tasks.register_jobs()
