"""All that one side needs at a real table, and nothing of the enemy's."""

from collections.abc import Iterator

from msgspec import Struct

from battles.house_rules import InForce, in_force
from battles.models import Battle, Mode
from battles.paper.dossier import blank_of, call_sign
from rules.engine.battlefield import Edge
from rules.engine.clerk import Envelope, UnitBlank
from rules.engine.glossary import terms_on
from rules.engine.picture import Symbol
from rules.engine.report import Fate, UnitReport
from rules.engine.setup import Posting, Role, Setup, SideSetup, UnitSetup
from rules.engine.troops import Confidence, Quality
from rules.engine.workshop import CardCell, RecordCard, Stat, Tally, Term


class Box(Struct, frozen=True):
    label: str
    crossed: bool


class RosterLine(Struct, frozen=True):
    name: str
    design: str
    carrier: str
    tallies: tuple[Tally, ...]
    boxes: tuple[Box, ...]


class Stock(Struct, frozen=True):
    munition: str
    spent: tuple[bool, ...]  # one for each marker carried


class Roster(Struct, frozen=True):
    name: str
    call_sign: str
    symbol: Symbol
    quality: Quality
    quality_effect: str
    leadership: int
    notes: tuple[str, ...]
    lines: tuple[RosterLine, ...]
    confidence: tuple[Box, ...]
    boxes: tuple[Box, ...]
    stocks: tuple[Stock, ...]


class Card(Struct, frozen=True):
    name: str
    symbol: Symbol
    points: int
    card: RecordCard

    legal = True  # It was admitted to the battle, so its card carries no warning.

    def __str__(self) -> str:
        return self.name

    @property
    def tables(self) -> list[tuple[tuple[str, ...], list[tuple[tuple[CardCell, ...], int]]]]:
        """Each row with the number of columns that its last cell spans."""
        return [
            (table.headings, [(row, len(table.headings) - len(row) + 1) for row in table.rows])
            for table in self.card.tables
        ]


class Place(Struct, frozen=True):
    """An objective, in inches on the real table. One that a player places has no position."""

    name: str
    from_west: float | None
    from_north: float | None
    value: int | None


class Pack(Struct, frozen=True):
    side: str
    name: str
    role: str
    baseline: Edge
    briefing: str
    orders: tuple[str, ...]
    house_rules: list[InForce]
    play_sheet: tuple[Stat, ...]  # the rules that are not in the book
    width: float  # in inches
    depth: float
    ground_scale: str
    objectives: tuple[Place, ...]
    rosters: tuple[Roster, ...]
    cards: tuple[Card, ...]
    sealed: tuple[Envelope, ...]
    endings: tuple[str, ...]  # the ways in which it can end, as the report's form words them
    questions: tuple[str, ...]  # what else that form will ask

    @property
    def terms(self) -> list[Term]:
        return terms_on(each.card for each in self.cards)


def pack_for(battle: Battle, key: str) -> Pack:
    """Where the engine plays, its staff roll as they go, so nothing is sealed."""
    setup, clerk, workshop = battle.setup, battle.rules.clerk, battle.rules.workshop
    side = next(each for each in setup.sides if each.key == key)
    scenario, role, blank = setup.scenario, setup.scenario.role(side.role), blank_of(battle)
    so_far = {unit.key: unit for unit in blank.start.units}
    designs = [setup.designs[d] for d in {e.design: 0 for u in side.units for e in u.elements}]
    # From the opening form, since markers that the engine has drawn since may be face down.
    worth = {each.name: each.value for each in clerk.blank(setup).start.objectives}
    is_sealed = battle.mode == Mode.REPORT_ONLY
    return Pack(
        side=key,
        name=side.name,
        role=role.name,
        baseline=role.baseline,
        briefing=scenario.briefing,
        orders=tuple(_orders(side, role, clerk.inches)),
        house_rules=in_force(battle.rules, setup.options),
        play_sheet=tuple(clerk.play_sheet(setup)),
        width=scenario.battlefield.width * clerk.inches,
        depth=scenario.battlefield.depth * clerk.inches,
        ground_scale=clerk.ground_scale,
        objectives=tuple(
            _place(setup, o.name, clerk.inches, worth) for o in blank.start.objectives
        ),
        rosters=tuple(_roster(battle, u, blank.units[u.key], so_far[u.key]) for u in side.units),
        cards=tuple(
            Card(d.name, workshop.profile(d.spec).symbol, d.points, workshop.record_card(d.spec))
            for d in designs
        ),
        sealed=tuple(clerk.sealed(setup, key, battle.seed)) if is_sealed else (),
        endings=tuple(blank.endings.values()),
        questions=(
            *(count.label for count in blank.counts),
            *(f"{ally.name} left the field early" for ally in setup.allies.values()),
        ),
    )


