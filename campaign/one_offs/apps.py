from django.apps import AppConfig


class OneOffsConfig(AppConfig):
    name = "campaign.one_offs"

    def ready(self) -> None:
        from accounts import access
        from accounts.errands import register_errands
        from accounts.invitations import register_purpose
        from battles import hooks
        from battles.models import Battle
        from campaign.one_offs import selectors, services
        from campaign.one_offs.models import OneOff

        access.register(OneOff, selectors.one_off_standing)
        access.register(Battle, selectors.guest_standing)
        hooks.register_lister(selectors.battles_visited)
        hooks.register_surroundings(selectors.surroundings)
        register_errands(selectors.forces_to_bring)
        register_purpose(
            selectors.PURPOSE, describe=services.invitation_in_words, accept=services.one_off_join
        )
