"""The toll of one attack, and the markers and tests that follow from it."""

from rules.dirtside.game import morale
from rules.dirtside.game.play import Play
from rules.dirtside.pieces import Element


class Toll:
    """Made before the first draw, told who is fired on, and settled after the last."""

    def __init__(self, play: Play, attacker: str) -> None:
        self.play = play
        self._attacker = attacker
        self._before = dict(play.state.elements)
        self._attacked: dict[str, None] = {}  # in order, so that the tests are too
        self._marked: set[str] = set()
        self._threats: dict[str, tuple[int, str]] = {}  # other than from casualties
        self.crews_tested: set[str] = set()

    def fired_on(self, target: Element, *, bombarded: bool = False) -> None:
        """Fire marks infantry whatever it does. `bombarded` is for artillery and air attack."""
        self._attacked[target.unit] = None
        infantry = morale.is_infantry(self.play.state, target.unit)
        if target.team or (infantry and bombarded):
            self._marked.add(target.unit)
        if infantry and bombarded:
            self.frighten(target.unit, 0, "artillery or air attack")

    def frighten(self, unit: str, threat: int, why: str) -> None:
        """Calls for a confidence test, unless a worse threat does."""
        self._threats[unit] = max((threat, why), self._threats.get(unit, (threat, why)))

    def mark(self, target: Element) -> None:
        """Its unit comes Under Fire, whatever it is."""
        self._attacked[target.unit] = None
        self._marked.add(target.unit)

    def losses(self, unit: str) -> int:
        elements = self.play.state.elements
        keys = self.play.state.units[unit].elements
        return sum(elements[key].casualty and not self._before[key].casualty for key in keys)

    def settle(self, *, casualty_tests: bool = True) -> None:
        play = self.play
        for unit in dict.fromkeys((*self._attacked, *self._threats)):
            if not play.state.members(unit):
                continue
            if unit in self._marked:
                morale.mark_under_fire(play, unit)
            if self._leader_fell(unit):
                morale.enrage(play, unit, "the death of its leader")
            threats = [t for t in (self._casualty_threat(unit), self._threats.get(unit)) if t]
            if casualty_tests and threats:
                morale.confidence_test(play, unit, *max(threats, key=lambda threat: threat[0]))
            if self._leader_fell(unit):
                morale.replace_leader(play, unit)
            if unit in self._attacked:
                morale.come_under_attack(play, unit, self._attacker)
        for was in self._before.values():
            if was.command and was.present and not play.state.elements[was.key].present:
                morale.lose_command(play, was.side)

    def _leader_fell(self, unit: str) -> bool:
        leaders = self.play.state.secrets[unit].leaders
        leader = next((key for key in leaders if self._before[key].present), None)
        return leader is not None and not self.play.state.elements[leader].present

    def _casualty_threat(self, unit: str) -> tuple[int, str] | None:
        if self._leader_fell(unit):
            return 3, "the loss of its leader"
        before = [self._before[key] for key in self.play.state.units[unit].elements]
        earlier = sum(element.casualty for element in before)
        if losses := self.losses(unit):
            if 2 * (earlier + losses) >= len(before):
                return 2, "half its strength in casualties"
            if not earlier:
                return 1, "its first casualty"
            if 4 * losses >= sum(element.present for element in before):
                return 1, "losing a quarter in one attack"
        return None
