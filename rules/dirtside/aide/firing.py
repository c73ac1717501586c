"""Each target's sight, range and odds, and a sensible volley to start from."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

from msgspec import structs

from rules.dirtside import orders as o
from rules.dirtside import procedures as p
from rules.dirtside import weapons
from rules.dirtside.aide.chances import at_least_one, effectiveness_chances, shot_chances
from rules.dirtside.aide.draft import Draft, Instrument, inches, verdict
from rules.dirtside.arms import System, armoury, fire_together, most_shots
from rules.dirtside.game import aiming, opportunity, shots, volley
from rules.dirtside.game.damage import standing_modules
from rules.dirtside.game.play import Scene
from rules.dirtside.pieces import Element
from rules.dirtside.table.mapped.base import gap
from rules.dirtside.table.sight import spot
from rules.dirtside.weapons import Band
from rules.engine.aide import Chance, Gesture, Ink, Plan, Target, Tool
from rules.engine.decisions import OfferKind, Option, Refused
from rules.engine.geometry import bearing, centre
from rules.ww2.sights import hasty_share

FIRE = (OfferKind.FIRE, Gesture.TARGET)
HOLD = "hold"


@dataclass(frozen=True)
class Prospect:
    """A legal shot, weighed up."""

    shot: o.Shot
    firer: Element
    target: Element
    distance: float
    band: str
    chances: tuple[Chance, ...]
    reasons: tuple[str, ...]

    @property
    def key(self) -> str:
        return f"{self.shot.weapon}|{self.shot.target}|{self.shot.module}"

    @property
    def kill(self) -> float:
        return self.chances[0].share

    @property
    def range(self) -> str:
        return " ".join(filter(None, (inches(self.distance), self.band)))

    def option(self, group: str) -> Option:
        module = "" if self.shot.module is None else f", module {self.shot.module + 1}"
        label = f"{self.shot.weapon} at {self.target.name}{module} · {self.chances[0].percent}"
        return Option(self.key, label, group, self.firer.key, self.target.key, self.shot.weapon)


def prospects(
    scene: Scene, firers: Sequence[Element], targets: Sequence[Element], **how: bool
) -> Iterator[Prospect]:
    by_key = {each.key: each for each in firers}
    for shot, attacks in shots.possible_shots(scene, firers, targets, **how):
        firer, target, first = by_key[shot.element], scene.state.elements[shot.target], attacks[0]
        banded = bool(armoury(firer.design)[shot.weapon].gun and target.vehicle and first.opposing)
        close = banded and first.true_band is Band.CLOSE
        for module in (None, *(standing_modules(target) if close else ())):
            yield Prospect(
                structs.replace(shot, module=module),
                firer,
                target,
                gap(scene.standpoint(firer), target),
                first.true_band.title * banded,
                shot_chances(scene, firer, [structs.replace(a, module=module) for a in attacks]),
                first.reasons,
            )


def firers_of(scene: Scene, unit: str) -> list[Element]:
    placed = (each for each in scene.state.members(unit) if each.placed)
    return [each for each in placed if armoury(each.design) and scene.standpoint(each).at]


def tools(scene: Scene, acting: p.Acting) -> Iterator[Instrument]:
    firers, enemies = firers_of(scene, acting.unit), scene.enemies(acting.side)
    if firers and enemies and not scene.state.activations[acting.unit].fired:
        urgency = 3 * any(shots.possible_shots(scene, firers, enemies))
        draw = partial(_volley, firers=firers, targets=enemies)
        yield Instrument(
            Tool("fire", "Fire", *FIRE, "Choose an enemy to aim a volley at."), draw, urgency
        )


def opportunity_tools(scene: Scene, pending: p.Opportunity) -> Iterator[Instrument]:
    targets = scene.state.exposed(pending.unit)
    for unit in opportunity.watchers(scene, pending.side):
        firers = scene.state.exposed(unit.key)
        if any(shots.possible_shots(scene, firers, targets, opportunity=True)):
            tool = Tool(f"fire:{unit.key}", unit.name, *FIRE, unit=unit.key)
            yield Instrument(tool, partial(_volley, firers=firers, targets=targets), 1)


def survey(
    scene: Scene, firers: Sequence[Element], targets: Sequence[Element], found: Iterable[Prospect]
) -> tuple[Target, ...]:
    best = {each.target.key: each for each in sorted(found, key=lambda each: each.kill)}
    return tuple(
        Target(target.key, round(shot.distance, 1), True, shot.band, shot.chances)
        if (shot := best.get(target.key))
        else _out_of_reach(scene, firers, target)
        for target in targets
    )


def _out_of_reach(scene: Scene, firers: Sequence[Element], target: Element) -> Target:
    nearest = sorted(firers, key=lambda each: gap(scene.standpoint(each), target))
    seer = next((each for each in nearest if each.at and scene.table.sees(each, target)), None)
    firer, why = seer or nearest[0], "No line of sight."
    if seer:
        try:
            shots.check_can_fire(scene, firer)
            longest = max(armoury(firer.design).values(), key=lambda arms: arms.reach)
            aiming.aim(scene, firer, shots.ready_arms(scene, firer, longest.name), target)
        except Refused as stop:
            why = stop.refusal.message
    distance = round(gap(scene.standpoint(firer), target), 1)
    return Target(target.key, distance, seer is not None, why_not=why)


def show_ranges(draft: Draft, firers: Sequence[Element], targets: Sequence[Element]) -> None:
    """The bands of the longest weapon, from the most central element that carries it."""
    standing = [each for each in firers if each.at and armoury(each.design)]
    if not standing:
        return
    middle = centre(map(spot, standing))
    standing.sort(key=lambda each: math.dist(spot(each), middle))
    carried = ((each, arms) for each in standing for arms in armoury(each.design).values())
    firer, arms = max(carried, key=lambda pair: pair[1].reach)
    limits = {arms.reach: arms.name}
    if arms.gun:
        bands = zip(weapons.range_limits(arms.gun), Band, strict=False)
        limits = {limit: band.title for limit, band in reversed(list(bands))}
    toward = bearing(spot(firer), centre(map(spot, targets))) if targets else firer.facing
    # The labels stand a little aside, clear of the shots.
    for limit, name in limits.items():
        draft.ring(Ink.RANGE, spot(firer), limit, f"{name} {inches(limit)}", toward + 25)


def _volley(draft: Draft, firers: list[Element], targets: list[Element]) -> Plan:
    scene, state = draft.scene, draft.state
    snap = isinstance(draft.pending, p.Opportunity)
    then_move = not snap and _will_move_on(draft, firers)
    found = list(prospects(scene, firers, targets, then_move=then_move, opportunity=snap))
    show_ranges(draft, firers, targets)
    picked = draft.sketch.target
    quarry = next((e.unit for e in targets if snap or picked in (e.key, e.unit)), "")
    plan = Plan("Open fire")
    if quarry and any(each.target.unit == quarry for each in found):
        chosen = list(_assign(draft, firers, found, quarry))
        draft.settings.sort(key=lambda setting: not setting.options)
        _describe(draft, chosen)
        order = o.Fire(tuple(each.shot for each in chosen), then_move)
        plan = verdict(plan.label, order, draft.check(order)) if chosen else plan
    elif quarry:
        nearest = min(product(firers, state.exposed(quarry)), key=partial(_apart, scene))
        draft.draw(Ink.BLOCKED, (spot(scene.standpoint(nearest[0])), spot(nearest[1])))
    return structs.replace(plan, targets=survey(scene, firers, targets, found), aimed_at=quarry)


def _apart(scene: Scene, pair: tuple[Element, Element]) -> float:
    return gap(scene.standpoint(pair[0]), pair[1])


def _will_move_on(draft: Draft, firers: Sequence[Element]) -> bool:
    steady = (each for each in firers if each.mobile and not draft.scene.effort(each).moved)
    if not any(
        arms.system is System.GUN for each in steady for arms in armoury(each.design).values()
    ):
        return False
    share = hasty_share(each.design for each in firers)
    cost = "A die lower" if share == "half" else "A band worse"
    return draft.switch("then-move", f"Move over {share} afterwards", cost)


def _assign(
    draft: Draft, firers: Sequence[Element], found: Sequence[Prospect], quarry: str
) -> Iterator[Prospect]:
    """Each takes the shot at the quarry that adds most to the volley, unless told otherwise."""
    surviving: dict[str, float] = defaultdict(lambda: 1.0)

    def worth(each: Prospect) -> tuple[float, float]:
        return each.kill * surviving[each.target.key], -each.distance

    for firer in firers:
        free = sorted((e for e in found if e.firer is firer), key=lambda e: e.target.unit != quarry)
        for control in range(most_shots(firer.design)):
            if not free:
                break
            best = max((e for e in free if e.target.unit == quarry), key=worth, default=None)
            choices: list[tuple[Option, Prospect | None]] = [(Option(HOLD, "Hold fire"), None)]
            choices += [(e.option(draft.state.units[e.target.unit].name), e) for e in free]
            # The name holds the quarry, so that choosing another starts the volley afresh.
            name, label = (
                f"{quarry}|{firer.key}|{control}",
                f"{firer.name}{', also' * bool(control)}",
            )
            if not (taken := draft.pick(name, label, choices, best.key if best else HOLD)):
                break
            draft.remark(chances=taken.chances, note=" · ".join((taken.range, *taken.reasons)))
            surviving[taken.target.key] *= 1 - taken.kill
            free = [e for e in free if fire_together(firer.design, e.shot.aim, taken.shot.aim)]
            yield taken


def _describe(draft: Draft, chosen: Sequence[Prospect]) -> None:
    for each in chosen:
        draft.draw(Ink.SHOT, (spot(draft.scene.standpoint(each.firer)), spot(each.target)))
    guided = [each for each in chosen if armoury(each.firer.design)[each.shot.weapon].launchers]
    teams = [e for e in chosen if e.firer.team and not e.firer.carrier and e not in guided]
    if teams:
        unit = draft.state.units[teams[0].firer.unit]
        found = effectiveness_chances(volley.effectiveness_die(draft.state, unit), unit.leadership)
        odds = ", ".join(f"{each.label.lower()} {each.percent}" for each in found)
        draft.notes.append(f"A team's odds apply if it aims: {odds}.")
    elif len({each.firer.key for each in chosen}) == len(chosen) > 1:
        either = at_least_one(each.chances[0] for each in chosen)
        draft.notes.append(f"{len(chosen)} shots. Chance of at least one kill: {either.percent}.")
    if guided and any(each.sensors for each in draft.scene.enemies(draft.pending.side)):
        draft.warnings.append("The enemy's area defence may stop missiles before these odds apply.")
