"""A close assault from contact to its outcome: tests, falling back, and following through."""

from collections.abc import Sequence

from rules.dirtside.equipment import Troops
from rules.dirtside.events import assault as events
from rules.dirtside.events.bookkeeping import Noted
from rules.dirtside.events.morale import ConfidenceChanged
from rules.dirtside.events.movement import Leg, Moved
from rules.dirtside.events.sequence import ActivationLost
from rules.dirtside.game import hazards, hidden, marching, melee, morale, objectives, routes, works
from rules.dirtside.game.charge import THREAT, on_the_ground
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.orders import End, FallBack, Fight, FollowThrough, Route
from rules.dirtside.pieces import Element
from rules.dirtside.procedures import Acting, Activation, Assaulting, Melee, Overrun, Stage
from rules.dirtside.state import State
from rules.engine.troops import Confidence


def proceed(play: Play, assault: Assaulting) -> None:
    if assault.stage is Stage.CHARGE:
        _make_contact(play, assault)
    elif assault.giving_way == play.state.units[assault.defender].side:
        _carry_position(play, assault)
    elif assault.giving_way:
        for key in assault.attackers:
            _repulse(play, key, assault)
        play.pop()
    else:
        _fight_round(play, assault)


def _make_contact(play: Play, assault: Assaulting) -> None:
    state, defender = play.state, assault.defender
    defenders = on_the_ground(state, defender)
    attackers = []
    for key in assault.attackers:
        unit, elements = state.units[key], on_the_ground(state, key)
        able = unit.confidence in THREAT and not unit.panicked and any(e.team for e in elements)
        if able and defenders and play.table.in_contact(elements, defenders):
            attackers.append(key)
        elif elements:
            play.emit(events.FellShort(key))
    if not attackers:
        play.pop()
        return
    strengths = {key: len(state.members(key)) for key in (*attackers, defender)}
    play.revise(Assaulting, attackers=tuple(attackers), stage=Stage.ROUND, strengths=strengths)
    if _stands(play, defender, attackers):
        _ask_both_sides(play)
    else:
        _carry_position(play, play.latest(Assaulting))


def _stands(play: Play, defender: str, attackers: Sequence[str]) -> bool:
    state, unit = play.state, play.state.units[defender]
    if not unit.activated:
        play.emit(ActivationLost(defender))
    infantry = morale.is_infantry(state, defender)
    if infantry:
        morale.mark_under_fire(play, defender)
    for key in attackers:
        morale.come_under_attack(play, defender, key)
    if infantry and unit.confidence is Confidence.BROKEN:
        play.emit(
            ConfidenceChanged(defender, Confidence.ROUTED, "it is assaulted while Broken", "DS-5.2")
        )
    if state.units[defender].confidence is Confidence.ROUTED:
        return False
    return morale.confidence_test(play, defender, *threat_of_assault(state, attackers))


def threat_of_assault(state: State, attackers: Sequence[str]) -> tuple[int, str]:
    if any(e.team and e.team.troops is Troops.POWERED for e in on_the_ground(state, *attackers)):
        return 3, "an assault by powered infantry"
    return 2, "being assaulted"


def _ask_both_sides(play: Play) -> None:
    """The defender answers first."""
    assault, units = play.latest(Assaulting), play.state.units
    play.push(Melee(units[assault.attackers[0]].side, assault.attackers, (assault.defender,)))
    play.push(Melee(units[assault.defender].side, (assault.defender,), assault.attackers))


def check_fight(scene: Scene, pending: Melee, order: Fight) -> None:
    melee.check_targets(scene, pending, order.targets)


def fight(play: Play, pending: Melee, order: Fight) -> None:
    check_fight(play, pending, order)
    play.pop()
    if order.targets:
        play.revise(Assaulting, targets=play.latest(Assaulting).targets | order.targets)


def fall_back(play: Play, pending: Melee, _order: FallBack) -> None:
    while isinstance(play.state.stack[-1], Melee):
        play.pop()
    play.revise(Assaulting, giving_way=pending.side)


def _fight_round(play: Play, assault: Assaulting) -> None:
    state, defender = play.state, assault.defender
    position = on_the_ground(state, defender)
    play.emit(events.RoundFought(defender, assault.round + 1))
    fallen = melee.exchange_blows(play, assault)
    losses = {key: assault.losses.get(key, 0) + count for key, count in fallen.items()}
    play.revise(Assaulting, round=assault.round + 1, losses=losses, targets={})
    assault = play.latest(Assaulting)
    if not on_the_ground(state, *assault.attackers):
        play.pop()
    elif not on_the_ground(state, defender) or not _holds(play, defender, assault):
        _carry_position(play, assault, position)
    else:
        _test_attackers(play, assault)


