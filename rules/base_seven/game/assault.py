"""Close combat. Vehicles suffer it, and never take part (B7-1)."""

from msgspec.structs import replace

from rules.base_seven import commands as c
from rules.base_seven.events.sequence import Progressed
from rules.base_seven.game import damage, fire, movement
from rules.base_seven.game.play import Play, Scene
from rules.base_seven.numbers import CLOSE_COMBAT, Weapon, hit_number
from rules.base_seven.state import Element, Melee, Order, Pace
from rules.base_seven.table.protocol import CONTACT
from rules.engine.decisions import Refused

RETIRES = 5


def check_assault(scene: Scene, order: c.Assault) -> tuple[list[Element], list[Element]]:
    """The attackers and the defenders that are in contact."""
    state, unit = scene.state, scene.state.acting
    if scene.pace.order is not Order.ASSAULT:
        raise Refused("no_assault", "B7-1", "Only infantry with an Assault order can assault.")
    target = scene.enemy(order.target)
    enemies = state.standing(target.key)
    attackers = scene.table.in_contact(state.standing(unit.key), enemies)
    if not attackers or not (defenders := scene.table.in_contact(enemies, attackers)):
        message = f"No squad of {unit.name} is within {CONTACT} cm of {target.name}."
        raise Refused("no_contact", "B7-1", message)
    return attackers, defenders


def check_has_fought(scene: Scene) -> None:
    state, unit = scene.state, scene.state.acting
    if scene.pace.order is Order.ASSAULT and scene.map:
        for enemy in state.enemies(unit.side):
            if scene.map.in_contact(state.standing(unit.key), state.standing(enemy.key)):
                message = f"{unit.name} is in contact with {enemy.name}, and must fight."
                raise Refused("must_fight", "B7-1", message)


def assault(play: Play, side: str, order: c.Assault) -> None:
    state = play.state
    attackers, defenders = check_assault(play, order)
    whole = not play.table.strays(state.acting.key)
    play.emit(Progressed(replace(play.activation, done=True, charged_whole=whole)))
    play.owe(state.hits, Melee(state.acting.key, order.target), state.checks)
    for squads, foes in ((attackers, defenders), (defenders, attackers)):
        for squad in (each for each in squads if each.design.infantry):
            dry = state.stores[squad.unit].out_of_ammunition
            quality = state.units[squad.unit].quality
            number = hit_number(quality, base=CLOSE_COMBAT, out_of_ammunition=dry)
            dice = fire.points_of_fire(state, squad, Weapon.FIREFIGHT, Pace())
            blow = fire.Aim(squad, Weapon.FIREFIGHT, foes[0].unit, foes, dice, number)
            if dice and (hits := fire.roll_to_hit(play, blow, "B7-1")):
                fire.owe_hits(play, blow, hits, foes, close=True)


def conclude(play: Play, melee: Melee) -> None:
    play.owe((), None, play.state.checks)
    attacker, defender = map(melee.unsaved.count, (melee.attacker, melee.defender))
    loser = melee.defender if defender > attacker else melee.attacker
    movement.retire(play, loser, RETIRES)
    if attacker != defender and play.state.members(loser):
        damage.suppress(play, loser, "it has lost a close combat")
