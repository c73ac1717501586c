"""How a battle ends, and who has won it."""

from rules.dirtside.events.sequence import BattleEnded
from rules.dirtside.game import escorts
from rules.dirtside.game.objectives import Third, third_of
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.orders import Concede, DeclareEnd
from rules.dirtside.pieces import Place, Unit
from rules.dirtside.procedures import Choosing, Waiting
from rules.dirtside.state import Ending, State
from rules.engine.decisions import Refused
from rules.engine.troops import Confidence


def value_held(state: State, side: str) -> int:
    return sum(each.value or 0 for each in state.objectives if each.holder == side and each.at)


def _raiders(state: State, side: str) -> list[Unit]:
    """The units that came onto the table, counting a detachment with its parent."""
    units = state.units.values()
    return [
        u
        for u in units
        if u.side == side and u.place is Place.TABLE and not (u.detached_from or u.noncombatant)
    ]


def still_to_withdraw(state: State, side: str) -> int:
    """A raider must bring half its units home in good order."""
    if not state.sides[side].role.must_withdraw:
        return 0
    units = _raiders(state, side)
    home = [
        unit
        for unit in units
        if unit.confidence is not Confidence.ROUTED
        and any(state.elements[key].departed for key in unit.elements)
        and not state.mobile(unit.key)
    ]
    return max((len(units) + 1) // 2 - len(home), 0)


def check_declare_end(scene: Scene, pending: Choosing, _order: DeclareEnd) -> None:
    state, side = scene.state, pending.side
    if state.sides[side].role.defends:
        raise Refused(
            "defender", "DS-4.3", "Only the attacker may end the battle. Hold on, or concede."
        )
    if any(each.role.escort for each in state.sides.values()):
        message = "This battle is decided by who gets through. Fight on, or concede."
        raise Refused("escort", "DS-12.5", message)
    if owed := still_to_withdraw(state, side):
        message = f"A raider must first withdraw half its units by its baseline: {owed} more."
        raise Refused("not_withdrawn", "DS-12.1", message)
    if state.scenario.to_the_last_turn:
        message = "This battle goes to the last holder of its objectives. Fight to the end."
        raise Refused("last_holder", "DS-12.3", message)
    if state.sides[state.enemy_of(side)].role.defends:
        return
    placed = [each for each in state.objectives if each.at]
    held = [each.at for each in placed if each.holder == side and each.at]
    deep = any(third_of(state, state.enemy_of(side), at) is Third.REAR for at in held)
    if 2 * len(held) <= len(placed) or not deep:
        message = (
            "To end it, hold more than half the objectives, one of them in the enemy's rear third."
        )
        raise Refused("too_few_objectives", "DS-4.2", message)


def declare_end(play: Play, pending: Choosing, order: DeclareEnd) -> None:
    check_declare_end(play, pending, order)
    end_on_objectives(play, f"{play.state.sides[pending.side].name} declared the end")


def concede(play: Play, pending: Waiting, _order: Concede) -> None:
    _defeat(play, pending.side, "conceded")


def _end_on_escort(play: Play, *, final: bool) -> bool:
    """As soon as the result is certain, or when nothing more can happen."""
    state = play.state
    for key, side in state.sides.items():
        if terms := side.role.escort:
            tally = escorts.tally(state, key)
            grade = escorts.grade(terms, tally.through, tally.escorted)
            if final or grade == escorts.grade(terms, tally.at_best, tally.escorted):
                winner = (state.enemy_of(key), None, key)[grade]
                reason = f"{side.name} got {tally.through} of {tally.escorted} through"
                if not final and winner != key and (left := tally.at_best - tally.through):
                    reason += f", and had only {left} more that could follow"
                _end(play, winner, f"{reason}.")
                return True
    return False


def end_at_turn_limit(play: Play) -> None:
    if _end_on_escort(play, final=True):
        return
    for side in play.state.sides:
        if still_to_withdraw(play.state, side):
            _defeat(play, side, "did not get half of the raiding units home in time")
            return
    end_on_objectives(play, f"Turn {play.state.turn} was the last")


def end_if_spent(play: Play) -> bool:
    """When a side has no unrouted unit on the table or due."""
    state = play.state
    spent = [side for side in state.sides if not _has_fight_left(state, side)]
    escorting = [side for side in spent if state.sides[side].role.escort]
    if _end_on_escort(play, final=bool(escorting)):
        return True
    if not spent:
        return False
    raid_done = state.sides[spent[0]].role.must_withdraw and not still_to_withdraw(state, spent[0])
    if len(spent) > 1:
        end_on_objectives(play, "Neither side had a unit left to fight")
    elif raid_done:
        end_on_objectives(play, "The raiders had gone home")
    else:
        _defeat(play, spent[0], "had no unit left that would fight")
    return True


def _has_fight_left(state: State, side: str) -> bool:
    return any(
        unit.side == side
        and unit.place in (Place.TABLE, Place.RESERVE, Place.WAITING, Place.ALOFT, Place.ABOARD)
        and not unit.noncombatant
        and unit.confidence is not Confidence.ROUTED
        and state.members(unit.key)
        for unit in state.units.values()
    )


def end_on_objectives(play: Play, why: str) -> None:
    state = play.state
    (high, leader), (low, _) = sorted(
        ((value_held(state, s), s) for s in state.sides), reverse=True
    )
    if high == low:
        _end(play, None, f"{why}, and each side held objectives worth {high}.")
    else:
        _end(
            play,
            leader,
            f"{why}, and {state.sides[leader].name} held objectives worth {high} against {low}.",
        )


def _defeat(play: Play, loser: str, why: str) -> None:
    winner = play.state.enemy_of(loser)
    play.emit(BattleEnded(Ending(winner, winner, f"{play.state.sides[loser].name} {why}.")))


def _end(play: Play, winner: str | None, reason: str) -> None:
    """A raider that wins on objectives has left the field to its enemy."""
    state = play.state
    raided = winner is not None and state.sides[winner].role.must_withdraw
    play.emit(
        BattleEnded(Ending(winner, state.enemy_of(winner) if winner and raided else winner, reason))
    )
