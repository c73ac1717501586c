"""All that the board's page shows of a decision: its tools, the plan in hand, and its offers."""

from dataclasses import dataclass
from functools import cached_property

from django.http import QueryDict

from battles.drawing.board import Board, Troop
from battles.online.overlay import Overlay
from battles.online.selectors import kit_of, plan_of
from battles.online.sketches import read_sketch
from battles.play.forms import CommandForm
from battles.play.situation import Situation
from rules.engine.aide import Kit, Plan, Sketch, Tool
from rules.engine.decisions import Control, Field, Offer, OfferKind, Refused
from rules.engine.picture import Piece

HEADINGS = {
    OfferKind.PLACE: "Placing",
    OfferKind.ACTIVATE: "Activating",
    OfferKind.MOVE: "Moving",
    OfferKind.FIRE: "Firing",
    OfferKind.ASSAULT: "Assault",
    OfferKind.ARTILLERY: "Artillery",
    OfferKind.AIR: "Air",
    OfferKind.STANCE: "Stance",
    OfferKind.TRANSPORT: "Transport",
    OfferKind.ENGINEERING: "Engineering",
    OfferKind.ORGANISE: "Organising",
    OfferKind.OTHER: "Other orders",
}
FEW_OFFERS = 3


@dataclass(frozen=True)
class Drawer:
    """Offers of one kind. With no heading they are few enough to lie in the open."""

    heading: str
    forms: list[CommandForm]

    @property
    def holds_refused(self) -> bool:
        return any(form.kept is not None for form in self.forms)


class Desk:
    def __init__(self, now: Situation, query: QueryDict) -> None:
        self._now = now
        # A sketch that was made for an earlier decision is forgotten.
        self.is_current = bool(now.decision and query.get("decision") == now.decision.key)
        self._query = query if self.is_current else QueryDict()

    @cached_property
    def board(self) -> Board:
        battle = self._now.battle
        return Board(battle.setup, self._now.picture, battle.side_colours)

    @cached_property
    def kit(self) -> Kit:
        return Kit() if self._now.question else kit_of(self._now)

    @cached_property
    def version(self) -> str:
        """While it stays the same, news does not disturb what the player is doing."""
        now = self._now
        if now.decision is None or now.question:
            return ""
        return " ".join([now.decision.key, self.kit.unit, *(tool.key for tool in self.kit.tools)])

    @property
    def subject(self) -> Troop | None:
        return self.board.troops.get(self.kit.unit)

    @property
    def tools(self) -> list[Tool]:
        return [tool for tool in self.kit.tools if not tool.unit]

    @property
    def roster(self) -> list[tuple[Tool, Troop]]:
        return [(tool, self.board.troops[tool.unit]) for tool in self.kit.tools if tool.unit]

    @cached_property
    def shared_markers(self) -> frozenset[str]:
        """That each unit to be placed is waiting to be placed goes without saying."""
        placed = [
            frozenset(t.status.markers) for tool, t in self.roster if tool.kind is OfferKind.PLACE
        ]
        return frozenset.intersection(*placed) if len(placed) > 1 else frozenset()

    @cached_property
    def tool(self) -> Tool | None:
        tools = {tool.key: tool for tool in self.kit.tools}
        return tools.get(str(self._query.get("tool"))) or tools.get(self.kit.first)

    @property
    def troop(self) -> Troop | None:
        return self.board.troops.get(self.tool.unit) if self.tool else None

    @property
    def sketch(self) -> Sketch:
        return self._drawn[0]

    @property
    def plan(self) -> Plan:
        return self._drawn[1]

    @cached_property
    def _drawn(self) -> tuple[Sketch, Plan]:
        blank = Sketch(self.tool.key if self.tool else "")
        if self.tool is None:
            return blank, Plan()
        try:
            sketch = read_sketch(self._query, self.tool.key)
        except Refused as stop:
            return blank, Plan(self.tool.label, refusal=stop.refusal)
        return sketch, plan_of(self._now, sketch)

    @cached_property
    def overlay(self) -> Overlay | None:
        return Overlay(self.board, self.tool, self.plan, self.kit.unit) if self.tool else None

    @property
    def handles(self) -> list[Piece]:
        return [self.board.by_key[key] for key in self.plan.handles]

    @property
    def confirmation(self) -> CommandForm | None:
        order = self.plan.order
        return self._now.form_for(Offer(self.plan.label, order)) if order else None

    @property
    def alternatives(self) -> list[CommandForm]:
        return [self._now.form_for(offer) for offer in self.plan.alternatives]

    @property
    def drawers(self) -> list[Drawer]:
        offers = [_settled(offer) for offer in self.kit.offers if offer.kind is not OfferKind.END]
        if len(offers) <= FEW_OFFERS or not self.kit.tools:
            return [Drawer("", [self._now.form_for(offer) for offer in offers])]
        return [
            Drawer(heading, forms)
            for kind, heading in HEADINGS.items()
            if (forms := [self._now.form_for(offer) for offer in offers if offer.kind is kind])
        ]

    @property
    def endings(self) -> list[CommandForm]:
        return [self._now.form_for(each) for each in self.kit.offers if each.kind is OfferKind.END]

    @property
    def forces(self) -> list[tuple[str, list[Troop]]]:
        troops = self.board.troops.values()
        return [
            (side, [troop for troop in troops if troop.status.side == side])
            for side in self._now.battle.side_names
        ]


def _settled(offer: Offer) -> Offer:
    """A choice of one thing is no choice, so the offer becomes a plain button that names it."""
    match offer.fields:
        case [Field(control=Control.CHOICE | Control.UNIT, options=[only]) as field]:
            order = offer.order | {field.name: [only.value] if field.many else only.value}
            return Offer(f"{offer.label}: {only.label}", order, (), offer.kind, offer.unit)
    return offer
