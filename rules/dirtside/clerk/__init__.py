"""A battle fought with the book."""

from collections.abc import Sequence

from rules.dirtside.clerk.blank import blank_form, completed
from rules.dirtside.clerk.sealed import envelopes
from rules.dirtside.clerk.verdict import Judge
from rules.dirtside.muster import muster
from rules.dirtside.state import State
from rules.engine.clerk import Blank, Claim, Envelope, Verdict
from rules.engine.setup import Setup
from rules.engine.workshop import Stat


class DirtsideClerk:
    inches = 1.0
    ground_scale = "An inch on the table stands for 100 metres."

    def begin(self, setup: Setup) -> State:
        return muster(setup, on_paper=True)

    def blank(self, setup: Setup, state: State | None = None) -> Blank:
        return blank_form(setup, state or self.begin(setup))

    def completed(self, setup: Setup, claim: Claim) -> Claim:
        return completed(self.begin(setup), claim)

    def verdict(self, setup: Setup, claim: Claim) -> Verdict:
        return Judge(self.begin(setup), claim, setup.units_of(claim.left_early)).verdict()

    def play_sheet(self, setup: Setup) -> Sequence[Stat]:
        return ()

    def sealed(self, setup: Setup, side: str, seed: str) -> Sequence[Envelope]:
        return list(envelopes(self.begin(setup), side, seed))
