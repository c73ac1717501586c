"""A typed report's way from the form to the battle's end. Each step is harmless to repeat."""

from collections.abc import Collection, Mapping

import msgspec
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from accounts import access
from accounts.models import User
from battles.access import takes_part
from battles.models import Battle, Status, as_json
from battles.paper.announcing import announce, quoted, report_tell, signature, version_announce
from battles.paper.dossier import Dossier, is_reported, unit_called
from battles.paper.models import Draft, Response, Stage, Version
from battles.paper.sheet import OwnPart
from battles.services import battle_finish, battle_lock, battle_mark_begun, require_live
from core.errors import RefusedError
from rules.engine.clerk import Claim, Verdict

LONGEST_NOTE = 2000
MOST_DRAFT_BYTES = 500_000

Parts = Mapping[str, OwnPart]


@transaction.atomic
def report_open(battle: Battle, user: User) -> None:
    """The form shows the enemy's units, so everyone is told who opened it, and when."""
    _open(_for_writing(battle, user))


@transaction.atomic
def units_show(battle: Battle, user: User, seen: Collection[str]) -> None:
    """Say which of your units the enemy has seen. Once a report is in, none can be hidden again."""
    dossier = _for_writing(battle, user)
    own = dossier.sheet.own_units
    if strangers := sorted({*seen} - own.keys()):
        raise RefusedError("not_your_unit", f'"{strangers[0]}" is not one of your units.', "seen")
    for unit in dossier.sheet.base.units:
        if unit.key in own and unit.seen != (unit.key in seen):
            if unit.seen and dossier.latest:
                message = f"{own[unit.key].name} is in a report already, and cannot be hidden."
                raise RefusedError("already_seen", message, "seen", status=409)
            dossier.paperwork.sightings[unit.key] = not unit.seen
    dossier.paperwork.save()


@transaction.atomic
def unit_call_up(battle: Battle, user: User, call_sign: str) -> str:
    """Put an enemy unit on the form, by the call sign on its owner's roster. Returns its name."""
    dossier = _for_writing(battle, user)
    if not (key := unit_called(battle, call_sign)):
        message = "No unit has that call sign. Its owner finds it on the roster in their pack."
        raise RefusedError("no_such_call_sign", message, "call_sign")
    dossier.paperwork.sightings[key] = True
    dossier.paperwork.save()
    return battle.setup.names()[key]


@transaction.atomic
def draft_save(battle: Battle, user: User, entries: Mapping[str, list[str]], after: int) -> None:
    dossier = _for_writing(battle, user)
    text = as_json(entries)
    if len(text) > MOST_DRAFT_BYTES or "\\u0000" in text:
        message = f"A draft must be plain text of at most {MOST_DRAFT_BYTES:,} bytes."
        raise RefusedError("bad_draft", message, "entries")
    if not 0 <= after <= dossier.number:
        raise RefusedError("no_such_version", f"There is no version {after}.", "after")
    if any(each.author == user for each in dossier.versions[after:]):
        return  # A slow connection has delivered it after the report itself.
    _open(dossier)
    fields = {"entries": dict(entries), "after": after}
    Draft.objects.update_or_create(fields, paperwork=dossier.paperwork, user=user)


@transaction.atomic
def report_send(battle: Battle, user: User, said: Claim, *, after: int, note: str = "") -> Version:
    """Hand in a report, or a correction of version `after`. A neutral umpire's is final."""
    dossier, note = _dossier(battle, user), _checked(note)
    if repeated := _already_sent(dossier, said, after):
        return repeated
    _require_writer(dossier)
    if after != dossier.number:
        raise _stale(dossier)
    _checked(said.ruling.reason if said.ruling else "")
    claim = dossier.sheet.merged(said)
    dossier.report_of(claim)
    own = dossier.sheet.own_units
    _keep(dossier, {unit.key: OwnPart.of(unit) for unit in claim.units if unit.key in own})
    dossier.paperwork.sightings |= {unit.key: True for unit in claim.units if unit.seen}
    _open(dossier)
    dossier.paperwork.drafts.filter(user=user).delete()
    if dossier.is_neutral:
        return _uphold(dossier, _add_version(dossier, claim, note), claim)
    version_announce(dossier, claim, note)
    return _add_version(dossier, claim, note)


