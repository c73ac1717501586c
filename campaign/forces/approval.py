"""Sending a force to the umpire, the umpire's ruling, and the limits that it is held to."""

from collections.abc import Collection
from dataclasses import dataclass

import msgspec
from django.db import transaction

from accounts.access import Standing, standing_of
from accounts.models import User
from campaign.bulletins.telling import force_tell
from campaign.forces.locks import force_lock, force_lock_to_edit
from campaign.forces.models import Force, Restrictions
from campaign.forces.rosters import Survey
from campaign.forces.selectors import forces_in_full, restrictions_of, terms_in, units_in_full
from campaign.war.models import Campaign, Faction
from campaign.war.muster import force_commission
from campaign.war.turns import campaign_lock, require_unfinished
from core.errors import RefusedError
from rules.engine.workshop import Limits, Workshop
from rules.sheets.cells import cleaned

NOTE_LENGTH = 1000
NEW_LIMITS = "The umpire has changed the limits on technology. Check it, and send it in again."


@dataclass(frozen=True)
class Submission:
    """What an umpire is shown of a waiting force. One who also plays gets no more than this."""

    force: Force
    faction: Faction
    points: int
    units: int
    checks: dict[str, bool]
    is_extra: bool  # its faction already has a force for each player
    replaces: bool  # approving it sends a ready-made force home
    findings: list[str] | None  # none for an enemy's force

    @property
    def is_open(self) -> bool:
        return self.findings is not None

    @property
    def is_flagged(self) -> bool:
        return self.is_extra or not all(self.checks.values())


def submissions_to(campaign: Campaign, standing: Standing) -> list[Submission]:
    forces = forces_in_full().filter(faction__campaign=campaign)
    waiting = list(forces.filter(status=Force.Status.SUBMITTED))
    if not waiting:
        return []
    units, terms = list(units_in_full().filter(force__in=waiting)), terms_in(campaign)
    roll, submissions = _Roll(campaign), []
    for force in waiting:
        faction = _faction_of(force)
        survey = Survey(force, [unit for unit in units if unit.force_id == force.pk], terms)
        findings = [finding.message for finding in survey.audit.findings]
        submissions.append(
            Submission(
                force,
                faction,
                survey.audit.points,
                len(survey.units),
                survey.audit.checks,
                roll.is_full(faction) and roll.stand_in(faction) is None,
                roll.stand_in(faction) is not None,
                findings if standing.sees(faction.key) else None,
            )
        )
    return submissions


@transaction.atomic
def force_submit(force: Force) -> None:
    _faction_of(force)
    force_lock(force)
    if force.status == Force.Status.SUBMITTED:
        return
    force_lock_to_edit(force)
    if bars := Survey(force).audit.bars:
        message = f"{force} cannot be sent in yet. {bars[0].message}"
        raise RefusedError("force_unfit", message, status=409)
    force.submissions += 1
    _set_status(force, Force.Status.SUBMITTED)


@transaction.atomic
def force_withdraw(force: Force, *, by: User) -> None:
    """Take a force back to change it. It must then be approved again."""
    force_lock(force)
    if force.is_editable:
        return
    require_unfinished(_faction_of(force).campaign)
    if force.is_at_war:
        raise RefusedError("force_at_war", f"{force} has already gone to war.", status=409)
    Force.objects.filter(pk=force.pk, owner=None).update(owner=by)
    _set_status(force, Force.Status.DRAFT)


@transaction.atomic
def force_approve(force: Force, *, submission: int, note: str = "", waiving: bool = False) -> None:
    """`submission` is the number that the umpire saw. `waiving` overlooks any failed checks.

    No refusal here tells anything of the force, since the umpire may be its enemy.
    """
    if _is_ruled(force, submission, Force.Status.APPROVED):
        return
    faction, audit = _faction_of(force), Survey(force).audit
    if audit.bars:
        message = "That force's organisation no longer fits the campaign's rules. Return it."
        raise RefusedError("force_unfit", message, status=409)
    roll = _Roll(faction.campaign)
    stand_in = roll.stand_in(faction)
    if (audit.findings or (roll.is_full(faction) and not stand_in)) and not waiving:
        message = "That force fails a check. Approve it anyway, or return it."
        raise RefusedError("force_flagged", message, status=409)
    if stand_in:
        stand_in.delete()
    _set_status(force, Force.Status.APPROVED, note)
    force_commission(force)


