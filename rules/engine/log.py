"""The battle log file: a whole battle as JSON, which anyone can replay and check."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from rules.engine.battle import STEP_FORMAT, Battle, Step, step_type
from rules.engine.dice import Throw, seeded_results
from rules.engine.events import Event
from rules.engine.ruleset import Ruleset
from rules.engine.setup import SETUP_FORMAT, Setup, SetupError

LOG_KIND = "warroom battle log"
LOG_FORMAT = 1
MOST_LOG_BYTES = 64 * 2**20
# No die or pot comes near this, and checking a throw takes time in proportion to it.
LARGEST_POT = 10_000

_NEWER = "This log was written by a newer Warroom. Upgrade to read it."
_NOT_A_LOG = "This is not a Warroom battle log."


class LogError(ValueError):
    """A log that cannot be read or does not check out. The message is one line."""


class BattleLog(Struct, frozen=True):
    setup: Setup
    seed: str
    steps: Sequence[Step[Event]]
    digest: str


class _Version(Struct):
    format: int = 1


class _Cover(Struct):
    """What every format of the file shares."""

    kind: str = ""
    format: int = 0
    setup: _Version | None = None


class _File(Struct):
    kind: str
    format: int
    seed: str
    digest: str
    setup: Setup
    steps: list[msgspec.Raw]


def log_bytes(log: BattleLog) -> bytes:
    """The file's content, with one step to a line."""
    steps = [msgspec.Raw(b"\n" + msgspec.json.encode(step)) for step in log.steps]
    file = _File(LOG_KIND, LOG_FORMAT, log.seed, log.digest, log.setup, steps)
    return msgspec.json.encode(file) + b"\n"


def read_log(data: bytes, ruleset_named: Callable[[str], Ruleset[Any]]) -> BattleLog:
    """Raises LogError."""
    if len(data) > MOST_LOG_BYTES:
        raise LogError(f"A battle log may hold at most {MOST_LOG_BYTES // 2**20} MB.")
    file = _read_file(_as_utf8(data))
    try:
        ruleset = ruleset_named(file.setup.ruleset)
    except LookupError as error:
        raise LogError(str(error)) from None
    decoder = msgspec.json.Decoder(step_type(ruleset))
    steps = [_read_step(decoder, raw, number) for number, raw in enumerate(file.steps, 1)]
    return BattleLog(file.setup, file.seed, steps, file.digest)


def check_log(log: BattleLog, ruleset: Ruleset[Any]) -> Battle:
    """Replay a log and check it against its seed and its digest. Raises LogError."""
    if fault := next(throw_faults(log.seed, log.steps), None):
        raise LogError(f"This log has been altered. {fault}")
    try:
        battle = Battle(ruleset, log.setup)
    except SetupError as error:
        raise LogError(f"This log's set-up is damaged. {error}") from None
    for number, step in enumerate(log.steps, 1):
        if not battle.expects(step):
            raise LogError(f"This log is damaged: step {number} is out of its place.")
        try:
            battle.apply(step)
        except (LookupError, ValueError, TypeError, AttributeError, AssertionError, StopIteration):
            raise LogError(f"This log is damaged: step {number} cannot be replayed.") from None
    if battle.digest() != log.digest:
        raise LogError("This log has been altered: its steps do not lead to the end it records.")
    return battle


def throw_faults(seed: str, steps: Iterable[Step[Event]]) -> Iterator[str]:
    """Each roll or draw that the seed would not have made. Typed dice are taken on trust."""
    tally: Counter[str] = Counter()
    for number, step in enumerate(steps, 1):
        for throw in step.throws:
            series = throw.key.rpartition("/")[0]
            tally[series] += 1
            if throw.key != f"{series}/{tally[series]}" or not series.startswith(f"{step.turn}/"):
                yield f"The throw {throw.key!r} in step {number} is out of sequence."
            elif not (throw.typed or _made_by(seed, throw)):
                yield f"The throw {throw.key!r} in step {number} is not what the seed gives."


def _made_by(seed: str, throw: Throw) -> bool:
    count = len(throw.results)
    return (
        count <= throw.size <= LARGEST_POT
        and seeded_results(seed, throw.key, throw.size, count) == throw.results
    )


def _as_utf8(data: bytes) -> bytes:
    """Windows editors and shells add a byte order mark, or save as UTF-16."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return data.decode("utf-16", errors="replace").encode()
    return data.removeprefix(b"\xef\xbb\xbf")


def _read_file(data: bytes) -> _File:
    try:
        cover = msgspec.json.decode(data, type=_Cover)
        if cover.kind != LOG_KIND:
            raise LogError(_NOT_A_LOG)
        if cover.format > LOG_FORMAT or (cover.setup and cover.setup.format > SETUP_FORMAT):
            raise LogError(_NEWER)
        return msgspec.json.decode(data, type=_File)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        if LOG_KIND.encode() not in data:
            raise LogError(_NOT_A_LOG) from None
        if "truncated" in str(error):
            raise LogError("This log is cut short: the end of the file is missing.") from None
        raise LogError(f"This log is damaged: {error}.") from None


def _read_step(decoder: msgspec.json.Decoder[Any], raw: msgspec.Raw, number: int) -> Step[Event]:
    try:
        if msgspec.json.decode(raw, type=_Version).format > STEP_FORMAT:
            raise LogError(_NEWER)
        step: Step[Event] = decoder.decode(raw)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise LogError(f"This log is damaged at step {number}: {error}.") from None
    return step
