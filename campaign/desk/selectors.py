"""Reading the record of corrections. `sight` holds the factions whose secrets the reader knows."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Q, QuerySet

from accounts.access import Standing
from battles.access import viewer_of
from battles.hooks import Panel, Surroundings
from battles.models import Battle
from battles.paper.sheet import Sheet
from battles.paper.wording import Difference, differences
from campaign.desk.models import Amendment, Change, Correction, Departure, LooseEnd
from campaign.desk.record import veiled
from campaign.desk.versions import report_in_force
from campaign.forces.models import Unit, UnitStatus
from campaign.history.models import Roll
from campaign.history.selectors import rolls_of
from campaign.logistics.models import AccountKind, Cause, LedgerEntry
from campaign.war.models import Campaign, Engagement, Faction, Rollback, Turn
from rules.engine.clerk import Claim
from rules.engine.report import Report

_HEAVY = ("turn__checkpoint", "turn__settings")
MOST_LATELY = 8
_NEVER_UNDONE = (Correction.Kind.DISCLOSURE, Correction.Kind.PLAYERS)


@dataclass(frozen=True)
class Entry:
    at: datetime
    turn: int
    by: str
    kind: str
    summary: str
    reason: str
    undone: bool = False
    changes: list[Change] = field(default_factory=list)


def corrections_of(campaign: Campaign, sight: Collection[str]) -> list[Entry]:
    """Newest first, with those of stores and the rollbacks."""
    if campaign.is_finished:
        sight = list(campaign.factions.values_list("key", flat=True))
    known = Q(faction=None) | Q(faction__key__in=sight) | Q(announced=True)
    rows = Correction.objects.filter(known, turn__campaign=campaign)
    entries = [
        _entry(row, sight) for row in rows.select_related("turn", "by", "faction").defer(*_HEAVY)
    ]
    entries += [*_stores(campaign, sight), *_rollbacks(campaign)]
    return sorted(entries, key=lambda entry: entry.at, reverse=True)


def loose_ends_of(campaign: Campaign) -> QuerySet[LooseEnd]:
    """Those still to settle, of every faction."""
    rows = LooseEnd.objects.filter(turn__campaign=campaign, turn__abandoned=False, settled_in=None)
    return rows.select_related("faction", "unit")


def departures_of(campaign: Campaign) -> QuerySet[Departure]:
    """Those still to settle."""
    rows = Departure.objects.filter(faction__campaign=campaign, sequel="")
    return rows.select_related("user", "faction")


def lately_fought(turn: Turn) -> QuerySet[Engagement]:
    """In this turn and the last, newest first."""
    rows = Engagement.objects.filter(
        turn__campaign=turn.campaign_id,
        turn__number__gte=turn.number - 1,
        turn__abandoned=False,
        applied_at__isnull=False,
    )
    light = rows.select_related("battle", "turn").only("title", "battle__uuid", "turn__number")
    return light.order_by("-applied_at")[:MOST_LATELY]


def sheet_to_amend(engagement: Engagement, sight: Collection[str]) -> Sheet:
    """It starts from the report in force or, for a void battle, from the first."""
    report, battle = report_in_force(engagement) or engagement.battle.report, engagement.battle
    assert report is not None
    sides = engagement.participants.filter(faction__key__in=sight).values_list("side", flat=True)
    return Sheet.amending(battle, report, frozenset(battle.side_names if battle.is_open else sides))


def report_differences(sheet: Sheet, report: Report | None) -> list[Difference]:
    if report is None:
        return []
    claims = (sheet.masked(claim) for claim in (sheet.base, Claim.of(report)))
    return differences(sheet, *claims, own_parts=True)


def battle_surroundings(battle: Battle, standing: Standing) -> Surroundings | None:
    if not (battle.report_json and battle.scope.startswith("campaign:")):
        return None
    return Surroundings(calls=_versions(battle, standing))


def _versions(battle: Battle, standing: Standing) -> Iterator[Panel]:
    rows = Amendment.objects.filter(engagement__battle=battle)
    amendments = list(rows.select_related("turn", "correction__by").defer(*_HEAVY))
    if amendments and battle.report:
        sheet = Sheet.amending(battle, battle.report, viewer_of(battle, standing))
        versions = [(each, report_differences(sheet, each.report)) for each in amendments]
        yield Panel("desk/versions.html", {"versions": versions[::-1]})


def _entry(row: Correction, sight: Collection[str]) -> Entry:
    is_known = row.faction is None or row.faction.key in sight
    return Entry(
        at=row.created_at,
        turn=row.turn.number,
        by=str(row.by),
        kind=row.get_kind_display() if is_known else "Secret",
        summary=row.summary if is_known else veiled(row.faction),
        reason=row.reason,
        undone=row.turn.abandoned and row.kind not in _NEVER_UNDONE,
        changes=row.changes if is_known else [],
    )


def _stores(campaign: Campaign, sight: Collection[str]) -> Iterator[Entry]:
    rows = LedgerEntry.objects.filter(
        turn__campaign=campaign,
        cause=Cause.UMPIRE,
        by__isnull=False,
        source__faction__key__in=sight,
    )
    ends = ("source__unit", "source__faction", "target__unit")
    for row in rows.select_related("turn", "by", *ends).defer(*_HEAVY):
        given = row.source.kind == AccountKind.HOME
        deed = (
            f"gave {row} to {row.target.phrase}"
            if given
            else f"took {row} from {row.source.phrase}"
        )
        summary = f"The umpire {deed} of {row.source.faction}"
        turn: Turn = row.turn
        yield Entry(
            row.created_at, turn.number, str(row.by), "Stores", summary, row.note, turn.abandoned
        )


def _rollbacks(campaign: Campaign) -> Iterator[Entry]:
    rows = Rollback.objects.filter(turn__campaign=campaign).select_related("turn", "by")
    for row in rows.defer(*_HEAVY):
        summary = f"The umpire rolled the war back to the start of turn {row.turn.number}"
        yield Entry(
            row.turn.opened_at, row.turn.number, str(row.by), "Rollback", summary, row.reason
        )


def units_to_correct(faction: Faction) -> QuerySet[Unit]:
    serving = (UnitStatus.ACTIVE, UnitStatus.DESTROYED)
    return Unit.objects.filter(force__faction=faction, force__status="approved", status__in=serving)


def rolls_to_correct(faction: Faction) -> QuerySet[Roll]:
    """Not those that have been rolled back, or corrected already."""
    corrected = Correction.objects.filter(turn__abandoned=False, roll__faction=faction)
    return rolls_of(faction).filter(turn__abandoned=False).exclude(pk__in=corrected.values("roll"))
