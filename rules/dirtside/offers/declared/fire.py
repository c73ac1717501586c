"""Whole volleys, made up from the single shots that a unit could fire."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import structs

from rules.dirtside import orders as o
from rules.dirtside import procedures as p
from rules.dirtside.arms import System, armoury
from rules.dirtside.offers import combat
from rules.dirtside.offers.menu import Menu, offer
from rules.dirtside.state import State
from rules.engine.decisions import Control, Field, Offer, Option

Shots = Sequence[Option]


def firing(menu: Menu[p.Acting]) -> Iterator[Offer]:
    """The volleys come first, and then the usual offers, for those who pick each shot."""
    singles = list(combat.firing(menu))
    for single in singles:
        shots = single.fields[0].options if single.fields else ()
        if shots and "module" not in shots[0].value:
            yield from _volleys(menu.state, shots, then_move="then_move" in single.order)
    yield from map(_shot_by_shot, singles)


def opportunity(menu: Menu[p.Opportunity]) -> Iterator[Offer]:
    state, singles = menu.state, list(combat.opportunity(menu))
    volleys = [
        _volley(state, each.fields[0].options, state.units[each.unit].name, actor=each.unit)
        for each in singles
    ]
    moving = state.units[menu.pending.unit].name
    yield from _choice(f"Fire on {moving} with", volleys)
    yield from map(_shot_by_shot, singles)


def holding(menu: Menu[p.Opportunity]) -> Iterator[Offer]:
    """A real move is not made an inch at a time."""
    yield from menu.plain("Hold fire", o.HoldFire())


def flak(menu: Menu[p.Flak]) -> Iterator[Offer]:
    """Every gun has a target picked already."""
    for each in combat.flak(menu):
        filled = (structs.replace(f, default=_spread(menu.state, f.options)) for f in each.fields)
        yield structs.replace(each, fields=tuple(filled))


def _shot_by_shot(single: Offer) -> Offer:
    label = f"{single.label}: shot by shot" if single.fields else single.label
    return structs.replace(single, label=label)


def _volleys(state: State, shots: Shots, *, then_move: bool) -> Iterator[Offer]:
    """With each element's main weapon, and then with each of the others."""
    usual = _at_each_unit(state, shots)
    firers = (state.elements[shot.actor] for shot in shots)
    label = combat.hasty_label(firers) if then_move else "Fire at"
    yield from _choice(label, usual, then_move=then_move)
    for weapon in () if then_move else dict.fromkeys(shot.means for shot in shots):
        others = _at_each_unit(state, [shot for shot in shots if shot.means == weapon])
        if any(each.value not in [volley.value for volley in usual] for each in others):
            yield from _choice(f"Fire only the {weapon}", others)


def _choice(label: str, volleys: Sequence[Option], *, then_move: bool = False) -> Iterator[Offer]:
    if volleys:
        field = Field(
            Control.UNIT,
            "shots",
            label if label.endswith((" at", " with")) else "At",
            tuple(volleys),
        )
        yield offer(label, o.Fire((), then_move, as_able=True), field)


def _at_each_unit(state: State, shots: Shots) -> list[Option]:
    by_unit = defaultdict(list)
    for shot in shots:
        by_unit[state.elements[shot.target].unit].append(shot)
    return [
        _volley(state, at_it, state.units[unit].name, target=unit)
        for unit, at_it in by_unit.items()
    ]


def _volley(state: State, shots: Shots, label: str, *, actor: str = "", target: str = "") -> Option:
    """Passengers keep their heads down, unless nobody else can fire."""
    standing = [shot for shot in shots if not state.elements[shot.actor].carrier]
    chosen = _spread(state, standing or shots)
    counts = Counter(shot["weapon"] for shot in chosen)
    means = ", ".join(f"{count} × {weapon}" for weapon, count in counts.items())
    return Option(chosen, label, actor=actor, target=target, means=means)


def _spread(state: State, shots: Iterable[Option]) -> list[dict[str, str]]:
    """A shot from each element with its first weapon, shared out evenly among the targets."""
    by_firer = defaultdict(list)
    for shot in shots:
        by_firer[shot.actor].append(shot)
    fired_on: Counter[str] = Counter()
    chosen = []
    for firer, possible in by_firer.items():
        weapon = possible[0].means
        arms = armoury(state.elements[firer].design).get(weapon)
        with_it = [shot for shot in possible if shot.means == weapon]
        if arms and arms.system is System.GUN:
            with_it = [s for s in with_it if state.elements[s.target].vehicle] or with_it
        shot = min(with_it, key=lambda each: fired_on[each.target])
        fired_on[shot.target] += 1
        chosen.append(shot.value)
    return chosen
