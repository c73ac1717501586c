from django.apps import AppConfig


class StrategyConfig(AppConfig):
    name = "campaign.strategy"

    def ready(self) -> None:
        from campaign.strategy.turns import computer_stands_in, computer_takes_its_turn
        from campaign.theatre.steps import Stage, register_step

        title = "The computer's orders"
        register_step(Stage.OPENING, "computer", title, computer_takes_its_turn, place=90)
        register_step(Stage.BEFORE_MOVEMENT, "stand-in", title, computer_stands_in, place=0)
