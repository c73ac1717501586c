"""Dice whose results a test lays down by purpose. Once those run out, the seed decides."""

from rules.engine.dice import Roll, SeededDice


class LoadedDice(SeededDice):
    """Give scores for rolls and lots, and chits for draws: `{"damage": [("red 3", "boom")]}`."""

    def __init__(self, script, seed="loaded", turn=1):
        super().__init__(seed, turn)
        self.script = script

    def roll(self, die, actor, purpose):
        if left := self.script.get(purpose):
            assert left[0] <= die, f"{purpose}: a {die.name} cannot score {left[0]}"
            return Roll(die, left.pop(0))
        return super().roll(die, actor, purpose)

    def draw(self, pot, count, actor, purpose):
        if left := self.script.get(purpose):
            assert len(left[0]) == count, f"{purpose}: {count} chits are drawn, not {left[0]}"
            return tuple(left.pop(0))
        return super().draw(pot, count, actor, purpose)

    def lot(self, pot, count, actor, purpose):
        if left := self.script.get(purpose):
            return (pot[left.pop(0) - 1],)
        return super().lot(pot, count, actor, purpose)
