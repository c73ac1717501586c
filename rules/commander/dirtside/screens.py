"""What vehicles do with an action that has no target: make smoke, or fire at the terrain."""

import math
from collections.abc import Iterator

from rules.commander.dirtside.body import Body
from rules.commander.dirtside.firepower import volley_worth
from rules.commander.dirtside.situation import Situation, remembered, site
from rules.dirtside import weapons
from rules.dirtside.arms import FRONT_ARC, armoury
from rules.dirtside.equipment import Mobility
from rules.dirtside.game import fires, structures
from rules.dirtside.orders import FireAtTerrain, MakeSmoke, Order
from rules.dirtside.pieces import Element, Posture
from rules.dirtside.table.sight import spot
from rules.engine.geometry import Point

# It hides from a volley worth this share of itself, if it cannot give back a quarter as much.
WORTH_HIDING_FROM = 0.15
OUTMATCHED = 4
BESIDE = 2


@remembered
def _tormentors(sit: Situation, body: Body) -> list[Body]:
    found = []
    for foe in sit.foes:
        taken = volley_worth(foe, body, body.gap(foe), body.cover)
        if foe.steady and taken > WORTH_HIDING_FROM * body.worth:
            given = volley_worth(body, foe, body.gap(foe), foe.cover)
            found += [foe] * (taken > OUTMATCHED * given and sit.sees(foe.lead, body.lead))
    return found


def _idle(sit: Situation, body: Body) -> list[Element]:
    vehicles = (e for e in body.standing if e.vehicle and not e.systems_down and not e.sensors)
    return [e for e in vehicles if not (sit.effort(e).acted or sit.effort(e).travelled)]


def smoke(sit: Situation, body: Body) -> Iterator[Order]:
    """A discharger covers only its vehicle's front."""
    fitted = (
        e for e in _idle(sit, body) if e.mobility not in (Mobility.STATIC, Mobility.AEROSPACE)
    )
    able = [e for e in fitted if not (e.airborne or e.smoke or e.posture is Posture.TURRET_DOWN)]
    foes = _tormentors(sit, body) if able else []
    facing = (e for e in able if any(sit.table.in_arc(e, foe.lead, FRONT_ARC) for foe in foes))
    if keys := tuple(each.key for each in facing):
        yield MakeSmoke(keys)


def shots_at_terrain(sit: Situation, body: Body) -> Iterator[Order]:
    """It knocks down what shelters enemy infantry, and smokes out what it cannot answer."""
    gunners = [e for e in _idle(sit, body) if e.vehicle and e.vehicle.has_guns]
    if not gunners:
        return
    teams = [spot(each) for each in sit.targets if each.team]
    standing = structures.buildings(sit.state) if teams else {}
    sheltering = [index for index in standing if _is_beside(sit, index, standing[index][1], teams)]
    for firer in gunners:
        for name, arms in armoury(firer.design).items():
            if arms.gun:
                burning = _to_burn(sit, body) if weapons.starts_fires(arms.gun) else ()
                yield from (FireAtTerrain(firer.key, name, n) for n in (*sheltering, *burning))


def _is_beside(sit: Situation, feature: int, middle: Point, teams: list[Point]) -> bool:
    near = (at for at in teams if math.dist(at, middle) <= 3 * BESIDE)
    return any(math.dist(at, sit.ground.nearest_point(feature, at)) <= BESIDE for at in near)


def _to_burn(sit: Situation, body: Body) -> Iterator[int]:
    blazes = [site(cloud) for cloud in sit.state.clouds if cloud.fire]
    for foe in _tormentors(sit, body):
        if all(math.dist(foe.at, at) > 3 * BESIDE for at in blazes):
            found = (sit.table.feature_at("", foe.at, terrain) for terrain in fires.FLAMMABLE)
            yield from (index for index in found if index is not None)