@transaction.atomic
def report_confirm(battle: Battle, user: User, number: int, parts: Parts | None = None) -> None:
    """Agree to the version that you saw, and give your own part. The last to agree ends it."""
    dossier = _dossier(battle, user)
    if dossier.is_neutral:
        report_settle(battle, user, number, after=number, parts=parts)
        return
    if _already_answered(dossier, number, Response.CONFIRMED):
        return
    version, sides = _to_answer(dossier, number)
    claim = _with_parts(dossier, version, parts or {})
    left = dossier.unconfirmed(version) - sides
    version.answers.create(user=user, response=Response.CONFIRMED, sides=sorted(sides))
    if not left:
        _finish(dossier, claim, "The result is confirmed")
        return
    paperwork = dossier.paperwork
    paperwork.awaited = sorted({*paperwork.awaited} - sides)
    paperwork.save()


@transaction.atomic
def report_dispute(
    battle: Battle, user: User, number: int, note: str, parts: Parts | None = None
) -> None:
    dossier, note = _dossier(battle, user), _checked(note)
    if _already_answered(dossier, number, Response.DISPUTED, note):
        return
    version, sides = _to_answer(dossier, number)
    if not note:
        raise RefusedError("no_reason", "Say what is wrong, so that it can be put right.", "note")
    _with_parts(dossier, version, parts or {})
    version.answers.create(user=user, response=Response.DISPUTED, sides=sorted(sides), note=note)
    headline = f"{signature(dossier)} disputes the report by {version.author}: {quoted(note)}"
    announce(dossier, Stage.DISPUTED, headline, version.sides)


@transaction.atomic
def report_settle(
    battle: Battle,
    user: User,
    number: int,
    *,
    after: int,
    ruling: Verdict | None = None,
    parts: Parts | None = None,
) -> None:
    """The umpire, who has seen version `after`, upholds any version, or overrides its victor."""
    dossier = _dossier(battle, user)
    if not dossier.standing.is_umpire:
        raise PermissionDenied("Only the umpire may settle a report.")
    if _already_settled(dossier, number, ruling):
        return
    _require_writer(dossier)
    version = _version(dossier, number)
    if after != dossier.number:
        raise _stale(dossier)
    if not dossier.may_uphold(version):
        raise PermissionDenied("You play in this battle, so you cannot uphold your side's report.")
    if ruling and not dossier.is_neutral:
        raise PermissionDenied("You play in this battle. Send your ruling as a correction.")
    claim = _with_parts(dossier, version, parts or {})
    if ruling:
        _checked(ruling.reason)
        claim = replace(claim, ruling=ruling)
        dossier.report_of(claim)
        version = _add_version(dossier, claim, "")
    _uphold(dossier, version, claim)


@transaction.atomic
def report_overrule(battle: Battle, user: User, reason: str) -> bool:
    """An umpire who plays upholds their side's last version. The caller must make that public.

    Gives False if the battle is already over.
    """
    dossier = _dossier(battle, user)
    if not dossier.standing.is_umpire:
        raise PermissionDenied("Only the umpire may settle a report.")
    if not battle.is_live:
        return False
    ours = [each for each in dossier.versions if not dossier.commands.isdisjoint(each.sides)]
    if not (ours and any(each.response == Response.DISPUTED for each in ours[-1].answers.all())):
        message = "Send your own version of the report, and let the other side answer it first."
        raise RefusedError("not_disputed", message, status=409)
    version = _version(dossier, ours[-1].number)
    version.answers.create(user=user, response=Response.UPHELD, note=_checked(reason))
    _finish(dossier, dossier.claim_of(version), "The umpire has ruled on the result")
    return True


def _dossier(battle: Battle, user: User) -> Dossier:
    standing = access.require(user, battle)
    battle_lock(battle)
    return Dossier(battle, user, standing)


def _for_writing(battle: Battle, user: User) -> Dossier:
    dossier = _dossier(battle, user)
    _require_writer(dossier)
    return dossier


def _require_writer(dossier: Dossier) -> None:
    if not takes_part(dossier.standing):
        raise PermissionDenied("Only the umpire or a player of this battle may report it.")
    _require_reported(dossier.battle)


def _require_reported(battle: Battle) -> None:
    require_live(battle)
    if not is_reported(battle):
        message = "This battle does not end in a typed report. Change that on its page first."
        raise RefusedError("not_report_only", message, status=409)


