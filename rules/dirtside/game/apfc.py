"""Anti-personnel fragmentation charges, which fire by themselves on teams that come too close."""

from msgspec import structs

from rules.dirtside.game.blows import apfc_active, small_arms_blow
from rules.dirtside.game.damage import strike
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.game.toll import Toll
from rules.dirtside.pieces import Element
from rules.dirtside.table.protocol import Elements
from rules.dirtside.weapons import APFC_CHITS

APFC_RADIUS = 1


def may_trigger(movers: Elements, enemies: Elements) -> bool:
    return any(
        any(each.team for each in others) and any(e.vehicle and e.vehicle.apfc for e in vehicles)
        for vehicles, others in ((movers, enemies), (enemies, movers))
    )


def triggers(scene: Scene, unit: str, elements: Elements) -> list[tuple[Element, Element]]:
    """Each (vehicle, team), whichever of the two is the active unit's and stands as given."""
    activation = scene.state.activations[unit]
    if not any(each.team or (each.vehicle and each.vehicle.apfc) for each in elements):
        return []
    enemies = scene.enemies(activation.side)
    found: dict[str, tuple[Element, Element]] = {}
    for vehicles, others in ((elements, enemies), (enemies, elements)):
        teams = [e for e in others if e.team and e.key not in activation.sprayed]
        for vehicle in vehicles if teams else ():
            if vehicle.vehicle and vehicle.vehicle.apfc:
                close = scene.table.near(vehicle, teams, APFC_RADIUS)
                if close and apfc_active(scene, vehicle):
                    found |= {team.key: (vehicle, team) for team in close if team.key not in found}
    return list(found.values())


def fire(play: Play, unit: str) -> None:
    bursts = triggers(play, unit, play.state.exposed(unit))
    if not bursts:
        return
    sprayed = play.state.activations[unit].sprayed + tuple(team.key for _, team in bursts)
    play.note(unit, sprayed=sprayed)
    toll = Toll(play, bursts[0][0].unit)
    for vehicle, team in bursts:
        toll.fired_on(team)
        blow = small_arms_blow(play, vehicle, team, "APFC", APFC_CHITS)
        strike(toll, vehicle, team.key, structs.replace(blow, rule="DS-8.11"))
    toll.settle()