def _place(setup: Setup, name: str, inches: float, worth: dict[str, int]) -> Place:
    for each in setup.scenario.objectives:
        if each.name == name:
            return Place(name, each.at[0] * inches, each.at[1] * inches, worth.get(name) or None)
    return Place(name, None, None, None)


def _orders(side: SideSetup, role: Role, inches: float) -> Iterator[str]:
    within = f", up to {role.depth * inches:g}″ from it" if role.depth else ""
    yield f"Deploy from the {role.baseline} edge{within}."
    if role.defends:
        yield "You defend: you deploy first, and hold the objectives at the start."
    if role.objectives:
        yield f"Objective markers for you to draw and place: {role.objectives}."
    if role.minefields or role.jumping_minefields:
        jumping = f", and {role.jumping_minefields} jumping" * bool(role.jumping_minefields)
        yield f"Minefields to lay: {role.minefields}{jumping}."
    if role.must_withdraw:
        yield "You raid: half your units must get home by your own edge, or you lose."
    if escort := role.escort:
        yield f"To win, get {escort.wins:.0%} of the escorted elements off the {escort.edge} edge."
    if any(unit.posting is Posting.RESERVE for unit in side.units):
        terms = role.reinforcements
        when = "may arrive from" if terms.needs else "arrive in"
        edge = terms.edge or role.baseline
        yield f"Your reserves {when} turn {terms.from_turn}, by the {edge} edge."


def _roster(battle: Battle, unit: UnitSetup, blank: UnitBlank, now: UnitReport) -> Roster:
    setup, names = battle.setup, {element.key: element.name for element in unit.elements}
    lines = []
    for element, fared in zip(unit.elements, now.elements, strict=True):
        form = blank.elements[element.key]
        boxes = [Box(each, each in fared.damage) for each in form.damages]
        if form.fates != (Fate.SURVIVED,):
            boxes.append(Box("lost", fared.fate is not Fate.SURVIVED))
        design, carrier = setup.designs[element.design].name, names.get(element.carrier or "", "")
        lines.append(RosterLine(element.name, design, carrier, form.tallies, tuple(boxes)))
    notes = {
        "command unit": unit.command,
        "in reserve" if unit.posting is Posting.RESERVE else unit.posting.value: (
            unit.posting is not Posting.TABLE
        ),
        blank.note: bool(blank.note),
        "escorted": unit.escorted,
        "out of ammunition": unit.out_of_ammunition,
        "out of fuel": unit.out_of_fuel,
    }
    levels = reversed(Confidence) if blank.has_confidence else ()
    return Roster(
        name=unit.name,
        call_sign=call_sign(battle, unit.key),
        symbol=blank.elements[unit.elements[0].key].symbol,
        quality=unit.quality,
        quality_effect=battle.rules.workshop.quality_effect(unit.quality),
        leadership=now.leadership,
        notes=tuple(note for note, holds in notes.items() if holds),
        lines=tuple(lines),
        confidence=tuple(Box(level.value, level is now.confidence) for level in levels),
        boxes=(
            *[Box("Routed at some point", now.routed)] * blank.has_confidence,
            Box("Leader lost", now.leader_lost),
            Box("Used ammunition", now.used_ammunition),
            *[Box("Took an objective", bool(now.objectives_taken))] * blank.takes_objectives,
        ),
        stocks=tuple(
            Stock(name, tuple(n < now.munitions_spent.get(name, 0) for n in range(carried)))
            for name, carried in unit.munitions.items()
            if carried
        ),
    )
