"""Aerospace flights: choosing the run and each craft's attack, or where to set troops down."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from msgspec import Struct, structs

from rules.commander.dirtside import munitions
from rules.commander.dirtside.arrivals import landing_sites
from rules.commander.dirtside.body import Body, worth
from rules.commander.dirtside.doctrine import may_spend, price_of
from rules.commander.dirtside.firepower import effect, odds_on_team
from rules.commander.dirtside.gunnery import best_salvo
from rules.commander.dirtside.situation import Situation, remembered
from rules.dirtside import odds, weapons
from rules.dirtside.chits import ALL, Against, Draw
from rules.dirtside.conditions import weatherbound
from rules.dirtside.design.spec import Design, Team
from rules.dirtside.equipment import Munition
from rules.dirtside.game import air_defence, batteries, sorties
from rules.dirtside.game.area_defence import ads_grade
from rules.dirtside.game.bombardment import DFO_CHITS
from rules.dirtside.game.damage import Face, armour_of, armour_rating
from rules.dirtside.orders import Bombs, FlyPass, Order, Shot
from rules.dirtside.pieces import Element, Mode, Unit
from rules.dirtside.procedures import Acting, Sortie, Zone
from rules.dirtside.table.sight import spot
from rules.engine.decisions import Refused
from rules.engine.dice import Die
from rules.engine.geometry import Point, bearing, offset, rounded

TARGETS_WEIGHED = 3
AIMS = (6, 4, 8)  # inches ahead of the craft
# What a load must promise while there is time to find it a better target.
LOAD_WORTH = 12
# A flight kept safe at home does nothing, so only this share of its likely loss counts.
PRUDENCE = 0.3


class Run(Struct, frozen=True):
    order: FlyPass
    worth: float


def is_on_call(sit: Situation, unit: Unit) -> bool:
    """It could fly a pass, and has something to fly at or somewhere to land."""
    craft = sorties.airworthy(sit.state, unit.key)
    if craft and len(craft) < len(sit.state.members(unit.key)):
        return any(passes(sit, unit))
    able = bool(craft) and not weatherbound(craft[0].design, sit.state.house_rules.weather)
    return able and any(not foe.lead.airborne for foe in sit.foes)


def passes(sit: Situation, unit: Unit) -> Iterator[Order]:
    craft = sorties.airworthy(sit.state, unit.key)
    if not craft or weatherbound(craft[0].design, sit.state.house_rules.weather):
        return
    troops = [each for each in sit.state.members(unit.key) if each not in craft]
    if any(each.exposed for each in troops if each.team or each.mobile):
        return
    if not any(each.carrier for each in troops):
        yield from (run.order for run in _runs(sit, unit, craft))
    elif unit.key not in sit.friends:
        heading = sit.role.baseline.inward
        sites = landing_sites(sit, [each for each in troops if each.carrier])
        yield from (FlyPass(at, heading, land=True) for at in sites[:12])


def _runs(sit: Situation, unit: Unit, craft: Sequence[Element]) -> list[Run]:
    """Those worth flying, the best first."""
    if any(sit.effort(each).acted for each in craft):
        return []
    runs = []
    for foe in sorted(sit.foes, key=lambda each: -each.worth)[:TARGETS_WEIGHED]:
        for heading in _headings(sit, foe):
            at = rounded(offset(foe.at, heading, -AIMS[0]))
            flight = [
                structs.replace(each, at=at, facing=heading, mode=Mode.HIGH, placed=True)
                for each in craft
            ]
            if sit.field.holds(at) and (run := _attack(sit, unit, flight, foe)).worth > 0:
                runs.append(run)
    # Air defence can only take from a run's promise, so the poorer runs need not be checked.
    best: list[Run] = []
    for run in sorted(runs, key=lambda run: -run.worth):
        if best and run.worth <= best[0].worth:
            break
        with suppress(Refused):
            sortie = sorties.check_pass(sit, Acting(sit.side, unit.key), run.order)
            through, loss = _gauntlet(sit, sortie, craft)
            if (net := through * run.worth - PRUDENCE * loss) > (best[0].worth if best else 0):
                best.insert(0, Run(run.order, net))
    return best


def _headings(sit: Situation, foe: Body) -> list[float]:
    """Straight from home, across the front, and either way along the target's line."""
    inward = sit.role.baseline.inward
    far = max(map(spot, foe.standing), key=lambda at: math.dist(at, foe.at))
    along = bearing(foe.at, far) if far != foe.at else inward
    headings = inward, inward + 90, along, along + 180
    return list(dict.fromkeys(round(each % 360, 1) for each in headings))


