"""WWII and Korea behind the engine's protocol."""

from collections.abc import Callable

from rules.dirtside.ruleset import Dirtside
from rules.engine.doctrine import Doctrine
from rules.engine.ruleset import Commander
from rules.ww2.design.workshop import PeriodWorkshop


class WorldWarTwo(Dirtside):
    """One engine plays both eras, since each element follows its own. Only the workshop differs."""

    key = "ww2"
    title = "WWII and Korea"
    period = True
    admits = (Dirtside.key,)

    def __init__(self, commander: Callable[[str, Doctrine], Commander]) -> None:
        super().__init__(commander)
        self.workshop = PeriodWorkshop()
