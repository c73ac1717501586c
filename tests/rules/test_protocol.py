"""What the rest of Warroom relies on, checked of every ruleset that is built in.

Each is tried on the smallest of its own scenarios that keeps something off the table.
"""

import re
from functools import cache
from io import BytesIO
from pathlib import Path
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from rules.commander.trials import trial
from rules.engine.aide import Sketch
from rules.engine.battle import Battle, Step, account, events_shown
from rules.engine.claims import report_from
from rules.engine.clerk import Claim, ClaimError
from rules.engine.decisions import Command, Refusal
from rules.engine.design_sheet import SheetDesign, read_designs, write_designs
from rules.engine.dice import SeededDice
from rules.engine.events import SPECTATOR
from rules.engine.gunnery import Salvo, Troop
from rules.engine.luck import reckoner_of
from rules.engine.referee import CONCEDE
from rules.engine.setup import Posting, SetupError, TableKind
from rules.engine.workshop import SpecError
from rules.forces.sheet_reader import read_roster
from rules.registry import _built_in, ruleset_named
from rules.scenarios import scenarios
from rules.scenarios.stock_forces import stock_patterns
from rules.sheets.writer import Format
from tests.support.conformance import Checked

KEYS = sorted({setup.ruleset for setup in scenarios()})
TURNS = 2


@pytest.fixture(params=KEYS)
def rules(request):
    return ruleset_named(request.param)


@cache
def setup_for(rules):
    own = (s for s in scenarios() if s.ruleset == rules.key)
    own = (s for s in own if any(unit.posting is Posting.OFF_TABLE for unit in s.units))
    setup = min(own, key=lambda each: sum(len(unit.elements) for unit in each.units))
    return replace(setup, scenario=replace(setup.scenario, turn_limit=TURNS))


@cache
def fought(rules):
    """By the computer, none of whose orders may be refused."""
    return trial(setup_for(rules), "protocol", strict=True)


def positions(rules, every):
    """The battle as it stood before some of its steps, each with that step."""
    battle = Battle(rules, setup_for(rules))
    for number, step in enumerate(fought(rules)[1]):
        if number % every == 0:
            yield battle, step
        battle.apply(step)


def test_every_built_in_ruleset_has_a_scenario_to_be_checked_on():
    assert sorted(_built_in()) == KEYS


def test_nothing_above_the_engine_names_a_ruleset():
    """By its key, as a branch on it would. import-linter keeps out the packages themselves."""
    root, keys = Path(__file__).parents[2], "|".join(map(re.escape, _built_in()))
    named = re.compile(rf"""["'=](?:{keys})["'&]|[=!]= DEFAULT_RULESET|ruleset\S* [=!]= ["']""")
    files = [
        file
        for folder in ("battles", "campaign", "templates", "static/js")
        for file in (root / folder).rglob("*")
        if file.suffix in (".py", ".html", ".txt", ".svg", ".js") and "migrations" not in file.parts
    ]
    assert len(files) > 100
    assert [file.name for file in files if named.search(file.read_text(encoding="utf-8"))] == []


def test_replay_equals_play_and_the_report_fits_the_set_up(rules):
    game = Checked(setup_for(rules), 0)
    game.battle, game.steps = fought(rules)
    game.check_replay()
    game.check_report()


def test_a_snapshot_restores_and_decides_the_same_leaving_the_state_alone(rules):
    for battle, step in positions(rules, every=15):
        twin = Battle.restored(rules, battle.setup, battle.snapshot())
        assert twin.pending() == battle.pending()
        again = twin.decide(step.command, "protocol")
        assert (again.throws, [e.type for e in again.events]) == (
            step.throws,
            [e.type for e in step.events],
        )
        assert twin.digest() == battle.digest()


@pytest.mark.parametrize("table", TableKind)
@pytest.mark.parametrize("steps", [30, pytest.param(10_000, marks=pytest.mark.full)])
def test_offers_are_legal(rules, table, steps):
    game = Checked(replace(setup_for(rules), table=table), 1)
    while len(game.steps) < steps and not game.battle.over:
        game.step()
    game.check_replay()


