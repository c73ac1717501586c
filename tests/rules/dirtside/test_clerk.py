"""The book's verdict on a battle that is only reported, and the rolls sealed for it."""

import re
from itertools import product

import pytest
from msgspec.structs import replace

from rules.commander.autoplay import fight
from rules.dirtside.clerk import DirtsideClerk
from rules.dirtside.equipment import Mobility
from rules.dirtside.game.escorts import tally
from rules.dirtside.game.victory import still_to_withdraw
from rules.engine.battle import Battle
from rules.engine.claims import report_from
from rules.engine.clerk import Claim, ClaimError
from rules.engine.report import Fate
from rules.engine.setup import Posting
from rules.engine.troops import Confidence, Quality
from rules.registry import ruleset_named
from rules.scenarios import scenario_named
from tests.rules.dirtside.game import firing_range as future
from tests.rules.ww2.period import SHIPPED, battle
from tests.support.paper import paper_setup
from tests.support.skirmish import BLUE, unit

CLERK = DirtsideClerk()
RAID = {"blue": "must_withdraw = true", "red": "defends = true"}
CONVOY = {"blue": 'escort = { edge = "east", wins = "2/3", draws = "1/3" }'}


def reported(roles, ending="time", *, bridge=None, mill=None, counts=None, dead=(), routed=()):
    """The bridge is worth 3, and the mill turns out to be worth 2."""
    setup = paper_setup(**roles)
    blank = CLERK.blank(setup)
    units = tuple(
        replace(
            unit,
            confidence=Confidence.ROUTED if unit.key in routed else unit.confidence,
            elements=tuple(
                replace(e, fate=Fate.DESTROYED) if e.key in dead else e for e in unit.elements
            ),
        )
        for unit in blank.start.units
    )
    first, second = blank.start.objectives
    objectives = (replace(first, holder=bridge), replace(second, holder=mill, value=2))
    said = {"units": units, "objectives": objectives, "ending": ending, "turns": 8}
    claim = replace(blank.start, counts=blank.start.counts | (counts or {}), **said)
    return report_from(setup, CLERK, blank, claim)


@pytest.mark.rule("CA-24")
@pytest.mark.parametrize(
    ("roles", "said", "winner", "holder"),
    [
        ({}, {"bridge": "red", "mill": "blue"}, "red", "red"),
        ({}, {}, None, None),
        ({}, {"ending": "draw", "bridge": "red"}, None, None),
        ({}, {"ending": "conceded:red", "bridge": "red"}, "blue", "blue"),
        ({}, {"ending": "spent:red", "bridge": "red"}, "blue", "blue"),
        ({}, {"bridge": "blue", "routed": ["blue.1"]}, "red", "red"),
        ({}, {"bridge": "red", "routed": ["red.1", "red.2"]}, "red", "red"),
        ({}, {"ending": "declared:blue", "bridge": "blue", "mill": "blue"}, "blue", "blue"),
        (RAID, {"bridge": "blue", "mill": "red"}, "red", "red"),
        (RAID, {"bridge": "blue", "mill": "red", "counts": {"home:blue": 1}}, "blue", "red"),
        (CONVOY, {"bridge": "red", "counts": {"through:blue": 2}}, "blue", "blue"),
        (CONVOY, {"counts": {"through:blue": 1}}, None, None),
        (CONVOY, {"bridge": "blue", "counts": {"through:blue": 0}}, "red", "red"),
    ],
)
def test_the_victor_and_the_field(roles, said, winner, holder):
    report = reported(roles, **said)
    assert (report.winner, report.holds_field) == (winner, holder)


@pytest.mark.parametrize(
    ("roles", "said", "message"),
    [
        ({}, {"ending": "declared:blue", "bridge": "blue"}, "holds 1 of 2"),
        ({}, {"ending": "declared:red", "bridge": "red", "mill": "red"}, "enemy's rear third"),
        (RAID, {"ending": "declared:red"}, "Say how the battle ended"),
        (RAID, {"ending": "declared:blue"}, "half its raiding units home"),
        (RAID, {"counts": {"home:blue": 1}, "routed": ["blue.1"]}, "too few unrouted units"),
        (CONVOY, {}, "Escorted elements of Blue that got through"),
        (CONVOY, {"counts": {"through:blue": 3}, "dead": ["blue.1.1"]}, "2 could move"),
    ],
)
def test_an_ending_that_the_book_forbids(roles, said, message):
    with pytest.raises(ClaimError, match=message):
        reported(roles, **said)


def test_sealed_rolls_follow_the_book_and_the_seed():
    setup = paper_setup(red="reinforcements = { from_turn = 3, needs = 7 }")
    (reserves,), (radar,) = (CLERK.sealed(setup, side, "wax") for side in ("red", "blue"))

    assert [occasion for occasion, _ in reserves.rolls] == [f"Turn {n}" for n in range(3, 9)]
    for turn, (_, words) in enumerate(reserves.rolls, 3):
        score = int(re.match(r"D6 of (\d)", words)[1])
        assert ("they arrive" in words) == (score + turn - 1 >= 7)
    attempts = re.findall(r"of (\d+), (not )?located", " ".join(w for _, w in radar.rolls))
    assert len(attempts) == 16
    assert all((int(score) < 6) == bool(missed) for score, missed in attempts)
    assert CLERK.sealed(setup, "blue", "wax") == [radar] != CLERK.sealed(setup, "blue", "tallow")


