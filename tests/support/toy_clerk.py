"""The toy ruleset on paper: whoever has more toys standing wins."""

from rules.engine.clerk import Blank, Claim, ElementBlank, UnitBlank, Verdict
from rules.engine.picture import Symbol
from rules.engine.report import ElementReport, Fate, UnitReport
from rules.engine.setup import Posting
from rules.registry import ruleset_named

TOY_ELEMENT = ElementBlank(Symbol.ARMOUR, (Fate.SURVIVED, Fate.DESTROYED), ("damaged",))


class ToyClerk:
    inches = 1.0
    ground_scale = "The toys are life size."

    def begin(self, setup):
        return ruleset_named(setup.ruleset).begin(setup)

    def blank(self, setup, state=None):
        units = tuple(
            UnitReport(
                key=unit.key,
                elements=tuple(ElementReport(key=e.key, damage=e.damage) for e in unit.elements),
                confidence=unit.confidence,
                leadership=unit.leadership,
                fought=unit.posting is Posting.TABLE,
                seen=unit.posting is Posting.TABLE,
            )
            for unit in setup.units
        )
        blanks = {u.key: UnitBlank({e.key: TOY_ELEMENT for e in u.elements}) for u in setup.units}
        return Blank(Claim(units=units), blanks, {}, {"bedtime": "It was bedtime"})

    def completed(self, setup, claim):
        return claim

    def verdict(self, setup, claim):
        def standing(side):
            keys = (element.key for unit in side.units for element in unit.elements)
            return sum(claim.elements[key].fate is Fate.SURVIVED for key in keys)

        winner = max(setup.sides, key=standing).key
        return Verdict(winner=winner, holds_field=winner, reason="It had more toys standing.")

    def play_sheet(self, setup):
        return ()

    def sealed(self, setup, side, seed):
        return ()
