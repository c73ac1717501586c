import json
from collections import Counter

import pytest

from tests.support.commands import refusal, run, run_json
from tests.support.site import warroom

SKIRMISH = """
title = "Skirmish"
turn_limit = 4
table = { width = 36, depth = 24 }
objectives = [{ name = "The well", at = [18, 12], value = 1 }]

[[sides]]
name = "Blue Patrol"
baseline = "west"
units = [{ name = "Lancers", elements = { "Medium Battle Tank" = 2 } }]

[[sides]]
name = "Red Patrol"
baseline = "east"
units = [{ name = "Hussars", elements = { "Medium Battle Tank" = 2 } }]
"""


@pytest.fixture(autouse=True)
def skirmish(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "skirmish.toml").write_text(SKIRMISH)


def timeless(result):
    return result | {"seconds": 0}


def test_scenarios_are_listed():
    listed = {row["name"]: row for row in run_json("scenarios")}
    assert {"border-raid", "meeting-engagement", "hold-the-line", "counter-attack"} <= set(listed)
    assert listed["meeting-engagement"]["ruleset"] == "dirtside"
    assert listed["meeting-engagement"]["elements"] == 2 * (2 + 3 + 3 + 2 + 6 + 2 + 3)


def test_a_printed_scenario_fights_like_the_built_in_one_in_any_process(tmp_path):
    (tmp_path / "border-raid.toml").write_text(run("scenarios 'Border Raid'"), encoding="utf-8")
    results = [
        warroom("fight", name, "--seed", 5, "--json", cwd=tmp_path, PYTHONHASHSEED=hash_seed)
        for name, hash_seed in (("BORDER-RAID", "1"), ("border-raid.toml", "2"))
    ]
    first, second = (timeless(json.loads(result.stdout)) for result in results)
    assert first == second
    assert [side["name"] for side in first["sides"]] == ["Raiding Force", "Garrison"]
    assert sum(side["lost"] for side in first["sides"]) > 0
    assert [path.suffix for path in tmp_path.iterdir()] == [".toml", ".toml"]


def test_a_replay_prints_what_the_fight_printed():
    fought = run_json("fight skirmish.toml --log battle.json --account")
    assert timeless(run_json("replay battle.json --account")) == timeless(fought)
    again = run_json(f"fight skirmish.toml --seed {fought['seed']}")
    assert again["digest"] == fought["digest"]
    account = run("replay battle.json --account")
    assert "Turn 1" in account
    assert "fire control: D" in account


def test_runs_count_the_winners_of_consecutive_seeds():
    singly = Counter(run_json(f"fight skirmish.toml --seed {n}")["winner"] for n in range(3, 9))
    together = run_json("fight skirmish.toml --seed 3 --runs 6")
    assert together["wins"] == {name: singly[name] for name in ("Blue Patrol", "Red Patrol")}
    assert (together["runs"], together["draws"]) == (6, singly[None])


def test_a_side_can_be_given_to_another_commander():
    def digest(options):
        return run_json(f"fight skirmish.toml --seed 1 {options}")["digest"]

    assert digest("--commander 'red patrol=RANDOM'") != digest("")
    assert digest("--commander red-patrol=simple") != digest("")
    assert digest("--commander red-patrol=computer") == digest("")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fight border-riad", 'Did you mean "border-raid"?'),
        ("scenarios nowhere", "border-raid, convoy"),
        ("fight missing.toml", "missing.toml: No such file"),
        ("fight skirmish.toml --commander green=random", "Blue Patrol, Red Patrol"),
        ("fight skirmish.toml --commander random", "SIDE=random"),
        ("fight base-seven-clash --commander red-company=simple", "does not play Base Seven"),
        ("fight skirmish.toml --runs 0", "from 1 to"),
        ("fight skirmish.toml --runs 2 --log battle.json", "single battle"),
        ("fight skirmish.toml --log missing/battle.json", "No such file"),
        ("replay skirmish.toml", "skirmish.toml: This is not a Warroom battle log."),
    ],
)
def test_bad_input_gets_one_line(line, message, capsys):
    said = refusal(line, capsys)
    assert message in said
    assert said.count("\n") == 1


def test_each_fault_of_a_scenario_file_gets_a_line(tmp_path, capsys):
    (tmp_path / "bad.toml").write_text(SKIRMISH.replace("= 2 ", "= -2 "))
    heading, *faults = refusal("fight bad.toml", capsys).splitlines()
    assert "bad.toml" in heading
    assert [fault.split(".")[0].strip() for fault in faults] == ["sides[1]", "sides[2]"]
