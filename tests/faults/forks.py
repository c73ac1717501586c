"""Starting the site's real commands by forking a process that has already imported everything.

A fresh interpreter takes seconds, and hundreds are needed.
"""

import gc
import json
import os
import runpy
import signal
import socket
import subprocess
import sys
import time
import traceback
from contextlib import suppress

import psutil

LONGEST_MESSAGE = 2**17


def mould_start(address, log):
    """Fork the process that all others are forked from. Call it before any thread has started."""
    listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    listener.bind(address)
    listener.listen()
    gc.freeze()
    if pid := os.fork():
        listener.close()
        return psutil.Process(pid)
    os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND), 2)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # The dead are reaped at once.
    while True:
        with listener.accept()[0] as asker:
            request, pipes, *_ = socket.recv_fds(asker, LONGEST_MESSAGE, 2)
            if not (pid := os.fork()):
                listener.close()
                asker.close()
                _become(pipes, **json.loads(request))
            for pipe in pipes:
                os.close(pipe)
            with suppress(OSError):
                asker.send(b"%d" % pid)


def _become(pipes, command, env):
    try:
        os.setsid()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        for number, pipe in enumerate(pipes):
            os.dup2(pipe, number)
            os.close(pipe)
        sys.stdin, sys.stdout = os.fdopen(0), os.fdopen(1, "w")
        sys.stderr = os.fdopen(2, "w", buffering=1)
        os.environ.update(env)
        sys.argv = command
        sys.modules.pop(command[0] if "." in command[0] else f"{command[0]}.__main__", None)
        runpy.run_module(command[0], run_name="__main__")
    except Exception:  # noqa: BLE001
        traceback.print_exc()
    finally:
        os._exit(1)


class Forked:
    """As much of `Popen` as the embedded supervisor uses, for `python -m` commands."""

    def __init__(self, address, arguments, env=None, **_):
        their_input, to_them = os.pipe()
        from_them, their_output = os.pipe()
        command = arguments[arguments.index("-m") + 1 :]
        with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as mould:
            mould.connect(address)
            request = json.dumps({"command": command, "env": env or {}}).encode()
            socket.send_fds(mould, [request], [their_input, their_output])
            self.process = psutil.Process(int(mould.recv(20)))
        os.close(their_input)
        os.close(their_output)
        self.stdin, self.stdout = os.fdopen(to_them, "wb", 0), os.fdopen(from_them, "rb", 0)

    def poll(self):
        return None if self.process.is_running() else -signal.SIGKILL

    def kill(self):
        kill(self.process)

    def wait(self, timeout=60):
        deadline = time.monotonic() + timeout
        while self.poll() is None:
            if time.monotonic() > deadline:
                raise subprocess.TimeoutExpired(str(self.process.pid), timeout)
            time.sleep(0.005)


def kill(*processes):
    """psutil refuses to signal an id that has passed to another process."""
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
