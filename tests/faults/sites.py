"""The two set-ups, as processes that are started again whenever they die."""

import threading
import time

import psutil

from tests.faults.forks import Forked, kill
from tests.support.servers import free_port

CELERY = ["-m", "celery", "-A", "warroom", "--quiet"]


class Embedded:
    """`warroom serve`, which looks after its own workers and their brokers."""

    def __init__(self, mould, address):
        self.port, self._mould, self._address = free_port(), mould, address
        self._running, self._stopping = {}, threading.Event()
        self._keeper = threading.Thread(target=self._keep, daemon=True)

    def commands(self):
        return {"web process": ["-m", "warroom", "serve", "--port", str(self.port)]}

    def start(self):
        self._keeper.start()

    def stop(self):
        self._stopping.set()
        self._keeper.join()
        kill(*self._mould.children(recursive=True), self._mould)

    def strike(self, pid, is_request, roll):
        """Kill something while the process `pid` stands still in its work. None if it has gone."""
        ours = {each.pid: each for each in self._mould.children(recursive=True)}
        try:
            return self._strike(ours[pid], is_request, roll) if pid in ours else None
        except psutil.NoSuchProcess:
            return None

    def _strike(self, busy, is_request, roll):
        if is_request or roll < 0.3:
            return self._kill("web process", fatal=True)  # Its workers end with it.
        kill(busy)
        return {"victim": "worker with its broker", "fatal": True}

    def _kill(self, name, *, fatal):
        victim = self._running[name]
        if victim.poll() is not None:
            return None
        kill(victim.process, *victim.process.children())
        return {"victim": name, "fatal": fatal}

    def _keep(self):
        while not self._stopping.wait(0.02):
            self._revive()

    def _revive(self):
        for name, command in self.commands().items():
            if name not in self._running or self._running[name].poll() is not None:
                self._running[name] = Forked(self._address, command)


class Large(Embedded):
    """The commands of the compose file: a web process, two Celery workers, beat and Redis."""

    def __init__(self, mould, address, redis):
        super().__init__(mould, address)
        self._redis, self._redis_due = redis, 0.0

    def commands(self):
        worker = [*CELERY, "worker", "--concurrency=2", "--without-mingle", "--without-gossip"]
        return {
            "web process": [*super().commands()["web process"], "--no-worker"],
            "quick worker": [*worker, "--queues=quick", "--hostname=quick@%h"],
            "long worker": [*worker, "--queues=long", "--hostname=long@%h"],
            "beat": [*CELERY, "beat"],
        }

    def stop(self):
        super().stop()
        self._redis.stop()

    def _strike(self, busy, is_request, roll):
        if roll < 0.2 and self._redis_due is None:
            self._redis.stop()
            self._redis_due = time.monotonic() + roll  # It comes back empty.
            return {"victim": "broker", "fatal": False}
        if is_request:
            return self._kill("web process", fatal=True)
        if roll > 0.95:
            return self._kill("beat", fatal=False)
        if roll > 0.85:
            kill(busy)
            return {"victim": "one process of a worker", "fatal": True}
        names = [name for name, each in self._running.items() if each.process.pid == busy.ppid()]
        return self._kill(names[0], fatal=True) if names else None

    def _revive(self):
        if self._redis_due is not None and time.monotonic() > self._redis_due:
            self._redis.start()
            self._redis_due = None
        super()._revive()
