"""Every kind of decision can be made with the controls that the page draws for it."""

from random import Random

from django.template.loader import render_to_string
from msgspec import structs

from battles.play.forms import offer_form, question_form, read_command
from battles.tableside.menu import menu_of
from rules.dirtside import procedures
from rules.dirtside.game.dispatch import RULES
from rules.engine.battle import Battle, Step
from rules.engine.decisions import STAFF_ORDER, Command, Question
from rules.engine.setup import Posting
from rules.registry import ruleset_named
from tests.battles.tableside.tabletop import FIGHTER, MISSILES, RIFLES, battery, tabletop, unit
from tests.support.tab import parse, submission

KINDS = {str(kind.__struct_config__.tag) for kind in RULES if not kind.staff}
EAGER = ("switch_sensors", "assault", "fly_pass", "call_fire", "fire")


def combined_arms():
    def side(name):
        return [
            unit(f"{name}foot", RIFLES, RIFLES),
            unit(f"{name}darts", MISSILES),
            unit(f"{name}flak", "Area-Defence Vehicle"),
            unit(f"{name}wing", FIGHTER, posting=Posting.OFF_TABLE, munitions={"HEF": 3}),
            battery(f"{name}guns"),
        ]

    setup = tabletop(side("Blue"), side("Red"), turns=3)
    setup = structs.replace(setup, options={"follow_through": True})
    roles = tuple(structs.replace(role, objectives=1) for role in setup.scenario.roles)
    return structs.replace(setup, scenario=structs.replace(setup.scenario, roles=roles))


def pressed(form, chance):
    """The command that one of the form's buttons sends, with some of its boxes ticked."""
    page = parse(render_to_string("play/form.html", {"form": form, "csrf_token": "t"}))
    for box in page.all("input", type="checkbox") + page.all("option"):
        if chance.random() < 0.5:
            box.attrs |= {"checked": "", "selected": ""}
    return read_command(submission(chance.choice(page.all("button")[:2])))[0]


def attempt(game, decision, chance, seed):
    forms = [offer_form(decision, offer, game.names) for offer in game.offers(decision)]
    menu = menu_of(forms)
    shown = [*menu.usual, *menu.endings, *(form for fold in menu.folds for form in fold.forms)]
    assert sorted(form.key for form in shown) == sorted(form.key for form in forms)
    eager = [form for action in EAGER for form in forms if form.order["action"] == action]
    wanted = eager[:1] if chance.random() < 0.5 else eager or menu.usual
    command = pressed(chance.choice(wanted if wanted and chance.random() < 0.8 else forms), chance)
    while isinstance(outcome := game.decide(command, seed), Question):
        assert not outcome.error
        answer = pressed(question_form(decision, command, outcome, game.names), chance)
        command = structs.replace(answer, answers=command.answers | answer.answers)
    assert isinstance(outcome, Step) or outcome.code != "malformed"
    return outcome


def test_every_kind_of_decision_is_made_through_a_control():
    assert str(procedures.Flak.__struct_config__.tag) in KINDS
    made = set()
    for seed in map(str, range(40)):
        game, chance = Battle(ruleset_named("dirtside"), combined_arms()), Random(seed)
        while not game.over and made != KINDS:
            (decision,) = game.pending()
            if decision.staff:
                command = Command(decision.key, decision.side, STAFF_ORDER)
                game.apply(game.decide(command, seed))
            elif isinstance(step := attempt(game, decision, chance, seed), Step):
                game.apply(step)
                made.add(decision.kind)
    assert made == KINDS
