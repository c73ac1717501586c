"""From a set-up to the state in which a battle opens."""

from collections.abc import Iterator

from msgspec import structs

from rules.dirtside.design.spec import Design
from rules.dirtside.equipment import Mobility
from rules.dirtside.game.batteries import mixed_load, racks
from rules.dirtside.game.objectives import MARKER_VALUES
from rules.dirtside.game.transport import has_room
from rules.dirtside.lasting_damage import with_damage
from rules.dirtside.options import HouseRules, read_house_rules
from rules.dirtside.pieces import Element, Place, Unit, UnitSecrets
from rules.dirtside.procedures import AnyProcedure, Deploying, Opening, Turns
from rules.dirtside.state import Side, State
from rules.dirtside.table.ground import shared
from rules.engine.setup import Posting, Setup, SetupError, SideSetup, UnitSetup
from rules.engine.troops import Confidence, Quality
from rules.engine.workshop import SpecError
from rules.ww2.carriage import carries_outside
from rules.ww2.fielding import read_either

SIDES = 2
_PLACE = {
    Posting.TABLE: Place.WAITING,
    Posting.OFF_TABLE: Place.OFF_TABLE,
    Posting.ORBIT: Place.ORBIT,
    Posting.RESERVE: Place.RESERVE,
}


def muster(setup: Setup, *, on_paper: bool = False) -> State:
    """On paper there may be more sides than the engine can play."""
    _check_terms(setup, on_paper=on_paper)
    house_rules = read_house_rules(setup.options)
    designs = dict(_designs(setup))
    elements: dict[str, Element] = {}
    units, secrets = {}, {}
    for side in setup.sides:
        commanders = [unit for unit in side.units if unit.command]
        for unit in side.units:
            members = _elements(setup, side, unit, designs, command=unit in commanders[:1])
            elements |= {element.key: element for element in members}
            units[unit.key] = _unit(side, unit, members, house_rules)
            secrets[unit.key] = UnitSecrets(
                side.key,
                munitions=dict(unit.munitions),
                ready=mixed_load(unit.munitions, racks(members)),
                out_of_ammunition=unit.out_of_ammunition,
                out_of_fuel=unit.out_of_fuel,
                unprepared=unit.unprepared,
            )
    sides = {s.key: Side(s.key, s.name, setup.scenario.role(s.role)) for s in setup.sides}
    first, second, *_ = sorted(sides, key=lambda key: not sides[key].role.defends)
    stack: list[AnyProcedure] = [Turns(), Deploying(second), Deploying(first), Opening(first)]
    return State(
        scenario=structs.replace(setup.scenario, battlefield=shared(setup.scenario.battlefield)),
        house_rules=house_rules,
        table=setup.table,
        sides=sides,
        units=units,
        elements=elements,
        secrets=secrets,
        stack=stack,
    )


def _check_terms(setup: Setup, *, on_paper: bool) -> None:
    roles = [setup.scenario.role(side.role) for side in setup.sides]
    if len(roles) > SIDES and not on_paper:
        raise SetupError(
            "Dirtside II is fought by two sides. More can only play with the book, and report."
        )
    if len(roles) < SIDES or roles == roles[:1] * SIDES or all(r.defends for r in roles):
        raise SetupError(
            "Dirtside II is fought by two sides in different roles, one at most defending."
        )
    drawn = sum(role.objectives for role in roles)
    drawn += sum(each.value is None for each in setup.scenario.objectives)
    if drawn > len(MARKER_VALUES):
        raise SetupError(f"The scenario draws {drawn} objective markers, of {len(MARKER_VALUES)}.")
    names = [each.name for each in setup.scenario.objectives]
    if len(set(names)) < len(names):
        raise SetupError("Two of the scenario's objectives have the same name.")


def _designs(setup: Setup) -> Iterator[tuple[str, Design]]:
    for key, design in setup.designs.items():
        try:
            yield key, read_either(design.spec)
        except SpecError as error:
            raise SetupError(f"{design.name}: {error}") from error


def _elements(
    setup: Setup, side: SideSetup, unit: UnitSetup, designs: dict[str, Design], *, command: bool
) -> list[Element]:
    elements = [
        with_damage(
            Element(
                e.key, e.name, unit.key, side.key, designs[e.design], setup.designs[e.design].points
            ),
            e.damage,
        )
        for e in unit.elements
    ]
    if command:
        chief = max(elements, key=lambda each: bool(each.vehicle and each.vehicle.command_centre))
        elements[elements.index(chief)] = structs.replace(chief, command=True)
    if unit.posting in (Posting.OFF_TABLE, Posting.ORBIT):
        return elements
    if setup.scenario.role(side.role).escort and (
        unit.escorted or not any(u.escorted for u in side.units)
    ):
        elements = [
            structs.replace(e, escorted=e.mobility is not Mobility.AEROSPACE) for e in elements
        ]
    return _embark(elements, {each.key: each.carrier for each in unit.elements})


def _embark(elements: list[Element], wishes: dict[str, str | None]) -> list[Element]:
    """Those with a carrier in their own unit board it if they fit. Other teams fill the gaps."""
    aboard: dict[str, list[Design]] = {
        e.key: [] for e in elements if e.vehicle and not wishes[e.key]
    }
    by_key = {element.key: element for element in elements}
    for element in sorted(elements, key=lambda each: wishes[each.key] is None):
        wish = wishes[element.key]
        for key in [wish] if wish in aboard else aboard if element.team else ():
            carrier = by_key[key or ""]
            if carrier.vehicle and carries_outside(carrier.vehicle) and key != wish:
                continue
            if carrier.vehicle and has_room(
                carrier.vehicle, [*aboard[carrier.key], element.design]
            ):
                aboard[carrier.key].append(element.design)
                by_key[element.key] = structs.replace(element, carrier=carrier.key)
                break
    return list(by_key.values())


def _unit(
    side: SideSetup, unit: UnitSetup, elements: list[Element], house_rules: HouseRules
) -> Unit:
    cybertank = any(element.vehicle and element.vehicle.cybertank for element in elements)
    if cybertank and len(elements) > 1:
        raise SetupError(f"{unit.name} has a cybertank, which must be a unit by itself.")
    flight = all(e.mobility is Mobility.AEROSPACE for e in elements if e.carrier is None)
    if not flight and any(element.mobility is Mobility.AEROSPACE for element in elements):
        raise SetupError(
            f"{unit.name} mixes aerospace craft with elements that do not ride in them."
        )
    noncombatant = all(element.medical for element in elements)
    fearless = cybertank or noncombatant or (flight and not any(e.carrier for e in elements))
    shaken = house_rules.shaken_units_panic and unit.confidence.rank <= Confidence.SHAKEN.rank
    return Unit(
        unit.key,
        unit.name,
        side.key,
        tuple(element.key for element in elements),
        Quality.VETERAN if cybertank else unit.quality,
        1 if cybertank else unit.leadership,
        Confidence.CONFIDENT if fearless else unit.confidence,
        Place.AIRFIELD if flight else _PLACE[unit.posting],
        fearless=fearless,
        noncombatant=noncombatant,
        can_panic=not fearless and (unit.quality is Quality.GREEN or shaken),
    )