def _holds(play: Play, key: str, assault: Assaulting) -> bool:
    heavy = 2 * assault.losses[key] >= assault.strengths[key]
    threat, why = (3, "losing half in the assault") if heavy else (1, "close combat")
    if assault.weakened and key != assault.defender:
        threat, why = threat + 1, f"{why} after a friend withdrew"
    return morale.confidence_test(play, key, threat, why)


def _test_attackers(play: Play, assault: Assaulting) -> None:
    standing = [key for key in assault.attackers if on_the_ground(play.state, key)]
    staying = [key for key in standing if _holds(play, key, assault)]
    for key in standing:
        if key not in staying:
            _repulse(play, key, assault)
    if not staying:
        play.pop()
        return
    play.revise(
        Assaulting, attackers=tuple(staying), weakened=assault.weakened or staying != standing
    )
    _ask_both_sides(play)


def _repulse(play: Play, key: str, assault: Assaulting) -> None:
    _give_way(play, key, on_the_ground(play.state, assault.defender))
    play.note(key, repulsed=True)


def _give_way(play: Play, key: str, enemies: Sequence[Element]) -> None:
    play.emit(events.GaveWay(key))
    morale.seen_falling_back(play, key)
    if mobile := [element for element in play.state.mobile(key) if not element.airborne]:
        _shift(play, key, play.table.ways_back(mobile, enemies), "falls back")


def _shift(play: Play, unit: str, ways: Sequence[Route], how: str) -> None:
    """A short move that is part of the assault: it costs nothing, and cannot be fired on."""
    legs, paths = [], {}
    for way in ways:
        element = play.state.elements[way.element]
        track = routes.lay_track(play, element, way, play.table.course(element, way), 0)
        facing = track.waypoints[-1].facing
        legs.append(Leg(element.key, way.points, facing, track.ends_wading, track.enters_wood_at))
        paths[element.key] = (element.at, *way.points) if element.at else ()
    if legs:
        inches = max(map(marching.length_of, paths.values()))
        play.emit(Moved(unit, tuple(legs), round(inches, 1), how, "DS-8.5"))
        hazards.endanger(play, unit, [play.state.elements[key] for key in paths], paths)
        works.occupy(play, unit, [e for e in play.state.exposed(unit) if e.key in paths])
        hidden.spot(play, play.state.exposed(unit))
        objectives.take(play, unit, paths)


def _carry_position(play: Play, assault: Assaulting, position: Sequence[Element] = ()) -> None:
    state, defender = play.state, assault.defender
    play.pop()
    survivors = on_the_ground(state, defender)
    if survivors:
        _give_way(play, defender, on_the_ground(state, *assault.attackers))
    if on_the_ground(state, defender):
        morale.mark_under_fire(play, defender)
    winners = [key for key in assault.attackers if on_the_ground(state, key)]
    for key in winners:
        if mobile := [element for element in state.mobile(key) if not element.airborne]:
            _shift(
                play,
                key,
                play.table.ways_in(mobile, position or survivors),
                "takes the position, moving in",
            )
    for key in (key for key in reversed(winners) if on_the_ground(state, key)):
        if state.house_rules.follow_through and not state.units[key].followed_through:
            play.push(Overrun(state.units[key].side, key, 2 if survivors else 1))


def follow_through(play: Play, pending: Overrun, _order: FollowThrough) -> None:
    play.pop()
    key, state = pending.unit, play.state
    why = "an enemy destroyed" if pending.threat == 1 else "an enemy that pulled back"
    if not morale.reaction_test(
        play, key, pending.threat, to="follow through", why=why, rule="DS-8.9"
    ):
        return
    play.emit(events.FollowedThrough(key))
    goals = [each for each in state.objectives if each.at and each.holder != pending.side]
    toward = play.table.nearest(state.exposed(key), goals).at if goals else None
    play.emit(Noted(Activation(key, pending.side, was_advancing=True, toward=toward)))
    play.push(Acting(pending.side, key))


def hold_position(play: Play, _pending: Overrun, _order: End) -> None:
    play.pop()
