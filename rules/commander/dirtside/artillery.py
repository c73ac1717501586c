"""Calling for fire, cancelling it, and the duel between batteries."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice

from msgspec import Struct, structs

from rules.commander.dirtside import munitions
from rules.commander.dirtside.body import Body, nearest, worth
from rules.commander.dirtside.doctrine import may_spend, price_of
from rules.commander.dirtside.firepower import burst_effect, effect, odds_on_team
from rules.commander.dirtside.gunnery import shot_of
from rules.commander.dirtside.situation import Situation, remembered
from rules.dirtside import odds, weapons
from rules.dirtside.design.profile import READY_MARKERS
from rules.dirtside.design.spec import Design, Team
from rules.dirtside.equipment import Artillery, Grade, Munition
from rules.dirtside.game import batteries
from rules.dirtside.game.artillery import call_chance, call_die
from rules.dirtside.game.damage import Face, armour_of
from rules.dirtside.game.dispatch import is_legal
from rules.dirtside.orders import CallFire, CounterBattery, LayLine, Order, PlotFire, Reload, Sheaf
from rules.dirtside.pieces import Element, Place, Unit
from rules.dirtside.procedures import Acting, Mission, Zone
from rules.dirtside.table.sight import spot
from rules.engine.decisions import Refused
from rules.engine.dice import Die
from rules.engine.geometry import Point, bearing, centre
from rules.ww2 import laying, signals
from rules.ww2 import shells as period_shells

# What a marker must promise early in the battle, under the usual doctrine.
MARKER_WORTH = 90
PERIOD_MARKER_WORTH = 15
# A unit that has not activated will probably drive out from under the impact marker.
STAYS = 0.45
# Shot that drifts is kept this much further from friends, and lands on its mark this often.
DRIFT = 4
ON_THE_MARK = 0.75
BATTERIES_WEIGHED = 2
SMOKE_WORTH = 20
PINNED_WORTH = 6
CLOSE = 8
_SPECIAL_SHEAVES = {
    Munition.MINES: (Sheaf.CONVERGED,),
    Munition.NUKE: (Sheaf.CONVERGED,),
    Munition.BIOCHEM: (Sheaf.ALONG, Sheaf.ACROSS),
}
SHAKEN_WORTH = 0.1  # of a team under shellfire, for the test that its unit must take


class Call(Struct, frozen=True):
    order: CallFire
    worth: float


@remembered
def calls(sit: Situation, body: Body) -> list[CallFire]:
    """An observer calls for fire when that promises more than its own shot."""
    best = sorted(possible_calls(sit, body), key=lambda each: -each.worth)[:4]
    observers = {call.order.observer: sit.state.elements[call.order.observer] for call in best}
    shots = {key: shot_of(sit, each).worth for key, each in observers.items()}
    return [call.order for call in best if call.worth > shots[call.order.observer]]


def possible_calls(sit: Situation, body: Body) -> Iterator[Call]:
    if sit.side in sit.state.missions or not (ready := _ready_batteries(sit)):
        return
    on_foot = not any(_is_loaded(sit, each) for each in ready)
    for observer, _ in observers_of(sit, body):
        eye = sit.standpoint(observer)
        heard = {battery.key: _heard(sit, observer, battery) for battery in ready}
        for at in _aims(sit, eye, on_foot=on_foot):
            for battery, chance in heard.items():
                if found := _best_mission(sit, battery, at):
                    promise, munition, sheaf = found
                    order = CallFire(observer.key, battery, at, munition, sheaf)
                    yield Call(order, promise * chance)
        for battery, chance in heard.items():
            for saved, at in _screens(sit, battery):
                if sit.sight.of_aim(eye, at):
                    order = CallFire(observer.key, battery, at, Munition.SMOKE, Sheaf.CONVERGED)
                    yield Call(order, saved * chance)


def observers_of(sit: Situation, body: Body) -> list[tuple[Element, Die]]:
    """Those who can still call, each with its die."""
    dice = (
        (each, call_die(sit.state, each)) for each in body.members if not sit.effort(each).acted
    )
    return [(each, die) for each, die in dice if die]


def _is_worth_harassing(sit: Situation, foe: Body) -> bool:
    """Infantry that is free to move, with somewhere to go or somebody to get at."""
    if not foe.teams or foe.unit.under_fire:
        return False
    return not foe.lead.dug_in or any(b.teams and b.gap(foe) <= CLOSE for b in sit.friends.values())


def _is_loaded(sit: Situation, battery: Unit) -> bool:
    ready = sit.state.secrets[battery.key].ready
    return may_spend(sit) and any(ready[kind] for kind in ready if kind != Munition.SMOKE)


@remembered
def _ready_batteries(sit: Situation) -> list[Unit]:
    """Of many, those with the most shells."""
    state, army = sit.state, sit.army
    fresh = (u for u in state.units.values() if u.side == sit.side and not u.activated)
    guns = [
        unit
        for unit in fresh
        if (army[unit.key].is_battery if unit.key in army else unit.place in batteries.OUT_OF_SIGHT)
    ]
    guns.sort(key=lambda unit: -sum(state.secrets[unit.key].ready.values()))
    return list(islice((unit for unit in guns if _can_fire(sit, unit)), BATTERIES_WEIGHED))


def _heard(sit: Situation, observer: Element, battery: Unit) -> float:
    scores, sides = call_chance(sit, observer, battery)
    return scores / sides


def laying_line(sit: Situation, body: Body) -> Iterator[Order]:
    """An observer with nothing else to do, and not too far from his baseline."""
    for layer in filter(signals.is_observer, body.standing):
        out = sit.field.from_edge(spot(layer), sit.role.baseline)
        if layer.line_laid < out <= signals.LINE_A_TURN * sit.turns_left / 2 + layer.line_laid:
            yield LayLine(layer.key)


def plotting(sit: Situation) -> Iterator[Order]:
    """On the nearest objective, which is the first that its observers will see."""
    guns = (e for e in sit.state.elements.values() if e.design.period and batteries.calibre(e))
    for battery in dict.fromkeys(each.unit for each in guns if each.side == sit.side):
        points = [each.at for each in sit.state.objectives if each.at]
        points.sort(key=lambda at: sit.field.from_edge(at, sit.role.baseline))
        yield from (PlotFire(battery, at) for at in points[:1])


def _screens(sit: Situation, battery: str) -> list[tuple[float, Point]]:
    if not sit.state.secrets[battery].ready.get(Munition.SMOKE):
        return []
    return _worth_screening(sit, len(batteries.working_guns(sit.state, battery)))


@remembered
def _worth_screening(sit: Situation, guns: int) -> list[tuple[float, Point]]:
    price = max(price_of(sit, SMOKE_WORTH), 1)
    return [(saved, at) for saved, at in munitions.screens(sit, guns) if saved > price]


def _aims(sit: Situation, observer: Element, *, on_foot: bool) -> Iterator[Point]:
    """With nothing loaded, guns can only harass those `on_foot`."""
    for foe in sit.foes:
        if foe.lead.airborne or (on_foot and not _is_worth_harassing(sit, foe)):
            continue
        if sit.sight.of_aim(observer, foe.middle):
            yield foe.middle
        elif sit.sight.of_aim(observer, at := spot(nearest(spot(observer), foe.standing))):
            yield at


class _Battery:
    """All that a battery's missions have in common, wherever they are aimed."""

    def __init__(self, sit: Situation, key: str) -> None:
        unit, self.guns = sit.state.units[key], batteries.working_guns(sit.state, key)
        self.pieces = period_shells.pieces_of(self.guns)
        self.calibre = (self.guns and batteries.calibre(self.guns[0])) or Artillery.LIGHT
        self.shells, self.drift = _shells(sit, unit), DRIFT if self.pieces else _drift(sit, unit)
        self.price = price_of(sit, PERIOD_MARKER_WORTH if self.pieces else MARKER_WORTH)
        self.has_something_to_hide = bool(self.shells or unit.missions_from_spot)


