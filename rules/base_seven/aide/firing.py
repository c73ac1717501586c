"""Targets with their exact odds, and the sharing out of fire among them."""

from collections.abc import Sequence

from rules.base_seven import commands as c
from rules.base_seven.aide.draft import Draft
from rules.base_seven.game import fire
from rules.base_seven.game.play import Scene
from rules.base_seven.numbers import save_number
from rules.base_seven.odds import outcomes
from rules.base_seven.state import Element, Formation, Pace
from rules.base_seven.table.ground import gap
from rules.base_seven.table.mapped import spot
from rules.engine.aide import Chance, Ink, Plan, Shape, Target
from rules.engine.troops import Quality

HOLD = "hold"


def chances(scene: Scene, aims: Sequence[fire.Aim], mark: Element) -> tuple[Chance, ...]:
    """If every hit that may be put on this element is."""
    cover, exposed = scene.table.cover(mark), scene.state.units[mark.unit].exposed
    throws = [
        (aim.dice, aim.number, save_number(mark.design, cover, aim.gun, exposed=exposed))
        for aim in aims
        if mark in aim.marks and scene.table.seen(aim.firer, [mark])
    ]
    found = outcomes(throws, mark.health) if throws else ()
    return tuple(Chance(o.label, o.chance.numerator, o.chance.denominator) for o in found)


def targets(scene: Scene, unit: Formation, pace: Pace) -> tuple[Target, ...]:
    firers, found = scene.state.standing(unit.key), []
    for enemy in scene.state.enemies(unit.side) if firers else ():
        aims = fire.aims_at(scene, unit.key, enemy.key, pace)
        for mark in scene.state.standing(enemy.key):
            odds, seen = chances(scene, aims, mark), scene.table.spots(firers, [mark])
            far = min(gap(spot(each), spot(mark)) for each in firers)
            why_not = "Nothing that harms it is in range." if seen else "Out of sight."
            band = aims[0].band if odds else ""
            found.append(Target(mark.key, far, seen, band, odds, "" if odds else why_not, " cm"))
    return tuple(found)


def plan_fire(draft: Draft) -> Plan:
    scene, state, unit = draft.scene, draft.state, draft.state.acting
    found, wanted = targets(scene, unit, scene.pace), draft.sketch.target
    wanted = state.elements[wanted].unit if wanted in state.elements else wanted
    enemies = {each.key: each for each in state.enemies(unit.side)}
    if wanted not in enemies:
        best = max(found, key=lambda t: t.chances[0].share if t.chances else 0, default=None)
        if best is None or not best.chances:
            return draft.plan("Fire", targets=found)
        wanted = state.elements[best.piece].unit
    order = c.Fire(wanted)
    aims = fire.aims_at(scene, unit.key, wanted, scene.pace)
    if aims and unit.quality is not Quality.GREEN and draft.switch("split", "Split the fire"):
        aims = _shared_out(draft, wanted)
        order = c.Fire(shots=tuple(c.Shot(a.firer.key, a.weapon, a.target, a.dice) for a in aims))
    elif aims:
        aims = fire.check_fire(scene, order)
    draft.shapes += [Shape(Ink.SHOT, (spot(a.firer), spot(a.marks[0]))) for a in aims]
    return draft.plan(
        f"Fire on {enemies[wanted].name}" if order.target else "Fire",
        order,
        lambda: fire.check_fire(scene, order),
        targets=found,
        aimed_at=wanted,
        notes=_in_words(scene, aims),
    )


def _shared_out(draft: Draft, usual: str) -> list[fire.Aim]:
    """Each point is given a target of its own."""
    scene, unit = draft.scene, draft.state.acting
    open_to: dict[tuple[str, str], dict[str, fire.Aim]] = {}
    for enemy in draft.state.enemies(unit.side):
        for aim in fire.aims_at(scene, unit.key, enemy.key, scene.pace):
            open_to.setdefault((aim.firer.key, aim.weapon), {})[enemy.key] = aim
    aims = []
    for (firer, weapon), options in sorted(open_to.items()):
        first = options.get(usual) or next(iter(options.values()))
        choices = {key: f"{draft.state.units[key].name}, {a.number}" for key, a in options.items()}
        picks = [
            draft.choose(
                f"{firer}:{weapon[0]}{number}",
                f"{first.firer.name}: {weapon} {number}",
                choices | {HOLD: "Hold it"},
                first.target,
            )
            for number in range(1, first.dice + 1)
        ]
        aims += [
            aim._replace(dice=picks.count(key)) for key, aim in options.items() if key in picks
        ]
    return aims


def _in_words(scene: Scene, aims: Sequence[fire.Aim]) -> tuple[str, ...]:
    dice: dict[str, int] = {}
    for aim in aims:
        words = f"{aim.weapon} on {scene.state.units[aim.target].name}, needing {aim.number}."
        dice[words] = dice.get(words, 0) + aim.dice
    return tuple(f"{count} × {words}" for words, count in dice.items())
