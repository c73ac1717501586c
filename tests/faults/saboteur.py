"""The other end of the tripwires: it hands out the planned kills, and makes them."""

import json
import socket
import threading
from collections import Counter, defaultdict
from contextlib import suppress

# A job that loses its worker five times running is failed on purpose, as the likely cause.
MOST_DEATHS = 3
OVERDUE = 3  # a kill whose own work has passed goes to any that starts this much later


class Saboteur:
    def __init__(self, address, site, plan):
        self.kills, self._site, self._plan = [], site, plan
        self._lengths = {}  # by each piece of work, in the order in which they began
        self._ordinals, self._active, self._deaths = defaultdict(set), [], Counter()
        self._lock = threading.Lock()
        self._listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._listener.bind(address)
        self._listener.listen()
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def work(self):
        return [(label, length) for (label, _), length in self._lengths.items()]

    def _listen(self):
        while True:
            line = self._listener.accept()[0]
            threading.Thread(target=self._follow, args=[line], daemon=True).start()

    def _follow(self, line):
        with line:
            if not (begun := _heard(line)):
                return
            work = (begun["label"], begun["identity"])
            kill = self._begin(work)
            _reply(line, kill["at"] if kill else 0)
            message = _heard(line)
            if "moment" in message and self._strike(kill, begun, message["moment"]):
                kill = None
            if "moment" in message:
                _reply(line, 0)
                message = _heard(line)
            self._end(work, message.get("statements"), kill)
            _reply(line, 0)

    def _begin(self, work):
        label, identity = work
        with self._lock:
            self._lengths.setdefault(work, 1)
            self._ordinals[label].add(identity)
            self._active.append(work)
            for kill in self._plan:
                is_its_own = kill["label"] == label and kill["ordinal"] <= len(
                    self._ordinals[label]
                )
                if is_its_own or kill["place"] + OVERDUE < len(self._lengths):
                    self._plan.remove(kill)
                    return kill
        return None

    def _strike(self, kill, begun, moment):
        with self._lock:
            if any(self._deaths[work] >= MOST_DEATHS for work in self._active):
                return False
            is_request = begun["label"].startswith("api:")
            if struck := self._site.strike(begun["pid"], is_request, kill["roll"]):
                work = "requests" if is_request else begun["label"]
                self.kills.append({"work": work, "moment": moment} | struck)
            return bool(struck)

    def _end(self, work, statements, unspent):
        with self._lock:
            self._active.remove(work)
            if statements:
                self._lengths[work] = statements
            else:
                self._deaths[work] += 1
            if unspent:
                self._plan.insert(0, unspent)


def _heard(line):
    try:
        return json.loads(line.recv(1000) or "{}")
    except OSError:
        return {}


def _reply(line, number):
    with suppress(OSError):
        line.send(b"%d" % number)
