"""The computer commander: it fires when it can, and otherwise makes for an objective."""

from random import Random

from rules.commander.random import filled_in
from rules.dirtside.offers import offers_in
from rules.dirtside.state import State
from rules.engine.decisions import Decision, OrderData

PREFERRED = ("counter_battery", "fire", "call_fire", "activate", "deploy", "move", "end")


class DirtsideCommander:
    def __init__(self, seed: str) -> None:
        self.seed = seed

    def choose(self, view: State, decision: Decision) -> OrderData:
        offers = offers_in(view)
        if any(e.moved for a in view.activations.values() for e in a.efforts.values()):
            offers = [o for o in offers if o.order["action"] != "move"] or offers
        liked = (o for action in PREFERRED for o in offers if o.order["action"] == action)
        return filled_in(next(liked, offers[0]), Random(f"{self.seed}/{decision.key}"))
