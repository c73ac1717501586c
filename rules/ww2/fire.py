"""Where direct fire of the period parts from Dirtside's."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from rules.dirtside.arms import Arms, System, armoury
from rules.dirtside.chits import KILL_NUMBER, Against
from rules.dirtside.design.spec import Vehicle
from rules.dirtside.equipment import Coating
from rules.dirtside.events.fire import RocketsFired
from rules.dirtside.game.damage import Blow, Face, armour_draw, armour_of, face_hit, shelter_of
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.game.routes import full_move
from rules.dirtside.pieces import Element
from rules.dirtside.procedures import Attack
from rules.dirtside.state import State
from rules.dirtside.table.pricing import TOLERANCE
from rules.dirtside.weapons import Band, Shelter
from rules.engine.decisions import Refused
from rules.ww2 import draws, sights, tables
from rules.ww2.airmanship import role_of
from rules.ww2.spec import Calibre, CannonType, Role


def is_hasty(scene: Scene, firer: Element, arms: Arms, *, then_move: bool) -> bool:
    """Whether its move puts the target a band further off. Refuses one that rules the shot out."""
    if not sights.is_primitive(arms):
        return False
    effort = scene.effort(firer)
    if not (then_move or effort.moved or effort.spent):
        return False
    then_move = then_move and firer.mobile and not effort.moved
    if sights.must_halt(arms) and (effort.moved or then_move):
        why = "is in a casemate" if arms.casemate else f"has {arms.sights} sights"
        message = f"The {arms.name} of {firer.name} {why}. It fires only if it does not move."
        raise Refused("on_the_move", "WW-2", message)
    if has_gone_too_far(scene, firer):
        message = f"{firer.name} has moved over half its move, too far for very basic sights."
        raise Refused("on_the_move", "WW-2", f"{message} Fire next turn.")
    return then_move or effort.spent > full_move(scene, firer) * sights.FREE_SHARE + TOLERANCE


def has_gone_too_far(scene: Scene, firer: Element) -> bool:
    """For any shot with very basic sights."""
    return scene.effort(firer).spent > full_move(scene, firer) * sights.HASTY_SHARE + TOLERANCE


def hold_steady(play: Play, fired: Iterable[tuple[Element, Arms]], *, then_move: bool) -> None:
    """Notes how little of their move the elements of a unit have left, once they have fired."""
    held, unit = {}, ""
    for firer, arms in fired:
        if sights.is_primitive(arms):
            effort, share = play.effort(firer), sights.share_after(arms, then_move=then_move)
            halted, unit = effort.halted or not share, firer.unit
            held[firer.key] = replace(effort, steady=True, steady_share=share, halted=halted)
    if held:
        play.note_efforts(unit, held)


def check_low(craft: Element) -> None:
    if craft.height != tables.Height.LOW:
        message = f"The guns and rockets of {craft.name} reach the ground only from low height."
        raise Refused("wrong_height", "WW-17", f"{message} Fly lower.")


def with_role_bonus(scene: Scene, craft: Element, target: Element, attack: Attack) -> Attack:
    strafing = attack.die and role_of(craft) is Role.GROUND_ATTACK
    if not strafing or shelter_of(scene, target, craft) is not Shelter.OPEN:
        return attack
    return replace(attack, bonus=1, reasons=(*attack.reasons, "Ground attack, in the open: +1"))


def rule_of(arms: Arms) -> str:
    if arms.system is System.IAVR:
        return "WW-10"
    return "WW-20" if arms.gun else "WW-7" if arms.calibre else "WW-8"


def is_rocket_rack(arms: Arms) -> bool:
    return arms.gun is not None and arms.gun.type is CannonType.UR


def is_loaded(firer: Element, arms: Arms, turn: int) -> bool:
    if arms.name == tables.PANZERFAUST and firer.team and firer.team.period:
        return firer.rockets_fired < firer.team.period.panzerfausts
    return not (is_rocket_rack(arms) and firer.reloading(turn))


def rocket_in_hand(state: State, element: Element) -> Arms | None:
    """A bazooka or a Panzerfaust that is fit to fire in a close assault."""
    if state.secrets[element.unit].out_of_ammunition:
        return None
    rockets = (a for a in armoury(element.design).values() if a.period and a.system is System.IAVR)
    return next((arms for arms in rockets if is_loaded(element, arms, state.turn)), None)


def check_loaded(firer: Element, arms: Arms, turn: int) -> None:
    if is_loaded(firer, arms, turn):
        return
    if arms.gun:
        message = f"The {arms.name} of {firer.name} fires every other turn, and is reloading."
        raise Refused("reloading", "WW-6", message)
    raise Refused("no_rockets", "WW-10", f"{firer.name} has no Panzerfausts left. Use its rifles.")


def expend(play: Play, firer: Element, arms: Arms) -> None:
    if arms.name == tables.PANZERFAUST or is_rocket_rack(arms):
        play.emit(RocketsFired(firer.unit, firer.key))


def blow_from(
    scene: Scene,
    firer: Element,
    arms: Arms,
    target: Element,
    band: Band,
    module: int | None,
    *,
    apfc: bool,
) -> Blow:
    if not isinstance(vehicle := target.design, Vehicle):
        exposed = arms.gun and not target.dug_in
        shelter = Shelter.OPEN if exposed else shelter_of(scene, target, firer)
        return _on_team(arms, shelter, KILL_NUMBER[vehicle.troops])
    face = face_hit(scene, firer, target, vehicle)
    reactive = arms.system is System.IAVR and (apfc or vehicle.coating is Coating.REACTIVE)
    cover = shelter_of(scene, target, firer) if _is_stopped_by_cover(arms) else None
    armour, mounted = armour_of(vehicle, face, module), firer.vehicle is not None
    blow = _on_vehicle(arms, armour, face, band, cover, reactive, mounted, module)
    if target.fortification and (draw := blow.draw).against is Against.ARMOUR:
        return replace(blow, draw=armour_draw(draw.count, draw.validity, target, face))
    return blow


def _is_stopped_by_cover(arms: Arms) -> bool:
    return arms.gun is None and (arms.system is System.RIFLES or arms.calibre is Calibre.LMG)


def _cause(arms: Arms) -> str:
    return arms.name[0].upper() + arms.name[1:]


@lru_cache(1024)
def _on_team(arms: Arms, shelter: Shelter, kill_number: int) -> Blow:
    told = shelter is not Shelter.OPEN or not arms.gun
    draw = draws.on_team(arms, shelter, kill_number)
    return Blow(draw, _cause(arms), rule_of(arms), (f"Target {shelter}",) * told)


@lru_cache(4096)
def _on_vehicle(
    arms: Arms,
    armour: int,
    face: Face,
    band: Band,
    cover: Shelter | None,
    reactive: bool,
    mounted: bool,
    module: int | None,
) -> Blow:
    """`cover` is given only for a weapon that it stops."""
    draw = draws.on_vehicle(
        arms,
        armour,
        band=band,
        shelter=cover or Shelter.OPEN,
        reactive=reactive,
        by_vehicle=mounted,
    )
    reasons = {
        f"{band.title} range": arms.gun is not None,
        f"Target {cover}": cover is not None,
        face.struck: True,
        "Spaced or reactive armour, or APFC": reactive,
    }
    told = tuple(why for why, holds in reasons.items() if holds)
    return Blow(draw, _cause(arms), rule_of(arms), told, module)
