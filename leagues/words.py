"""Results and settings as the record, the pages and notices tell them."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.utils import dateformat, timezone

from leagues.models import Division, Fixture, Format, League, Result, Season, State
from rules.campaign.ladder import Outcome
from rules.league.games import How, Stage

GRACE = timedelta(hours=12)  # to play the game and report it


def verdict(fixture: Fixture, result: Result) -> str:
    """Such as "Ann beat Bob"."""
    seated = list(zip(fixture.seats.all(), result.lines, strict=True))
    won, drew, lost = (
        " and ".join(str(seat) for seat, line in seated if line.outcome is outcome)
        for outcome in (Outcome.WIN, Outcome.DRAW, Outcome.LOSS)
    )
    if result.how == How.BYE:
        return f"{won} had a bye"
    if result.how == How.FORFEIT:
        return f"{lost} forfeited to {won}" if won else f"Double forfeit by {lost}"
    if not drew:
        return f"{won} beat {lost}"
    return ", ".join(filter(None, (won and f"{won} won", f"{drew} drew", lost and f"{lost} lost")))


def result_in_words(fixture: Fixture, result: Result) -> str:
    """The verdict, with every figure that a table uses."""
    parts = [verdict(fixture, result)]
    for label, name in (
        ("Objectives", "objectives"),
        ("Points destroyed", "destroyed"),
        ("Points lost", "lost"),
    ):
        if any(figures := [getattr(line, name) for line in result.lines]):
            pairs = zip(fixture.seats.all(), figures, strict=True)
            parts.append(f"{label}: " + ", ".join(f"{seat} {figure}" for seat, figure in pairs))
    if result.how == How.PLAYED:
        zone = ZoneInfo(fixture.division.season.league.time_zone)
        parts.append("Played " + dateformat.format(result.played_at.astimezone(zone), "j M Y"))
    return ". ".join(parts) + "."


def status(fixture: Fixture) -> tuple[str, str]:
    """Where it has got to, and the tone to show that in."""
    if fixture.is_void:
        return "Called off", ""
    if result := fixture.result:
        if not result.is_confirmed:
            return ("Disputed", "bad") if result.state == State.DISPUTED else ("Reported", "warn")
        if fixture.stage == Stage.TABLE and any(s.entry.is_voided for s in fixture.seats.all()):
            return "Void" if len(fixture.sides) <= 2 else "Partly void", ""
        return result.how.capitalize(), "good" if result.how == How.PLAYED else ""
    if fixture.due_at and fixture.due_at + GRACE < timezone.now():
        return "Overdue", "bad"
    return ("Postponed", "warn") if fixture.is_postponed else ("To play", "info")


def time_in_words(league: League, moment: datetime | None) -> str:
    """In the league's zone, and naming it, since the record is the same for every reader."""
    if moment is None:
        return "no date"
    return dateformat.format(moment.astimezone(ZoneInfo(league.time_zone)), "D j M Y, H:i T")


def points(number: int) -> str:
    return f"{number} point{'' if abs(number) == 1 else 's'}"


def season_in_words(season: Season) -> str:
    scoring = season.scoring
    hours = f"after {season.confirm_hours} hours" if season.confirm_hours else "never"
    return (
        f"{season}, from {dateformat.format(season.starts_on, 'j M Y')}. "
        f"Win {scoring.win}, draw {scoring.draw}, loss {scoring.loss}, bye {scoring.bye}, "
        f"forfeit win {scoring.forfeit_win}, forfeit loss {scoring.forfeit_loss}, "
        f"missed round {scoring.missed_round}. "
        f"Tie-breaks: {', '.join(scoring.tie_breaks) or 'none'}. "
        f"Reports confirm themselves {hours}. "
        f"Lists are {'secret' if season.secret_lists else 'open'}."
    )


def division_in_words(division: Division) -> str:
    parts = [division.name, division.get_format_display(), division.terms_in_words]
    if division.format == Format.SWISS and division.swiss_rounds:
        parts.append(f"{division.swiss_rounds} rounds")
    if division.format == Format.LADDER:
        parts.append(f"Challenges reach {division.reach} rungs")
    if division.escalates:
        parts.append(f"Escalation, {division.escalation:,} more points a round")
    return " · ".join([*parts, f"{division.promoted} up, {division.relegated} down"])


def effects(division: Division) -> dict[str, str]:
    """What each thing other than a game does to the table (LG-5), with this season's figures."""
    scoring = division.season.scoring
    inert = "It moves no rating and no strength of schedule."
    if division.format == Format.KNOCKOUT:
        return {
            "bye": "The top seeds get any byes, and go through. A bye moves no rating.",
            "forfeit": "The player who turned up goes through. It moves no rating.",
            "double_forfeit": "Both are out, and their next opponent has a bye.",
            "late_entry": "Nobody can enter once the first round is published.",
            "drop": "Their games so far stand, and they forfeit the next one.",
        }
    if division.format == Format.LADDER:
        return {
            "forfeit": "A challenger who wins by forfeit takes the rung. It moves no rating.",
            "double_forfeit": "Neither player moves.",
            "late_entry": "They start on the bottom rung.",
            "drop": "They leave the ladder. Rungs won from them are kept, and challenges lapse.",
            "void": "The ladder is worked out again without any of their games.",
        }
    return {
        "bye": f"It scores {points(scoring.bye)}. {inert}",
        "forfeit": f"The winner scores {points(scoring.forfeit_win)} and the absent player "
        f"{scoring.forfeit_loss}. It counts head to head. {inert}",
        "double_forfeit": f"Each scores {points(scoring.forfeit_loss)}. {inert}",
        "late_entry": "They still meet everyone, in extra rounds if need be."
        if division.legs
        else f"Each round that they missed scores {points(scoring.missed_round)}. {inert}",
        "drop": "Their games so far still count for everyone. They forfeit "
        + ("all the rest." if division.legs else "any that is drawn, and are not paired again.")
        + " A bye in a round that has not begun scores nothing.",
        "void": "None of their league games or forfeits counts for anyone, in the table, "
        "the tie-breaks or the ratings. They leave the table.",
    }