@remembered
def _battery(sit: Situation, key: str) -> _Battery:
    return _Battery(sit, key)


@remembered
def _best_mission(
    sit: Situation, key: str, at: Point
) -> tuple[float, Munition | None, Sheaf] | None:
    battery, ready = _battery(sit, key), sit.state.secrets[key].ready
    guns, pieces, price, drift = battery.guns, battery.pieces, battery.price, battery.drift
    line = bearing(centre(map(spot, guns)), at) if key in sit.army else sit.role.baseline.inward
    missions: list[tuple[float, Munition | None, Sheaf]] = []
    try:
        across = laying.blast_at(sit, guns, at) if pieces else 0
    except Refused:
        return None
    for sheaf in Sheaf if len(guns) > 1 else (Sheaf.CONVERGED, Sheaf.ALONG):
        axis = line + 90 * (sheaf is Sheaf.ACROSS)
        if pieces:
            zone = laying.row_of_templates(pieces, across, at, axis, sheaf)
        else:
            zone = Zone(at, axis, batteries.sheaf_length(sheaf, len(guns)))
        for munition, sheaves in _SPECIAL_SHEAVES.items():
            if ready.get(munition) and sheaf in sheaves:
                promise = munitions.special_worth(sit, munition, zone, 2 * drift)
                missions += [(promise, munition, sheaf)] if promise > price / 2 else []
        if drift and _endangers_friends(sit, zone):
            if pieces and sheaf is Sheaf.CONVERGED:
                break  # an open sheaf covers all that ground, and more
            continue
        caught = munitions.caught(sit, zone)
        for munition in battery.shells:
            promise = _promise(sit, battery, munition, sheaf, caught)
            promise *= ON_THE_MARK if drift else 1
            missions += [(promise, munition, sheaf)] if promise > price else []
        if sheaf is not Sheaf.CONVERGED:
            promise = _promise(sit, battery, None, sheaf, caught)
            # Harassing fire is free, but shows the guns to a radar for little gain.
            if promise > 0 and not (battery.has_something_to_hide and _is_hunted(sit)):
                missions.append((promise, None, sheaf))
    return max(missions, key=lambda mission: mission[0], default=None)