def test_nonsense_and_stale_commands_are_refused(rules):
    for battle, step in positions(rules, every=40):
        for change in ({"order": {"action": "dance"}}, {"order": {}}, {"decision": "old"}):
            assert isinstance(battle.decide(replace(step.command, **change), "x"), Refusal)


def test_stores_and_units_off_the_table_are_secret(rules):
    """Whatever they are changed to, the enemy and the spectators see the same start."""
    setup = setup_for(rules)
    for side in setup.sides:
        units = tuple(
            replace(unit, name="Secret", munitions=dict.fromkeys(unit.munitions, 1))
            if unit.posting is Posting.OFF_TABLE
            else replace(unit, out_of_ammunition=True)
            for unit in side.units
        )
        sides = tuple(replace(s, units=units) if s is side else s for s in setup.sides)
        first, second = Battle(rules, setup), Battle(rules, replace(setup, sides=sides))
        assert first.view(frozenset({side.key})) != second.view(frozenset({side.key}))
        for viewer in (SPECTATOR, first.all_seeing - {side.key}):
            assert first.view(viewer) == second.view(viewer)


def test_a_viewer_is_told_and_shown_nothing_of_a_unit_that_is_not_in_their_picture(rules):
    setup, told = setup_for(rules), []
    battle = Battle(rules, setup)
    for step in fought(rules)[1]:
        battle.apply(step)
        told.append(step)
        if len(told) % 20:
            continue
        for viewer in (SPECTATOR, *(frozenset({side.key}) for side in setup.sides)):
            picture = battle.picture(viewer)
            pictured = {piece.key for piece in picture.pieces}
            unseen = [u for u in setup.units if pictured.isdisjoint(e.key for e in u.elements)]
            words = msgspec.json.encode(
                [account(setup, told, viewer), battle.view(viewer)]
            ).decode()
            assert [unit.name for unit in unseen if unit.name in words] == []
            assert not any(unit.munitions for unit in picture.units if unit.side not in viewer)


def test_whatever_the_aide_plans_is_accepted(rules):
    chance, field = Random(2), setup_for(rules).scenario.battlefield
    tried = accepted = 0
    for battle, _ in positions(rules, every=7):
        due = battle.pending()[0]
        view = battle.view(frozenset({due.side}))
        kit = rules.aide.kit(view, due) if not due.staff else None
        assert due.staff or kit.tools or kit.offers
        for tool in kit.tools[:2] if kit else ():
            at = (chance.uniform(0, field.width), chance.uniform(0, field.depth))
            tried += 1
            if order := rules.aide.plan(view, due, Sketch(tool.key, (at,))).order:
                assert isinstance(battle.decide(Command(due.key, due.side, order), "x"), Step)
                accepted += 1
        assert due.staff or rules.aide.plan(view, due, Sketch("no such tool")).refusal
    assert accepted or not tried  # an aide need have no tools