@transaction.atomic
def force_return(force: Force, *, submission: int, note: str) -> None:
    if _is_ruled(force, submission, Force.Status.RETURNED):
        return
    if not cleaned(note):
        raise RefusedError("no_note", "Tell the player what to change.", "note")
    _set_status(force, Force.Status.RETURNED, note)


@transaction.atomic
def campaign_set_limits(
    campaign: Campaign,
    *,
    points_limit: int,
    limits: Limits,
    banned_munitions: Collection[str],
    by: User,
) -> None:
    """Forces that are already approved stand."""
    campaign_lock(campaign)
    require_unfinished(campaign)
    workshop, before = campaign.workshop, restrictions_of(campaign)
    defaults = {switch.key: switch.default for switch in workshop.design_options()}
    _require_known("options", limits.options, defaults)
    _require_known("banned", limits.banned, [switch.key for switch in workshop.technologies()])
    _require_known("banned_munitions", banned_munitions, munitions_in(workshop))
    options = {key: on for key, on in limits.options.items() if on != defaults[key]}
    limits, munitions = (
        Limits(options, tuple(sorted({*limits.banned}))),
        sorted({*banned_munitions}),
    )
    campaign.points_limit = points_limit
    campaign.save(update_fields=["points_limit"])
    if (limits, munitions) == (before.limits, before.banned_munitions):
        return
    fields = {"limits_json": msgspec.to_builtins(limits), "banned_munitions": munitions}
    Restrictions.objects.update_or_create(campaign=campaign, defaults=fields)
    # Or else an umpire who plays could ban one thing at a time, and read a list from its checks.
    waiting = Force.objects.filter(faction__campaign=campaign, status=Force.Status.SUBMITTED)
    unseen = waiting.exclude(faction__key__in=standing_of(by, campaign).sides)
    unseen.update(status=Force.Status.RETURNED, umpire_note=NEW_LIMITS)


def munitions_in(workshop: Workshop) -> list[str]:
    profiles = map(workshop.profile, workshop.library().values())
    return list(dict.fromkeys(kind for profile in profiles for kind in profile.munitions))


class _Roll:
    """How many forces each faction has had approved, against how many players it has."""

    def __init__(self, campaign: Campaign) -> None:
        self._is_mustering = campaign.is_mustering
        forces = Force.objects.filter(faction__campaign=campaign, status=Force.Status.APPROVED)
        self._approved = list(forces)
        self._players = list(campaign.memberships.values_list("faction", flat=True))

    def is_full(self, faction: Faction) -> bool:
        forces = sum(force.faction_id == faction.pk for force in self._approved)
        return forces >= max(1, self._players.count(faction.pk))

    def stand_in(self, faction: Faction) -> Force | None:
        """The ready-made force that gives way to a player's own, before the war starts."""
        if not (self._is_mustering and self.is_full(faction)):
            return None
        ready_made = (f for f in self._approved if f.faction_id == faction.pk and not f.owner_id)
        return next(ready_made, None)


def _is_ruled(force: Force, submission: int, ruling: Force.Status) -> bool:
    """Whether this very ruling has been made already. Any other but a waiting force is refused."""
    force_lock(force)
    if (force.submissions, force.status) == (submission, ruling):
        return True
    require_unfinished(_faction_of(force).campaign)
    if (force.submissions, force.status) != (submission, Force.Status.SUBMITTED):
        message = "That force has been withdrawn, changed or ruled on since you looked."
        raise RefusedError("stale_submission", message, status=409)
    return False


def _set_status(force: Force, status: Force.Status, note: str = "") -> None:
    if len(note) > NOTE_LENGTH:
        raise RefusedError("long_note", f"A note has {NOTE_LENGTH:,} characters at most.", "note")
    force.status, force.umpire_note = status, cleaned(note)
    force.save(update_fields=["status", "umpire_note", "submissions"])
    force_tell(force, _faction_of(force))


def _faction_of(force: Force) -> Faction:
    if force.faction is None:
        message = f"{force} is in no campaign. Bring a copy of it into one first."
        raise RefusedError("no_campaign", message, status=409)
    return force.faction


def _require_known(field: str, keys: Collection[str], known: Collection[str]) -> None:
    if unknown := [key for key in keys if key not in known]:
        message = f'There is no "{unknown[0]}". Choose from: {", ".join(known)}.'
        raise RefusedError("unknown_limit", message, field)