def _endangers_friends(sit: Situation, zone: Zone) -> bool:
    return munitions.catches_friends(sit, structs.replace(zone, radius=zone.radius + DRIFT))


def _shells(sit: Situation, battery: Unit) -> list[Munition]:
    held = sit.state.secrets[battery.key].ready
    return [munition for munition in batteries.SHELLS if held.get(munition)]


def _drift(sit: Situation, battery: Unit) -> float:
    drifts = battery.place is Place.ORBIT or sit.state.house_rules.all_shot_drifts
    return DRIFT if drifts else 0


def _can_fire(sit: Situation, battery: Unit) -> bool:
    windows = battery.place is Place.ORBIT and sit.state.house_rules.orbit_windows
    overhead = not windows or sit.state.turn % batteries.ORBIT_TURNS == 1
    return (
        overhead and not battery.scattered and bool(batteries.working_guns(sit.state, battery.key))
    )


def reloading(sit: Situation, battery: Unit) -> Iterator[Order]:
    """When it has fired its last shells, or has something more terrible to load."""
    secrets = sit.state.secrets[battery.key]
    if secrets.ready == secrets.munitions:
        return
    if not any(map(batteries.calibre, sit.state.members(battery.key))):
        return
    terrible = batteries.MASS_DESTRUCTION if sit.state.house_rules.mass_destruction else ()
    for kinds in (terrible, batteries.SHELLS, (Munition.SMOKE, Munition.MINES)):
        if any(map(secrets.ready.get, kinds)):
            return
        if any(map(secrets.munitions.get, kinds)):
            first = _load(secrets.munitions, kinds)
            load = first if kinds is batteries.SHELLS else first[:1]
            load += _load(secrets.munitions, batteries.SHELLS) if kinds is terrible else ()
            orders = (Reload(load[:room]) for room in range(READY_MARKERS, 0, -1))
            acting = Acting(sit.side, battery.key)
            yield from (order for order in orders if is_legal(sit, acting, order))
            return


