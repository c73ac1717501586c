"""What the desk's endpoints take and give."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct

from campaign.desk.models import Departure
from campaign.desk.remedies import Action
from campaign.desk.units import STATES
from rules.engine.clerk import Claim
from rules.engine.setup import Document
from rules.engine.troops import Confidence, Quality


class Reasoned(Document, frozen=True, kw_only=True, omit_defaults=True):
    reason: str


class DeedIn(Document, frozen=True, kw_only=True, omit_defaults=True):
    turn: UUID
    action: Action
    target: str = ""
    sides: tuple[str, ...] = ()
    until: Annotated[datetime, Meta(tz=True)] | None = None
    reason: str = ""


class TurnIn(Document, frozen=True, kw_only=True):
    turn: UUID


class ElementIn(Document, frozen=True, kw_only=True, omit_defaults=True):
    key: str
    status: Annotated[str, Meta(pattern=f"^({'|'.join(STATES)})$")]
    damage: tuple[str, ...] = ()


class UnitIn(Reasoned, frozen=True, kw_only=True):
    quality: Quality | None = None
    experience: int | None = None
    confidence: Confidence | None = None
    leader: Annotated[str, Meta(max_length=60)] | None = None
    leadership: int | None = None
    elements: tuple[ElementIn, ...] = ()


class PlaceIn(Reasoned, frozen=True, kw_only=True):
    group: str
    sector: str


class ControlIn(Reasoned, frozen=True, kw_only=True):
    sector: str
    holder: str = ""


class LatecomerIn(Reasoned, frozen=True, kw_only=True):
    name: Annotated[str, Meta(max_length=60, pattern=r"\S")]
    sector: str


class RollIn(Reasoned, frozen=True, kw_only=True):
    score: int
    seen_to: bool = False  # what follows from it has been corrected too: leave no loose end


class AmendmentIn(Reasoned, frozen=True, kw_only=True):
    claim: Claim | None  # none voids the battle
    post: bool = False
    redraw_map: bool = False  # make the changes that the preview lists `on_the_map`


class DepartureIn(Reasoned, frozen=True, kw_only=True):
    sequel: Departure.Sequel
    orders_stand: bool
    substitute: str = ""


class RemedyOut(Struct):
    label: str
    action: str
    url: str
    target: str
    sides: tuple[str, ...]
    until: datetime | None
    asks: str


class BlockerOut(Struct):
    kind: str
    text: str
    detail: str
    remedies: list[RemedyOut]
    last_resorts: list[RemedyOut]


class DeskOut(Struct):
    turn: UUID
    number: int
    phase: str
    deadline: datetime | None
    blockers: list[BlockerOut]
    events: list[str]


class LatecomerOut(Struct):
    faction: str


class NewsOut(Struct):
    faction: str | None
    text: str


class RollOut(Struct):
    subject: str
    purpose: str
    die: int
    score: int
    needs: int
    passed: bool


class PreviewOut(Struct):
    sectors: dict[str, str]  # by group
    news: list[NewsOut]
    rolls: list[RollOut]


class ChangeOut(Struct):
    subject: str
    was: str
    now: str


class ConsequenceOut(Struct):
    where: str
    changes: list[ChangeOut]
    note: str


class OutcomeOut(Struct):
    standings: list[ChangeOut] = []
    changes: list[ChangeOut] = []
    loose_ends: list[str] = []
    hides_some: bool = False
    consequences: list[ConsequenceOut] = []
    can_redraw: bool = False
    on_the_map: list[ChangeOut] = []
    hides_the_map: bool = False


class LooseEndOut(Struct):
    uuid: UUID
    text: str


class PersonOut(Struct):
    uuid: UUID
    user: str
    faction: str | None


class PlayersOut(Struct):
    members: list[PersonOut]
    departures: list[PersonOut]
