import json

import pytest

from tests.support.site import warroom

DESIGNS = """Our army
Name;Size;Mobility;Power;Armor;Weapons;Mount;Fire control;ECM;Equipment;Painted
Light MICV;2;Fast GEV;hmt;2;mdc 2;Turret;Enh;Basic;1 infantry;yes
=1+1;3;Hi-Mob Wheeled;cfe;3;MDC-1;turret;enh;bas;amphibious + 2 infantry;no
"""


@pytest.fixture
def cost(tmp_path):
    def run(text, *options):
        (tmp_path / "army.csv").write_text(text, encoding="utf-16")
        return warroom("cost", "army.csv", *options, cwd=tmp_path)

    return run


def test_an_illegal_design_is_costed_and_flagged(cost, tmp_path):
    result = cost(DESIGNS, "--json")
    micv, apc = json.loads(result.stdout)
    assert result.returncode == 0
    assert (micv["points"], micv["legal"], len(micv["problems"])) == (71, False, 1)
    assert apc == {
        "name": "=1+1",
        "points": 70,
        "capacity": 15,
        "capacity_used": 11,
        "legal": True,
        "problems": [],
    }
    assert "Painted" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["army.csv"]


def test_the_output_for_people(cost):
    lines = cost(DESIGNS).stdout.splitlines()
    assert lines[1].split() == ["Light", "MICV", "71", "10", "of", "10", "ILLEGAL"]
    assert "needs more power" in lines[2]


def test_bad_input_lists_every_error_and_exits_2(cost):
    result = cost(DESIGNS.replace("hmt", "htm").replace("MDC-1", "MCD-1"))
    assert (result.returncode, result.stdout) == (2, "")
    heading, first, second = result.stderr.splitlines()
    assert heading == "warroom: army.csv has 2 errors:"
    assert first == 'Row 3, column power: "htm" is not a power plant. Did you mean "HMT"?'
    assert second.startswith("Row 4, column weapons:")
