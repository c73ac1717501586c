"""The folder that holds an installation's embedded database, secret key and uploads."""

import os
import secrets
import tempfile
from functools import cache
from pathlib import Path

from filelock import FileLock

from core.errors import RefusedError

DEFAULT_FOLDER = "warroom-data"


def data_folder() -> Path:
    return Path(os.environ.get("WARROOM_DATA") or DEFAULT_FOLDER).expanduser().absolute()


def data_folder_prepare(folder: Path) -> None:
    """Create the folder if need be, and prove that it can be written."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise RefusedError(
            "data_folder_unwritable",
            f"Cannot write to the data folder {folder} ({cause}). Choose another with --data.",
        ) from error


@cache
def secret_key(folder: Path) -> str:
    """This installation's key, made on first use."""
    data_folder_prepare(folder)
    path = folder / "secret-key"
    with FileLock(folder / "secret-key.lock"):
        path.touch(mode=0o600)
        key = path.read_text(encoding="utf-8").strip()
        if not key:
            key = secrets.token_urlsafe(50)
            path.write_text(key, encoding="utf-8")
    return key