def _checked(note: str) -> str:
    if len(note) > LONGEST_NOTE or "\0" in note:
        message = f"Keep it to {LONGEST_NOTE:,} characters of plain text."
        raise RefusedError("bad_note", message, "note")
    return note.strip()


def _open(dossier: Dossier) -> None:
    if not dossier.is_opened:
        dossier.paperwork.opened_by, dossier.paperwork.opened_at = dossier.user, timezone.now()
        dossier.paperwork.save()


def _stale(dossier: Dossier) -> RefusedError:
    if not (latest := dossier.latest):
        return RefusedError("no_such_version", "No report has been handed in yet.", status=409)
    message = f"{latest.author} has sent version {latest.number} meanwhile. Read it first."
    return RefusedError("stale", message, status=409)


def _version(dossier: Dossier, number: int) -> Version:
    if not 1 <= number <= dossier.number:
        raise RefusedError("no_such_version", f"There is no version {number}.", status=409)
    version = dossier.versions[number - 1]
    if version.sequence != dossier.battle.sequence:
        message = "The battle has moved on since that version was written. Send a new one."
        raise RefusedError("stale", message, status=409)
    return version


def _to_answer(dossier: Dossier, number: int) -> tuple[Version, set[str]]:
    if dossier.latest and dossier.speaks_for(dossier.latest):
        _require_reported(dossier.battle)  # A witness answers, though they may not write.
    else:
        _require_writer(dossier)
    version = _version(dossier, number)
    if version != dossier.latest:
        raise _stale(dossier)
    if not (sides := dossier.speaks_for(version)):
        raise PermissionDenied("A report is answered by the other side, or by the umpire.")
    return version, sides


def _already_sent(dossier: Dossier, said: Claim, after: int) -> Version | None:
    latest = dossier.latest
    if not (latest and latest.author == dossier.user and latest.number == after + 1):
        return None
    if {unit.key for unit in said.units} != dossier.sheet.units.keys():
        return None
    return latest if dossier.sheet.merged(said) == dossier.claim_of(latest) else None


def _already_answered(dossier: Dossier, number: int, response: Response, note: str = "") -> bool:
    if not (dossier.latest and number == dossier.number):
        return False
    theirs = [each for each in dossier.latest.answers.all() if each.user == dossier.user]
    return bool(theirs) and (theirs[-1].response, theirs[-1].note) == (response, note)


def _already_settled(dossier: Dossier, number: int, ruling: Verdict | None) -> bool:
    if dossier.battle.status != Status.FINISHED:
        return False
    return any(
        each.claim.ruling == ruling if ruling else each.number == number
        for each in dossier.versions
        if any(answer.response == Response.UPHELD for answer in each.answers.all())
    )


def _with_parts(dossier: Dossier, version: Version, parts: Parts) -> Claim:
    if parts and not takes_part(dossier.standing):
        raise PermissionDenied("Only a side's own players give its ammunition and leaders.")
    claim = dossier.sheet.with_own_parts(dossier.claim_of(version), parts)
    dossier.report_of(claim)
    _keep(dossier, parts)
    return claim


def _keep(dossier: Dossier, parts: Parts) -> None:
    dossier.paperwork.own_parts |= msgspec.to_builtins(dict(parts))


def _add_version(dossier: Dossier, claim: Claim, note: str) -> Version:
    battle_mark_begun(dossier.battle)
    return dossier.paperwork.versions.create(
        number=dossier.number + 1,
        author=dossier.user,
        sides=sorted(dossier.commands),
        by_umpire=dossier.standing.is_umpire,
        sequence=dossier.battle.sequence,
        claim_json=as_json(claim),
        note=note,
    )


def _uphold(dossier: Dossier, version: Version, claim: Claim) -> Version:
    version.answers.create(user=dossier.user, response=Response.UPHELD)
    _finish(dossier, claim, "The umpire has ruled on the result")
    return version


def _finish(dossier: Dossier, claim: Claim, news: str) -> None:
    announce(dossier, Stage.FINAL, "", ())
    dossier.paperwork.drafts.all().delete()
    battle_finish(dossier.battle, dossier.report_of(claim))
    report_tell(dossier, dossier.battle.side_names, news)
