"""A decision's offers, laid out for a thumb: the usual ones in view, and the rest folded away."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from battles.play.forms import CommandForm
from rules.engine.decisions import OfferKind

FOLDS = {
    OfferKind.PLACE: "Other ways to set out",
    OfferKind.ACTIVATE: "Other activations",
    OfferKind.FIRE: "Other ways to fire",
    OfferKind.MOVE: "Other ways to move",
    OfferKind.ASSAULT: "Assault",
    OfferKind.ARTILLERY: "Artillery",
    OfferKind.AIR: "In the air",
    OfferKind.STANCE: "Stance and smoke",
    OfferKind.TRANSPORT: "Load and unload",
    OfferKind.ENGINEERING: "Engineering",
    OfferKind.ORGANISE: "Reorganise",
    OfferKind.OTHER: "Something else",
}
# The first offer of each of these kinds is what most decisions are answered with.
USUAL = (OfferKind.ACTIVATE, OfferKind.FIRE, OfferKind.MOVE)


@dataclass(frozen=True)
class Fold:
    title: str
    forms: list[CommandForm]

    @property
    def is_open(self) -> bool:
        return any(form.kept is not None for form in self.forms)


@dataclass(frozen=True)
class Menu:
    usual: list[CommandForm] = field(default_factory=list)
    folds: list[Fold] = field(default_factory=list)
    endings: list[CommandForm] = field(default_factory=list)

    @property
    def ending_is_usual(self) -> bool:
        """An activation must be ended, but few players mean to give up the rest of a turn."""
        kinds = {form.offer.kind for form in self.usual if form.offer}
        return len(self.endings) == 1 and OfferKind.ACTIVATE not in kinds


def menu_of(forms: Sequence[CommandForm]) -> Menu:
    by_kind: dict[OfferKind, list[CommandForm]] = defaultdict(list)
    for form in forms:
        by_kind[form.offer.kind if form.offer else OfferKind.OTHER].append(form)
    menu = Menu(endings=by_kind.pop(OfferKind.END, []))
    menu.usual.extend(_first_for_each_unit(by_kind[OfferKind.PLACE]))
    # In the ruleset's own order, since in some games a unit that fires can no longer move.
    firsts = [by_kind[kind].pop(0) for kind in USUAL if by_kind[kind]]
    menu.usual.extend(sorted(firsts, key=forms.index))
    rest = [Fold(title, by_kind[kind]) for kind, title in FOLDS.items() if by_kind[kind]]
    if rest and not menu.usual:
        menu.usual.extend(rest.pop(0).forms)
    menu.folds.extend(rest)
    return menu


def _first_for_each_unit(forms: list[CommandForm]) -> list[CommandForm]:
    """Takes them out of the list."""
    firsts: dict[str, CommandForm] = {}
    for form in forms:
        if form.offer:
            firsts.setdefault(form.offer.unit or form.label, form)
    forms[:] = [form for form in forms if form not in firsts.values()]
    return list(firsts.values())
