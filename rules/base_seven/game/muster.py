"""From a set-up to the state before any event."""

import msgspec
from msgspec.structs import replace

from rules.base_seven.design import DAMAGED, MIXED, MUNITION, Design, read_spec
from rules.base_seven.numbers import health_of
from rules.base_seven.state import (
    Element,
    Formation,
    HouseRules,
    Objective,
    Place,
    Side,
    State,
    Stores,
)
from rules.engine.setup import Posting, Scenario, Setup, SetupError, UnitSetup
from rules.engine.troops import Confidence
from rules.engine.workshop import SpecError


def muster(setup: Setup) -> State:
    scenario = setup.scenario
    if len(setup.sides) < 2:
        raise SetupError("Base Seven needs at least two sides.")
    _check_terms(scenario)
    sides = {s.key: Side(s.key, s.name, scenario.role(s.role)) for s in setup.sides}
    defender = next((key for key, side in sides.items() if side.role.defends), None)
    objectives = tuple(Objective(o.name, o.at, o.value or 1, defender) for o in scenario.objectives)
    state = State(scenario, _house_rules(setup), setup.table, sides, {}, {}, {}, objectives)
    state.waiting = tuple(sides)
    designs = _designs(setup)
    for side in setup.sides:
        for unit in side.units:
            _enlist(state, sides[side.key], unit, designs)
    return state


def _house_rules(setup: Setup) -> HouseRules:
    try:
        return msgspec.convert(setup.options, HouseRules)
    except msgspec.ValidationError as error:
        raise SetupError(f"The house rules cannot be read: {error}") from None


def _designs(setup: Setup) -> dict[str, Design]:
    designs = {}
    for key, design in setup.designs.items():
        try:
            designs[key] = read_spec(design.spec)
        except SpecError:
            reason = "is not a Base Seven design, and Base Seven shares a table with no other game"
            raise SetupError(f"{design.name} {reason}.") from None
    return designs


def _check_terms(scenario: Scenario) -> None:
    roles = scenario.roles
    lacking = {
        "wildlife": scenario.wildlife,
        "minefields": any(role.minefields or role.jumping_minefields for role in roles),
        "escorts": any(role.escort for role in roles),
        "raiders that must withdraw": any(role.must_withdraw for role in roles),
        "frenzy": any(role.frenzy for role in roles),
        "objectives that the players place": any(role.objectives for role in roles),
    }
    if wanted := [name for name, used in lacking.items() if used]:
        raise SetupError(f"Base Seven has no rules for {' or '.join(wanted)}.")


def _enlist(state: State, side: Side, unit: UnitSetup, designs: dict[str, Design]) -> None:
    elements = []
    for each in unit.elements:
        if odd := {word.lower() for word in each.damage} - {DAMAGED}:
            raise SetupError(f'{each.name} cannot be "{min(odd)}". An element can be damaged.')
        design = designs[each.design]
        health = health_of(design, damaged=bool(each.damage))
        elements.append(Element(each.key, each.name, unit.key, side.key, design, health))
    supports = any(each.design.supports for each in elements)
    if supports and len({each.design.kind for each in elements}) > 1:
        raise SetupError(f"{unit.name}: {MIXED}")
    place = Place.WAITING if unit.posting is Posting.TABLE else Place.RESERVE
    state.elements.update((each.key, each) for each in _seated(unit, elements))
    state.units[unit.key] = Formation(
        unit.key,
        unit.name,
        side.key,
        tuple(each.key for each in elements),
        unit.quality,
        unit.leadership,
        unit.confidence,
        Place.OFF_TABLE if supports else place,
        prepared=side.role.defends and place is Place.WAITING and not unit.unprepared,
        suppressed=not supports and unit.confidence.rank <= Confidence.BROKEN.rank,
    )
    markers = unit.munitions.get(MUNITION, 0)
    state.stores[unit.key] = Stores(markers, unit.out_of_ammunition, unit.out_of_fuel)


def _seated(unit: UnitSetup, elements: list[Element]) -> list[Element]:
    """Squads take the seats that they were given, and the rest fill free places."""
    free = [e.key for e in elements if not e.design.infantry for _ in range(e.design.carries)]
    squads = [each.key for each in elements if each.design.infantry]
    seats = {}
    for each in unit.elements:
        if each.key in squads and each.carrier in free:
            seats[each.key] = free.pop(free.index(each.carrier))
    seats.update(zip([key for key in squads if key not in seats], free, strict=False))
    return [replace(each, carrier=seats.get(each.key)) for each in elements]
