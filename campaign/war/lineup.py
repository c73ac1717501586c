"""A battle's set-up, made from units exactly as they stand."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from campaign.designs.models import Design
from campaign.forces.models import Element, Unit
from campaign.logistics.needs import Needs, holdings_of
from campaign.war.models import Faction, Rung
from core.errors import RefusedError
from rules.campaign.confidence import entering_battle
from rules.campaign.settings import Settings
from rules.engine.picture import Symbol
from rules.engine.setup import ElementSetup, Posting, Setup, SideSetup, UnitSetup
from rules.engine.troops import Confidence, Quality


def setup_for(rung: Rung, armies: Mapping[Faction, Sequence[Unit]], settings: Settings) -> Setup:
    """`armies` gives the units with elements fit to fight: the attacker's, then the defender's."""
    elements = [e for units in armies.values() for unit in units for e in unit.fit_elements]
    designs = dict.fromkeys(element.design for element in elements)
    keys = {design: f"d{number}" for number, design in enumerate(designs, 1)}
    sides = tuple(
        SideSetup(
            key=faction.key,
            name=faction.name,
            role=role.key,
            units=_side(faction, units, keys, settings),
        )
        for (faction, units), role in zip(armies.items(), rung.terms.roles, strict=False)
    )
    return Setup(
        ruleset=rung.campaign.ruleset,
        scenario=replace(rung.terms, title=rung.title),
        sides=sides,
        designs={key: design.as_setup() for design, key in keys.items()},
        options=rung.house_rules | rung.campaign.house_rules,
    )


def _side(
    faction: Faction, units: Sequence[Unit], designs: Mapping[Design, str], settings: Settings
) -> tuple[UnitSetup, ...]:
    if not units:
        message = f"{faction} has nothing fit to fight. It must buy replacements first."
        raise RefusedError("nothing_to_fight_with", message, status=409)
    holdings = holdings_of(faction)
    present = {element.pk: element.battle_key for unit in units for element in unit.fit_elements}

    def element_setup(element: Element) -> ElementSetup:
        return ElementSetup(
            key=element.battle_key,
            name=element.name,
            design=designs[element.design],
            damage=tuple(element.damage),
            carrier=present.get(element.carrier_id or 0),
        )

    commander = next((unit for unit in units if unit.is_command), None)
    lineup = [
        _unit(
            Needs(unit, holdings.of(unit), settings),
            tuple(map(element_setup, unit.fit_elements)),
            command=unit is commander,
        )
        for unit in units
    ]
    return _with_a_front_line(lineup, {unit.battle_key for unit in units if _is_flight(unit)})


def _unit(needs: Needs, elements: tuple[ElementSetup, ...], *, command: bool) -> UnitSetup:
    unit, appetite = needs.unit, needs.appetite
    no_ammunition = appetite.out_of_ammunition(needs.held, needs.settings)
    no_fuel = appetite.out_of_fuel(needs.held, needs.settings)
    return UnitSetup(
        key=unit.battle_key,
        name=unit.name,
        elements=elements,
        quality=Quality(unit.quality),
        leadership=unit.leadership,
        confidence=entering_battle(
            Confidence(unit.confidence), wants_for_stores=no_ammunition or no_fuel
        ),
        command=command,
        posting=Posting(unit.posting),
        munitions=appetite.markers(needs.held),
        out_of_ammunition=no_ammunition,
        out_of_fuel=no_fuel,
    )


def _is_flight(unit: Unit) -> bool:
    return any(element.design.symbol == Symbol.AEROSPACE for element in unit.fit_elements)


def _with_a_front_line(units: list[UnitSetup], flights: set[str]) -> tuple[UnitSetup, ...]:
    """With nobody else left to hold the table, the reserves must; and failing them, the guns.

    Aircraft cannot hold it, and what is in orbit stays there.
    """
    postings = {unit.posting for unit in units if unit.key not in flights}
    in_turn = (Posting.TABLE, Posting.RESERVE, Posting.OFF_TABLE)
    first = next((posting for posting in in_turn if posting in postings), None)
    return tuple(replace(u, posting=Posting.TABLE) if u.posting is first else u for u in units)
