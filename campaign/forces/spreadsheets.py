"""Rosters, in from a spreadsheet and out to one."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from io import BytesIO
from pathlib import PurePath

import msgspec
from django.db import transaction
from django.utils import timezone

from accounts.models import User
from campaign.designs.selectors import designs_visible
from campaign.designs.services import workshop_of
from campaign.forces.locks import uuid_for
from campaign.forces.models import Force, RosterImport
from campaign.forces.ready_made import ready_made_forces
from campaign.forces.rosters import roster_as_it_stands
from campaign.forces.selectors import terms_in, units_of
from campaign.forces.services import designs_for, force_create
from campaign.war.models import Faction
from campaign.war.turns import require_unfinished
from rules.admission import admitted
from rules.engine.setup import DesignSetup
from rules.forces.audit import Audit, audit
from rules.forces.cells import one_line
from rules.forces.names import NAME_LENGTH
from rules.forces.roster import Roster, RosterUnit, markers_in_words
from rules.forces.sheet import write_roster, write_template
from rules.forces.sheet_reader import RosterSheet, read_roster
from rules.registry import DEFAULT_RULESET, ruleset_named, rulesets
from rules.sheets.limits import MOST_BYTES
from rules.sheets.reader import Readable
from rules.sheets.table import SheetError
from rules.sheets.writer import Format

KEPT_FOR = timedelta(days=1)
_WORTH_REREADING = 100_000  # bytes


@dataclass(frozen=True)
class PreviewedUnit:
    unit: RosterUnit
    designs: dict[str, int]  # how many elements are built to each
    points: int

    @property
    def markers(self) -> str:
        return markers_in_words(self.unit.markers)


@dataclass(frozen=True)
class Preview:
    pending: RosterImport
    units: list[PreviewedUnit]
    audit: Audit
    points_limit: int | None
    new_designs: list[str]
    warnings: list[str]


def import_start(
    file: Readable,
    file_name: str,
    *,
    owner: User,
    name: str = "",
    ruleset: str = DEFAULT_RULESET,
    faction: Faction | None = None,
) -> RosterImport:
    """Reads a file and makes no force. Raises SheetError, with every fault."""
    if faction:
        require_unfinished(faction.campaign)
    ruleset = faction.campaign.ruleset if faction else ruleset.lower()
    sheet = _read(file.read(MOST_BYTES + 1), owner, ruleset, faction)
    name = one_line(name) or one_line(PurePath(file_name).stem.replace("_", " ")) or "Imported"
    with transaction.atomic():
        RosterImport.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
        return RosterImport.objects.create(
            owner=owner,
            faction=faction,
            name=name[:NAME_LENGTH],
            ruleset=ruleset,
            sheet_json=msgspec.to_builtins(sheet),
        )


def _read(data: bytes, owner: User, ruleset: str, faction: Faction | None) -> RosterSheet:
    """A force for another game gets one fault that says so, in place of one in every row."""
    workshop, library = workshop_of(ruleset), _library(owner, ruleset)
    try:
        return read_roster(BytesIO(data), workshop, library)
    except SheetError as error:
        others = (each for each in rulesets().values() if each.key not in admitted(ruleset))
        for other in others if len(data) <= _WORTH_REREADING else ():
            if not _design_names(data, owner, other.key) <= library.keys():
                advice = "Choose that as the game."
                if faction:
                    advice = f"{faction.campaign} is fought by {ruleset_named(ruleset).title}."
                raise SheetError(f"This force is for {other.title}. {advice}") from error
        raise


def _design_names(data: bytes, owner: User, ruleset: str) -> set[str]:
    """Empty, unless the file is a sound roster of that game."""
    try:
        sheet = read_roster(BytesIO(data), workshop_of(ruleset), _library(owner, ruleset))
    except SheetError:
        return set()
    return {design.name.casefold() for design in sheet.roster.designs}


def import_preview(pending: RosterImport) -> Preview:
    sheet, terms = pending.sheet, terms_in(pending.faction.campaign if pending.faction else None)
    roster = sheet.roster
    designs = designs_for(pending.owner, pending.ruleset, roster.designs)
    renamed = [
        f'You have a different design called "{wanted.name}", so this one is "{design}".'
        for wanted, design in zip(roster.designs, designs, strict=True)
        if str(design).casefold() != wanted.name.casefold()
    ]
    checked = audit(roster, workshop_of(pending.ruleset), terms)
    units = [
        PreviewedUnit(
            unit, dict(Counter(roster.designs[e.design].name for e in unit.elements)), cost.points
        )
        for unit, cost in zip(roster.units, checked.costs, strict=True)
    ]
    return Preview(
        pending,
        units,
        checked,
        terms.points_limit,
        [design.name for design in designs if design.pk is None],
        [*sheet.warnings, *renamed],
    )


def import_apply(pending: RosterImport) -> Force:
    """All of it or none, and only once."""
    return force_create(
        owner=pending.owner,
        name=pending.name,
        ruleset=pending.ruleset,
        faction=pending.faction,
        roster=pending.sheet.roster,
        request_key=str(pending.uuid),
    )


def force_imported_by(pending: RosterImport) -> Force | None:
    return Force.objects.filter(uuid=uuid_for(pending.owner.uuid, str(pending.uuid))).first()


def force_export(force: Force, form: Format) -> bytes:
    return write_roster(roster_as_it_stands(force, units_of(force)), force.workshop, form)


def roster_template(ruleset: str, form: Format) -> bytes:
    """The headings, with a ready-made force as an example."""
    workshop_of(ruleset)
    roster = Roster()
    if examples := list(ready_made_forces(ruleset.lower()).values()):
        example = max(examples, key=lambda each: any(unit.command for unit in each.side.units))
        roster = example.roster
    return write_template(roster, form)


def _library(user: User, ruleset: str) -> dict[str, DesignSetup]:
    """A bare name means its latest mark: the user's own first, and other people's last."""
    designs = sorted(
        designs_visible(user).filter(ruleset__in=admitted(ruleset)),
        key=lambda design: (design.owner_id == user.pk, design.is_shipped, design.mark),
    )
    return {
        name.casefold(): design.as_setup()
        for design in designs
        for name in (str(design), design.name)
    }
