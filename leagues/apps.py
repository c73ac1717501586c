from django.apps import AppConfig


class LeaguesConfig(AppConfig):
    name = "leagues"

    def ready(self) -> None:
        from accounts import access, errands, invitations
        from accounts.leaving import register_farewell, register_offices
        from jobs import registry
        from leagues import results, signup
        from leagues.access import league_standing
        from leagues.agenda import league_errands
        from leagues.leaving import leagues_leave, secretaryships
        from leagues.models import League

        register_offices(secretaryships)
        register_farewell(leagues_leave)
        access.register(League, league_standing)
        errands.register_errands(league_errands)
        invitations.register_purpose(
            signup.SIGN_UP, describe=signup.signup_describe, accept=signup.signup_accept
        )
        invitations.register_purpose(
            signup.CLAIM, describe=signup.claim_describe, accept=signup.claim_accept
        )
        registry.register(
            results.CONFIRM_JOB,
            title="Confirm an unanswered league report",
            compute=lambda run: None,
            commit=results.unanswered_confirm,
        )
