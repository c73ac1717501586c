"""Offers to fire and to assault."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import structs

from rules.dirtside import hit
from rules.dirtside import orders as o
from rules.dirtside import procedures as p
from rules.dirtside.arms import System, armoury, fire_together, most_shots
from rules.dirtside.game import air_defence, shots, turns
from rules.dirtside.game import opportunity as opportunities
from rules.dirtside.game.area_defence import ads_grade
from rules.dirtside.game.charge import on_the_ground
from rules.dirtside.game.damage import standing_modules
from rules.dirtside.game.melee import can_strike
from rules.dirtside.odds import hit_chance
from rules.dirtside.offers.assault_odds import assault_odds
from rules.dirtside.offers.menu import Menu, any_of, offer, option
from rules.dirtside.pieces import Element
from rules.dirtside.state import State
from rules.engine.aide import Chance
from rules.engine.decisions import Control, Field, Offer
from rules.engine.dice import Die
from rules.ww2 import dogfight
from rules.ww2 import flak as period_flak
from rules.ww2.sights import hasty_share

Possible = Sequence[tuple[o.Shot, tuple[p.Attack, ...]]]


def _volley(
    state: State, label: str, possible: Possible, *, then_move: bool = False
) -> Iterator[Offer]:
    """One shot an element, though a vehicle with several fire controls may be given more."""
    options = []
    for shot, _ in possible:
        firer, target = state.elements[shot.element], state.elements[shot.target]
        module = "" if shot.module is None else f", module {shot.module + 1}"
        text = f"{firer.name}: {shot.weapon} at {target.name}{module}"
        options.append(option(shot, text, firer.key))
    if options:
        field = Field(Control.CHOICE, "shots", "Shots", tuple(options), many=True)
        yield offer(label, o.Fire((), then_move), field)


def firing(menu: Menu[p.Acting]) -> Iterator[Offer]:
    scene, state, unit = menu.scene, menu.state, menu.pending.unit
    if state.activations[unit].fired:
        return
    firers = [element for element in state.members(unit) if element.placed]
    targets = scene.enemies(menu.pending.side)
    possible = list(shots.possible_shots(scene, firers, targets))
    yield from _volley(state, "Fire", possible)
    yield from _volley(state, "Fire at a module", list(_at_modules(menu, possible)))
    for firer in (each for each in firers if most_shots(each.design) > 1):
        if len(broadside := _broadside(firer, possible)) > 1:
            what = "every machine gun" if firer.design.period else "at several targets"
            yield from menu.plain(f"{firer.name}: fire {what}", o.Fire(broadside))
    if any(_aims_before_moving(menu, state.elements[shot.element], shot) for shot, _ in possible):
        hasty = list(shots.possible_shots(scene, firers, targets, then_move=True))
        yield from _volley(state, hasty_label(firers), hasty, then_move=True)


def _at_modules(
    menu: Menu[p.Acting], possible: Possible
) -> Iterator[tuple[o.Shot, tuple[p.Attack, ...]]]:
    for shot, attacks in possible:
        target = menu.state.elements[shot.target]
        if target.vehicle and target.vehicle.modules:
            aimed = (structs.replace(shot, module=each) for each in standing_modules(target))
            yield from ((each, attacks) for each in aimed if menu.legal(o.Fire((each,))))


def _broadside(firer: Element, possible: Possible) -> tuple[o.Shot, ...]:
    """A weapon and a target for each of its fire controls."""
    chosen: list[o.Shot] = []
    for shot in (shot for shot, _ in possible if shot.element == firer.key):
        if firer.design.period and not armoury(firer.design)[shot.weapon].calibre:
            continue
        if all(fire_together(firer.design, shot.aim, each.aim) for each in chosen):
            chosen.append(shot)
    return tuple(chosen[: most_shots(firer.design)])


def hasty_label(firers: Iterable[Element]) -> str:
    return f"Fire, then move over {hasty_share(each.design for each in firers)}"


def _aims_before_moving(menu: Menu[p.Acting], firer: Element, shot: o.Shot) -> bool:
    gun = armoury(firer.design)[shot.weapon].system is System.GUN
    return gun and firer.mobile and not menu.scene.effort(firer).moved


def opportunity(menu: Menu[p.Opportunity]) -> Iterator[Offer]:
    scene, state = menu.scene, menu.state
    targets = state.exposed(menu.pending.unit)
    for unit in opportunities.watchers(scene, menu.pending.side):
        possible = list(
            shots.possible_shots(scene, state.exposed(unit.key), targets, opportunity=True)
        )
        for volley in _volley(state, f"Fire with {unit.name}", possible):
            yield structs.replace(volley, unit=unit.key)


def holding(menu: Menu[p.Opportunity]) -> Iterator[Offer]:
    yield from menu.plain("Wait another inch", o.HoldFire(whole_move=False))
    yield from menu.plain("Let it finish its move", o.HoldFire())


def intercepting(menu: Menu[p.Intercepting]) -> Iterator[Offer]:
    """How many to engage, and if they fly at several targets, whose."""
    elements, missiles = menu.state.elements, menu.pending.missiles
    choices = {"": tuple(missiles)}
    if len(targets := dict.fromkeys(each.target for each in missiles.values())) > 1:
        choices |= {
            f"At {elements[key].name}: ": tuple(n for n in missiles if missiles[n].target == key)
            for key in targets
        }
    # Each set of missiles is offered once, under the name of its target if it has only one.
    labels = {
        some[:count]: whose + _engaging(menu, some[:count])
        for whose, some in choices.items()
        for count in range(len(some), 0, -1)
    }
    candidates = ((text, o.Intercept(some)) for some, text in (labels | {(): "None"}).items())
    name = elements[menu.pending.ads].name
    yield from menu.pick(f"Engage with {name}", Control.CHOICE, "missiles", "Missiles", candidates)


def _engaging(menu: Menu[p.Intercepting], missiles: Sequence[int]) -> str:
    pending = menu.pending
    die = hit.interception_die(ads_grade(menu.state.elements[pending.ads]), len(missiles))
    guidance = {pending.missiles[index].die or Die.D4 for index in missiles}
    odds = [_percent(die, (each,)) for each in sorted(guidance, reverse=True) if die]
    return f"{len(missiles)} of {len(pending.missiles)} · {' or '.join(odds)} to stop each"


def _percent(die: Die, opposing: tuple[Die, ...]) -> str:
    return Chance("", *hit_chance(die, opposing).as_integer_ratio()).percent


def assaulting(menu: Menu[p.Acting]) -> Iterator[Offer]:
    """Only against units that a double move might reach."""
    state, pending = menu.state, menu.pending

    def might_reach(unit: str, target: str) -> bool:
        pairs = ((a, b) for a in on_the_ground(state, unit) for b in on_the_ground(state, target))
        return any(menu.scene.table.within(a, b, 2 * a.movement + 2) for a, b in pairs if a.team)

    for target in state.fielded(state.enemy_of(pending.side)):
        if might_reach(pending.unit, target.key):
            for alone in menu.plain(f"Assault {target.name}", o.Assault(target.key)):
                odds = assault_odds(state, state.units[pending.unit], target)
                yield structs.replace(alone, note=odds)
            friends = [
                u for u in turns.unactivated(state, pending.side) if might_reach(u.key, target.key)
            ]
            partners = [u for u in friends if menu.legal(o.Assault(target.key, (u.key,)))]
            if partners:
                options = tuple(option(unit.key, unit.name, actor=unit.key) for unit in partners)
                field = Field(Control.UNIT, "partners", "Together with", options, many=True)
                yield offer(
                    f"Make a combined assault on {target.name}", o.Assault(target.key), field
                )


def melee(menu: Menu[p.Melee]) -> Iterator[Offer]:
    state, pending = menu.state, menu.pending
    yield from menu.plain("Fight", o.Fight())
    own, enemies = on_the_ground(state, *pending.units), on_the_ground(state, *pending.enemies)
    plans = (
        (enemy.name, {each.key: enemy.key for each in own if can_strike(state, each, enemy)})
        for enemy in enemies
        if len(enemies) > 1
    )
    fights = ((name, o.Fight(targets)) for name, targets in plans if targets)
    yield from menu.pick("Fight, all on one enemy", Control.CHOICE, "targets", "Which", fights)
    yield from menu.plain("Fall back", o.FallBack())


def overrun(menu: Menu[p.Overrun]) -> Iterator[Offer]:
    yield from menu.plain("Follow through", o.FollowThrough())
    yield from menu.plain("Hold the position", o.End())


def flak(menu: Menu[p.Flak]) -> Iterator[Offer]:
    state, pending = menu.state, menu.pending
    weapon = "LAD" if pending.local else "ADS"

    def label(gun: Element, craft: Element) -> str:
        if (attack := dogfight.interception(gun, craft)) and attack.die:
            return f"{gun.name} at {craft.name} · {_percent(attack.die, attack.opposing)} to hit"
        if gun.design.period:
            return f"{gun.name} at {craft.name} · {_percent(period_flak.DIE, ())} to hit"
        die = Die.D6 if pending.local else ads_grade(gun).die
        odds = _percent(die, air_defence.pilot_dice(state, craft).dice)
        return f"{gun.name} at {craft.name} · {odds} to hit{' by itself' * pending.local}"

    options = tuple(
        option(o.Shot(gun, weapon, craft.key), label(state.elements[gun], craft), gun)
        for gun in pending.guns
        for craft in air_defence.targets(state, pending, gun)
    )
    yield offer("Engage", o.Fire(()), any_of("shots", "Shots", options))
    yield from menu.plain("Hold fire", o.HoldFire())
