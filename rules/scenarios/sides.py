"""Reads a scenario's sides: the part that each plays, and its force or points limit."""

from collections.abc import Sequence
from typing import NamedTuple

from rules.engine.battlefield import Battlefield, Edge
from rules.engine.setup import Escort, ObjectiveSetup, Reinforcements, Role, SideSetup
from rules.scenarios.forces import Muster
from rules.scenarios.section import Section, slug

MOST_SIDES = 4
MOST_TURNS = 100
MOST_MINEFIELDS = 50
MOST_POINTS_A_SIDE = 100_000


class Party(NamedTuple):
    role: Role
    side: SideSetup
    points_limit: int | None


def read_sides(
    file: Section, muster: Muster, field: Battlefield, objectives: Sequence[ObjectiveSetup]
) -> list[Party]:
    parties: list[Party] = []
    baselines: list[Edge] = []
    for entry in file.sections("sides", MOST_SIDES, least=2):
        name = entry.text("name")
        if name and any(other.side.key == slug(name) for other in parties):
            entry.fault("name", f'another side is already called "{name}".')
        baseline = entry.choice("baseline", tuple(Edge), required=True)
        if baseline in baselines:
            entry.fault("baseline", f"another side already has the {baseline} edge.")
        baselines += filter(None, [baseline])
        role = _read_role(entry, name, baseline or Edge.WEST, field, objectives)
        _check_against(entry, role, [other.role for other in parties])
        limit = entry.whole("points", 0, 1, MOST_POINTS_A_SIDE) or None
        units = muster.read_units(entry, name, limit)
        entry.finish()
        side = SideSetup(key=slug(name), name=name, role=role.key, units=units)
        parties.append(Party(role, side, limit))
    return parties


def _check_against(side: Section, role: Role, others: Sequence[Role]) -> None:
    if "role" in side and any(other.key == role.key for other in others):
        side.fault("role", f'another side already plays "{role.name}".')
    if role.defends and any(other.defends for other in others):
        side.fault("defends", "another side already defends.")
    if role.escort and any(other.escort for other in others):
        side.fault("escort", "another side already has an escort.")


def _read_role(
    side: Section,
    side_name: str,
    baseline: Edge,
    field: Battlefield,
    objectives: Sequence[ObjectiveSetup],
) -> Role:
    name = side.text("role") if "role" in side else side.text("role", side_name)
    role = Role(
        key=slug(name),
        name=name,
        baseline=baseline,
        defends=side.flag("defends"),
        must_withdraw=side.flag("must_withdraw"),
        objectives=side.whole("objectives", 0, 0, 7),
        reinforcements=_read_reinforcements(side.section("reinforcements"), objectives),
        depth=side.number("depth", 0, 3, int(field.length_from(baseline))) or None,
        minefields=side.whole("minefields", 0, 0, MOST_MINEFIELDS),
        jumping_minefields=side.whole("jumping_minefields", 0, 0, MOST_MINEFIELDS),
        escort=_read_escort(side),
        frenzy=side.flag("frenzy"),
    )
    for mines in ("minefields", "jumping_minefields"):
        if getattr(role, mines) and not role.defends:
            side.fault(mines, "only a side that defends lays mines before the battle.")
    if role.must_withdraw and (role.defends or role.escort):
        side.fault("must_withdraw", "a raider can neither defend nor have an escort.")
    return role


def _read_reinforcements(terms: Section, objectives: Sequence[ObjectiveSetup]) -> Reinforcements:
    usual = Reinforcements()
    reinforcements = Reinforcements(
        from_turn=terms.whole("from_turn", usual.from_turn, 1, MOST_TURNS),
        needs=terms.whole("needs", usual.needs, 0, MOST_TURNS),
        edge=terms.choice("edge", tuple(Edge)),
        delayed_by=terms.choice("delayed_by", [each.name for each in objectives]),
    )
    if reinforcements.delayed_by and not reinforcements.needs:
        terms.fault("delayed_by", "cannot delay a reserve that does not roll. Set needs above 0.")
    terms.finish()
    return reinforcements


def _read_escort(side: Section) -> Escort | None:
    terms = side.section("escort")
    if not isinstance(side.value("escort"), dict):
        return None
    edge = terms.choice("edge", tuple(Edge), required=True)
    wins = terms.share("wins", 0.5)
    escort = Escort(
        edge=edge or Edge.EAST,
        wins=wins,
        draws=terms.share("draws", wins),
        capturable=terms.flag("capturable"),
    )
    if escort.draws > escort.wins:
        terms.fault("draws", "cannot be more than the share that wins.")
    terms.finish()
    return escort