def test_a_battle_can_be_conceded_drawn_and_ruled_on(rules):
    game = Checked(setup_for(rules), 3)
    steps = fought(rules)[1]
    for step in steps[: min(30, len(steps) // 2)]:
        game.apply(step)
    loser, winner = (side.key for side in game.setup.sides)
    state, referee = game.battle.state, rules.referee
    for events, victor in ((referee.concede(state, loser), winner), (referee.draw(state), None)):
        twin = Battle.restored(rules, game.setup, game.battle.snapshot())
        twin.apply(Step(twin.turn, Command("", loser, CONCEDE), tuple(events)))
        assert (twin.over, twin.report().winner) == (True, victor)
    for act in (game.rule, game.step) * 5:
        if not game.battle.over:
            act()
    game.check_replay()


def test_the_clerk_agrees_with_the_engine(rules):
    """Told what happened, under one of its endings it reaches the engine's own report."""
    battle, setup = fought(rules)[0], setup_for(rules)
    report, blank, reached = battle.report(), rules.clerk.blank(setup), []
    said = replace(
        Claim.of(report), ruling=None, counts=dict.fromkeys((c.key for c in blank.counts), 0)
    )
    for ending in blank.endings:
        try:
            typed = report_from(setup, rules.clerk, blank, replace(said, ending=ending))
        except ClaimError:
            continue
        if typed.conceded == report.conceded:
            reached.append((typed.winner, typed.holds_field, typed.sides))
    assert (report.winner, report.holds_field, report.sides) in reached


def test_luck_is_reckoned_from_what_a_viewer_is_shown(rules):
    if reckoner_of(rules) is None:
        pytest.skip("A ruleset need not reckon luck.")
    setup, events = setup_for(rules), events_shown(fought(rules)[1], SPECTATOR)
    wagers = list(reckoner_of(rules).wagers(setup, events))
    assert wagers
    assert all(w.side in setup.names() and w.variance >= 0 for w in wagers)


def test_a_battery_can_shell_a_unit_between_battles(rules):
    setup = setup_for(rules)
    troops = [Troop(unit, setup.designs) for unit in setup.units]
    battery = next(each for each in troops if rules.gunnery.shells(each, at_infantry=False))
    target = next(each for each in troops if not each.unit.munitions)
    salvo = Salvo(battery, target, rules.gunnery.shells(battery, at_infantry=False)[0])
    caught = target.unit.elements[0]
    for seed in "123":
        for hit in rules.gunnery.bombard(salvo, [caught.key], SeededDice(seed, 1)):
            assert hit.element == caught.key
            assert {*hit.damage} <= {*rules.workshop.damages(setup.designs[caught.design].spec)}


def test_a_battery_can_answer_another_between_battles(rules):
    setup = setup_for(rules)
    troops = (Troop(unit, setup.designs) for unit in setup.units)
    battery = next(each for each in troops if rules.gunnery.shells(each, at_infantry=False))
    if first := rules.gunnery.search(battery, 1):
        assert rules.gunnery.search(battery, 3).needs <= first.needs <= first.die
    salvo = Salvo(battery, battery, rules.gunnery.shells(battery, at_infantry=False)[0])
    hits = [h for seed in "123" for h in rules.gunnery.counter_battery(salvo, SeededDice(seed, 1))]
    assert hits
    assert {hit.element for hit in hits} <= {each.key for each in battery.unit.elements}


def test_every_choice_of_a_house_rule_is_accepted_and_no_other_rule(rules):
    setup = setup_for(rules)
    for rule in rules.house_rules:
        for choice in rule.choices[1:]:
            assert Battle(rules, replace(setup, options={rule.name: choice.value})).pending()
    with pytest.raises(SetupError):
        Battle(rules, replace(setup, options={"no_such_rule": True}))


@pytest.mark.parametrize("form", Format)
def test_the_library_survives_a_spreadsheet(rules, form):
    workshop = rules.workshop
    designs = [SheetDesign(name, spec, "") for name, spec in workshop.library().items()]
    read = read_designs(BytesIO(write_designs(designs, workshop, form)), workshop).designs
    assert [(d.name, workshop.tidy(d.spec)) for d in read] == [
        (d.name, workshop.tidy(d.spec)) for d in designs
    ]


def test_a_roster_need_only_name_its_designs(rules):
    library = {design.name: design for design in setup_for(rules).designs.values()}
    file = BytesIO(f"unit,type,count\nFirst,{min(library)},2\n".encode())
    (unit,) = read_roster(file, rules.workshop, library).roster.units
    assert len(unit.elements) == 2


def test_the_library_survives_the_designer_and_has_cards(rules):
    workshop = rules.workshop
    for spec in workshop.library().values():
        entries = {}
        for field in (f for part in workshop.designer(spec) for row in part.rows for f in row):
            values = field.default if field.many else [field.default]
            entries.setdefault(field.name, []).extend("" if v is None else str(v) for v in values)
        assert workshop.tidy(workshop.read_designer(entries)) == workshop.tidy(spec)
        assert workshop.profile(spec).points == workshop.appraise(spec).points > 0
        assert workshop.record_card(spec).stats


def test_the_workshop_starts_somewhere_and_refuses_what_it_cannot_read(rules):
    workshop = rules.workshop
    start = workshop.read_designer({})
    assert workshop.appraise(start).legal
    assert workshop.kill_chart(start, start).caption
    assert workshop.odds({}, None, None).tables
    with pytest.raises(SpecError):
        workshop.profile({"kind": "teapot"})
    stock = {design for unit in stock_patterns(rules.key) for design in unit["elements"]}
    assert stock
    assert stock <= workshop.library().keys()
