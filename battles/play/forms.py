"""Offers and questions as forms, and a posted form as a command."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import msgspec

from battles.models import as_json
from battles.play.controls import Kept, Widget
from rules.engine.decisions import (
    Answers,
    Command,
    Decision,
    Field,
    Offer,
    OrderData,
    Question,
    Refused,
)

LONGEST_FORM = 100_000
_KEY = re.compile(r"[\w-]{1,100}")


@dataclass(frozen=True)
class CommandForm:
    """Drawn by `play/form.html`. Each has a key of its own, so sending it twice is harmless."""

    label: str
    decision: Decision
    order: OrderData
    widgets: Sequence[Widget] = ()
    offer: Offer | None = None
    question: Question | None = None
    kept: Kept | None = None
    key: str = field(default_factory=lambda: uuid4().hex)

    @property
    def hidden(self) -> dict[str, str]:
        hidden = {
            "key": self.key,
            "decision": self.decision.key,
            "side": self.decision.side,
            "order": as_json(self.order),
            "label": self.label,
        }
        if self.question:
            topic = self.question.topic if self.question.whole else ""
            hidden |= {"question": self.question.key, "topic": topic}
        return hidden

    @property
    def needs_button(self) -> bool:
        return not any(widget.submits for widget in self.widgets)

    @property
    def is_plain(self) -> bool:
        """There is nothing to choose, so it is just a button."""
        return all(widget.has_no_choice and not widget.submits for widget in self.widgets)


def offer_form(
    decision: Decision, offer: Offer, names: Mapping[str, str], posted: Kept | None = None
) -> CommandForm:
    """If `posted` is this very form, refused, what was chosen in it is kept."""
    sent = posted is not None and "question" not in posted and posted.get("label") == offer.label
    kept = posted if sent and posted and posted.get("decision") == decision.key else None
    widgets = _widgets(offer.fields, names, kept)
    return CommandForm(offer.label, decision, offer.order, widgets, offer=offer, kept=kept)


def question_form(
    decision: Decision,
    command: Command,
    question: Question,
    names: Mapping[str, str],
    posted: Kept | None = None,
) -> CommandForm:
    kept = posted if posted is not None and posted.get("question") == question.key else None
    widgets = _widgets([question.field], names, kept)
    return CommandForm("Answer", decision, command.order, widgets, question=question, kept=kept)


def _widgets(fields: Sequence[Field], names: Mapping[str, str], kept: Kept | None) -> list[Widget]:
    return [Widget(each, names, kept, alone=len(fields) == 1) for each in fields]


def read_command(posted: Kept) -> tuple[Command, str]:
    """The command and its idempotency key. Raises Refused."""
    texts = [text for name in posted for text in (name, *posted.getlist(name))]
    key = _text(posted, "key")
    if sum(map(len, texts)) > LONGEST_FORM or not _KEY.fullmatch(key) or "\0" in "".join(texts):
        raise _unreadable()
    order, values = _json(_text(posted, "order")), _values(posted)
    if not isinstance(order, dict):
        raise _unreadable()
    decision, side = _text(posted, "decision"), _text(posted, "side")
    if "question" not in posted:
        return Command(decision, side, order | values), key
    return Command(decision, side, order, _answers(posted, values)), key


def _answers(posted: Kept, values: dict[str, Any]) -> Answers:
    """One choice serves the whole topic, unless it is given alone. Of a list, only "none" can."""
    own = _text(posted, "question")
    topic = _text(posted, "topic") or own
    if "none" in posted:
        return {topic: []}
    alone = "alone" in posted
    return {own if alone or isinstance(each, list) else topic: each for each in values.values()}


def is_unfinished(posted: Kept) -> bool:
    """Dice or chits are tapped in one by one, and sent when there are enough."""
    wanted = _text(posted, "wanted")
    given = sum(len(posted.getlist(name)) for name in posted if name.startswith("picks."))
    return "afresh" in posted or (wanted.isdecimal() and len(wanted) < 5 and given < int(wanted))


def _values(posted: Kept) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for input_name in sorted(posted):
        kind, _, name = input_name.partition(".")
        text = _text(posted, input_name)
        if kind == "pick":
            values[name] = _json(text)
        elif kind == "picks":
            values[name] = [_json(each) for each in posted.getlist(input_name) if each]
        elif kind == "number":
            values[name] = read_number(text)
        elif kind == "x" and (text or _text(posted, f"y.{name}")):
            values[name] = [read_number(text), read_number(_text(posted, f"y.{name}"))]
    return values


def read_number(text: str) -> float:
    """Takes a decimal comma, and an inch mark."""
    try:
        number = float(text.replace(",", ".").rstrip('"″” '))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        what = f"“{text[:20]}” is not a number" if text else "A number is missing"
        raise Refused("not_a_number", "", f"{what}. Give one such as 7 or 7.5.")
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _text(posted: Kept, name: str) -> str:
    return str(posted.get(name, "")).strip()


def _json(text: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        raise _unreadable() from None


def _unreadable() -> Refused:
    return Refused("unreadable", "", "That form could not be read. Choose again.")
