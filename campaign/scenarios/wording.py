"""A scenario's terms and forces, in words."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from django.utils.text import capfirst, get_text_list

from battles.house_rules import spelt_out
from campaign.scenarios.entries import Entry
from rules.engine.battlefield import Battlefield
from rules.engine.setup import Escort, Posting, Reinforcements, Role, Setup, SideSetup, UnitSetup
from rules.engine.troops import Confidence
from rules.registry import ruleset_named

_POSTED = {
    Posting.OFF_TABLE: "off the table",
    Posting.ORBIT: "in orbit",
    Posting.RESERVE: "in reserve",
}


@dataclass(frozen=True)
class UnitInWords:
    name: str
    symbol: str
    quality: str
    elements: str
    notes: str
    points: int


@dataclass(frozen=True)
class SideInWords:
    name: str
    role: str
    terms: list[str]
    points: int
    points_limit: int | None
    units: list[UnitInWords]


def sides_in_words(entry: Entry) -> list[SideInWords]:
    workshop = ruleset_named(entry.setup.ruleset).workshop
    symbols = {key: workshop.profile(d.spec).symbol for key, d in entry.setup.designs.items()}
    return [_side(entry, side, symbols) for side in entry.setup.sides]


def house_rules_in_words(setup: Setup) -> list[str]:
    rules = spelt_out(ruleset_named(setup.ruleset), setup.options)
    return [f"{rule.label}: {rule.setting}" for rule in rules]


def _side(entry: Entry, side: SideSetup, symbols: Mapping[str, str]) -> SideInWords:
    role = entry.scenario.role(side.role)
    units = [_unit(entry.setup, unit, symbols) for unit in side.units]
    points, limit = sum(unit.points for unit in units), entry.points_limits.get(role.key)
    return SideInWords(
        side.name,
        role.name,
        list(_terms(role, side, entry.scenario.battlefield)),
        points,
        limit,
        units,
    )


def _unit(setup: Setup, unit: UnitSetup, symbols: Mapping[str, str]) -> UnitInWords:
    counts = Counter(element.design for element in unit.elements)
    markers = [f"{count} {munition}" for munition, count in unit.munitions.items()]
    notes = [
        "command unit" * unit.command,
        _POSTED.get(unit.posting, ""),
        "to be escorted" * unit.escorted,
        f"starts {unit.confidence}" * (unit.confidence is not Confidence.CONFIDENT),
        "out of ammunition" * unit.out_of_ammunition,
        "out of fuel" * unit.out_of_fuel,
        f"carries {get_text_list(markers, 'and')}" * bool(markers),
    ]
    return UnitInWords(
        name=unit.name,
        symbol=symbols[counts.most_common(1)[0][0]],
        quality=unit.quality.value,
        elements=", ".join(f"{n} × {setup.designs[key].name}" for key, n in counts.items()),
        notes=capfirst(", ".join(filter(None, notes))),
        points=sum(setup.designs[key].points * count for key, count in counts.items()),
    )


def _terms(role: Role, side: SideSetup, field: Battlefield) -> Iterator[str]:
    depth = f", and it deploys up to {role.depth:g}″ from there" if role.depth else ""
    if role.depth == field.length_from(role.baseline):
        depth = ", and it may deploy anywhere"
    yield f"Its baseline is the {role.baseline} edge{depth}."
    if role.defends:
        yield "It defends: it deploys first, may hide and dig in, and starts with any objectives."
    if role.objectives:
        yield f"It draws and places {_some(role.objectives, 'objective')} of its own."
    mines = {"minefield": role.minefields, "jumping minefield": role.jumping_minefields}
    if laid := [_some(count, kind) for kind, count in mines.items() if count]:
        yield f"It lays {' and '.join(laid)} before the battle."
    if any(unit.posting is Posting.RESERVE for unit in side.units):
        yield _arrival(role.reinforcements)
    if role.must_withdraw:
        yield "It loses unless half of its units get back over its baseline."
    if role.escort:
        yield _escort(role.escort, side)
    if role.frenzy:
        yield "Its troops go berserk."


def _arrival(terms: Reinforcements) -> str:
    arrives = "Its reserve arrives" + f" by the {terms.edge} edge" * bool(terms.edge)
    if not terms.needs:
        return f"{arrives} on turn {terms.from_turn}."
    roll = f"from turn {terms.from_turn}, when a D6 plus the turns elapsed reaches {terms.needs}"
    delay = f" It needs 2 more while the enemy holds {terms.delayed_by}."
    return f"{arrives} {roll}." + delay * bool(terms.delayed_by)


def _escort(terms: Escort, side: SideSetup) -> str:
    marked = any(unit.escorted for unit in side.units)
    whom = "the escorted elements" if marked else "its elements"
    words = f"It wins by getting {_share(terms.wins)} of {whom} off the {terms.edge} edge"
    words += f", and draws with {_share(terms.draws)}" * (terms.draws < terms.wins)
    return f"{words}." + " A truck caught without an escort is captured." * terms.capturable


def _share(share: float) -> str:
    names = {"1": "all", "1/2": "half", "1/3": "a third", "2/3": "two thirds"}
    return names.get(str(Fraction(share).limit_denominator(1000)), f"{share:.0%}")


def _some(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"
