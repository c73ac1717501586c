"""The two things that an archive can hold, and the few ways in which they differ."""

from abc import ABC, abstractmethod
from itertools import count
from typing import Any, ClassVar, Generic, TypeVar
from uuid import UUID

from django.db.models import QuerySet
from django.urls import reverse

from accounts.models import User
from archives import contents
from archives.contents import DESIGNS, JOBS, JOBS_HELD, PEOPLE, Table
from archives.upgrades import Row
from battles.models import LIVE, Seat
from campaign.bulletins.telling import reminder_ask
from campaign.desk.models import Correction
from campaign.story.models import Bookmark
from campaign.war.models import Campaign, Membership
from campaign.war.turns import campaign_lock, current_turn
from campaign.war.verify import campaign_faults
from core.errors import RefusedError
from leagues.models import League

Tables = dict[str, list[Row]]
R = TypeVar("R", Campaign, League)

RESERVED_SLUGS = {"new"}


class Subject(ABC, Generic[R]):
    kind: ClassVar[str]
    keeper: ClassVar[str]  # what the person who runs it is called
    own_tables: ClassVar[tuple[Table, ...]]  # the first holds the subject itself

    def __init__(self, row: R) -> None:
        self.row: R = row

    def __str__(self) -> str:
        return str(self.row)

    @classmethod
    def tables(cls) -> dict[str, Table]:
        return {table.label: table for table in (*cls.own_tables, JOBS, DESIGNS, PEOPLE)}

    @classmethod
    def find(cls, **lookup: Any) -> "Subject[Any] | None":
        row = cls.own_tables[0].everything.filter(**lookup).first()
        return cls(row) if row else None

    @classmethod
    def scope_for(cls, uuid: UUID) -> str:
        return f"{cls.kind}:{uuid}"

    @classmethod
    def free_slug(cls, wanted: str) -> str:
        wanted = wanted if wanted.isascii() and wanted else cls.kind
        slugs = (wanted if n == 1 else f"{wanted[:60]}-{n}" for n in count(1))
        return next(s for s in slugs if s not in RESERVED_SLUGS and not cls.find(slug__iexact=s))

    @property
    def scope(self) -> str:
        return self.scope_for(self.row.uuid)

    @property
    def page(self) -> str:
        """Where its keeper exports it, and hands out its seats."""
        return reverse(f"archives:{self.kind}", args=[self.row.slug])

    def lock(self) -> None:
        """Hold it until this transaction ends, and bring it up to date."""
        self.row.refresh_from_db(from_queryset=self.own_tables[0].everything.select_for_update())

    def rows_of(self, table: Table) -> QuerySet[Any]:
        if table is JOBS:
            return table.everything.filter(scope=self.scope, kind__in=JOBS_HELD)
        return table.everything.filter(**{table.path: self.row.pk})

    @staticmethod
    @abstractmethod
    def keeper_in(tables: Tables) -> int | None:
        """The person in an archive who runs it."""

    @abstractmethod
    def is_kept_by(self, user: User) -> bool: ...

    @abstractmethod
    def obstacle(self, user: User) -> str:
        """Why its keeper may not have its secrets, and the way out. Empty if they may."""

    @abstractmethod
    def note_export(self, user: User) -> None:
        """Let its members know that its keeper has taken an archive."""

    @abstractmethod
    def seats(self) -> dict[int, str]:
        """By user, what they do. Each finishes the sentence "Ann invites you to ..."."""

    @abstractmethod
    def make_room(self, user: User) -> bool:
        """Let this user take a seat. False if they already have one."""

    def faults(self) -> list[str]:
        return []

    def settle_in(self) -> None:
        """Ask again for the work that an archive leaves behind."""
        return


class CampaignSubject(Subject[Campaign]):
    kind, keeper, own_tables = "campaign", "umpire", contents.CAMPAIGN

    @staticmethod
    def keeper_in(tables: Tables) -> int | None:
        members = tables["war.membership"]
        return next((row["user"] for row in members if row["role"] == Membership.Role.UMPIRE), None)

    def is_kept_by(self, user: User) -> bool:
        return self.row.memberships.filter(user=user, role=Membership.Role.UMPIRE).exists()

    def obstacle(self, user: User) -> str:
        if self.row.is_finished:
            return ""
        seats = Seat.objects.filter(battle__engagement__turn__campaign=self.row, user=user)
        plays = self.row.memberships.filter(user=user, faction__isnull=False).exists()
        if not (plays or seats.filter(battle__status__in=LIVE).exists()):
            return ""
        return (
            "You also play in this war, and an archive would show you the enemy's orders and every "
            "die to come. You can export it once it is over, or once you have handed your side to "
            "someone else. Until then the site's operator can, with "
            f"“warroom export {self.row.slug} FILE”."
        )

    def note_export(self, user: User) -> None:
        turn = campaign_lock(self.row)
        summary = f"{user} took an archive of the war, which holds its secrets and its dice"
        kind = Correction.Kind.DISCLOSURE
        turn.corrections.get_or_create(by=user, kind=kind, summary=summary, reason="An export")

    def seats(self) -> dict[int, str]:
        seats = {}
        for member in self.row.memberships.select_related("faction"):
            deeds = ["umpire"] * (member.role == Membership.Role.UMPIRE)
            deeds += [f"command {member.faction} in"] if member.faction else []
            seats[member.user_id] = f"{' and '.join(deeds) or 'watch'} {self}"
        return seats

    def make_room(self, user: User) -> bool:
        self.row.memberships.filter(user=user, role=Membership.Role.SPECTATOR).delete()
        Bookmark.objects.filter(campaign=self.row, user=user).delete()
        return not self.row.memberships.filter(user=user).exists()

    def faults(self) -> list[str]:
        return campaign_faults(self.row)

    def settle_in(self) -> None:
        if self.row.is_running:
            reminder_ask(current_turn(self.row))


class LeagueSubject(Subject[League]):
    kind, keeper, own_tables = "league", "secretary", contents.LEAGUE

    @staticmethod
    def keeper_in(tables: Tables) -> int | None:
        return next((row["user"] for row in tables["leagues.secretary"]), None)

    def is_kept_by(self, user: User) -> bool:
        return self.row.secretaries.filter(user=user).exists()

    def obstacle(self, user: User) -> str:
        playing = self.row.seasons.filter(closed_at=None, divisions__entries__player__user=user)
        if (season := playing.first()) is None:
            return ""
        return (
            f"You also play in {season}, and an archive would show you your opponents' lists and "
            "dice. You can export the league once that season is closed. Until then a secretary "
            "who does not play can, and so can the site's operator, with "
            f"“warroom export --league {self.row.slug} FILE”."
        )

    def note_export(self, user: User) -> None:
        self.row.changes.create(by=user, text="An archive of the league was taken.")

    def seats(self) -> dict[int, str]:
        players = self.row.players.exclude(user=None).values_list("user", "name")
        seats = {user: f"play as {name} in {self}" for user, name in players}
        for user in self.row.secretaries.values_list("user", flat=True):
            seats[user] = f"be secretary and {seats[user]}" if user in seats else f"run {self}"
        return seats

    def make_room(self, user: User) -> bool:
        return user.pk not in self.seats()


KINDS: dict[str, type[Subject[Any]]] = {
    each.kind: each for each in (CampaignSubject, LeagueSubject)
}


def subject_of(scope: str) -> Subject[Any]:
    kind, _, uuid = scope.partition(":")
    if subject := KINDS[kind].find(uuid=uuid):
        return subject
    raise RefusedError("subject_gone", f"That {kind} is no longer here.", status=410)
