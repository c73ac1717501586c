import json

import pytest
from msgspec import structs

from rules.commander.autoplay import fight
from rules.engine import log as logs
from rules.engine.battle import Battle
from rules.engine.log import BattleLog, LogError, check_log, log_bytes, read_log, throw_faults
from rules.registry import ruleset_named
from tests.support.toy import TOY, toy_setup


@pytest.fixture(scope="module")
def log():
    battle = Battle(TOY, toy_setup())
    steps = fight(battle, "7")
    return BattleLog(battle.setup, "7", steps, battle.digest())


def checked(data):
    return check_log(read_log(data, ruleset_named), TOY)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_log_replays_to_the_same_end(log, encoding):
    data = log_bytes(log).decode().replace("\n", "\r\n").encode(encoding)
    assert read_log(data, ruleset_named) == log
    assert checked(data).digest() == log.digest


def bump_a_throw(file):
    throw = file["steps"][0]["throws"][0]
    throw[2] = [throw[2][0] % throw[1] + 1]


def pick_a_luckier_key(file):
    file["steps"][0]["throws"][0][0] += "0"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda file: file.update(kind="recipe"), "not a Warroom battle log"),
        (lambda file: file.update(format=2, steps="changed"), "newer Warroom"),
        (lambda file: file["setup"].update(format=2, weather="rain"), "newer Warroom"),
        (lambda file: file["steps"][1].update(format=2), "newer Warroom"),
        (lambda file: file["setup"].update(ruleset="chess"), 'no ruleset "chess"'),
        (lambda file: file["setup"].update(designs={}), "set-up is damaged"),
        (lambda file: file.pop("seed"), "damaged.*seed"),
        (lambda file: file.update(seed="8"), "not what the seed gives"),
        (bump_a_throw, "in step 1 is not what the seed gives"),
        (pick_a_luckier_key, "in step 1 is out of sequence"),
        (lambda file: file["steps"][0]["throws"][0].__setitem__(1, 10**12), "not what the seed"),
        (lambda file: file["steps"][2]["events"].append({"type": "x"}), "damaged at step 3"),
        (lambda file: file["steps"][2]["events"][1].update(unit="x"), "step 3 cannot be replayed"),
        (lambda file: file["steps"].insert(0, file["steps"].pop(1)), "step 1 is out of its place"),
        (lambda file: file["steps"].pop(), "do not lead to the end"),
        (lambda file: file.update(digest="0"), "do not lead to the end"),
    ],
)
def test_a_changed_log_is_refused(log, change, message):
    file = json.loads(log_bytes(log))
    change(file)
    with pytest.raises(LogError, match=message):
        checked(json.dumps(file).encode())


def test_a_log_cut_short_anywhere_says_so(log):
    data = log_bytes(log)
    for length in range(40, len(data) - 1, 97):
        with pytest.raises(LogError, match="cut short"):
            checked(data[:length])


@pytest.mark.parametrize("data", [b"", b"[]", b"\x89PNG\r\n", b'{"a":' * 100_000])
def test_another_kind_of_file_is_not_taken_for_a_log(data):
    with pytest.raises(LogError, match="not a Warroom battle log"):
        checked(data)


def test_an_oversized_log_is_refused_unread():
    with pytest.raises(LogError, match="at most 64 MB"):
        checked(bytes(logs.MOST_LOG_BYTES + 1))


def test_typed_dice_are_not_held_against_the_seed(log):
    step = log.steps[0]
    typed = tuple(structs.replace(throw, typed=True) for throw in step.throws)
    assert list(throw_faults("another seed", [step]))
    assert not list(throw_faults("another seed", [structs.replace(step, throws=typed)]))
