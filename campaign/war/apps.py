from django.apps import AppConfig


class WarConfig(AppConfig):
    name = "campaign.war"

    def ready(self) -> None:
        from accounts import access, errands, invitations
        from battles import hooks
        from battles.models import Battle
        from battles.paper.preview import register_previewer
        from campaign.war import members, tasks
        from campaign.war.access import (
            battle_standing,
            battles_of,
            battles_umpired_by,
            campaign_standing,
            side_commanded_by,
        )
        from campaign.war.agenda import campaign_errands
        from campaign.war.models import Campaign
        from campaign.war.panels import battle_surroundings
        from campaign.war.preview import campaign_preview
        from jobs import registry

        access.register(Campaign, campaign_standing)
        access.register(Battle, battle_standing)
        invitations.register_purpose(
            members.PURPOSE, describe=members.describe, accept=members.accept
        )
        errands.register_errands(campaign_errands)
        hooks.register_listener(tasks.battle_finished)
        hooks.register_lister(battles_of)
        hooks.register_umpire_lister(battles_umpired_by)
        hooks.register_side_finder(side_commanded_by)
        hooks.register_surroundings(battle_surroundings)
        register_previewer(campaign_preview)
        registry.register_timeline_check(tasks.timeline_check)
        registry.register(
            tasks.AFTERMATH_JOB,
            title="Apply a battle's report",
            compute=tasks.aftermath_find,
            commit=tasks.aftermath_commit,
        )
