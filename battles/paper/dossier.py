"""All that has been said of one battle's report, and what one person may do about it."""

import base64
import hmac
from functools import cached_property

import msgspec
from django.db.models import Prefetch
from msgspec.structs import replace

from accounts.access import Standing
from accounts.models import User
from battles.access import takes_part, viewer_of
from battles.log import position_of
from battles.models import Battle, Mode
from battles.paper.models import Answer, Paperwork, Response, Version
from battles.paper.sheet import OwnPart, Sheet, with_parts
from battles.selectors import computer_seats
from rules.engine.clerk import Blank, Claim
from rules.engine.report import Report

# Letters and digits that are easily mistaken for one another are read as the same.
_LOOKALIKES = str.maketrans("018", "OIB", " -")


def is_reported(battle: Battle) -> bool:
    """It is waiting for a typed report."""
    return battle.is_live and battle.mode == Mode.REPORT_ONLY


def blank_of(battle: Battle) -> Blank:
    state = position_of(battle).game.state if battle.sequence else None
    return battle.rules.clerk.blank(battle.setup, state)


def call_sign(battle: Battle, unit: str) -> str:
    """Printed on its owner's roster. Whoever has been told it has seen the unit."""
    digest = hmac.digest(battle.seed.encode(), f"call sign/{unit}".encode(), "sha256")
    letters = base64.b32encode(digest).decode()
    return f"{letters[:3]}-{letters[3:6]}"


def unit_called(battle: Battle, typed: str) -> str | None:
    signs = {call_sign(battle, u.key).translate(_LOOKALIKES): u.key for u in battle.setup.units}
    return signs.get(typed.upper().translate(_LOOKALIKES))


class Dossier:
    def __init__(self, battle: Battle, user: User, standing: Standing) -> None:
        self.battle, self.user, self.standing = battle, user, standing
        self.commands = standing.commands.intersection(battle.side_names)
        found = Paperwork.objects.select_related("opened_by").filter(battle=battle).first()
        self.paperwork = found or Paperwork(battle=battle)

    @cached_property
    def versions(self) -> list[Version]:
        if not self.is_opened:
            return []
        answers = Prefetch("answers", Answer.objects.select_related("user"))
        return list(self.paperwork.versions.select_related("author").prefetch_related(answers))

    @property
    def latest(self) -> Version | None:
        return self.versions[-1] if self.versions else None

    @property
    def number(self) -> int:
        return len(self.versions)

    @property
    def is_opened(self) -> bool:
        return self.paperwork.opened_at is not None

    @property
    def is_neutral(self) -> bool:
        """An umpire with no side in this battle, whose word is final."""
        return self.standing.is_umpire and not self.commands

    @property
    def may_write(self) -> bool:
        return is_reported(self.battle) and takes_part(self.standing)

    @cached_property
    def computer(self) -> frozenset[str]:
        return computer_seats(self.battle)

    @cached_property
    def blank(self) -> Blank:
        return blank_of(self.battle)

    @cached_property
    def sheet(self) -> Sheet:
        """It starts from the latest version. A unit that has been seen since then took part."""
        claim = self.latest.claim if self.latest else self.blank.start
        sighted = self.paperwork.sightings
        units = (
            replace(unit, fought=True) if sighted.get(unit.key) and not unit.seen else unit
            for unit in claim.units
        )
        base = self._as_it_stands(replace(claim, units=tuple(units)))
        own = viewer_of(self.battle, self.standing)
        return Sheet(self.battle, own, self.blank, base, may_rule=self.standing.is_umpire)

    def claim_of(self, version: Version) -> Claim:
        """With each side's own part, whenever that was given."""
        return self._as_it_stands(version.claim)

    def report_of(self, claim: Claim) -> Report:
        report = self.sheet.report(claim)
        if claim.ruling:
            return replace(report, reason=f"By the umpire’s ruling: {report.reason}")
        return report

    def unconfirmed(self, version: Version) -> set[str]:
        """The sides that have yet to agree to it. Each side's last word stands."""
        last = {side: each.response for each in version.answers.all() for side in each.sides}
        agreed = {side for side, response in last.items() if response == Response.CONFIRMED}
        return self.battle.side_names.keys() - {*version.sides, *agreed}

    def speaks_for(self, version: Version) -> set[str]:
        """The sides for which this person may answer it. Nobody answers their own report.

        The umpire speaks for the computer. If the umpire wrote it, anyone else may, as a witness.
        """
        if version.author == self.user:
            return set()
        witnesses = self.standing.is_umpire or version.by_umpire
        return {*self.commands, *(self.computer if witnesses else ())} - {*version.sides}

    def may_uphold(self, version: Version) -> bool:
        ours = version.author == self.user or not self.commands.isdisjoint(version.sides)
        return self.is_neutral or (self.standing.is_umpire and not ours)

    def _as_it_stands(self, claim: Claim) -> Claim:
        sighted = self.paperwork.sightings
        units = (replace(unit, seen=sighted.get(unit.key, unit.seen)) for unit in claim.units)
        parts = msgspec.convert(self.paperwork.own_parts, dict[str, OwnPart])
        return with_parts(replace(claim, units=tuple(units)), parts)
