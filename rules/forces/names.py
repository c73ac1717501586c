"""Names for new units and their elements."""

from collections.abc import Iterable, Iterator
from itertools import count

from rules.engine.dice import seeded_results
from rules.engine.picture import Symbol
from rules.engine.workshop import Kind, Profile

NAME_LENGTH = 80
LEADER_LENGTH = 60
CALL_SIGNS = """
Anvil Arrow Badger Basilisk Bastion Bramble Brimstone Buckler Cinder Claymore Cobalt Comet Corsair
Cutlass Dagger Ember Falchion Flint Gauntlet Granite Gryphon Halberd Harrier Hornet Jackal Javelin
Kestrel Lantern Longbow Lynx Mace Mantis Mistral Nomad Onyx Osprey Pike Rampart Rapier Raven Sabre
Scimitar Shrike Sirocco Talon Tempest Thistle Trident Vandal Viper Warden Wyvern
""".split()  # noqa: SIM905

_TITLES = {"troop", "platoon", "battery", "flight", "section", "unit", "headquarters", "scouts"}
_ON_FOOT = (Symbol.MECHANISED, Symbol.TRANSPORT, Symbol.ENGINEER)


def unit_name(seed: str, first: Profile | None, taken: Iterable[str]) -> str:
    """A call sign that no other unit has, and a title that suits its first element."""
    used = {call_sign(name).casefold() for name in taken}
    sign = next(sign for sign in _call_signs(seed) if sign.casefold() not in used)
    return f"{sign} {_title(first)}"


def call_sign(name: str) -> str:
    """What a unit's elements are named after: "Sabre" for Sabre Troop, or else its whole name."""
    sign, _, title = name.rpartition(" ")
    is_titled = title.casefold() in _TITLES
    return (sign if is_titled and len(sign) > 1 and sign[0].isalpha() else name)[: NAME_LENGTH - 5]


def element_names(unit: str, taken: Iterable[str]) -> Iterator[str]:
    used = {name.casefold() for name in taken}
    names = (f"{call_sign(unit)} {number}" for number in count(1))
    return (name for name in names if name.casefold() not in used)


def _call_signs(seed: str) -> Iterator[str]:
    order = seeded_results(seed, "call signs", len(CALL_SIGNS), len(CALL_SIGNS))
    for lap in count(1):
        yield from (CALL_SIGNS[place - 1] + (f" {lap}" if lap > 1 else "") for place in order)


def _title(first: Profile | None) -> str:
    if first is None:
        return "Unit"
    if first.kind is Kind.AIRCRAFT:
        return "Flight"
    if first.gun_class:
        return "Battery"
    return "Platoon" if first.kind is Kind.TEAM or first.symbol in _ON_FOOT else "Troop"
