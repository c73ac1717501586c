"""A battle's set-up, made from units exactly as they stand."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from campaign.designs.models import Design
from campaign.forces.models import Element, Unit
from campaign.logistics.models import Holding
from campaign.logistics.needs import Needs
from campaign.war.models import Campaign, Faction, Rung
from core.errors import RefusedError
from rules.campaign.confidence import entering_battle
from rules.campaign.settings import Settings
from rules.engine.setup import (
    Ally,
    DesignSetup,
    ElementSetup,
    Posting,
    Role,
    Scenario,
    Setup,
    SideSetup,
    UnitSetup,
)
from rules.engine.troops import Confidence, Quality

FIXTURE = "works/"  # how the key of a unit that belongs to no force begins


@dataclass
class Army:
    """One side of a battle. Its units are from `units_in_full`, and fit to fight."""

    key: str
    name: str
    role: Role
    units: list[Unit]
    postings: dict[int, Posting] = field(default_factory=dict)  # by unit, if not its usual one
    unprepared: set[int] = field(default_factory=set)  # a defender's units that are not dug in
    fixtures: list[UnitSetup] = field(default_factory=list)
    designs: dict[str, DesignSetup] = field(default_factory=dict)  # of its fixtures
    owners: Sequence[Faction] = ()  # the strongest first, without those that only lend units


def setup_for(rung: Rung, armies: Mapping[Faction, Sequence[Unit]], settings: Settings) -> Setup:
    """`armies` gives the units with elements fit to fight: the attacker's, then the defender's."""
    sides = [
        Army(faction.key, faction.name, role, list(units))
        for (faction, units), role in zip(armies.items(), rung.terms.roles, strict=False)
    ]
    scenario = replace(rung.terms, title=rung.title)
    return setup_of(rung.campaign, scenario, sides, rung.house_rules, settings)


def setup_of(
    campaign: Campaign,
    scenario: Scenario,
    armies: Sequence[Army],
    options: Mapping[str, Any],
    settings: Settings,
) -> Setup:
    """The campaign's house rules override the `options`."""
    elements = [e for army in armies for unit in army.units for e in unit.fit_elements]
    designs = dict.fromkeys(element.design for element in elements)
    keys = {design: f"d{number}" for number, design in enumerate(designs, 1)}
    sides = tuple(
        SideSetup(
            key=army.key,
            name=army.name,
            role=army.role.key,
            units=(*_side(army, keys, settings), *army.fixtures),
            allies=_allies(army) if len(army.owners) > 1 else (),
        )
        for army in armies
    )
    fixed = {key: design for army in armies for key, design in army.designs.items()}
    return Setup(
        ruleset=campaign.ruleset,
        scenario=scenario,
        sides=sides,
        designs={key: design.as_setup() for design, key in keys.items()} | fixed,
        options={**options, **campaign.house_rules},
    )


def _allies(army: Army) -> tuple[Ally, ...]:
    return tuple(
        Ally(
            key=faction.key,
            name=faction.name,
            units=tuple(u.battle_key for u in army.units if u.force.faction_id == faction.pk),
        )
        for faction in army.owners
    )


def _side(army: Army, designs: Mapping[Design, str], settings: Settings) -> tuple[UnitSetup, ...]:
    units = army.units
    if not units:
        message = f"{army.name} has nothing fit to fight. It must buy replacements first."
        raise RefusedError("nothing_to_fight_with", message, status=409)
    held: dict[int, dict[str, int]] = defaultdict(dict)
    holdings = Holding.objects.filter(account__unit__in=units, quantity__gt=0)
    for pk, store, quantity in holdings.values_list("account__unit", "store", "quantity"):
        held[pk][store] = quantity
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
        replace(
            _unit(
                Needs(unit, held[unit.pk], settings), tuple(map(element_setup, unit.fit_elements))
            ),
            command=unit is commander,
            posting=army.postings.get(unit.pk, Posting(unit.posting)),
            unprepared=unit.pk in army.unprepared,
        )
        for unit in units
    ]
    return _with_a_front_line(lineup, {unit.battle_key for unit in units if unit.is_flight})


def _unit(needs: Needs, elements: tuple[ElementSetup, ...]) -> UnitSetup:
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
            Confidence(unit.confidence), needs.settings, wants_for_stores=no_ammunition or no_fuel
        ),
        munitions=appetite.markers(needs.held),
        out_of_ammunition=no_ammunition,
        out_of_fuel=no_fuel,
    )


def _with_a_front_line(units: list[UnitSetup], flights: set[str]) -> tuple[UnitSetup, ...]:
    """With nobody else left to hold the table, the reserves must; and failing them, the guns.

    Aircraft cannot hold it, and what is in orbit stays there.
    """
    postings = {unit.posting for unit in units if unit.key not in flights}
    in_turn = (Posting.TABLE, Posting.RESERVE, Posting.OFF_TABLE)
    first = next((posting for posting in in_turn if posting in postings), None)
    return tuple(replace(u, posting=Posting.TABLE) if u.posting is first else u for u in units)
