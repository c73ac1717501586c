"""The umpire's changes to a campaign's die rolls (CA-33)."""

from django.db import transaction

from accounts.models import User
from campaign.desk.amendments import rolls_rework
from campaign.desk.models import Change, Correction
from campaign.desk.record import pen_for
from campaign.history.models import Effect, Revision, Roll
from core.errors import RefusedError


@transaction.atomic
def roll_correct(roll: Roll, score: int, *, reason: str, by: User, seen_to: bool = False) -> None:
    """Enter a new score beside the old. What follows from a roll after a battle is applied.

    If any other roll now turns out differently, that is a loose end unless it has been `seen_to`.
    """
    pen = pen_for(roll.faction.campaign, by, reason)
    if not 1 <= score <= roll.die:
        raise RefusedError("bad_score", f"A D{roll.die} scores from 1 to {roll.die}.", "score")
    earlier = Correction.objects.filter(roll=roll, turn__abandoned=False).first()
    change = Change("Score", str(roll.score), str(score))
    if earlier.changes == [change] if earlier else score == roll.score:
        return
    if earlier or pen.turn.campaign.turns.filter(pk=roll.turn_id, abandoned=True).exists():
        why = "corrected. Correct the newer one" if earlier else "rolled back"
        raise RefusedError("stale_roll", f"That roll has been {why}.", status=409)
    kept = ("faction", "unit", "subject", "purpose", "die", "modifiers", "needs")
    fields = {name: getattr(roll, name) for name in kept}
    new = Roll.objects.create(turn=pen.turn, score=score, instead_of=roll.score, **fields)
    summary = f"The umpire corrected the roll of {roll.subject} for {roll.purpose}"
    pen.write(Correction.Kind.ROLL, summary, [change], roll.faction, roll=roll)
    if effect := effect_of(roll):
        rolls_rework(pen, effect, {(roll.subject, roll.purpose): score})
    elif (new.passed != roll.passed or not roll.needs) and not seen_to:
        upshot = ("made" if new.passed else "missed") if roll.needs else f"a {score}"
        text = (
            f"The roll of {roll.subject} for {roll.purpose} in turn {roll.turn.number} is now "
            f"{upshot}. What follows from that has not been applied."
        )
        pen.turn.loose_ends.create(faction=roll.faction, unit=roll.unit, text=text)


def effect_of(roll: Roll) -> Effect | None:
    """The battle's effect that it was rolled for: the first to be written after it."""
    if roll.unit_id is None:
        return None
    since = {"turn": roll.turn_id, "created_at__gte": roll.created_at}
    firsts = Effect.objects.filter(unit=roll.unit_id, **since)
    later = Revision.objects.filter(effect__unit=roll.unit_id, **since).select_related("effect")
    versions: list[Effect | Revision] = [*firsts, *later]
    for version in sorted(versions, key=lambda each: each.created_at):
        checks = version.aftermath.checks
        if any((c.subject, c.purpose) == (roll.subject, roll.purpose) for c in checks):
            return version if isinstance(version, Effect) else version.effect
    return None
