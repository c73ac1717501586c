"""A roster's spreadsheet: its columns, and writing one."""

from collections.abc import Iterator
from itertools import zip_longest

from rules.engine.workshop import Workshop
from rules.forces.cells import POSTINGS, write_past
from rules.forces.roster import Condition, Roster, RosterElement, RosterUnit, markers_in_words
from rules.sheets.table import Column
from rules.sheets.writer import Format, write_table

Cells = dict[str, str | int]

_PAST_LINES_A_CELL = 50  # a workbook's cell holds 32,767 characters

COLUMNS = (
    Column(
        "group", ("combat group", "battle group", "company"), help="If empty, that of the row above"
    ),
    Column(
        "unit",
        ("unit name", "platoon", "troop", "formation"),
        required=True,
        help="If empty, that of the row above",
    ),
    Column(
        "design",
        ("design name", "type", "vehicle", "vehicle type", "element type", "model"),
        required=True,
        help="A design in your library, or one that this file defines",
    ),
    Column("count", ("number", "quantity", "qty", "how many"), help="1 if empty"),
    Column("element", ("element name", "call sign"), help="Made up if empty"),
    Column(
        "rides in",
        ("carrier", "carried by", "transport", "mounted in"),
        help="The name of an element of the same unit",
    ),
    Column("attached", ("attachment",), help="yes, for support from another arm"),
    Column("condition", ("damage", "status", "state"), help="damaged, immobilised, wreck or lost"),
    Column("command", ("command unit", "HQ"), help="yes, for one unit of each group"),
    Column("posting", ("deployment",), help="on table, off table, in orbit or reserve"),
    Column("quality", ("unit quality", "qual"), help="green, regular or veteran"),
    Column("leadership", ("leadership rating", "LD", "LR"), help="1 (the best), 2 or 3"),
    Column(
        "confidence",
        ("confidence level", "morale", "CL"),
        help="confident, steady, shaken, broken or routed",
    ),
    Column("leader", ("leader name", "commander", "officer"), help="Made up if empty"),
    Column(
        "markers",
        ("ammunition", "ammunition markers", "ammo", "munitions"),
        help="A battery's full load, as 2 HEF + 1 smoke. The usual load if empty",
    ),
    Column("experience", ("XP", "exp"), help="Toward the next promotion"),
    Column("leader wins", ("wins",), help="Battles that its leader has won"),
    Column("markers left", ("ammunition left", "ammo left"), help="If less than a full load"),
    Column("loads left", help="Of direct-fire ammunition, if less than a full load"),
    Column("fuel left", help="If less than a full load"),
    Column("notes", ("note", "comments"), help="Your own"),
    Column(
        "past",
        ("history",),
        help='A line for each event: "battle: Held the ford", "3 kills: Grav tanks"',
    ),
    Column("points", ("cost",), help="Written in an export; never read, since it is worked out"),
)


def write_roster(roster: Roster, workshop: Workshop, form: Format) -> bytes:
    """The file defines each design that it uses, so that anyone can import it."""
    rows: list[Cells] = []
    defined: dict[str, int] = {}
    for group in roster.groups:
        units = [unit for unit in roster.units if unit.group == group]
        rows += [] if units else [{"group": group}]
        for unit in units:
            elements = [_element_cells(e, roster, workshop, defined) for e in unit.elements]
            rows += (
                {"group": group, "unit": unit.name, **(of_unit or {}), **(of_element or {})}
                for of_unit, of_element in zip_longest(
                    _unit_cells(unit, roster, workshop), elements
                )
            )
    return write_table((*COLUMNS, *workshop.columns()), rows, form, "Roster")


def _unit_cells(unit: RosterUnit, roster: Roster, workshop: Workshop) -> Iterator[Cells]:
    """Those of its first row, and then any more of its past than one cell would hold."""
    left, step = unit.remaining, _PAST_LINES_A_CELL
    designs = {element.design for element in unit.elements}
    has_guns = any(workshop.profile(roster.designs[each].spec).munitions for each in designs)
    yield {
        "command": "yes" if unit.command else "",
        "posting": POSTINGS.name(unit.posting),
        "quality": unit.quality.value,
        "leadership": unit.leadership,
        "confidence": unit.confidence.value,
        "leader": unit.leader,
        "markers": markers_in_words(unit.munitions) or ("none" if has_guns else ""),
        "experience": unit.experience,
        "leader wins": unit.leader_wins,
        "markers left": "" if left.markers is None else markers_in_words(unit.markers) or "none",
        "loads left": "" if left.loads is None else left.loads,
        "fuel left": "" if left.fuel is None else left.fuel,
        "notes": unit.notes,
        "past": write_past(unit.past[:step]),
    }
    for start in range(step, len(unit.past), step):
        yield {"past": write_past(unit.past[start : start + step])}


def _element_cells(
    element: RosterElement, roster: Roster, workshop: Workshop, defined: dict[str, int]
) -> Cells:
    """`defined` is the design that each name has last been defined as, in the rows above."""
    design, is_fit = roster.designs[element.design], element.condition is Condition.FIT
    cells: Cells = {
        "design": design.name,
        "count": 1,
        "element": element.name,
        "rides in": element.carrier,
        "attached": "yes" if element.attached else "",
        "condition": " + ".join(element.damage) if is_fit else element.condition.value,
        "points": design.points,
    }
    if defined.get(design.name.casefold()) != element.design:
        defined[design.name.casefold()] = element.design
        cells |= workshop.write_row(design.spec)
    return cells


def write_template(roster: Roster, form: Format) -> bytes:
    """The everyday columns only, with like elements counted on one row."""
    rows: list[Cells] = []
    for unit in roster.units:
        designs = [roster.designs[element.design].name for element in unit.elements]
        cells: Cells = {
            "group": unit.group,
            "command": "yes" if unit.command else "",
            "posting": POSTINGS.name(unit.posting),
            "quality": unit.quality.value,
            "leadership": unit.leadership,
            "markers": markers_in_words(unit.munitions),
        }
        for design in dict.fromkeys(designs):
            rows.append(
                {"unit": unit.name, "design": design, "count": designs.count(design), **cells}
            )
            cells = {}
    return write_table(COLUMNS[:-1], rows, form, "Roster")
