"""Makes `.venv`, installs into it when something has changed, then runs the site or the tests.

usage: bootstrap.py run|test|install [arguments]
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)


def main(action: str, *arguments: str) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Warroom needs Python 3.11 or later.")
    os.environ["PYTHONUTF8"] = "1"
    install("requirements.txt" if action == "run" else "requirements-dev.txt")
    if action == "run":
        os.environ.setdefault("WARROOM_DATA", str(ROOT / "warroom-data"))
        become("-P", "-m", "warroom", "serve", *(arguments or ["--demo"]))
    if action == "test":
        os.chdir(ROOT)
        # The tests start many processes, and each would compile every module again.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        module = "tests.on_postgres" if "--postgres" in arguments else "pytest"
        rest = (each for each in arguments if each != "--postgres")
        become("-m", module, "-n", "auto", "--maxprocesses=4", "--dist=loadfile", *rest)


def install(requirements: str) -> None:
    inputs = [ROOT / name for name in ("pyproject.toml", "requirements.txt", requirements)]
    wanted = hashlib.sha256(b"".join([bytes(ROOT), *map(Path.read_bytes, inputs)])).hexdigest()
    stamp = VENV / f"{requirements}.sha256"
    if PYTHON.exists() and stamp.exists() and stamp.read_text(encoding="utf-8") == wanted:
        return
    print("Installing into .venv. This takes a minute, the first time only.", file=sys.stderr)
    command = [*find_pip(), "install", "--quiet", "--disable-pip-version-check"]
    if not succeeds(*command, "-r", str(ROOT / requirements), "-e", str(ROOT), quietly=False):
        sys.exit("The installation failed; pip gave the reason above. It needs the internet once.")
    stamp.write_text(wanted, encoding="utf-8")


def find_pip() -> list[str]:
    """Make the environment if need be, and return the command that installs into it."""
    if not PYTHON.exists():
        venv.create(VENV, clear=True, symlinks=os.name != "nt")
    own, system = [str(PYTHON), "-m", "pip"], [sys.executable, "-m", "pip"]
    if succeeds(*own, "--version") or succeeds(str(PYTHON), "-m", "ensurepip"):
        return own
    if succeeds(*system, "--version"):
        return [*system, "--python", str(PYTHON)]
    sys.exit("This Python has no pip. On Debian or Ubuntu: sudo apt install python3-venv")


def succeeds(*command: str, quietly: bool = True) -> bool:
    output = subprocess.DEVNULL if quietly else sys.stderr
    return subprocess.call(command, stdout=output, stderr=output) == 0


def become(*arguments: str) -> NoReturn:
    """Hand this process over to the environment's Python, so that signals reach it directly."""
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)  # noqa: S606
    with subprocess.Popen(command) as child:
        try:
            sys.exit(child.wait())
        except KeyboardInterrupt:  # The console has sent it to the child as well.
            sys.exit(child.wait())


if __name__ == "__main__":
    main(*sys.argv[1:] or ["install"])
