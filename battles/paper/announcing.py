"""Where a typed report stands: its stage, its headline, and who is told."""

from collections.abc import Collection
from uuid import uuid4

from django.urls import reverse
from django.utils.text import Truncator

from battles.paper.dossier import Dossier
from battles.paper.models import Response, Stage
from battles.paper.sheet import Sheet
from battles.paper.wording import differences
from battles.telling import battle_tell, key_of, unattended
from core.errors import RefusedError
from notices.models import Kind
from notices.services import notices_lapse
from rules.engine.clerk import Claim

DIFFERENCES_IN_A_HEADLINE = 3


def version_announce(dossier: Dossier, claim: Claim, note: str) -> None:
    """A correction of the other side's version disputes it."""
    latest, others = dossier.latest, dossier.battle.side_names.keys() - dossier.commands
    if latest is None or not dossier.commands.isdisjoint(latest.sides):
        stage = Stage.DISPUTED if dossier.paperwork.stage == Stage.DISPUTED else Stage.WAITING
        deed = "corrected their report" if latest else "reported the result"
        announce(dossier, stage, f"{signature(dossier)} has {deed}.", others)
        return
    theirs = dossier.claim_of(latest)
    if latest.sequence == dossier.battle.sequence and not differences(dossier.sheet, theirs, claim):
        message = f"That says the same as the report by {latest.author}. Confirm theirs instead."
        raise RefusedError("no_difference", message)
    sides = sorted(dossier.commands)
    latest.answers.create(user=dossier.user, response=Response.DISPUTED, sides=sides)
    # Everyone reads the headline, so it is written as a spectator would see the two versions.
    public = Sheet(dossier.battle, frozenset(), dossier.blank, claim)
    changes = [str(each) for each in differences(public, theirs, claim)]
    told, untold = changes[:DIFFERENCES_IN_A_HEADLINE], changes[DIFFERENCES_IN_A_HEADLINE:]
    sentences = [f"{signature(dossier)} disputes the report by {latest.author}", *told]
    sentences += [f"And {len(untold)} more"] * bool(untold)
    announce(dossier, Stage.DISPUTED, f"{'. '.join(sentences)}. {quoted(note)}".strip(), others)


def announce(dossier: Dossier, stage: Stage, headline: str, awaited: Collection[str]) -> None:
    paperwork = dossier.paperwork
    paperwork.stage, paperwork.headline, paperwork.awaited = stage, headline, sorted(awaited)
    needs_umpire = stage is Stage.DISPUTED or not dossier.computer.isdisjoint(awaited)
    needs_umpire = needs_umpire or bool(unattended(dossier.battle, awaited))
    paperwork.awaits_umpire = needs_umpire and not dossier.standing.is_umpire
    paperwork.save()
    if stage is not Stage.FINAL:
        title = "A report is disputed" if stage is Stage.DISPUTED else "A report waits for you"
        report_tell(dossier, awaited, title, headline, umpire=paperwork.awaits_umpire)


def report_tell(
    dossier: Dossier, sides: Collection[str], title: str, body: str = "", *, umpire: bool = False
) -> None:
    """Each word of a report overtakes the one before."""
    battle = dossier.battle
    notices_lapse(key_of(battle, "report:"))
    battle_tell(
        battle,
        sides,
        kind=Kind.REPORT,
        key=f"report:{uuid4()}",
        title=title,
        body=body,
        url=reverse("paper:report", args=[battle.uuid]),
        umpire=umpire,
        but=dossier.user,
    )


def signature(dossier: Dossier) -> str:
    sides = " and ".join(dossier.battle.side_names[side] for side in sorted(dossier.commands))
    return f"{dossier.user} ({sides})" if sides else str(dossier.user)


def quoted(note: str) -> str:
    return f"“{Truncator(note).chars(200)}”" if note else ""
