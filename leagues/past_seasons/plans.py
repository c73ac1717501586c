"""What an import would do, as the league stands now."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta

from django.db.models import Exists, OuterRef, Q

from core.names import INVISIBLE, is_invisible
from leagues.models import Format, League, Result, Season
from leagues.past_seasons.models import SeasonImport
from leagues.selectors import Counted, counted, fixtures_in_full
from leagues.standings.downloads import line_of
from rules.league.games import How, Stage
from rules.league.sheet.layout import Line
from rules.league.sheet.questions import Questions, questions, settled
from rules.league.sheet.shapes import legs, seeding
from rules.league.table import Row, Scoring, league_table
from rules.sheets.table import Fault, SheetError

UNNAMED = "Main division"


@dataclass(frozen=True)
class DivisionPlan:
    name: str
    lines: list[Line]  # in the order played
    table: list[Row]
    format: Format
    seeds: list[str]  # of its bracket, if it has one


@dataclass
class Plan:
    asked: Questions
    unanswered: Questions
    faults: list[Fault] = field(default_factory=list)
    already_in: Season | None = None  # the league has every one of these results
    lines: list[Line] = field(default_factory=list)  # in the order played
    divisions: list[DivisionPlan] = field(default_factory=list)
    new_players: list[str] = field(default_factory=list)

    @property
    def is_ready(self) -> bool:
        return not (self.unanswered or self.faults or self.already_in)


def plan_of(pending: SeasonImport) -> Plan:
    known = list(pending.league.players.values_list("name", flat=True))
    asked = questions(pending.sheet, known)
    plan = Plan(asked, asked.left_by(pending.answers))
    if plan.unanswered:
        return plan
    try:
        lines = settled(pending.sheet, known, pending.answers)
    except SheetError as error:
        plan.faults = list(error.faults)
        return plan
    names = {score.player for line in lines for score in line.game.scores}
    if any(map(is_invisible, names | {line.division for line in lines})):
        plan.faults = [Fault(f"The name of a player or a division {INVISIBLE}")]
        return plan
    _compare(plan, pending, lines)
    plan.lines = sorted(lines, key=lambda line: (line.day, line.round or 0))
    by_division: dict[str, list[Line]] = {line.division or UNNAMED: [] for line in lines}
    for line in plan.lines:
        by_division[line.division or UNNAMED].append(line)
    plan.divisions = [_division(*item, pending.scoring) for item in by_division.items()]
    plan.new_players = sorted(names - set(known), key=str.casefold)
    return plan


def _division(name: str, lines: list[Line], scoring: Scoring) -> DivisionPlan:
    games = [line.game for line in lines]
    players = {score.player for game in games for score in game.scores}
    table = league_table(players, games, scoring)
    return DivisionPlan(name, lines, table, _format(lines, len(players)), list(seeding(games)))


def _format(lines: list[Line], players: int) -> Format:
    """Rounds too few for everyone to have met are Swiss."""
    games = [line.game for line in lines]
    league = [line for line in lines if line.game.stage is Stage.TABLE]
    if not league and any(game.stage is Stage.KNOCKOUT for game in games):
        return Format.KNOCKOUT
    if times := legs(games):
        return Format.DOUBLE_ROUND_ROBIN if times == 2 else Format.ROUND_ROBIN
    rounds = {line.round for line in league} - {None}
    return Format.SWISS if 0 < len(rounds) < players - 1 else Format.ROUND_ROBIN


def _compare(plan: Plan, pending: SeasonImport, lines: list[Line]) -> None:
    """A result that the league has already would count twice in its ratings."""
    held: dict[object, list[tuple[object, Season]]] = defaultdict(list)
    for each in _games_around(pending.league, [line.day for line in lines]):
        line = line_of(each)
        held[_meeting(line)].append((_score(line), each.fixture.division.season))
    same: list[Season] = []
    for entry, line in zip(pending.sheet.entries, lines, strict=True):
        if found := held.get(_meeting(line)):
            match = next((season for score, season in found if score == _score(line)), None)
            same += [match] if match else []
            differs = "" if match else ", with another score. Correct it there"
            message = f"{match or found[0][1]} already has this game{differs}."
            plan.faults.append(Fault(message, entry.row))
    taken = (name.casefold() for name in pending.league.seasons.values_list("name", flat=True))
    if len(same) == len(lines):
        plan.faults, plan.already_in = [], same[0]
    elif pending.name.casefold() in taken:
        plan.faults.insert(0, Fault(f"There is already a season called {pending.name}."))


def _games_around(league: League, days: list[date]) -> list[Counted]:
    """With a day to spare for time zones. A bye has the day on which its round starts."""
    span = (min(days) - timedelta(days=1), max(days) + timedelta(days=1))
    results = Result.objects.filter(fixture=OuterRef("pk"), played_at__date__range=span)
    near = Exists(results) | Q(round__starts_at__date__range=span)
    return counted(fixtures_in_full().filter(near, division__season__league=league))


def _meeting(line: Line) -> object:
    return line.day, line.game.stage, frozenset(score.player for score in line.game.scores)


def _score(line: Line) -> object:
    if line.game.how is not How.PLAYED:
        return line.game.how, {(score.player, score.outcome) for score in line.game.scores}
    return {(s.player, s.outcome, s.objectives, s.destroyed, s.lost) for s in line.game.scores}
