from django.apps import AppConfig


class OfftableConfig(AppConfig):
    name = "campaign.offtable"

    def ready(self) -> None:
        from campaign.offtable import events, recon, reinforcements, support, weather
        from campaign.theatre.plans import register_battle_hook
        from campaign.theatre.steps import Stage, register_step

        opening, moved = Stage.OPENING, Stage.AFTER_MOVEMENT
        register_step(opening, "weather", "The weather", weather.weather_roll, place=10)
        register_step(
            opening, "reinforcements", "Reinforcements", reinforcements.arrivals_roll, place=20
        )
        register_step(opening, "event", "A random event", events.event_roll, place=30)
        # Scouts report before the guns fire, and ambushes are known before either.
        register_step(moved, "recon", "Reconnaissance", recon.patrols_send, place=60)
        register_step(moved, "support", "Support and bombardment", support.support_give, place=70)
        register_battle_hook("weather", weather.weather_add)
        register_battle_hook("help", support.help_add)
