"""What the people of the load benchmark do: the requests that their browsers would send."""

import html
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any
from uuid import uuid4

from battles.models import as_json
from battles.play.page import CURSOR_HEADER
from benchmarks._club import Seat
from tests.support.caller import BROKEN, Answer, Caller

THINKING_SECONDS = (2, 6)
# As in static/js/play.js and static/js/war-room.js.
BATTLE_POLL_SECONDS, MAP_POLL_SECONDS = 1, 5
TURN_SECONDS = 20
CSRF = "x" * 32
DECISION = re.compile(r'name="decision" value="([^"]+)"')


@dataclass
class Request:
    what: str
    began: float
    ms: float
    error: str


class Browser:
    def __init__(self, seat: Seat, port: int, number: int) -> None:
        self.seat, self.chance, self.requests = seat, Random(number), list[Request]()
        self.war, self.cursor = f"/campaigns/{seat.war}/", ""
        cookies = f"sessionid={seat.session}; csrftoken={CSRF}"
        self._caller = Caller(port, {"Cookie": cookies, "X-CSRFToken": CSRF})

    def habits(self) -> dict[Callable[[], object], tuple[float, float]]:
        """Each thing that it does, and the shortest and longest pause before it does it again."""
        raise NotImplementedError

    def play(self, until: float) -> list[Request]:
        habits = self.habits()
        due = {act: time.monotonic() + self.chance.uniform(0, p[1]) for act, p in habits.items()}
        while due[act := min(due, key=due.__getitem__)] < until:
            time.sleep(max(0, due[act] - time.monotonic()))
            act()
            due[act] = time.monotonic() + self.chance.uniform(*habits[act])
        return self.requests

    def ask(self, what: str, path: str, *expected: int, **sending: Any) -> Answer | None:
        """A form's redirect is followed, as a request of its own."""
        method, began = "POST" if {"form", "data"} & set(sending) else "GET", time.monotonic()
        try:
            answer = self._caller.call(method, path, **sending)
            error = "" if answer.status in (expected or [200]) else f"{answer.status} from {path}"
        except BROKEN as broken:
            answer, error = None, repr(broken)
        self.requests.append(Request(what, began, 1000 * (time.monotonic() - began), error))
        if answer and answer.status == 302 and not error:
            return self.ask(f"page after {what}", answer.headers["Location"].partition("#")[0])
        return None if error else answer


class Umpire(Browser):
    """Keeps the workers busy: each turn of this war has movement, battles and upkeep."""

    def habits(self) -> dict[Callable[[], object], tuple[float, float]]:
        return {self.publish: (TURN_SECONDS, TURN_SECONDS)}

    def publish(self) -> None:
        path = f"/api/v1{self.war}desk/"
        if desk := self.ask("desk", path):
            self.ask("publish", path, data={"turn": desk.json()["turn"], "action": "publish"})


class MapPlayer(Browser):
    def habits(self) -> dict[Callable[[], object], tuple[float, float]]:
        return {self.act: THINKING_SECONDS, self.poll: (MAP_POLL_SECONDS, MAP_POLL_SECONDS)}

    def act(self) -> None:
        faction, unit = (
            f"{self.war}factions/{self.seat.faction}/",
            self.chance.choice(self.seat.units),
        )
        group, exits = self.chance.choice(list(self.seat.moves.items()))
        move = {"kind": "move", "path": self.chance.choice(exits)}
        choices = [
            (15, "map", self.war, None),
            (15, "map with a group", f"{self.war}?group={group}", None),
            (15, "order", f"{self.war}groups/{group}/order/", move),
            (12, "roster", faction, None),
            (12, "unit", f"/units/{unit}/", None),
            (6, "supply", f"{faction}supply/", None),
            (5, "resupply", f"/units/{unit}/resupply/", {}),
            (10, "inbox", "/inbox/", None),
            (10, "home", "/", None),
        ]
        _, what, path, form = self.chance.choices(choices, [each[0] for each in choices])[0]
        if form is None:
            self.ask(what, path)
        else:
            self.ask(what, path, 302, form=form)

    def poll(self) -> None:
        answer = self.ask("map poll", f"{self.war}pulse/?cursor={self.cursor}", 200, 204)
        if answer and answer.status == 200:
            self.cursor = answer.body.decode()


class BattlePlayer(Browser):
    decision = ""

    def habits(self) -> dict[Callable[[], object], tuple[float, float]]:
        return {self.act: THINKING_SECONDS, self.poll: (BATTLE_POLL_SECONDS, BATTLE_POLL_SECONDS)}

    def act(self) -> None:
        if not self.decision:
            self.ask("inbox", "/inbox/")
            return
        command = self.seat.commands[self.decision]
        form = {"key": uuid4().hex, "decision": command.decision, "side": command.side}
        self._exchange("battle command", form=form | {"order": as_json(command.order)})
        if self.decision == command.decision:
            self.requests[-1].error = f"The command for {command.decision} was refused."

    def poll(self) -> None:
        self._exchange("battle poll")

    def _exchange(self, what: str, **sending: Any) -> None:
        path, headers = f"/battles/{self.seat.battle}/play/", {CURSOR_HEADER: self.cursor or "0"}
        answer = self.ask(what, path, 200, 204, headers=headers, **sending)
        if answer and answer.status == 200:
            asked = DECISION.search(answer.body.decode())
            self.cursor = answer.headers[CURSOR_HEADER]
            self.decision = html.unescape(asked[1]) if asked else ""
            if not sending:
                self.requests[-1].what = "battle news"
