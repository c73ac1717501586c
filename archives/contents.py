"""What an archive holds. Every model and every kind of job is named here, and a test sees to it."""

from dataclasses import dataclass
from typing import Any

from django.apps import apps
from django.db.models import Model, QuerySet

from accounts.models import User
from archives.rows import columns_of, links_of


@dataclass(frozen=True)
class Table:
    label: str
    path: str = ""  # from a row to its campaign or league
    omit: tuple[str, ...] = ()  # columns that never leave, and may not arrive
    documents: tuple[str, ...] = ()  # properties that decode what a row holds as JSON

    @property
    def model(self) -> type[Model]:
        return apps.get_model(self.label)

    @property
    def links(self) -> dict[str, str]:
        return links_of(self.model, self.omit)

    @property
    def everything(self) -> QuerySet[Any]:
        """Past any manager that filters, or forbids an update."""
        return QuerySet(self.model)


def _under(path: str, *labels: str) -> list[Table]:
    return [Table(label, path) for label in labels]


# These two hold whatever the other tables point at.
PEOPLE = Table(
    "accounts.user",
    omit=tuple(c.name for c in columns_of(User, omit=("id", "username", "display_name"))),
)
DESIGNS = Table("designs.design", omit=("shared", "frozen"), documents=("profile",))

JOBS = Table("jobs.job", omit=("queue", "sent_at", "lease", "leased_until", "worker"))


def _battles(path: str) -> list[Table]:
    battle, paperwork = f"battle__{path}", f"paperwork__battle__{path}"
    return [
        Table("battles.battle", path, documents=("setup", "rules", "side_colours")),
        *_under(battle, "battles.seat", "battles.relief", "battles.logentry", "battles.proposal"),
        Table("battles.pendingcommand", battle, documents=("command", "question")),
        *_under(battle, "club_night.plan", "club_night.ground", "paper.paperwork"),
        Table("doctrine.battledoctrine", battle, documents=("doctrine",)),
        Table("doctrine.frozendoctrine", battle, documents=("doctrine",)),
        Table("paper.version", paperwork, documents=("claim",)),
        Table("paper.draft", paperwork),
        Table("paper.answer", f"version__{paperwork}"),
    ]


_TURN, _FACTION = "turn__campaign", "faction__campaign"
_FORCE = f"force__{_FACTION}"

CAMPAIGN = (
    Table("war.campaign", "pk", documents=("rules", "workshop")),
    *_under("campaign", "war.faction", "war.membership"),
    Table("war.rung", "campaign", documents=("terms",)),
    Table("war.schedule", "campaign", documents=("timetable",)),
    Table("war.turn", "campaign", documents=("rules",)),
    *_under(_TURN, "war.rollback", "war.engagement", "war.tally"),
    Table("war.participant", _FACTION),
    *_battles(f"engagement__{_TURN}"),
    Table("forces.force", _FACTION, documents=("workshop",)),
    Table("forces.combatgroup", _FORCE),
    Table("forces.unit", _FORCE, documents=("past", "remaining")),
    *_under(f"unit__{_FORCE}", "forces.element", "forces.unitphoto", "history.historyentry"),
    Table("forces.restrictions", "campaign", documents=("limits",)),
    Table("history.roll", _TURN, documents=("total",)),
    Table("history.bulletin", _TURN),
    Table("history.effect", _TURN, documents=("aftermath",)),
    Table("history.revision", _TURN, documents=("aftermath",)),
    *_under(_FACTION, "logistics.account", "logistics.convoy", "logistics.purchase"),
    Table("logistics.holding", f"account__{_FACTION}"),
    *_under(_TURN, "logistics.ledgerentry", "logistics.supplyreturn"),
    *_under("campaign", "logistics.depot", "atlas.control", "strategy.playout"),
    Table("atlas.warmap", "campaign", documents=("atlas",)),
    Table("atlas.backdrop", "war_map__campaign"),
    Table("theatre.givenorder", _TURN, documents=("order",)),
    Table("theatre.standingorder", f"group__{_FORCE}", documents=("order",)),
    Table("theatre.readiness", _TURN),
    Table("theatre.situation", _TURN, documents=("groups", "sightings", "conduct")),
    Table("theatre.clash", _TURN, documents=("fight",)),
    *_under(_TURN, "offtable.weather", "offtable.pledge", "offtable.firemission"),
    Table("offtable.reinforcement", _FACTION),
    *_under(f"reinforcement__{_FACTION}", "offtable.draft", "offtable.passage"),
    Table("offtable.eventtable", "campaign", documents=("entries",)),
    Table("desk.correction", _TURN, documents=("changes",)),
    Table("desk.amendment", _TURN, documents=("report",)),
    *_under(_FACTION, "desk.looseend", "desk.departure"),
    Table("forecasts.factiondoctrine", _FACTION, documents=("doctrine",)),
    *_under("campaign", "story.dispatch", "story.bookmark"),
)

