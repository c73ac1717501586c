"""A Dirtside campaign on a bare table, and battles in it that follow a script of orders."""

from collections import Counter
from uuid import uuid4

from django.db import transaction
from msgspec import structs

from battles.door import Accepted, battle_submit
from battles.log import position_of
from battles.models import Battle, Mode
from campaign.forces.approval import force_approve, force_submit
from campaign.forces.selectors import units_at_war
from campaign.scenarios.terms import Terms
from campaign.war.founding import FactionPlan, campaign_create
from campaign.war.lineup import setup_for
from campaign.war.members import campaign_join
from campaign.war.services import LINKED_BATTLE, campaign_start, engagement_create
from campaign.war.turns import campaign_lock
from rules.campaign.settings import Settings
from rules.commander.autoplay import staff_step
from rules.engine import battle as engine
from rules.engine.battlefield import Battlefield
from rules.engine.decisions import Command, Refusal
from rules.registry import ruleset_named
from tests.support.forces import imported
from tests.support.toy import toy_scenario
from tests.support.war import ENDLESS, War

SCRIPTED = ("deployment", "activation", "orders")
DOING_NOTHING = ("ready", "stop_for_turn", "end", "hold_fire")
MOST_SEEDS = 400


def order(action, **fields):
    return {"action": action, **fields}


def activation(unit, *orders):
    return [order("activate", unit=unit), *orders]


class Script:
    """Orders by turn and side, which name units and elements as people do.

    Blue goes first in every turn, and a side with no orders left does nothing.
    """

    def __init__(self, orders, setup):
        self._left = {when: list(given) for when, given in orders.items()}
        self._keys = {name: key for key, name in setup.names().items()}

    def command(self, game):
        due = game.pending()[0]
        left = self._left.get((game.turn, due.side))
        if left and due.kind in SCRIPTED:
            return Command(due.key, due.side, self._keyed(left.pop(0)))
        offered = {offer.order["action"]: offer.order for offer in game.offers(due)}
        idle = (offered[action] for action in DOING_NOTHING if action in offered)
        return Command(due.key, due.side, next(idle, order("choose_first", first="blue")))

    def _keyed(self, value):
        if isinstance(value, dict):
            return {name: self._keyed(each) for name, each in value.items()}
        if isinstance(value, list):
            return [self._keyed(each) for each in value]
        return self._keys.get(value, value)


def rehearsal(setup, seed, orders):
    """The engine's own battle, or the refusal if these dice make one of the orders illegal."""
    game, script = engine.Battle(ruleset_named(setup.ruleset), setup), Script(orders, setup)
    while not game.over:
        due = game.pending()[0]
        step = staff_step(game, due, seed) if due.staff else game.decide(script.command(game), seed)
        if not isinstance(step, engine.Step):
            return step
        game.apply(step)
    return game


class DirtsideWar(War):
    """`blue` and `red` are rosters, as in a spreadsheet. A battle lasts two turns."""

    def __init__(self, umpire, owner, opponent, *, blue, red, options=None, **settings):
        frame = toy_scenario(turns=2)
        roles = tuple(structs.replace(role, defends=False) for role in frame.roles)
        scenario = structs.replace(frame, battlefield=Battlefield(36, 24), roles=roles)
        self.campaign = campaign_create(
            umpire=umpire,
            name="Ostrava",
            factions=[FactionPlan("Blue"), FactionPlan("Red")],
            ladder=ENDLESS,
            settings=Settings(**settings),
            points_limit=100_000,
            seed="0",
            find_terms=lambda *_: Terms("bare", scenario, options or {}),
        )
        self.slug = self.campaign.slug
        self.blue, self.red = self.campaign.factions.all()
        self.players = {"blue": owner, "red": opponent}
        for faction, roster in ((self.blue, blue), (self.red, red)):
            campaign_join(self.campaign, self.players[faction.key], faction)
            force = imported(self.players[faction.key], roster, faction)
            force_submit(force)
            force_approve(force, submission=1, waiving=True)
        campaign_start(self.campaign)

    def next_setup(self):
        turn = self.turn
        armies = {
            faction: [unit for unit in units_at_war(faction) if unit.fit_elements]
            for faction in (self.blue, self.red)
        }
        return setup_for(turn.rung, armies, turn.rules)

    def lined_up(self, name):
        return next(unit for unit in self.next_setup().units if unit.name == name)

    def find_seed(self, orders, wanted):
        """Take the first seed with which the orders give a report that is `wanted`.

        `wanted` is given the reports of the units and elements by name. Returns the rehearsal.
        """
        setup, turn = self.next_setup(), self.turn
        names, refusals = setup.names(), Counter()
        for number in range(MOST_SEEDS):
            self.campaign.seed = turn.campaign.seed = str(number)
            game = rehearsal(setup, turn.battle_seed(LINKED_BATTLE), orders)
            if isinstance(game, Refusal):
                refusals[game.message] += 1
                continue
            report = game.report()
            if wanted({names[each.key]: each for each in (*report.units, *report.elements)}):
                self.campaign.save(update_fields=["seed"])
                return game
        raise AssertionError(f"No seed gives the battle that is wanted. Refused: {refusals}")

    def open_battle(self):
        with transaction.atomic():
            return engagement_create(campaign_lock(self.campaign), Mode.ONLINE).battle

    def give_orders(self, battle, script):
        """Through the door, until it is the staff's go. Gives their decision, if any."""
        while True:
            battle = Battle.objects.get(pk=battle.pk)
            game = position_of(battle).game
            if game.over or game.pending()[0].staff:
                return None if game.over else game.pending()[0]
            command = script.command(game)
            user = self.players[command.side]
            outcome = battle_submit(battle, command, key=str(uuid4()), user=user)
            assert isinstance(outcome, Accepted), outcome
