"""A report's versions as one person may read them, for its page and for the API."""

from datetime import datetime

from msgspec import Struct

from battles.paper.dossier import Dossier
from battles.paper.models import Version
from battles.paper.preview import Prospect, preview_of
from battles.paper.sheet import FaultyReportError, Sheet
from battles.paper.wording import UNHARMED, Difference, Wording, differences
from battles.summary import Result
from rules.engine.clerk import Claim
from rules.engine.report import Report


class Reply(Struct, frozen=True):
    by: str
    response: str
    note: str
    at: datetime


class Reading(Struct, frozen=True):
    number: int
    by: str
    sides: list[str]
    at: datetime
    note: str
    claim: Claim
    differences: list[Difference]  # from the version before
    replies: list[Reply]
    may_answer: bool
    may_uphold: bool


class Outlook(Struct, frozen=True):
    """What a claim comes to."""

    result: Result
    prospects: list[Prospect]


class UnitTold(Struct, frozen=True):
    name: str
    state: str
    own_part: str
    harmed: list[tuple[str, str]]
    unharmed: int


class Telling(Struct, frozen=True):
    terms: list[tuple[str, str]]
    sides: list[tuple[str, int, list[UnitTold]]]


def readings(dossier: Dossier) -> list[Reading]:
    versions = dossier.versions
    return [
        _reading(dossier, version, before)
        for version, before in zip(versions, [None, *versions], strict=False)
    ]


def _reading(dossier: Dossier, version: Version, before: Version | None) -> Reading:
    sheet, claim, is_live = dossier.sheet, dossier.claim_of(version), dossier.battle.is_live
    return Reading(
        number=version.number,
        by=str(version.author),
        sides=version.sides,
        at=version.created_at,
        note=version.note,
        claim=sheet.masked(claim),
        differences=differences(sheet, dossier.claim_of(before), claim) if before else [],
        replies=[
            Reply(str(a.user), a.response, a.note, a.created_at) for a in version.answers.all()
        ],
        may_answer=is_live and version == dossier.latest and bool(dossier.speaks_for(version)),
        may_uphold=is_live and dossier.may_uphold(version),
    )


def outlook_of(sheet: Sheet, report: Report) -> Outlook:
    result = Result.of(sheet.battle.setup, report)
    return Outlook(result, list(preview_of(sheet.battle, report, sheet.own)))


def latest_outlook(dossier: Dossier) -> Outlook | None:
    """None as well if the battle has since moved on, so that the version no longer fits it."""
    if not (dossier.latest and dossier.battle.is_live):
        return None
    try:
        return outlook_of(dossier.sheet, dossier.report_of(dossier.claim_of(dossier.latest)))
    except FaultyReportError:
        return None


def telling_of(sheet: Sheet, claim: Claim) -> Telling:
    words = Wording(sheet, claim)
    # A kill shows that ammunition was used, even where nobody ticked the box.
    completed = sheet.battle.rules.clerk.completed(sheet.battle.setup, claim)
    implied = {unit.key: unit for unit in completed.units}

    def told(key: str) -> UnitTold:
        unit = words.units[key]
        fates = [(sheet.names[each.key], words.element(each)) for each in unit.elements]
        harmed = [fate for fate in fates if fate[1] != UNHARMED]
        own_part = words.own_part(implied[key]) if key in sheet.own_units else ""
        return UnitTold(
            sheet.names[key], words.unit(unit), own_part, harmed, len(fates) - len(harmed)
        )

    colours = sheet.battle.side_colours
    sides = [(s.name, colours[s.key], [told(u.key) for u in units]) for s, units in sheet.shown]
    return Telling(list(words.terms()), sides)
