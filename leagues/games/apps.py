from django.apps import AppConfig
from django.db.models.signals import pre_delete


class GamesConfig(AppConfig):
    name = "leagues.games"

    def ready(self) -> None:
        from accounts import access, errands
        from battles import hooks
        from battles.models import Battle
        from campaign.desk import amendments
        from campaign.war.hooks import register_results_listener
        from jobs import registry
        from leagues import signals
        from leagues.games import bouts, pacts, postings
        from leagues.games.access import bout_standing, bouts_umpired_by
        from leagues.games.models import Bout
        from leagues.games.panels import battle_surroundings

        access.register(Battle, bout_standing)
        hooks.register_lister(bouts_umpired_by)
        hooks.register_umpire_lister(bouts_umpired_by)
        hooks.register_surroundings(battle_surroundings)
        hooks.register_listener(bouts.battle_finished)
        registry.register(
            bouts.COUNT_JOB,
            title="Enter a battle's result in its league",
            compute=bouts.count_find,
            commit=bouts.count_commit,
        )
        signals.result_changed.connect(bouts.result_changed)
        signals.season_closing.connect(bouts.season_closing)
        pre_delete.connect(bouts.bout_deleted, Bout)

        errands.register_errands(pacts.pact_errands)
        register_results_listener(postings.results_changed)
        amendments.register_amendment_listener(postings.report_amended)
        amendments.register_amendment_previewer(postings.amendment_preview)