_SEASON = "season__league"
_DIVISION = f"division__{_SEASON}"
_FIXTURE = f"fixture__{_DIVISION}"

LEAGUE = (
    Table("leagues.league", "pk"),
    *_under("league", "leagues.secretary", "leagues.player", "leagues.change"),
    Table("leagues.season", "league", documents=("scoring",)),
    Table("leagues.division", _SEASON, documents=("ruleset_title",)),
    Table("leagues.round", _DIVISION, documents=("ruleset_title",)),
    *_under(_DIVISION, "leagues.entry", "leagues.fixture"),
    Table("leagues.forcelist", f"entry__{_DIVISION}", documents=("roster",)),
    Table("leagues.seat", _FIXTURE),
    Table("leagues.result", _FIXTURE, documents=("lines",)),
    Table("leagues.resultphoto", f"result__{_FIXTURE}"),
    *_under(_FIXTURE, "games.bout", "games.citation"),
    *_battles(f"bout__{_FIXTURE}"),
    Table(
        "games.escalationforce", f"entry__{_DIVISION}", documents=("founding", "veterans", "shown")
    ),
    Table("games.step", f"force__entry__{_DIVISION}"),
)

# By the reason: models, and whole apps. A backup holds these too.
LEFT_OUT = {
    "It lets someone in, or act for another": (
        "accounts.acceptance",
        "accounts.apitoken",
        "accounts.invitation",
        "bulletins.post",
        "bulletins.webhook",
        "replay.replaylink",
        "sessions",
        "standings.calendarfeed",
        "tableside.sharedphone",
    ),
    "It belongs to the site": (
        "accounts.door",
        "accounts.tally",
        "archives",
        "auth",
        "contenttypes",
        "gateway",
        "jobs.heartbeat",
        "tableside.passwordtry",
    ),
    "It belongs to one person, and the war has its own copy of what it needs": (
        "designs.designimport",
        "forces.rosterimport",
        "forecasts.batch",
        "forecasts.forecast",
        "notices",
        "past_seasons.seasonimport",
        "scenarios",
    ),
    "It is part of no campaign or league": ("one_offs",),
    "It ties a campaign to a league, and each moves alone": ("games.pact", "games.posting"),
    "It is rebuilt from the log": ("battles.snapshot",),
}

# By kind: the entry of its payload that names a row, and that row's table.
JOBS_HELD = {
    **dict.fromkeys(
        ("battle.fight", "battle.staff", "battle.computer"), ("battle", "battles.battle")
    ),
    "war.aftermath": ("engagement", "war.engagement"),
    **dict.fromkeys(
        ("theatre.opening", "theatre.deadline", "theatre.resolve", "theatre.upkeep"),
        ("turn", "war.turn"),
    ),
    "leagues.count_battle": ("battle", "battles.battle"),
    "leagues.confirm": ("result", "leagues.result"),
}
# How the kinds begin that work on something which is left out.
JOBS_LEFT_OUT = ("archives.", "forecast.", "notices.", "bulletins.", "battle.nudge")