def _load(held: Mapping[str, int], kinds: Sequence[Munition]) -> tuple[Munition, ...]:
    stock = {kind.value: held.get(kind, 0) for kind in kinds}
    return tuple(map(Munition, Counter(batteries.mixed_load(stock, READY_MARKERS)).elements()))


@remembered
def _is_hunted(sit: Situation) -> bool:
    units = (unit for unit in sit.state.units.values() if unit.side == sit.enemy)
    return any(batteries.best_radar(sit.state, unit.key) is not Grade.NONE for unit in units)


def _promise(
    sit: Situation,
    battery: _Battery,
    munition: Munition | None,
    sheaf: Sheaf,
    caught: Sequence[Element],
) -> float:
    """The worth that the enemy can expect to lose, less thrice that of any friends."""
    converged, pieces = sheaf is Sheaf.CONVERGED, battery.pieces
    draws = len(battery.guns) if converged else 1
    tubes = period_shells.tubes_on_each(pieces, converged=converged) if pieces and munition else 0
    total = 0.0
    for target in caught:
        unit = sit.state.units[target.unit]
        if munition is None:
            loss: float = PINNED_WORTH * (bool(target.team) and not unit.under_fire)
        else:
            if tubes:
                harm = burst_effect(target.design, tubes, target.dug_in)
            else:
                harm = _shell_effect(battery.calibre, draws, munition, target.design, target.dug_in)
            loss = worth(target) * (harm + SHAKEN_WORTH * bool(target.team))
        if target.side == sit.side:
            total -= 3 * loss + PINNED_WORTH
        else:
            pinned = unit.activated or target.dug_in or target.team
            total += loss * (1 if pinned or not target.mobile else STAYS)
    return total


@lru_cache(4096)
def _shell_effect(
    calibre: Artillery, draws: int, munition: Munition, target: Design, dug_in: bool
) -> float:
    if not isinstance(target, Team):
        top = armour_of(target, Face.OPEN_TOP if target.open_top else Face.TOP)
        return effect(
            odds.artillery_odds(calibre, draws, munition, top, converged=True, dug_in=dug_in)
        )
    validity = weapons.shell_validity(munition, team=True, dug_in=dug_in)
    if validity is None:
        return 0
    chits = weapons.shell_chits(calibre, team=True)
    return 1 - (1 - effect(odds_on_team(chits, validity, target))) ** draws


def is_wasted(sit: Situation, mission: Mission) -> bool:
    """The enemy has left the beaten zone, or friends have entered it."""
    battery = _battery(sit, mission.battery)
    if mission.munition is Munition.SMOKE:
        return False
    if mission.munition and mission.munition in _SPECIAL_SHEAVES:
        return munitions.special_worth(sit, mission.munition, mission.zone) <= 0
    caught = munitions.caught(sit, mission.zone)
    return not battery.guns or _promise(sit, battery, mission.munition, mission.sheaf, caught) <= 0


def counter_battery(sit: Situation, battery: Unit) -> Iterator[Order]:
    """Against any battery that has fired this turn and has not moved since."""
    state = sit.state
    if (
        not (may_spend(sit) and _located(sit))
        or batteries.best_radar(state, battery.key) is Grade.NONE
    ):
        return
    for target in _located(sit) if _can_fire(sit, battery) else ():
        for munition in reversed(_shells(sit, battery)):
            yield CounterBattery(target.key, munition, Sheaf.CONVERGED)


@remembered
def _located(sit: Situation) -> list[Unit]:
    state = sit.state
    return [
        unit
        for unit in state.units.values()
        if unit.missions_from_spot and unit.fired_mission_in == state.turn
        if unit.side == sit.enemy and unit.place is not Place.ORBIT
        if batteries.working_guns(state, unit.key)
    ]