def _attack(sit: Situation, unit: Unit, flight: Sequence[Element], foe: Body) -> Run:
    """Each craft in turn bombs or shoots, counting on what the earlier ones will have left."""
    stock = Counter(sit.state.secrets[unit.key].ready)
    left: dict[str, float] = defaultdict(lambda: 1.0)
    shots: list[Shot] = []
    bombs: list[Bombs] = []
    total = 0.0
    for craft in flight:
        spared = [each for each in foe.standing if left[each.key] == 1] or foe.standing
        salvo = best_salvo(sit, [craft], spared)
        loads = ((_promise(sit, craft, load, left), load) for load in _loads(sit, craft, stock))
        promise, load = max(loads, key=lambda each: each[0], default=(0, None))
        if load and promise > salvo.worth:
            bombs.append(load)
            stock[load.munition] -= load.loads
            for target in _beaten(sit, spot(craft), craft.facing, load.ahead)[1]:
                left[target.key] *= 1 - _harm(load, target)
            total += promise
        elif salvo.shots:
            shots.append(salvo.shots[0])
            left[salvo.shots[0].target] /= 2
            total += salvo.worth
    return Run(FlyPass(flight[0].at, flight[0].facing, tuple(shots), tuple(bombs)), total)


def _loads(sit: Situation, craft: Element, stock: Counter[str]) -> Iterator[Bombs]:
    """It spreads its loads over the turns left, unless air defence makes each pass a risk."""
    aboard = (craft.vehicle.dfo_loads if craft.vehicle else 0) - craft.loads_used
    passes_left = 1 if _is_defended(sit) else min(sit.turns_left, 2)
    for munition in (*batteries.SHELLS, *batteries.MASS_DESTRUCTION) if may_spend(sit) else ():
        most = math.ceil(aboard / passes_left) if munition in batteries.SHELLS else min(aboard, 1)
        if loads := min(most, stock[munition]):
            yield from (Bombs(craft.key, munition, loads, ahead) for ahead in AIMS)


@remembered
def _is_defended(sit: Situation) -> bool:
    return bool(air_defence.active_ads(sit, sit.side))


@remembered
def _beaten(sit: Situation, at: Point, heading: float, ahead: float) -> tuple[Zone, list[Element]]:
    zone = Zone(rounded(offset(at, heading, ahead)), heading)
    return zone, munitions.caught(sit, zone)


def _promise(sit: Situation, craft: Element, load: Bombs, left: dict[str, float]) -> float:
    zone, caught = _beaten(sit, spot(craft), craft.facing, load.ahead)
    if not sit.field.holds(spot(zone)) or any(each.side == sit.side for each in caught):
        return 0
    if load.munition in batteries.MASS_DESTRUCTION:
        spared = min((left[each.key] for each in caught), default=0)
        return spared * munitions.special_worth(sit, load.munition, zone)
    harm = sum(worth(each) * left[each.key] * _harm(load, each) for each in caught)
    return harm - price_of(sit, LOAD_WORTH) * load.loads


def _harm(load: Bombs, target: Element) -> float:
    if load.munition in batteries.MASS_DESTRUCTION:
        return 1
    return 1 - (1 - _bomb_effect(load.munition, target.design, target.dug_in)) ** load.loads


@lru_cache(1024)
def _bomb_effect(munition: Munition, target: Design, dug_in: bool) -> float:
    validity = weapons.shell_validity(munition, team=isinstance(target, Team), dug_in=dug_in)
    if validity is None:
        return 0
    if isinstance(target, Team):
        return effect(odds_on_team(DFO_CHITS, validity, target))
    top = armour_of(target, Face.OPEN_TOP if target.open_top else Face.TOP)
    return effect(odds.draw_odds(Draw(DFO_CHITS, validity, Against.ARMOUR, top)))


def _gauntlet(sit: Situation, sortie: Sortie, craft: Sequence[Element]) -> tuple[float, float]:
    """The share of the flight that is likely to get through, and the worth likely to be lost."""
    lead = craft[0]
    grades = [ads_grade(sit.state.elements[key]) for key in sortie.zone_guns]
    guns = [(grade.die, air_defence.ZONE_CHITS[grade]) for grade in grades]
    guns += [(Die.D6, air_defence.LOCAL_CHITS)] * len(sortie.local_guns)
    armour = armour_rating(lead.vehicle) if lead.vehicle else 0
    through, loss = 1.0, 0.0
    for die, chits in guns:
        hit = float(odds.hit_chance(die, air_defence.pilot_dice(sit.state, lead).dice))
        through *= 1 - hit / len(craft)
        harm = effect(odds.draw_odds(Draw(chits, ALL, Against.AIRFRAME, armour)))
        loss += hit * harm * worth(lead)
    return through, loss
