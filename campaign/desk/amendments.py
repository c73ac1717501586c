"""Amending or voiding an old report (CA-34). Later battles stand."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from django.db import transaction
from django.db.models import F

from accounts.models import User
from battles.models import as_json
from campaign.desk.difference import Consequence, Difference
from campaign.desk.models import Amendment, Correction, LooseEnd
from campaign.desk.record import Pen, pen_for
from campaign.desk.versions import Scores, report_in_force
from campaign.history.models import Effect
from campaign.war.models import Engagement, Turn
from core.errors import RefusedError
from rules.engine.report import Report, report_faults

Listener = Callable[[Engagement, Report | None], object]
Previewer = Callable[[Difference], Iterable[Consequence]]
_listeners: list[Listener] = []
_previewers: list[Previewer] = []


def register_amendment_listener(listener: Listener) -> None:
    """Hear, in the same transaction, of the report now in force: None if the battle is void.

    A rollback calls it again for each battle that still stands and has had an amendment undone.
    """
    if listener not in _listeners:
        _listeners.append(listener)


def register_amendment_previewer(previewer: Previewer) -> None:
    """Say what an amendment would do beyond its campaign. Nothing of it has been saved yet."""
    if previewer not in _previewers:
        _previewers.append(previewer)


@transaction.atomic
def report_amend(
    engagement: Engagement,
    report: Report | None,
    *,
    reason: str,
    by: User,
    preview: bool = False,
    redraw_map: bool = False,
) -> Difference | None:
    """With no `report`, void the battle. Gives None if that version is already in force.

    With `redraw_map`, the retreats and the sector's control follow the new result where they can.
    """
    pen = pen_for(engagement.turn.campaign, by, reason)
    _require_amendable(engagement, report)
    if report == (old := report_in_force(engagement)):
        return None
    difference = Difference(pen, engagement, old, report)
    difference.consequences = [each for ask in _previewers for each in ask(difference)]
    if not preview:
        if redraw_map:
            difference.redraw()
        _post(difference, f"The umpire {'amended' if report else 'voided'} {_named(engagement)}")
    return difference


def rolls_rework(pen: Pen, effect: Effect, scores: Scores) -> None:
    """The same report, with other scores for one unit's rolls. The caller holds the lock."""
    if report := report_in_force(effect.engagement):
        difference = Difference(pen, effect.engagement, report, report, {effect.pk: scores})
        _apply(difference)


@transaction.atomic
def loose_end_settle(loose_end: LooseEnd, *, reason: str, by: User) -> None:
    """The umpire has made the corrections that it needed, or lets it be."""
    pen = pen_for(loose_end.faction.campaign, by, reason)
    if LooseEnd.objects.filter(pk=loose_end.pk, settled_in=None).update(settled_in=pen.turn):
        summary = f"The umpire settled “{loose_end.text}”"
        pen.write(Correction.Kind.LOOSE_END, summary, faction=loose_end.faction)


def amendments_undo(turn: Turn, _: object) -> None:
    """A rollback's part. Units and stores are restored by their own, and this restores results."""
    LooseEnd.objects.filter(turn__campaign=turn.campaign, settled_in__abandoned=True).update(
        settled_in=None
    )
    amendments = Amendment.objects.filter(
        turn__campaign=turn.campaign, engagement__turn__abandoned=False
    )
    by_battle = defaultdict(list)
    for each in amendments.annotate(undone=F("turn__abandoned")).select_related("engagement"):
        by_battle[each.engagement].append(each)
    for engagement, versions in by_battle.items():
        if not versions[-1].undone:
            continue
        standing = [each.results_after for each in versions if not each.undone]
        for key, result in (standing[-1] if standing else versions[0].results_before).items():
            engagement.participants.filter(faction__key=key).update(**result)
        _announce(engagement, report_in_force(engagement))


def _post(difference: Difference, summary: str) -> None:
    pen, engagement, report = difference.pen, difference.engagement, difference.new
    Amendment.objects.create(
        turn=pen.turn,
        engagement=engagement,
        correction=pen.write(Correction.Kind.REPORT, summary, difference.standings),
        report_json=as_json(report) if report else "",
        results_before=difference.results_before,
        results_after=difference.results(),
    )
    _apply(difference)
    _announce(engagement, report)


def _apply(difference: Difference) -> None:
    difference.save()
    for faction, changes in difference.changes.items():
        summary = f"What changes for {faction} after {_named(difference.engagement)}"
        difference.pen.write(Correction.Kind.UNIT, summary, changes, faction)


def _announce(engagement: Engagement, report: Report | None) -> None:
    for listener in _listeners:
        listener(engagement, report)


def _require_amendable(engagement: Engagement, report: Report | None) -> None:
    engagement.refresh_from_db(fields=["applied_at", "turn"])
    if engagement.applied_at is None or engagement.turn.abandoned:
        message = f"{engagement} has no report in force, so there is none to amend."
        raise RefusedError("not_reported", message, status=409)
    if report and (faults := report_faults(engagement.battle.setup, report)):
        raise RefusedError("faulty_report", " ".join(faults))


def _named(engagement: Engagement) -> str:
    return f"{engagement} (turn {engagement.turn.number})"
