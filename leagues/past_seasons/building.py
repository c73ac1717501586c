"""Writes a planned season's rows, in bulk. The reader has made every check by now."""

from datetime import datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import msgspec
from django.utils import timezone

from accounts.models import User
from core.bulk import keys_reserve, rows_insert
from leagues import models
from leagues.models import Division, Entry, Fixture, Player, Result, Round, Season, Seat
from leagues.past_seasons.plans import UNNAMED, DivisionPlan, Plan
from rules.league.games import Game, Stage
from rules.league.knockout import round_name
from rules.league.sheet.layout import Line

NOON = time(12)
IMPORTED = "import:"  # starts the key of each fixture


def season_fill(season: Season, plan: Plan, by: User | None) -> None:
    league = season.league
    Player.objects.bulk_create(Player(league=league, name=name) for name in plan.new_players)
    players = {player.name: player for player in league.players.all()}
    divisions: dict[str, Division] = {}
    entries: dict[str, Entry] = {}
    rounds: dict[tuple[str, Stage, int | None], Round] = {}
    for level, part in enumerate(plan.divisions, 1):
        division = season.divisions.create(name=part.name, level=level, format=part.format)
        divisions[part.name] = division
        entries |= _entries(division, part, players)
        rounds |= _rounds(division, part)
    keys = keys_reserve(Fixture, len(plan.lines))
    fixtures: list[dict[str, Any]] = []
    seats: list[dict[str, Any]] = []
    results: list[dict[str, Any]] = []
    for number, (key, line) in enumerate(zip(keys, plan.lines, strict=True)):
        name, game, source_key = line.division or UNNAMED, line.game, f"{IMPORTED}{number}"
        round_ = rounds.get((name, game.stage, line.round))
        place = {"division": divisions[name].pk, "round": round_ and round_.pk}
        fixtures.append({"id": key, "stage": game.stage.value, "key": source_key, **place})
        seats += [
            {"fixture": key, "entry": entries[each.player].pk, "position": at, "side": each.side}
            for at, each in enumerate(game.scores)
        ]
        # A second apart, so that the games of one day keep their order.
        played_at = _noon(season, line) + timedelta(seconds=number)
        entered = {"source_key": source_key, "entered_by": by and by.pk, "played_at": played_at}
        results.append({"fixture": key, **_score(game), **entered})
    rows_insert(Fixture, fixtures)
    for model, rows in ((Seat, seats), (Result, results)):
        numbered = zip(keys_reserve(model, len(rows)), rows, strict=True)
        rows_insert(model, (row | {"id": key} for key, row in numbered))


def _entries(
    division: Division, part: DivisionPlan, players: dict[str, Player]
) -> dict[str, Entry]:
    seeds = {name: seed for seed, name in enumerate(part.seeds, 1)}
    names = [row.player for row in part.table]
    entries = Entry.objects.bulk_create(
        Entry(division=division, player=players[name], seed=seed, bracket_seed=seeds.get(name))
        for seed, name in enumerate(names, 1)
    )
    return dict(zip(names, entries, strict=True))


def _rounds(division: Division, part: DivisionPlan) -> dict[tuple[str, Stage, int | None], Round]:
    """Knockout rounds that are counted from 1 again follow on from the table's."""
    rounds: dict[tuple[str, Stage, int | None], Round] = {}
    last = 0
    for stage in (Stage.TABLE, Stage.KNOCKOUT):
        lines = [line for line in reversed(part.lines) if line.game.stage is stage]
        firsts = {line.round: line for line in lines if line.round}
        for typed in sorted(firsts):
            last = max(typed, last + 1)
            start = min(_noon(division.season, firsts[typed]), timezone.now())
            rounds[part.name, stage, typed] = Round(
                division=division, number=last, stage=stage, published_at=start
            )
    knockouts = [each for each in rounds.values() if each.stage == Stage.KNOCKOUT]
    for depth, round_ in enumerate(reversed(knockouts) if part.seeds else ()):
        round_.title = round_name(2**depth)
    Round.objects.bulk_create(rounds.values())
    return rounds


def _score(game: Game) -> dict[str, Any]:
    lines = [models.Line(s.outcome, s.objectives, s.destroyed, s.lost) for s in game.scores]
    return {
        "state": models.State.CONFIRMED.value,
        "how": game.how.value,
        "lines_json": msgspec.to_builtins(lines),
        "source": models.Source.IMPORT.value,
    }


def _noon(season: Season, line: Line) -> datetime:
    return datetime.combine(line.day, NOON, ZoneInfo(season.league.time_zone))