@pytest.mark.rule("DS-12.1")
def test_exactly_half_of_the_raiders_home_is_enough():
    roles = {"red": "must_withdraw = true", "blue": "defends = true"}
    said = {"bridge": "red", "mill": "blue", "counts": {"home:red": 1}, "routed": ["red.1"]}
    assert reported(roles, **said).winner == "red"


def on_paper(design, options=None, **details):
    """A set-up in which Blue's unit "a" is one such element."""
    fight = battle(
        [unit("a", (design, None), **details), future.rank("b", 0, future.TANK)],
        [future.rank("x", 9, future.TANK)],
        deploy=False,
        first=None,
    )
    return replace(fight.setup, options=options or {})


WRECKS = "survived, knocked out, destroyed"
BAILING, OFF_TABLE = {"options": {"abandoned_vehicles": True}}, {"posting": Posting.OFF_TABLE}
JET = future.tank(mobility=Mobility.AEROSPACE)


@pytest.mark.parametrize(
    ("design", "terms", "fates", "damages"),
    [
        (SHIPPED["P-40"], BAILING, "survived, destroyed", "damaged"),
        (JET, {}, "survived, destroyed", "damaged"),
        (SHIPPED["C-47"], BAILING, WRECKS, "damaged, immobilised"),
        (future.vtol(), {}, f"{WRECKS}, surrendered", "damaged, immobilised"),
        (future.TANK, {}, f"{WRECKS}, surrendered", "damaged, immobilised"),
        (future.TANK, BAILING, f"{WRECKS}, abandoned, surrendered", "damaged, immobilised"),
        (future.tank(cybertank=True), BAILING, WRECKS, "damaged, immobilised"),
        (SHIPPED["Towed LVC/4"], OFF_TABLE, WRECKS, "damaged, immobilised"),
        (future.TANK, {"posting": Posting.ORBIT}, "survived", ""),
        (SHIPPED["Rifle Squad"], {}, "survived, lost, surrendered", ""),
        (SHIPPED["US Paratroop Squad"], {}, "survived, lost, surrendered, missed the drop", ""),
    ],
)
def test_an_element_is_offered_only_what_can_befall_it(design, terms, fates, damages):
    blank = CLERK.blank(on_paper(design, **terms)).units["a"].elements["a1"]
    assert (", ".join(blank.fates), ", ".join(blank.damages)) == (fates, damages)


def test_what_a_ruling_has_done_stays_on_offer():
    setup = on_paper(SHIPPED["P-40"])
    state = CLERK.begin(setup)
    state.amend_element("a1", fate=Fate.SURRENDERED, immobilised=True)
    blank = CLERK.blank(setup, state).units["a"].elements["a1"]
    assert (blank.fates[-1], blank.damages[-1]) == (Fate.SURRENDERED, "immobilised")


@pytest.mark.rule("WW-13")
def test_guns_of_the_period_have_sealed_accuracy_rolls_and_never_drift():
    drifting, gun = {"all_shot_drifts": True}, SHIPPED["Towed LVC/4"]
    setup = on_paper(gun, drifting, quality=Quality.GREEN, **OFF_TABLE)
    (envelope,) = CLERK.sealed(setup, BLUE, "wax")
    assert "needs 2 or less" in envelope.instructions
    line = r'D12 of \d+\. A miss falls ([1-9]|10)" (toward the guns|\d+° clockwise .*)\.'
    assert all(re.fullmatch(line, words) for _, words in envelope.rolls)
    assert len(envelope.rolls) == setup.scenario.turn_limit
    assert not CLERK.sealed(on_paper(gun, drifting), BLUE, "wax")


def ending_of(state):
    words = {"conceded": "conceded", "declared": "declared the end", "spent": "had no unit"}
    for (kind, phrase), side in product(words.items(), state.sides.values()):
        if state.ending.reason.startswith(f"{side.name} {phrase}"):
            return f"{kind}:{side.key}"
    return "time"


@pytest.mark.full
@pytest.mark.rule("CA-24")
@pytest.mark.parametrize(
    "name",
    ["border-raid", "convoy", "fighting-withdrawal", "meeting-engagement", "spaceport-defence"],
)
def test_the_clerk_accepts_what_the_engine_reports_and_finds_the_same_victor(name):
    setup = scenario_named(name)
    battle = Battle(ruleset_named("dirtside"), setup)
    fight(battle, "wax")
    state, report, blank = battle.state, battle.report(), CLERK.blank(setup)
    counts = {f"home:{side}": int(not still_to_withdraw(state, side)) for side in state.sides}
    counts |= {f"through:{side}": tally(state, side).through for side in state.sides}
    claim = replace(Claim.of(report), ruling=None, ending=ending_of(state), counts=counts)

    typed = report_from(setup, CLERK, blank, claim)

    assert (typed.winner, typed.holds_field) == (report.winner, report.holds_field)
    assert typed.sides == report.sides
